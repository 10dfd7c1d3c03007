"""A real agent, set up to talk to a model that follows a script."""

import json
import subprocess
from contextlib import contextmanager
from dataclasses import replace

from sessions import folders
from tests.live.limits import Refusal
from tests.live.model import Call, Model, Reply
from tests.live.steps import Delegate, Overflow, Say, Use

FULL_CONTEXT = 2_000_000


class Driver:
    name = ""
    ready = ""  # On the screen once the agent takes input.
    picker = ()  # Lists its sessions.
    skills = ""  # Where in a project it finds skills.

    def __init__(self, home, project):
        self.home = home
        self.project = project
        self.session = ""
        self.summary = "Nothing of note."
        self.script = {"main": [], "subagent": []}
        self.requests = []  # Those of the main conversation.
        self.boundaries = []  # For each compaction, how many of them came before it.
        self.model = Model(self._respond)

    def configure(self):
        """Write the agent's config files, and return its environment variables."""
        raise NotImplementedError

    def prompt(self, text):
        """Run one turn to its end in a new process: of `self.session`, else of a new session."""
        raise NotImplementedError

    def ask_to_compact(self):
        raise NotImplementedError

    def calls(self, step):
        """The tool calls that make this agent take `step`."""
        raise NotImplementedError

    def purpose(self, request):
        """Why the agent calls the model: main, subagent, compact or title."""
        raise NotImplementedError

    def install_hooks(self, *options, guard=False):
        """Without the guard unless it is asked for, since the story's model breaks its rules."""
        if not guard:
            folders.config_file().parent.mkdir(parents=True, exist_ok=True)
            folders.config_file().write_text("guard = false\n")
        self.run("sessions", "hooks", "install", "--agent", self.name, "--yes", *options)
        self.trust_hooks()

    def trust_hooks(self):
        """Do what the person must before the agent runs new or changed hooks."""

    def open(self, terminal):
        """Wait until the agent, started in `terminal`, takes input."""
        terminal.expect(self.ready)

    def turn(self, text, steps):
        """Returns the requests that the turn made."""
        before = len(self.requests)
        self.script["main"] = list(steps)
        self.prompt(text)
        assert not self.script["main"], "The agent stopped before the end of its script."
        return self.requests[before:]

    def compact(self, summary):
        self.summary = summary
        before = len(self.boundaries)
        self.ask_to_compact()
        assert len(self.boundaries) > before, "The agent did not compact."

    def summarise(self):
        return self.summary

    def run(self, *argv, stdin=""):
        done = subprocess.run(
            argv, cwd=self.project, input=stdin, text=True, capture_output=True, timeout=300
        )
        assert done.returncode == 0, f"{argv}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
        return done.stdout

    @contextmanager
    def rpc(self, *argv):
        with subprocess.Popen(
            argv, cwd=self.project, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as server:
            yield Rpc(server)
            server.communicate()

    def _respond(self, request):
        purpose = self.purpose(request)
        if purpose == "title":
            return Reply(json.dumps({"title": "Work on the shop"}))
        if purpose == "compact":
            self.boundaries.append(len(self.requests))
            return Reply(self.summarise())
        if purpose == "main":
            self.requests.append(request)
        return self._reply(
            self.script[purpose].pop(0) if self.script[purpose] else Say("I have stopped.")
        )

    def _reply(self, step):
        match step:
            case Refusal() | Reply():
                return step
            case Say(text):
                return Reply(text)
            case Use(tool):
                return Reply(calls=[Call(tool, {})])
            case Overflow(inner):
                return replace(self._reply(inner), input_tokens=FULL_CONTEXT)
            case Delegate(_, steps):
                self.script["subagent"] = list(steps)
        return Reply(calls=self.calls(step))


class Rpc:
    def __init__(self, server):
        self._server = server
        self._messages = map(json.loads, server.stdout)

    def call(self, method, **params):
        request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
        print(json.dumps(request), file=self._server.stdin, flush=True)
        answer = next(
            message
            for message in self._messages
            if message.get("id") == method and "method" not in message
        )
        assert "result" in answer, answer
        return answer["result"]

    def wait(self, method):
        next(message for message in self._messages if message.get("method") == method)
