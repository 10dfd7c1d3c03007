"""What `sessions verify` finds. These fields are its JSON."""

from typing import Literal, get_args

from msgspec import Struct

Result = Literal["PASS", "FAIL", "UNKNOWN"]
ItemKind = Literal["check", "file", "count", "todo", "rule", "finding"]


class Item(Struct):
    result: Result
    kind: ItemKind
    text: str  # What was owed or claimed.
    reason: str
    step: int | None = None  # Where to look in the timeline.
    hashes: dict[str, str] = {}  # The SHA-256 of each file that it rests on, by path.
    never_run: str = ""  # The check that would decide it.


class Report(Struct):
    result: Result
    workspace: str  # Empty if the session's folder is not here.
    commit: str
    items: list[Item]
    never_run: list[str]
    note: str = ""

    @property
    def tally(self) -> str:
        """Such as "3 pass, 1 fail"."""
        results = [item.result for item in self.items]
        return ", ".join(
            f"{results.count(result)} {result.lower()}"
            for result in get_args(Result)
            if result in results
        )


def overall(items: list[Item]) -> Result:
    """The result of all the items.

    Unbroken rules prove no work done, so they cannot make a PASS alone.
    """
    results = {item.result for item in items}
    if "FAIL" in results:
        return "FAIL"
    return (
        "PASS" if results == {"PASS"} and any(item.kind != "rule" for item in items) else "UNKNOWN"
    )
