"""Blame in words and as JSON."""

import time
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from sessions.blame.model import Author, Blame, BlamedLine
from sessions.model.text import counted, one_line
from sessions.store.history import History
from sessions.store.ids import short_id
from sessions.views.lines import Line
from sessions.views.steps import step_row

_PROMPT_CHARS = 2000


class Labels:
    """Short names for the authors of lines."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._ids: dict[str, str] = {}

    def of_author(self, author: Author) -> str:
        session = author.session
        if session.id not in self._ids:
            self._ids[session.id] = short_id(self._history.database, session.id)
        return f"{session.agent} {self._ids[session.id]} step {author.event.step}"

    def of_line(self, line: BlamedLine) -> Line:
        if line.author:
            return Line(f"{check_of(line.author).text[0]} {self.of_author(line.author)}", "info")
        if line.commit:
            return Line(f"  {line.commit.id[:7]} {one_line(line.commit.author, 14)}", "faint")
        return Line("  not committed", "faint")


def check_of(author: Author) -> Line:
    check = author.check
    if check is None:
        return Line("? no check ran afterwards", "muted")
    command = one_line(check.command, 60)
    if check.outcome == "passed":
        return Line(f"✓ `{command}` passed afterwards, at step {check.step}", "good")
    return Line(f"✗ no check passed afterwards; `{command}` failed at step {check.step}", "bad")


def about_author(author: Author) -> Iterator[Line]:
    """Why the step was taken, what it was, and what came of it."""
    row = step_row(author.event, author.session.cwd)
    prompt = one_line(author.prompt.text, 300) if author.prompt else "(no prompt is logged)"
    yield Line(f"❯ {prompt}")
    yield Line(f"{row.sign} {one_line(row.headline, 120)}", "muted")
    yield check_of(author)


def heading_of(author: Author, labels: Labels) -> str:
    day = time.strftime("%Y-%m-%d", time.localtime(author.session.started))
    return f"{labels.of_author(author)} · {day} · {one_line(author.session.title, 60)}"


def summary(blame: Blame, labels: Labels) -> Iterator[Line]:
    """Each step that wrote lines, with those lines and its prompt."""
    if blame.commit:
        yield Line(f"{blame.commit.id[:7]} {blame.commit.subject}", "bold")
        yield from _sessions(blame)
    by_author: dict[Author | None, list[BlamedLine]] = {}
    for line in blame.lines:
        by_author.setdefault(line.author, []).append(line)
    unknown = by_author.pop(None, [])
    for author, lines in by_author.items():
        assert author
        yield Line()
        yield Line(heading_of(author, labels), "bold")
        yield Line(f"  {_where(lines)}", "info")
        yield from (Line(f"  {line.text}", line.tone) for line in about_author(author))
    if unknown:
        yield Line()
        yield Line(f"No known step wrote {_where(unknown)}", "muted")
    if not blame.lines:
        yield Line("There is no line of text to blame.", "muted")


def masked_texts(blame: Blame) -> list[str]:
    """The text of each line. The whole file is masked, since a secret may span lines."""
    from sessions.checkpoints.diffs import masked_content
    from sessions.masking import MASK

    if blame.commit:
        return [_masked_alone(line) for line in blame.lines]
    if not blame.lines:
        return []
    whole = "\n".join(blame.content).encode(errors="replace")
    masked = masked_content(blame.lines[0].path, whole).decode().split("\n")
    if len(masked) == len(blame.content):
        return [masked[(line.number or 1) - 1] for line in blame.lines]
    harmless = set(masked)
    return [line.text if line.text in harmless else MASK for line in blame.lines]


def document(blame: Blame) -> list[dict[str, Any]]:
    return [_row(line) for line in blame.lines]


def _masked_alone(line: BlamedLine) -> str:
    from sessions.checkpoints.diffs import masked_content

    return masked_content(line.path, line.text.encode(errors="replace")).decode()


def _row(line: BlamedLine) -> dict[str, Any]:
    author = line.author
    check = author.check if author else None
    return {
        "path": line.path,
        "line": line.number,
        "id": author and author.session.id,
        "agent": author and author.session.agent,
        "step": author and author.event.step,
        "prompt": author and author.prompt and author.prompt.text[:_PROMPT_CHARS],
        "source": author and author.source,
        "check": check and {"command": check.command, "outcome": check.outcome, "step": check.step},
        "commit": line.commit.id if line.commit else None,
    }


def _sessions(blame: Blame) -> Iterator[Line]:
    written = [line.author.session for line in blame.lines if line.author]
    counts = Counter(session.id for session in written)
    sessions = {session.id: session for session in written}
    for session_id, count in counts.most_common():
        session = sessions[session_id]
        title = one_line(session.title, 60)
        yield Line(f"  {session.agent} {session.id} · {title} · {counted(count, 'line')}")


def _where(lines: list[BlamedLine]) -> str:
    """Such as "cart.py:3-7,12"."""
    places = []
    for path, of_path in groupby(lines, key=lambda line: line.path):
        numbers = [line.number for line in of_path if line.number]
        places.append(f"{path}:{_ranges(numbers)}" if numbers else f"{path} (removed lines)")
    return "  ".join(places)


def _ranges(numbers: list[int]) -> str:
    ranges = []
    for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in run)
        ranges.append(f"{first}-{rest[-1]}" if rest else str(first))
    return ",".join(ranges)
