"""The process that an agent starts as a hook. Whatever goes wrong in it, the agent carries on."""

import json
import os
import sys
import threading
import time
from collections.abc import Callable
from functools import partial

from sessions import settings
from sessions.hooks import traces
from sessions.indexers import registry
from sessions.indexers.base.hooks import TIMEOUT_SECONDS, Answer, HookEvent, Hooks, Payload
from sessions.projects import is_excluded

GATE_FLAG = "--gate"
_LIMIT_SECONDS = TIMEOUT_SECONDS - 5
_SNAPSHOT_SECONDS = 8


def run_hook(words: list[str]) -> int:
    """`words` are the agent's name and any flags. The payload is on standard input."""
    agent = words[0] if words else ""
    limit = threading.Timer(_LIMIT_SECONDS, _give_up, [agent])
    limit.daemon = True
    limit.start()
    try:
        answer = _guarded(agent, partial(_answer, agent, GATE_FLAG in words))
        for stream, text in ((sys.stdout, answer.stdout), (sys.stderr, answer.stderr)):
            stream.buffer.write(text.encode(errors="replace"))
            stream.buffer.flush()
        return answer.status
    finally:
        limit.cancel()


def _answer(agent: str, gated: bool) -> Answer | None:
    hooks: Hooks = registry.part(agent, "HOOKS")
    payload = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
    occasion = hooks.occasion(payload)
    if occasion is None:
        return None
    traces.note_firing(agent)
    _guarded(agent, partial(_checkpoint, occasion))
    if occasion.moment in ("stop", "end"):
        from sessions.hooks.gate import close_turn

        return close_turn(agent, hooks, occasion, gated)
    return None if occasion.root else _restore(agent, hooks, occasion, payload)


def _checkpoint(occasion: HookEvent) -> None:
    starting = occasion.moment == "start" and not occasion.compacted
    folder = occasion.cwd or os.getcwd()
    session = occasion.root or occasion.session
    if not (starting or occasion.call) or is_excluded(folder, settings.load().exclude):
        return

    from sessions.checkpoints.from_hooks import at_start, at_step

    if starting:
        at_start(folder, session)
    elif occasion.moment == "before" or occasion.moment == "after":
        deadline = time.monotonic() + _SNAPSHOT_SECONDS
        at_step(
            folder,
            session,
            occasion.call,
            occasion.moment,
            paths=occasion.paths,
            command=occasion.command,
            deadline=deadline,
        )


def _restore(agent: str, hooks: Hooks, occasion: HookEvent, payload: Payload) -> Answer | None:
    flag = traces.Flag("compacting", agent, occasion.session)
    if occasion.moment == "compacting":
        flag.set()
    elif hooks.can_inject(occasion, payload) and (
        flag.is_set() or occasion.compacted or occasion.resumed
    ):
        from sessions.hooks.restoration import owed_text

        if text := owed_text(agent, occasion, flag, hooks.limit):
            return hooks.inject(text, payload)
    return None


def _guarded(agent: str, work: Callable[[], Answer | None]) -> Answer:
    try:
        return work() or Answer()
    except Exception as error:
        traces.note_error(agent, f"{type(error).__name__}: {error}")
        return Answer()


def _give_up(agent: str) -> None:
    """All our writes are atomic, so stopping at any point is safe."""
    traces.note_error(
        agent, f"A hook was still at work after {_LIMIT_SECONDS} seconds, and gave up."
    )
    os._exit(0)
