"""Gemini CLI, and the wire protocol that only it speaks."""

import json
import uuid

from tests.live import steps
from tests.live.drivers.base import Driver
from tests.live.model import INPUT_TOKENS, OUTPUT_TOKENS, Call, Handler, Reply, Request

SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "model": {"name": "gemini-2.5-pro"},
    "privacy": {"usageStatisticsEnabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}


class GenerateContent(Handler):
    def do_POST(self):  # noqa: N802
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if ":countTokens" in self.path:
            return self.answer(json.dumps({"totalTokens": INPUT_TOKENS}))
        reply = self.server.respond(Request(body | {"messages": body["contents"]}))
        parts = [
            {"functionCall": {"name": call.name, "args": call.arguments}} for call in reply.calls
        ]
        candidate = {
            "content": {"role": "model", "parts": parts or [{"text": reply.text}]},
            "finishReason": "STOP",
        }
        usage = {"promptTokenCount": reply.input_tokens, "candidatesTokenCount": OUTPUT_TOKENS}
        whole = json.dumps({"candidates": [candidate], "usageMetadata": usage})
        return (
            self.answer(f"data: {whole}\n\n", "text/event-stream")
            if "alt=sse" in self.path
            else self.answer(whole)
        )


class Gemini(Driver):
    name = "gemini"

    def configure(self):
        self.model.RequestHandlerClass = GenerateContent
        (self.home / ".gemini").mkdir()
        (self.home / ".gemini/settings.json").write_text(json.dumps(SETTINGS))
        return {"GEMINI_API_KEY": "none", "GOOGLE_GEMINI_BASE_URL": self.model.url}

    def prompt(self, text):
        option = "--resume" if self.session else "--session-id"
        self.session = self.session or str(uuid.uuid4())
        self.run("gemini", "--yolo", "--skip-trust", option, self.session, "-p", text)

    def compact(self, summary):
        """Without a terminal it cannot be asked to, so a turn fills its context."""
        self.summary = summary
        self.turn(
            "Look again.",
            [steps.Overflow(steps.Read("docs/usage.md")), steps.Say("I have looked.")],
        )
        assert self.boundaries, "The agent did not compact."

    def summarise(self):
        return f"<state_snapshot>{self.summary}</state_snapshot>"

    def calls(self, step):
        match step:
            case steps.Plan(items):
                todos = [{"description": text, "status": status} for text, status in items.items()]
                return [Call("write_todos", {"todos": todos})]
            case steps.Shell(command):
                return [Call("run_shell_command", {"command": command})]
            case steps.Read(path):
                return [Call("read_file", {"file_path": path})]
            case steps.Write(path, content):
                return [Call("write_file", {"file_path": path, "content": content})]
            case steps.Edit(path, old, new):
                return [
                    Call(
                        "replace",
                        {
                            "file_path": path,
                            "instruction": "Edit",
                            "old_string": old,
                            "new_string": new,
                        },
                    )
                ]
            case steps.Delegate(prompt):
                return [Call("invoke_agent", {"agent_name": "generalist", "prompt": prompt})]

    def purpose(self, request):
        if "state_snapshot" in json.dumps(request.messages[-1]):
            return "compact"
        if not request.body.get("tools"):
            return "title"
        return "subagent" if self.script["subagent"] else "main"

    def _respond(self, request):
        reporting = self.purpose(request) == "subagent" and len(self.script["subagent"]) == 1
        reply = super()._respond(request)
        return (
            Reply(calls=[Call("complete_task", {"result": {"response": reply.text}})])
            if reporting
            else reply
        )
