"""The fields of a transcript that we read, and what is remembered between readings."""

from typing import Any

from msgspec import Struct

from sessions.indexers.base.reader import State
from sessions.model.events import Todo


class CacheWrites(Struct, gc=False):
    ephemeral_5m_input_tokens: int | None = None
    ephemeral_1h_input_tokens: int | None = None


class MessageUsage(Struct, gc=False):
    """The tokens of a message, or of one of the requests that the service made for it."""

    input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    output_tokens: int | None = None
    cache_creation: CacheWrites | None = None
    iterations: "list[MessageUsage] | None" = None
    type: str | None = None
    model: str | None = None


class TranscriptMessage(Struct, gc=False):
    content: Any = None
    id: str | None = None
    model: str | None = None
    usage: MessageUsage | None = None
    stop_reason: str | None = None


class Outcome(Struct, gc=False, rename="camel"):
    """A tool's own account of a call. Any tool may use these names, so none has a sure type."""

    type: Any = None
    status: Any = None
    kind: Any = None
    interrupted: Any = None
    exit_code: Any = None
    return_code_interpretation: Any = None
    background_task_id: Any = None
    stdout: Any = None
    structured_patch: Any = None
    bash_edit_diff: Any = None
    agent_id: Any = None
    content: Any = None
    task: Any = None
    plan: Any = None
    answers: Any = None
    response: Any = None
    annotations: Any = None
    afk_timeout_ms: Any = None
    persisted_output_path: Any = None
    task_id: Any = None
    staged: Any = None


class Row(Struct, gc=False, rename="camel"):
    type: str = ""
    subtype: str = ""
    uuid: str | None = None
    parent_uuid: str | None = None
    timestamp: Any = None
    session_id: str | None = None
    cwd: str | None = None
    git_branch: str | None = None
    version: str | None = None
    entrypoint: str | None = None
    message: TranscriptMessage | None = None
    content: Any = None
    attachment: Any = None
    origin: Any = None
    prompt_source: str | None = None
    is_meta: bool | None = None
    is_sidechain: bool | None = None
    is_compact_summary: bool | None = None
    is_api_error_message: bool | None = None
    error: Any = None
    quota_limits: Any = None
    retry_attempt: Any = None
    tool_use_result: Outcome | str | list[Any] | None = None
    tool_denial_kind: str | None = None
    tool_call_ended: str | None = None
    sourceToolUseID: str | None = None  # noqa: N815
    toolUseID: Any = None  # noqa: N815
    hook_infos: Any = None
    hook_errors: Any = None
    compact_metadata: Any = None
    forked_from: Any = None
    request_session_id: str | None = None
    operation: str | None = None
    custom_title: str | None = None
    ai_title: str | None = None
    summary: Any = None
    leaf_uuid: str | None = None


class Prompt(Struct):
    key: str
    # The rows just before it. Another prompt that follows one of them replaces it.
    after: list[str]


class TranscriptState(State):
    id: str = ""
    helper: bool = False  # One of the program's own, of which only the cost is of interest.
    # The time of the last row, while all so far came in one instant.
    copied_until: float | None = None
    resumes: str = ""
    named: bool = False  # The title is the person's.
    summaries: dict[str, str] = {}  # Titles of the oldest versions, by the row that they end at.
    prompts: list[Prompt] = []
    lull: list[str] = []  # The model's last row, and those after it.
    unanswered: list[str] = []  # The keys of the events among them.
    calls: dict[str, str] = {}  # The call that each recent row made.
    counted: dict[str, int] = {}  # Tokens in all, by recent message.
    queue: list[str] = []
    # The keys of prompts that were typed in mid-turn and logged once so far.
    absorbed: dict[str, str] = {}
    command: str = ""  # The slash command just given, whose body may follow.
    shell: str = ""  # The key of the person's own command, whose output follows.
    boundary: str = ""  # The key of a compaction that the model has not spoken after yet.
    tasks: dict[str, Todo] = {}
    task_call: str = ""  # The latest call that changes them.
    arguments: dict[str, Any] = {}  # Of calls that take effect with their result.
    background: dict[str, str] = {}  # The call that began each background task.
    reruns: dict[str, str] = {}  # Commands, by the short name that the model may run them again by.
    # The session of each recent subagent row, where they share this file.
    sidechains: dict[str, str] = {}
    goal: str = ""
    hook_runs: dict[str, bool] = {}  # The recent ones that have a row of their own.
    latest: float = 0  # The time of the newest row.
