"""The guard's quick part, which passes nearly every call on the bans that were prepared for it.

Only a call that seems to break one is judged by the ledger, in `guard_verdict`.
"""

import time

from sessions import settings
from sessions.hooks import announced_prompts
from sessions.hooks.invocation import Hook
from sessions.hooks.prepared_bans import PreparedBans
from sessions.hooks.time_limit import LIMIT_SECONDS
from sessions.hooks.traces import ASKED
from sessions.indexers.base.hooks import Answer

_PREPARING = "preparing"


def follow(hook: Hook) -> None:
    """Keep up with what the person says."""
    event = hook.event
    if not settings.load().guard:
        return
    if event.moment == "prompt" and event.prompt and not event.root:
        from sessions.hooks import guard_verdict

        hook.flag(_PREPARING).take()
        guard_verdict.take_prompt(hook)
    elif event.moment in ("stop", "end") and not event.root:
        PreparedBans.discard(hook)
        hook.flag(_PREPARING).take()
        announced_prompts.drop_words(hook)
    elif event.moment == "after" and event.answered:
        PreparedBans.discard(hook)
    elif event.moment == "after" and event.call and event.call in hook.flag(ASKED).text().split():
        from sessions.hooks import guard_verdict

        guard_verdict.take_approval(hook)


def check(hook: Hook) -> Answer | None:
    event = hook.event
    if event.moment != "before" or not (event.call or event.read) or not settings.load().guard:
        return None
    prepared = PreparedBans.load(hook)
    if prepared is None or not prepared.is_current(hook):
        prepared = _prepare_once(hook) or prepared
    if prepared is None or not prepared.may_be_broken(hook):
        return None
    from sessions.hooks import guard_verdict

    return guard_verdict.judge(hook)


def _prepare_once(hook: Hook) -> PreparedBans | None:
    """An attempt that failed or ran out of time is not made again at every step of the turn."""
    attempt = hook.flag(_PREPARING)
    began = attempt.time()
    if began and time.time() - began > LIMIT_SECONDS:
        return None
    if not began:
        attempt.set()
    from sessions.hooks import guard_verdict

    prepared = guard_verdict.prepare(hook).prepared
    attempt.take()
    return prepared
