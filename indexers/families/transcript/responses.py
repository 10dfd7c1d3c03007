"""What a response of the model cost, and the errors that come in place of one."""

from sessions.indexers.base.limits import name_failure
from sessions.indexers.base.recorder import remember, seconds
from sessions.indexers.base.tools import text_of
from sessions.indexers.families.transcript.shape import MessageUsage
from sessions.indexers.families.transcript.stream import TranscriptStream
from sessions.model.events import Kind

_RECENT_MESSAGES = 32
_LIMITS = ("rate_limit", "billing_error")


def count(stream: TranscriptStream, message_id: str, usage: MessageUsage) -> None:
    """Every row of a message repeats its usage, and the output grows as it streams."""
    memory = stream.out.memory
    counted = stream.state.counted.get(message_id)
    size = (usage.input_tokens or 0) + (usage.output_tokens or 0) + len(usage.iterations or ())
    if counted == size:
        return
    remember(stream.state.counted, message_id, size, _RECENT_MESSAGES)
    context = memory.context
    # The totals leave out what an advisor model or a compaction on the server used.
    for place, request in enumerate(usage.iterations or ()):
        if request.type not in ("message", None):
            _spend(stream, f"{message_id}.{place}", request)
    _spend(stream, message_id, usage)
    if counted is not None:
        memory.context = context


def failed(stream: TranscriptStream, text: str) -> None:
    row = stream.row
    quota = row.quota_limits if isinstance(row.quota_limits, dict) else {}
    is_limit = row.error in _LIMITS or quota.get("status") == "rejected"
    name_failure(stream.note(Kind.NOTICE, text), is_limit, seconds(quota.get("resetsAt")))


def retried(stream: TranscriptStream) -> None:
    """Note the first retry, though each is logged."""
    if stream.row.retry_attempt in (1, None):
        stream.note(Kind.NOTICE, _reason(stream.row.error) or "The request failed", "retry")


def _reason(error: object) -> str:
    """The service's own words, which lie some levels down."""
    if not isinstance(error, dict):
        return text_of(error)
    inner = _reason(error.get("error")) or _reason(error.get("cause"))
    return inner or str(error.get("message") or error.get("code") or error.get("status") or "")


def _spend(stream: TranscriptStream, call_id: str, usage: MessageUsage) -> None:
    written = usage.cache_creation_input_tokens or 0
    for_an_hour = 0
    if lifetimes := usage.cache_creation:
        for_an_hour = lifetimes.ephemeral_1h_input_tokens or 0
        written = max(written - for_an_hour, lifetimes.ephemeral_5m_input_tokens or 0)
    stream.out.spend(
        stream.time,
        call_id=call_id,
        model=usage.model,
        fresh=usage.input_tokens,
        cache_read=usage.cache_read_input_tokens,
        cache_write=written,
        cache_write_1h=for_an_hour,
        output=usage.output_tokens,
        inherited=stream.inherited,
    )
