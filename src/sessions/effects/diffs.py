"""What a logged diff did to the code, leaving out comments and lines that only moved."""

import re
from functools import lru_cache
from itertools import filterfalse

_COMMENT = re.compile(r"\s*(?:#(?:\s|#|$)|//(?!go:)|/\*|\*(?:\s|/|$)|<!--|$)")
_LONG_DIFF_CHARS = 6000


class CodeDiff:
    def __init__(self, diff: str) -> None:
        self.lines = diff.splitlines()
        plus = self._code("+")
        minus = self._code("-")
        moved = set(map(str.strip, minus)).intersection(map(str.strip, plus)) if minus else set()
        self.added = _without(plus, moved)
        self.removed = _without(minus, moved)

    def gain(self, pattern: re.Pattern[str]) -> int:
        """How many more lines match than before."""
        return count_lines(pattern, self.added) - count_lines(pattern, self.removed)

    def up_to_last_change(self) -> list[str]:
        changed = [at for at, line in enumerate(self.lines) if line.startswith(("+", "-"))]
        return self.lines[: max(changed, default=0) + 1]

    def _code(self, sign: str) -> list[str]:
        signed = [line[1:] for line in self.lines if line[:1] == sign]
        return list(filterfalse(_COMMENT.match, signed))


@lru_cache(maxsize=8)
def read_diff(diff: str) -> CodeDiff:
    """Several parts of a fold ask about one edit. The result is shared: do not change it."""
    return CodeDiff(diff)


def only_comments(diff: str) -> bool:
    """Whether a diff changes nothing but comments, blank lines and the order of lines."""
    if not diff or len(diff) > _LONG_DIFF_CHARS:
        return False
    code = read_diff(diff)
    return not (code.added or code.removed)


def count_lines(pattern: re.Pattern[str], lines: list[str]) -> int:
    return sum(1 for _ in filter(pattern.search, lines))


def _without(lines: list[str], moved: set[str]) -> list[str]:
    return [line for line in lines if line.strip() not in moved] if moved else lines
