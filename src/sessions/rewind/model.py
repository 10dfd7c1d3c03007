"""A rewind as data: what the preview shows, and what is then carried out."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from sessions.checkpoints.journal import Operation
from sessions.checkpoints.model import Version
from sessions.checkpoints.objects import Known
from sessions.checkpoints.store import Store
from sessions.model.session import Session
from sessions.projects import under

# "approximate" is from a checkpoint near the step that no hook took. "partial" is never applied.
Grade = Literal["exact", "verified", "approximate", "partial"]
GRADES: tuple[Grade, ...] = ("exact", "verified", "approximate", "partial")

# "side" writes a version to the side folder. "gone" is what nothing can bring back.
Action = Literal["restore", "remove", "merge", "leave", "side", "gone"]
WRITING: tuple[Action, ...] = ("restore", "remove", "merge")


@dataclass(frozen=True)
class FilePlan:
    """What happens to one path."""

    path: str
    action: Action
    old: Version | None = None  # As it is now.
    new: Version | None = None
    reason: str = ""
    grade: Grade = "exact"
    # It changed while a command ran that does not name it, so it may be the person's edit.
    unnamed: bool = False
    permissions: int | None = None  # For `new`, where they are known.
    calls: tuple[str, ...] = ()  # The keys of the calls whose changes this takes back.
    steps: tuple[str, ...] = ()  # The same, with a subagent's call as the step that began it.
    origin: str = ""  # The commit of the checkpoint that `new` comes from, if there is one.
    group: str = ""  # The paths of one group go back together or not at all.
    companions: tuple[tuple[str, Known], ...] = ()  # The group's files as they are now.

    @property
    def offered(self) -> bool:
        """Whether `new` is written anywhere, so that it has a grade and a diff."""
        return self.action in (*WRITING, "side")


class Listed(NamedTuple):
    """One path of any part of a plan."""

    name: str  # Relative to the root of the whole plan, or absolute.
    entry: FilePlan
    store: Store


@dataclass(frozen=True)
class Plan:
    store: Store
    title: str  # Such as "Rewind to before step 14".
    entries: list[FilePlan]
    warnings: list[str] = field(default_factory=list)
    # Steps whose effect no checkpoint shows.
    commands: list[tuple[int, str]] = field(default_factory=list)
    other_branch: bool = False  # The files come from another branch than the present one.
    session: Session | None = None
    step: int | None = None
    undoes: str = ""  # The id of the rewind that this takes back.
    any_size: bool = False
    subject: str = ""  # The step in one line.
    others: list["Plan"] = field(default_factory=list)  # The same rewind in other work trees.

    @property
    def parts(self) -> list["Plan"]:
        return [self, *self.others]

    @property
    def changes(self) -> list[FilePlan]:
        """The entries that write to this work tree."""
        return [entry for entry in self.entries if entry.action in WRITING]

    @property
    def listed(self) -> list[Listed]:
        return [
            Listed(self.name_of(part, entry.path), entry, part.store)
            for part in self.parts
            for entry in part.entries
        ]

    @property
    def change_count(self) -> int:
        return sum(len(part.changes) for part in self.parts)

    @property
    def empty(self) -> bool:
        return not any(entry.offered for part in self.parts for entry in part.entries)

    @property
    def has_remarks(self) -> bool:
        """Whether anything changed, or may have, even if it cannot be taken back."""
        return bool(self.commands or self.listed)

    def name_of(self, part: "Plan", path: str) -> str:
        if part.store.root == self.store.root:
            return path
        return f"{under(self.store.root, part.store.root) or part.store.root}/{path}"

    def without(self, names: set[str]) -> "Plan":
        """The plan with these paths unticked, and with them any that they belong to."""
        first, *others = (self._part_without(part, names) for part in self.parts)
        return replace(first, others=others)

    def _part_without(self, part: "Plan", names: set[str]) -> "Plan":
        kept = [entry for entry in part.changes if self.name_of(part, entry.path) in names]
        paths = {entry.path for entry in kept}
        groups = {entry.group for entry in kept if entry.group}
        entries = [
            left(entry, "you chose to keep it")
            if entry.path in paths or entry.group in groups
            else entry
            for entry in part.entries
        ]
        return replace(part, entries=entries)


@dataclass(frozen=True)
class RewindResult:
    id: str
    entries: list[FilePlan]  # As it went: a path that changed after the preview is left alone.
    safety: str  # The checkpoint of just before.
    side_folder: str = ""  # Set if anything was put there.
    # Written to during their swap, and now in the side folder.
    rescued: list[str] = field(default_factory=list)


def plan_of(operation: Operation) -> FilePlan:
    """The plan that carries out one journalled operation."""
    action: Action = "restore" if operation.new else "remove"
    return FilePlan(operation.path, action, operation.old, operation.new)


def left(entry: FilePlan, reason: str) -> FilePlan:
    return replace(entry, action="leave", reason=reason)


def worst(*grades: Grade) -> Grade:
    return max(grades, key=GRADES.index)
