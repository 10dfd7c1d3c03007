"""Install the package first: the tests find the agent through its entry point."""

from sessions.testing import Conformance, Fixture


class Notebook(Fixture):
    agent = "notebook"
    tools = {"command": ("shell", "line"), "edit": ("patch", "file", "before", "after")}

    def begin(self):
        self.log("start", folder=self.cwd)

    def prompt(self, act):
        self.log("user", text=act.text)

    def reply(self, act):
        self.log("model", text=act.text, read=900, wrote=50)

    def call(self, act, call_id, name, arguments, child):
        self.log("call", id=call_id, tool=name, arguments=arguments)
        self.log("result", call=call_id, text=act.output, code=act.exit_code)

    def log(self, kind, **fields):
        record = {"type": kind, "id": self.new_id(), "time": self.iso()}
        self.disk.line(f".notebook/{self.id}.jsonl", record | fields)


class TestNotebook(Conformance):
    fixture = Notebook
