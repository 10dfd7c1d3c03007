"""The workspace over time: checkpoints, `diff`, `rewind`, `undo`, `bisect` and `blame`."""

from typing import Literal

from sessions.schemas.base import Document
from sessions.schemas.ledger import CheckOutcome

CheckpointKind = Literal["before", "after", "start", "watch", "manual", "safety", "rewound"]
BisectCause = Literal[
    "step",
    "start-fails",
    "end-passes",
    "no-change",
    "skipped",
    "between-steps",
    "gap",
    "overlap",
    "other-session",
]


class NewCheckpoint(Document):
    """A checkpoint that was just taken."""

    id: str
    root: str
    not_saved: dict[str, str]
    """The reason, by path. A folder ends in `/`"""


class WatchedCheckpoint(Document):
    """A checkpoint that was taken because a log grew."""

    id: str
    root: str
    session: str


class ListedCheckpoint(Document):
    """A checkpoint in a list."""

    id: str
    kind: CheckpointKind
    time: float
    session: str
    call: str
    """The `key` of the step's event"""
    message: str
    head: str
    """The commit that your repository was at"""
    branch: str
    gap: bool
    """The snapshot failed, for the reason in `message`"""
    step: int | None = None
    """Only with a `REF`"""


class ListedCommit(Document):
    """A commit of your repository, among a session's checkpoints."""

    id: str
    kind: Literal["commit"]
    time: float
    step: int
    message: str


class Pruning(Document):
    """What is left of the checkpoints."""

    removed: int
    kept: int
    size: int
    """In bytes"""


class FileDiff(Document):
    """One file that differs."""

    path: str
    action: Literal["add", "update", "delete", "unknown"]
    """`unknown` if one side was not saved"""
    diff: str
    """Unified hunks, masked. Empty with `--names`"""


class RewoundFile(Document):
    """What happens, or happened, to one path."""

    path: str
    action: Literal["restore", "remove", "merge", "leave", "side", "gone"]
    grade: Literal["exact", "verified", "approximate", "partial"] | None
    """Null if nothing is written"""
    reason: str
    unnamed: bool
    """It changed while a command ran that does not name it"""
    diff: str


class UncoveredCommand(Document):
    """A command whose changes no checkpoint shows in full."""

    step: int
    command: str


class CutConversation(Document):
    """The new session that ends before the step."""

    id: str
    agent: str
    path: str


class Rewind(Document):
    """The preview or the result of a rewind or an undo."""

    title: str
    root: str
    applied: bool
    files: list[RewoundFile]
    warnings: list[str]
    commands: list[UncoveredCommand]
    safety: str | None
    """The checkpoint that was taken first"""
    side_folder: str | None
    """Where partial copies were written"""
    rescued: list[str]
    """Copies of files that changed while it ran"""
    conversation: CutConversation | None = None
    """Only with `--conversation`"""


class BisectRun(Document):
    """One run of the command."""

    label: str
    """Such as "after step 14", for people"""
    checkpoint: str
    outcome: Literal["passed", "failed", "skipped", "timed out"]
    exit_code: int | None
    output: str
    """Its end, masked"""
    seconds: float


class Bisection(Document):
    """The step after which a command fails."""

    step: int | None
    """Null when none can be named"""
    files: list[str]
    """What changed there"""
    session: str
    cause: BisectCause
    """`step`, or why none can be named"""
    reason: str
    suspects: list[int]
    """The steps that it may have been"""
    text: str | None
    """The step's"""
    prompt: str | None
    """The one that led to the step"""
    diff: str
    rewind: str | None
    """The command that takes the step back"""
    runs: list[BisectRun]
    warnings: list[str]


class LaterCheck(Document):
    """A check that ran after a line was written."""

    command: str
    outcome: CheckOutcome
    step: int


class LineAuthor(Document):
    """Who wrote one line."""

    path: str
    line: int | None
    """Null where a commit only removed lines"""
    id: str | None
    """The session. Null, as are the next five, where no known step wrote it"""
    agent: str | None
    step: int | None
    prompt: str | None
    source: Literal["checkpoint", "log"] | None
    check: LaterCheck | None
    commit: str | None
    """Null if the line is not committed"""
