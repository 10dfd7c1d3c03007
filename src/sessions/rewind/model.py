"""A rewind as data: what the preview shows, and what is then carried out."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

from sessions.checkpoints.journal import Operation
from sessions.checkpoints.model import Version
from sessions.checkpoints.store import Store
from sessions.model.session import Session

# "approximate" is a checkpoint from near the step, which no hook held still. "partial" is never applied.
Grade = Literal["exact", "verified", "approximate", "partial"]
GRADES: tuple[Grade, ...] = ("exact", "verified", "approximate", "partial")

Action = Literal["restore", "remove", "merge", "leave", "side", "gone"]
WRITING: tuple[Action, ...] = ("restore", "remove", "merge")


@dataclass(frozen=True)
class FilePlan:
    """What happens to one path. "side" writes `new` to the side folder; "gone" is what nothing can bring back."""

    path: str
    action: Action
    old: Version | None = None  # As it is now.
    new: Version | None = None
    reason: str = ""
    grade: Grade = "exact"
    unnamed: bool = False  # It changed while a command ran that does not name it, so it may be the person's edit.
    permissions: int | None = None  # For `new`, where they are known.
    calls: tuple[str, ...] = ()  # The keys of the calls whose changes this takes back,
    steps: tuple[
        str, ...
    ] = ()  # and of their steps in the session: for a subagent's call, the step that began it.

    @property
    def offered(self) -> bool:
        """Whether `new` is written anywhere, so that it has a grade and a diff."""
        return self.action in (*WRITING, "side")


@dataclass(frozen=True)
class Plan:
    store: Store
    title: str  # Such as "Rewind to before step 14".
    entries: list[FilePlan]
    warnings: list[str] = field(default_factory=list)
    commands: list[tuple[int, str]] = field(
        default_factory=list
    )  # Of unknown effect, with no checkpoint.
    other_branch: bool = False  # The files come from another branch than the present one.
    session: Session | None = None
    step: int | None = None
    undoes: str = ""  # The id of the rewind that this takes back.
    any_size: bool = False
    subject: str = ""  # The step in one line.

    @property
    def changes(self) -> list[FilePlan]:
        return [entry for entry in self.entries if entry.action in WRITING]

    @property
    def empty(self) -> bool:
        return not any(entry.offered for entry in self.entries)

    def without(self, paths: set[str]) -> Self:
        """The plan with these paths unticked."""
        entries = [
            left(entry, "you chose to keep it") if entry.path in paths else entry
            for entry in self.entries
        ]
        return replace(self, entries=entries)


@dataclass(frozen=True)
class RewindResult:
    id: str
    entries: list[FilePlan]  # As it went: a path that changed after the preview is left alone.
    safety: str  # The checkpoint of just before.
    side_folder: str = ""  # Set if anything was put there.
    rescued: list[str] = field(
        default_factory=list
    )  # Written to during their swap; now in the side folder.


def plan_of(operation: Operation) -> FilePlan:
    """The plan that carries out one journalled operation."""
    action: Action = "restore" if operation.new else "remove"
    return FilePlan(operation.path, action, operation.old, operation.new)


def left(entry: FilePlan, reason: str) -> FilePlan:
    return replace(entry, action="leave", reason=reason)


def worst(*grades: Grade) -> Grade:
    return max(grades, key=GRADES.index)
