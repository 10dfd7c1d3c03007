"""One run of a hook."""

import os
from typing import TYPE_CHECKING, NamedTuple

from sessions.hooks.traces import Flag
from sessions.indexers.base.hooks import HookEvent, Hooks, Payload

if TYPE_CHECKING:
    from sessions.model.events import Event

GATE_FLAG = "--gate"


class Hook(NamedTuple):
    agent: str
    protocol: Hooks
    event: HookEvent
    payload: Payload
    gated: bool = False
    given_bytes: int = 0  # Of text for the model, so far in this run.

    @property
    def folder(self) -> str:
        """Where the agent is working."""
        return self.event.cwd or os.getcwd()

    @property
    def top_session(self) -> str:
        """The id of the session that the person types in, also when a subagent calls."""
        return self.event.root or self.event.session

    @property
    def can_inject(self) -> bool:
        """Whether a text given now would reach the model."""
        return self.protocol.can_inject(self.event, self.payload)

    @property
    def room(self) -> int:
        """How many more bytes would reach the model whole."""
        return self.protocol.limit - self.given_bytes

    def flag(self, name: str) -> Flag:
        """A flag that the session shares with its subagents."""
        return Flag(name, self.agent, self.top_session)

    def planned_step(self) -> "Event":
        """The call that is about to run, as the log would have it."""
        from sessions.indexers.base.planned_call import planned_call

        return planned_call(self.event, self.payload.get("tool_input"), self.folder)
