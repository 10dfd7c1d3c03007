"""Takes the edits back one by one, newest first, and notes which lines each had written."""

from collections import Counter
from collections.abc import Collection, Iterator

from sessions.blame.line_diffs import Replacement, replacements
from sessions.blame.logged import find_lines
from sessions.blame.model import ChangedLines, StepEdit, comparable

_EDITS_PER_DIFF = 48
_TELLING_CHARS = 2  # Letters or digits. A line with fewer, such as "}", proves nothing.
_DISTINCT_CHARS = 8  # As many, for a line that must be recognised without its neighbours.


def trace(lines: list[str], edits: list[StepEdit], wanted: Collection[int]) -> dict[int, StepEdit]:
    """The edit that wrote each of the `wanted` places, where one did. `edits` are oldest first."""
    past = _Past(lines)
    waiting = set(wanted)
    found = {}
    for edit, passage, replaced in _newest_first(edits):
        for place in waiting.intersection(past.take_back(passage, replaced)):
            found[place] = edit
            waiting.remove(place)
        if not waiting:
            break
    return found


def matching_places(old: list[str], new: list[str]) -> dict[int, int]:
    """For the lines of `old` that `new` still has, their places there."""
    if old == new:
        return dict(enumerate(range(len(new))))
    return {
        place: place - block.start + start
        for block, start in _common_blocks(old, new)
        if any(map(is_telling, old[block.start : block.stop]))
        for place in block
    }


def is_telling(line: str) -> bool:
    return sum(map(str.isalnum, line)) >= _TELLING_CHARS


def _newest_first(
    edits: list[StepEdit],
) -> Iterator[tuple[StepEdit, ChangedLines, list[Replacement]]]:
    pairs = [(edit, passage) for edit in edits for passage in edit.passages][::-1]
    for start in range(0, len(pairs), _EDITS_PER_DIFF):
        batch = pairs[start : start + _EDITS_PER_DIFF]
        diffs = replacements([passage for _, passage in batch])
        for (edit, passage), replaced in zip(batch, diffs, strict=True):
            yield edit, passage, replaced


class _Past:
    """The file at some earlier time. Lines that no known edit wrote stay in it."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = comparable(lines)
        self._origins: list[int | None] = list(range(len(lines)))  # Places in the present file.

    def take_back(self, passage: ChangedLines, replaced: list[Replacement]) -> list[int]:
        """Returns the present places of the lines that the passage wrote."""
        places = self._locate(passage)
        written = []
        for removed, added in reversed(replaced):
            standing = [places[place] for place in added if place in places]
            # With none of its lines left, the change was itself taken back or overwritten.
            at = standing[0] if standing else self._cut_at(passage, places, added)
            if at is None:
                continue
            for place in reversed(standing):
                del self._lines[place]
                written.append(self._origins.pop(place))
            self._lines[at:at] = comparable(passage.before[removed.start : removed.stop])
            self._origins[at:at] = [None] * len(removed)
        return [place for place in written if place is not None]

    def _cut_at(self, passage: ChangedLines, places: dict[int, int], added: range) -> int | None:
        """Where lines were only removed, if their neighbours still stand side by side."""
        if added:
            return None
        above = places.get(added.start - 1)
        below = places.get(added.start)
        if above is not None and (below == above + 1 or added.start == len(passage.after)):
            return above + 1
        return below if added.start == 0 else None

    def _locate(self, passage: ChangedLines) -> dict[int, int]:
        after = comparable(passage.after)
        if passage.whole:
            return matching_places(after, self._lines)
        if not any(map(is_telling, after)):
            return {}
        start = find_lines(self._lines, after, passage.start)
        if start is not None:
            return dict(enumerate(range(start, start + len(after))))
        counts = Counter(self._lines)
        return {
            place: place - block.start + start
            for block, start in _common_blocks(after, self._lines)
            if _is_recognisable(after[block.start : block.stop], counts)
            for place in block
        }


def _is_recognisable(block: list[str], counts: Counter[str]) -> bool:
    """Part of a passage is trusted only if it cannot be another part of the file."""
    unique = [line for line in block if counts[line] == 1]
    if sum(map(is_telling, block)) > 1:
        return any(map(is_telling, unique))
    return any(sum(map(str.isalnum, line)) >= _DISTINCT_CHARS for line in unique)


def _common_blocks(old: list[str], new: list[str]) -> Iterator[tuple[range, int]]:
    """Runs of places in `old`, each with the place in `new` at which it begins."""
    # Slow to load, and needless while the edits leave no hole.
    from rapidfuzz.distance import Indel

    for block in Indel.editops(old, new).as_matching_blocks():
        yield range(block.a, block.a + block.size), block.b
