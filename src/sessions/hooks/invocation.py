"""One run of a hook."""

import os
from typing import NamedTuple

from sessions.indexers.base.hooks import HookEvent, Hooks, Payload

GATE_FLAG = "--gate"


class Hook(NamedTuple):
    agent: str
    protocol: Hooks
    event: HookEvent
    payload: Payload
    gated: bool = False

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
