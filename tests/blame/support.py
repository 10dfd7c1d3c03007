"""An agent whose edits are logged as real agents log them."""

import difflib
import time

from sessions.indexers.base.tools import diff
from sessions.model.events import Event, FileChange, Kind
from tests.checkpoints.support import Agent


class Author(Agent):
    def asked(self, text):
        self.calls += 1
        self.log(Event(f"{self.id}-{self.calls}", Kind.PROMPT, text, time=time.time()))

    def write(self, path, text):
        """Logs the whole file, and nothing of what was there."""
        return self._edit(path, text, FileChange(path, "add", diff("", text)))

    def replace(self, path, old, new):
        """Logs only the two fragments."""
        text = self.project.read(path).replace(old, new)
        return self._edit(path, text, FileChange(path, "update", diff(old, new)))

    def patch(self, path, text):
        """Logs hunks with their context and line numbers."""
        sides = (self.project.read(path).splitlines(), text.splitlines())
        hunks = list(difflib.unified_diff(*sides, lineterm=""))[2:]
        return self._edit(path, text, FileChange(path, "update", "\n".join(hunks)))

    def _edit(self, path, text, change):
        with self.running(paths=[path]) as event:
            self.project.write({path: text})
            event.changes = [change]
        return self.session.steps


def steps_of(cli, target):
    return [row["step"] for row in cli("blame", target, "--json").json]
