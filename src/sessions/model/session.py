"""A session as a whole."""

from typing import Literal

from msgspec import Struct, field

from sessions.errors import SessionsError
from sessions.model.text import counted

Relation = Literal["", "subagent", "fork", "handoff"]


class Tokens(Struct, omit_defaults=True, gc=False):
    """Disjoint counts, each model call once. A fork does not count its parent's."""

    input: int = 0  # Cache writes included.
    cached: int = 0
    output: int = 0


class SessionInfo(Struct, omit_defaults=True, kw_only=True):
    """What an indexer knows about a session."""

    id: str  # The agent's own, whole.
    path: str = ""  # The log. Left empty, the source's path.
    title: str = ""  # From the person or the agent. Left empty, the first prompt serves.
    cwd: str = ""
    branch: str = ""
    commit: str = ""  # HEAD when the session began.
    remote: str = ""  # The repository's URL.
    model: str = ""
    version: str = ""  # Of the agent's program.
    parent: str = ""  # The id of the session that spawned, forked or handed off to this one.
    relation: Relation = ""
    # The id of the session this was imported from. While we hold that one, this is hidden.
    copy_of: str = ""
    resume_id: str = ""  # What the agent's resume command takes, where that is not the id.
    headless: bool = False  # Started by a script, not by a person.
    context_window: int = 0


class Session(SessionInfo, kw_only=True):
    """A session in our history. `title` is never empty, and is the user's own after a rename."""

    number: int  # Our row id, which the index and the ledger cache refer to.
    agent: str
    project: str  # The repository's main folder (worktrees included), else `cwd`.
    started: float
    updated: float
    steps: int
    prompts: int
    compactions: int
    revision: int  # Grows whenever its events change.
    archived: bool  # Its log is gone; we hold the only copy.
    tokens: Tokens = field(default_factory=Tokens)

    def no_such_step(self, step: int) -> SessionsError:
        return SessionsError(
            f"There is no step {step}: the session has {counted(self.steps, 'step')}."
        )
