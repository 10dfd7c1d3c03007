"""The fields of a rollout that we read, and what is remembered between readings."""

from typing import Any

from msgspec import Struct

from sessions.indexers.base.reader import State
from sessions.model.usage import Quota


class Record(Struct, gc=False):
    """A line, its payload or an item. The oldest rollouts have no envelope, so all are alike."""

    type: str = ""
    timestamp: Any = None
    ordinal: int = 0
    payload: "Record | None" = None
    item: "Record | None" = None
    metadata: Any = None
    id: str | None = None
    turn_id: str | None = None
    # The session
    cwd: str | None = None
    cli_version: str | None = None
    source: Any = None
    git: Any = None
    history_mode: str | None = None
    history_base: Any = None
    forked_from_id: str | None = None
    parent_thread_id: str | None = None
    subagent_history_start_ordinal: int | None = None
    model: str | None = None
    model_context_window: int | None = None
    usage: Any = None
    info: Any = None
    response_id: str | None = None
    rate_limits: Any = None
    # Messages
    role: str | None = None
    content: Any = None
    message: Any = None
    images: Any = None
    local_images: Any = None
    summary: Any = None
    author: str | None = None
    internal_chat_message_metadata_passthrough: Any = None
    replacement_history: Any = None
    goal: Any = None
    error: Any = None
    codex_error_info: Any = None
    additional_details: Any = None
    phase: str | None = None
    num_turns: int = 0
    # Calls
    name: str | None = None
    call_id: str | None = None
    arguments: Any = None
    input: Any = None
    action: Any = None
    output: Any = None
    command: Any = None
    aggregated_output: str | None = None
    exit_code: int | None = None
    status: Any = None
    success: bool | None = None
    changes: Any = None
    started_at_ms: int | None = None
    # MCP calls
    invocation: "Record | None" = None
    server: str | None = None
    tool: Any = None
    result: Any = None
    # Subagents
    event_id: str | None = None
    agent_path: str | None = None
    agent_thread_id: str | None = None
    new_thread_id: str | None = None


class Twin(Struct):
    """A message that was logged in one of its two forms so far."""

    key: str
    opening: str  # Its fingerprint.
    shown: bool


class ThreadState(State):
    id: str = ""
    created: float = 0
    paginated: bool = False
    based: bool = False  # The history that a fork points to has been read.
    replaying: bool = False  # The lines in hand are a copy of the parent's.
    own_ordinal: int = 0
    prompts: list[tuple[int, str]] = []  # The ordinals and keys of the latest ones that stand.
    twins: dict[str, Twin] = {}  # By kind.
    turn: str = ""  # Its id, which a copy keeps.
    has_turns: bool = False
    worked: bool = False  # This turn has done something, so a compaction in it was not asked for.
    context: int = 0
    # The running total of tokens that was last counted; True once exact records appear.
    counted: Any = None
    quotas: dict[str, Quota] = {}
    failure: str = ""  # The error of this turn.
    retried: bool = False  # A request of this turn had to be tried again.
    plan: str = ""
    goal: str = ""
    skills: list[str] = []  # Loaded in this turn.
    # For each script and poll in flight, the keys that its results go to.
    scripts: dict[str, list[str]] = {}
    mcp_calls: dict[str, str] = {}  # Of those keys, the ones that an MCP item has answered.
    cells: dict[str, str] = {}  # The call that began each script still running.
    processes: dict[str, str] = {}  # The key of the command that each running process belongs to.
    # The key of the call that spawned each subagent, by path and by id.
    agents: dict[str, str] = {}
    questions: dict[str, str] = {}
