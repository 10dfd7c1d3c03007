"""A running session in words, for the command and the app."""

from collections import Counter
from typing import Any, Literal

from sessions.indexers.base.presence import State
from sessions.model.text import age, rounded
from sessions.status.model import STATES, SessionStatus

Tone = Literal["accent", "bad", "good", "muted", "plain"]

SIGNS: dict[State, str] = {"asking": "?", "limited": "⊘", "idle": "◌", "working": "●"}
TONES: dict[State, Tone] = {
    "asking": "accent",
    "limited": "bad",
    "idle": "muted",
    "working": "good",
}
_LEVEL_TONES: dict[str, Tone] = {"alarm": "bad", "warning": "accent", "note": "muted"}


def state_label(status: SessionStatus) -> str:
    return f"{SIGNS[status.activity.state]} {status.activity.state}"


def detail_tone(status: SessionStatus) -> Tone:
    activity = status.activity
    if activity.state in ("asking", "limited"):
        return TONES[activity.state]
    return _LEVEL_TONES[activity.level]


def title(status: SessionStatus) -> str:
    return status.session.title if status.session else "(new session)"


def duration(status: SessionStatus) -> str:
    """How long it has been in its state."""
    passed = age(status.activity.since)
    return "<1m" if passed == "now" else passed


def context(status: SessionStatus) -> str:
    """How full its context is: a share where the log gives the size, else the tokens."""
    if status.context_percent is not None:
        return f"{status.context_percent}%"
    return rounded(status.context_tokens) if status.context_tokens else ""


def tally(statuses: list[SessionStatus]) -> list[tuple[str, Tone]]:
    """Such as "1 asking" and "2 working"."""
    counts = Counter(status.activity.state for status in statuses)
    return [(f"{counts[state]} {state}", TONES[state]) for state in STATES if counts[state]]


def document(status: SessionStatus) -> dict[str, Any]:
    """The JSON that scripts rely on."""
    activity = status.activity
    return {
        "id": status.id,
        "agent": status.agent,
        "cwd": status.cwd,
        "state": activity.state,
        "detail": activity.detail,
        "since": activity.since,
        "until": activity.until,
        "level": activity.level,
        "title": title(status),
        "context_tokens": status.context_tokens or None,
        "context_percent": status.context_percent,
    }
