"""What a response of the model cost, what is left of the allowance, and the errors."""

from typing import Any

from sessions.indexers.base.limits import name_failure
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.tools import text_of
from sessions.indexers.families.rollout.shape import Record
from sessions.indexers.families.rollout.stream import RolloutStream
from sessions.model.events import Kind
from sessions.model.usage import Quota

_NEARLY_SPENT = 90
_LIMITS = ("usage_limit_exceeded", "rate_limit_exceeded")


def count(stream: RolloutStream, record: Record) -> None:
    stream.state.counted = True
    _spend(stream, record.usage, record.response_id, record.model)


def count_running_total(stream: RolloutStream, event: Record) -> None:
    """Old rollouts have only these events, which repeat."""
    state = stream.state
    info = event.info or {}
    total = (info.get("total_token_usage") or {}).get("total_tokens")
    if state.counted is not True and total not in (None, state.counted):
        state.counted = total
        call_id = f"{state.turn}:{total}" if state.turn else None
        _spend(stream, info.get("last_token_usage") or {}, call_id)
    if event.rate_limits and event.rate_limits != stream.last_limits and not stream.inherited:
        stream.last_limits = event.rate_limits
        _note_allowances(stream, event.rate_limits)


def failed(stream: RolloutStream, event: Record) -> None:
    """An error may be logged by itself, and again as the end of its turn."""
    error = event.error or {}
    reason = text_of(error.get("message") or event.message)
    if not reason or reason == stream.state.failure:
        return
    stream.state.failure = reason
    notice = stream.note(Kind.NOTICE, reason)
    cause = error.get("codex_error_info") or event.codex_error_info
    name_failure(notice, cause in _LIMITS, _reset_of_spent(stream, notice.time or 0))
    if notice.name == "limit" and not notice.resets:
        notice.resets = _reset_of_fullest(stream, notice.time or 0)


def retried(stream: RolloutStream, event: Record) -> None:
    """Note the first retry of a turn, though each is logged."""
    if not stream.state.retried:
        stream.state.retried = True
        stream.note(Kind.NOTICE, text_of([event.message, event.additional_details]), "retry")


def _spend(
    stream: RolloutStream, usage: dict[str, Any], call_id: str | None, model: str | None = None
) -> None:
    call = stream.out.spend(
        stream.time,
        call_id=call_id,
        model=model,
        whole_input=usage.get("input_tokens"),
        cache_read=usage.get("cached_input_tokens"),
        cache_write=usage.get("cache_write_input_tokens"),
        output=usage.get("output_tokens"),
        inherited=stream.inherited,
    )
    stream.state.context = call.context


def _note_allowances(stream: RolloutStream, limits: dict[str, Any]) -> None:
    if limits.get("limit_id") not in (None, "codex"):  # That of one model, not of the account.
        return
    now = stream.time or 0
    for name in ("primary", "secondary"):
        window = limits.get(name)
        if not window or not window.get("window_minutes"):
            continue
        resets = seconds(window.get("resets_at"))
        if not resets and window.get("resets_in_seconds"):
            resets = now + window["resets_in_seconds"]
        quota = Quota(int(window["window_minutes"]), float(window["used_percent"]), resets, now)
        if 0 < quota.window_minutes < 1 << 31:
            stream.state.quotas[name] = quota
            stream.out.allowance(quota)


def _reset_of_spent(stream: RolloutStream, now: float) -> float | None:
    """Work can go on when the last of the allowances that are used up is reset."""
    spent = [quota.resets or 0 for quota in _standing(stream, now) if quota.used_percent >= 100]
    return max(spent, default=None)


def _reset_of_fullest(stream: RolloutStream, now: float) -> float | None:
    """The request that met the limit reports no allowance, so take the one that was fullest."""
    near = [quota for quota in _standing(stream, now) if quota.used_percent >= _NEARLY_SPENT]
    return max(near, key=lambda quota: quota.used_percent).resets if near else None


def _standing(stream: RolloutStream, now: float) -> list[Quota]:
    return [quota for quota in stream.state.quotas.values() if (quota.resets or 0) > now]
