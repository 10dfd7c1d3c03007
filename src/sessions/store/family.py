"""The one walk over sessions that descend from one another."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar


class Numbered(Protocol):
    @property
    def number(self) -> int: ...


MemberT = TypeVar("MemberT", bound=Numbered)


def walk(
    start: MemberT,
    following: Callable[[MemberT], Iterable[MemberT]],
    seen: set[int] | None = None,
) -> Iterator[tuple[MemberT, int]]:
    """`start` and all that follow from it, depth first, each with its depth.

    Each comes once, even if the logs name each other as parents. Those whose numbers are in `seen`
    are passed over, and the others are added to it.
    """
    if seen is None:
        seen = set()
    waiting = [(start, 0)]
    while waiting:
        member, depth = waiting.pop()
        if member.number in seen:
            continue
        seen.add(member.number)
        yield member, depth
        waiting += [(below, depth + 1) for below in reversed(list(following(member)))]
