"""What a logged diff did to the code, leaving out comments and lines that only moved."""

import re

_COMMENT = re.compile(r"\s*(?:#(?:\s|#|$)|//(?!go:)|/\*|\*(?:\s|/|$)|<!--|$)")
_LONG_DIFF_CHARS = 6000


class CodeDiff:
    def __init__(self, diff: str) -> None:
        self.lines = diff.splitlines()
        plus = self._code("+")
        minus = self._code("-")
        moved = {line.strip() for line in plus} & {line.strip() for line in minus}
        self.added = [line for line in plus if line.strip() not in moved]
        self.removed = [line for line in minus if line.strip() not in moved]

    def gain(self, pattern: re.Pattern[str]) -> int:
        """How many more lines match than before."""
        return count_lines(pattern, self.added) - count_lines(pattern, self.removed)

    def up_to_last_change(self) -> list[str]:
        changed = [at for at, line in enumerate(self.lines) if line.startswith(("+", "-"))]
        return self.lines[: max(changed, default=0) + 1]

    def _code(self, sign: str) -> list[str]:
        signed = (line[1:] for line in self.lines if line.startswith(sign))
        return [line for line in signed if not _COMMENT.match(line)]


def only_comments(diff: str) -> bool:
    """Whether a diff changes nothing but comments, blank lines and the order of lines."""
    if not diff or len(diff) > _LONG_DIFF_CHARS:
        return False
    code = CodeDiff(diff)
    return not (code.added or code.removed)


def count_lines(pattern: re.Pattern[str], lines: list[str]) -> int:
    return sum(1 for line in lines if pattern.search(line))
