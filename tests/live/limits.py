"""What each provider answers once an account's usage limit is reached."""

import time
from dataclasses import dataclass, field

RESET_SECONDS = 7200


@dataclass
class Refusal:
    status: int
    body: dict
    headers: dict = field(default_factory=dict)


def anthropic():
    resets = str(int(time.time()) + RESET_SECONDS)
    error = {"type": "rate_limit_error", "message": "This request would exceed your usage limit."}
    headers = {
        "anthropic-ratelimit-unified-status": "rejected",
        "anthropic-ratelimit-unified-reset": resets,
        "anthropic-ratelimit-unified-representative-claim": "five_hour",
        "x-should-retry": "false",
    }
    return Refusal(429, {"type": "error", "error": error}, headers)


def openai():
    resets = int(time.time()) + RESET_SECONDS
    error = {"type": "usage_limit_reached", "plan_type": "plus", "resets_at": resets}
    headers = {
        "x-codex-primary-used-percent": "100",
        "x-codex-primary-window-minutes": "300",
        "x-codex-primary-reset-at": str(resets),
    }
    return Refusal(429, {"error": error}, headers)


def moonshot():
    error = {
        "type": "exceeded_current_quota_error",
        "message": "You've reached your usage limit for this billing cycle.",
    }
    return Refusal(429, {"error": error})
