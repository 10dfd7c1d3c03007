"""Changes to several agents' configs. A file that cannot be changed costs only its agent."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from sessions import debug
from sessions.config_edit.document import ConfigDocument
from sessions.errors import SessionsError, explained


class ConfigPlan(NamedTuple):
    documents: dict[str, ConfigDocument]  # By agent.
    faults: dict[str, str]  # By agent: why its file is left alone.

    @property
    def due(self) -> dict[str, ConfigDocument]:
        """The documents that would change."""
        return {
            agent: document for agent, document in self.documents.items() if document.edit().changes
        }

    def apply(self) -> list[str]:
        """Returns the agents whose files were changed. The others are added to `faults`."""
        done = []
        for agent, document in self.due.items():
            try:
                document.apply()
            except (SessionsError, OSError) as error:
                debug.log_error()
                self.faults[agent] = explained(error)
            else:
                done.append(agent)
        return done


def plan_for(agents: Iterable[str], change: Callable[[str], ConfigDocument]) -> ConfigPlan:
    plan = ConfigPlan({}, {})
    for agent in agents:
        try:
            plan.documents[agent] = change(agent)
        except (SessionsError, OSError) as error:
            debug.log_error()
            plan.faults[agent] = explained(error)
    return plan
