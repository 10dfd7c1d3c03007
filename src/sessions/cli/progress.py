"""A progress bar on stderr, for a person who is waiting."""

import sys
from typing import Self

_WIDTH = 24


class Bar:
    def __init__(self, label: str = "Reading logs") -> None:
        self.label = label
        self._drawn = False

    def __call__(self, done: int, total: int) -> None:
        if sys.stderr.isatty() and total:
            filled = _WIDTH * done // total
            sys.stderr.write(
                f"\r\x1b[K{self.label} {'━' * filled}{'·' * (_WIDTH - filled)} "
                f"{100 * done // total}%"
            )
            sys.stderr.flush()
            self._drawn = True

    def stage(self, label: str, done: int, total: int) -> None:
        self.label = label
        self(done, total)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            sys.stderr.write("\r\x1b[K")
