"""The sessions whose agent is alive, by the agents' own pid and lock files and by our hooks."""

import os
import time
from collections.abc import Iterator

from sessions import settings
from sessions.indexers import registry
from sessions.indexers.base.presence import Sign
from sessions.indexers.base.scan import Home, own_home
from sessions.model.session import Session
from sessions.projects import contains
from sessions.running import notes, processes

RECENT_SECONDS = 120

Key = tuple[str, str]  # The agent's name, and the session's id.


class Running:
    """The live sessions at one moment. Make one and ask it about many sessions."""

    def __init__(self) -> None:
        self._other_homes = [os.path.expanduser(home) for home in settings.load().homes]
        self._presences = registry.presences()
        self._elsewhere: set[Key] = set()
        self._ended: set[Key] = set()
        self.signs: dict[Key, Sign] = {}
        for agent, sign in self._own_signs():
            if processes.is_foreign(sign):
                self._elsewhere.add((agent, sign.session))
            elif processes.is_alive(sign, agent):
                self.signs[agent, sign.session] = sign
        self._add_hooked()

    def sign(self, session: Session) -> Sign | None:
        """The proof that the session's own process is alive."""
        return self.signs.get((session.agent, session.id))

    def includes(self, session: Session) -> bool:
        """Whether it runs. Where no process can be checked, a recent write is taken to mean so."""
        owner = session.parent if session.relation == "subagent" else session.id
        key = (session.agent, owner)
        if self.sign(session):
            return True
        if key in self.signs or not self._can_check(session, key):
            return not session.archived and time.time() - session.updated < RECENT_SECONDS
        return False

    def _can_check(self, session: Session, key: Key) -> bool:
        if key in self._elsewhere:
            return False
        if any(contains(home, session.path) for home in self._other_homes):
            return False
        presence = self._presences.get(session.agent)
        return presence.is_complete if presence else key in self._ended

    def _own_signs(self) -> Iterator[tuple[str, Sign]]:
        homes = [own_home(), *map(Home, self._other_homes)]
        for agent, presence in self._presences.items():
            for home in homes:
                for sign in presence.signs(home):
                    yield agent, sign

    def _add_hooked(self) -> None:
        """Hooks note the process of an agent that keeps no such file itself."""
        for note in notes.all_notes():
            key = (note.agent, note.session)
            if key in self.signs:
                continue
            sign = Sign(note.session, notes.path_of(*key), pid=note.pid, cwd=note.cwd)
            if note.pid and processes.is_alive(sign, note.agent):
                self.signs[key] = sign
                continue
            if note.pid:
                self._ended.add(key)
            notes.erase_if_old(note)


def is_running(session: Session) -> bool:
    """For one session. To ask about many, make one `Running`."""
    return Running().includes(session)
