"""Makes the most of logged diffs, which may be fragments with no line numbers."""

import re
from bisect import bisect_right

from sessions.blame.commits import Commits, CommittedVersion
from sessions.blame.model import ChangedLines, StepEdit, comparable
from sessions.model.events import FileChange

_HEADER = re.compile(r"@@ -\d+(?:,\d+)? \+(\d+)")
_FROM_NOTHING = "@@ -0,0 "


def passages_of(change: FileChange) -> list[ChangedLines]:
    if change.action == "delete":
        return [ChangedLines([], [], whole=True)]
    passages: list[ChangedLines] = []
    for line in change.diff.replace("\r\n", "\n").split("\n"):
        if line.startswith("@@") or not passages:
            header = _HEADER.match(line)
            start = int(header[1]) - 1 if header else None
            passages.append(ChangedLines([], [], whole=overwrites(change), start=start))
        text = line[1:].removesuffix("\r")
        if line[:1] in (" ", "-", ""):
            passages[-1].before.append(text)
        if line[:1] in (" ", "+", ""):
            passages[-1].after.append(text)
    return [passage for passage in passages if passage.before != passage.after]


def overwrites(change: FileChange) -> bool:
    """Whether the diff is a whole file, with nothing said of what was there."""
    is_one_hunk = "\n@@" not in change.diff
    return is_one_hunk and (change.action == "add" or change.diff.startswith(_FROM_NOTHING))


def complete(edits: list[StepEdit], versions: list[CommittedVersion], commits: Commits) -> None:
    """Turn passages into whole files, wherever they can be replayed on a known content.

    That places a fragment in its line, and shows which lines of an overwritten file were new.
    """
    times = sorted(version.time for version in versions)
    by_time = {version.time: version for version in versions}
    known: list[str] | None = None
    known_since = 0.0
    for edit in edits:
        if edit.source == "log" and edit.passages:
            # Commit times are whole seconds, so one from the same second may hold the edit already.
            place = bisect_right(times, edit.time - 1)
            version = by_time[times[place - 1]] if place else None
            bases = [known]
            if version and (known is None or version.time > known_since):
                bases.insert(0, commits.lines_in(version))
            _replay(edit, bases)
        is_whole = len(edit.passages) == 1 and edit.passages[0].whole
        known = edit.passages[0].after if is_whole else None
        known_since = edit.time


def _replay(edit: StepEdit, bases: list[list[str] | None]) -> None:
    """On the first of `bases` that it fits."""
    for base in bases:
        if base is None:
            continue
        first = edit.passages[0]
        base = comparable(base)
        result = comparable(first.after) if first.whole else _applied(base, edit.passages)
        if result is not None:
            edit.passages = [ChangedLines(base, result, whole=True)]
            return


def _applied(lines: list[str], passages: list[ChangedLines]) -> list[str] | None:
    """The lines with the passages applied, or None unless each fits in just one place."""
    for passage in passages:
        before = comparable(passage.before)
        after = comparable(passage.after)
        start = find_lines(lines, before, passage.start)
        if start is not None:
            lines = [*lines[:start], *after, *lines[start + len(before) :]]
            continue
        text = "\n".join(lines)
        fragment = "\n".join(before)
        if not fragment or text.count(fragment) != 1:
            return None
        lines = text.replace(fragment, "\n".join(after)).split("\n")
    return lines


def find_lines(lines: list[str], wanted: list[str], expected: int | None) -> int | None:
    """Where `wanted` stands: in its only place, or else in the one that the log gives."""
    if not wanted:
        return None
    text = "\n".join(["", *lines, ""])
    needle = "\n".join(["", *wanted, ""])
    first = text.find(needle)
    if first < 0:
        return None
    if first == text.rfind(needle):
        return text.count("\n", 0, first)
    # A fragment's own diff counts from its first line, so a start of 0 says nothing.
    if expected and lines[expected : expected + len(wanted)] == wanted:
        return expected
    return None
