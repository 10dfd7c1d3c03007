"""Which running sessions have just started to need the person."""

from sessions.status.model import Activity, SessionStatus

_ANOTHER_QUESTION_SECONDS = 3  # One question may be dated by a hook first, and then by the log.


def news(before: list[SessionStatus], now: list[SessionStatus]) -> list[SessionStatus]:
    """The sessions that began to ask, hit a limit or ended a turn between two looks."""
    earlier = {(status.agent, status.id): status.activity for status in before}
    return [
        status for status in now if _is_new(earlier.get((status.agent, status.id)), status.activity)
    ]


def is_urgent(status: SessionStatus) -> bool:
    """Whether it is worth a bell. A turn that ended well is not."""
    return status.activity.state != "idle" or status.activity.level != "note"


def _is_new(before: Activity | None, now: Activity) -> bool:
    if now.state == "working":
        return False
    if before is None:
        return now.state != "idle"
    if now.state == "idle":
        # The ledger may catch up a moment after the turn has ended.
        return before.state == "working" or (before.level == "note" and now.level != "note")
    if before.state != now.state:
        return True
    return now.state == "asking" and now.since > before.since + _ANOTHER_QUESTION_SECONDS
