"""How to verify, what to do next, and where to find more. All of it follows from the ledger."""

from sessions.handoff.chain import Chain
from sessions.handoff.content import Section, Worth, entry, fading
from sessions.handoff.markdown import code
from sessions.handoff.sections import owed, proof

_COMMAND_CHARS = 300  # A command is only of use whole.


def verify(chain: Chain) -> Section:
    required = [each.check for each in owed.standing(chain) if each.check]
    known: dict[str, str] = {}
    for check in proof.checks(chain):
        if check.decisive and not check.run.where and check.run.outcome != "blocked":
            known |= dict.fromkeys(set(check.run.about) - known.keys(), check.run.command)
    commands = (
        each
        for each in dict.fromkeys([*required, *known.values()])
        if len(each) <= _COMMAND_CHARS and "\n" not in each
    )
    entries = [
        entry(f"Run {code(each, _COMMAND_CHARS)}", worth)
        for each, worth in fading(commands, Worth.BEARINGS, 12)
    ]
    entries.append(
        entry(f"`sessions verify {chain.last.ref}` judges the work by the disk.", Worth.USEFUL)
    )
    return Section("verify", "How to verify", entries)


def next_steps(chain: Chain) -> Section:
    ledger = chain.ledger
    deciding = [each for each in proof.checks(chain) if each.decisive]
    todos = chain.owed("todo")
    unfinished = bool(ledger.request or todos or (ledger.goal and ledger.goal.in_force))
    steps = {
        "Tell the person about the broken rules, and repair what can be repaired.": any(
            each.status == "broken" for each in ledger.obligations
        ),
        "Find out why the failed check fails.": any(
            each.run.outcome == "failed" for each in deciding
        ),
        "Finish the request in flight.": bool(ledger.request),
        "Work through the open todos.": bool(todos),
        "See whether the goal lacks anything; do not start it again.": unfinished
        and not ledger.request
        and not todos,
        "Run the checks again before you say that anything passes.": unfinished
        or any(each.stale for each in deciding),
        "Nothing is known to be open: ask the person what comes next.": not unfinished,
    }
    return Section(
        "next",
        "What to do next",
        [entry(" ".join(text for text, due in steps.items() if due), Worth.BEARINGS)],
    )


def look_up(chain: Chain) -> Section:
    ref = chain.last.ref
    text = f"`sessions show {ref} --steps N` prints a step; `sessions ledger {ref}`; `sessions search WORDS`"
    return Section("lookup", "How to look up more", [entry(text, Worth.BEARINGS)])
