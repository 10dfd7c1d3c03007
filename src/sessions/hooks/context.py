"""The texts that hooks put before the model. None is given in a subagent."""

from collections.abc import Callable

from sessions.hooks import pins, traces
from sessions.hooks.invocation import Hook


def after_compaction(hook: Hook) -> str:
    """The open obligations, at the first moment after a compaction that can carry them."""
    event = hook.event
    announced = traces.Flag("compacting", hook.agent, event.session)
    if event.moment == "compacting":
        announced.set()
    if hook.can_inject and (announced.is_set() or event.compacted or event.resumed):
        from sessions.hooks.restoration import owed_text

        return owed_text(hook.agent, event, announced, hook.room)
    return ""


def on_return(hook: Hook) -> str:
    """What other agents did meanwhile, if the session was handed on. It may have stayed open."""
    event = hook.event
    if hook.can_inject and (event.resumed or event.moment == "prompt"):
        from sessions.hooks.coming_back import news

        return news(hook)
    return ""


# Each is called at every moment. It gives "" unless it has a text and `hook.can_inject`,
# and no more than `hook.room`.
SOURCES: tuple[Callable[[Hook], str], ...] = (pins.at_start, after_compaction, on_return)
