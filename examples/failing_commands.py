"""Print the past week's findings, and the commands that failed most often."""

from collections import Counter

from sessions import Kind, open_history

failures: Counter[str] = Counter()

with open_history() as history:
    for session in history.sessions(since="1w"):
        for finding in history.ledger(session).loud:
            print(f"{session.id[:8]} step {finding.step}: {finding.text}")
        for event in history.events(session, kinds=Kind.COMMAND):
            if event.failed:
                failures[event.text] += 1

for command, count in failures.most_common(5):
    print(f"{count} x {command}")
