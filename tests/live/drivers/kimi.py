"""Kimi Code."""

import json

from tests.live import steps
from tests.live.drivers.base import Driver
from tests.live.model import Call
from tests.live.terminal import wait_for

CONFIG = """\
default_model = "scripted"
telemetry = false

[providers.scripted]
type = "kimi"
base_url = "{url}/v1"
api_key = "none"

[models.scripted]
provider = "scripted"
model = "kimi-for-coding"
max_context_size = 262144
capabilities = ["tool_use"]
"""


class Kimi(Driver):
    name = "kimi"
    ready = "context:"
    picker = ("kimi", "session", "list")
    skills = ".agents/skills"

    def configure(self):
        (self.home / ".kimi-code").mkdir()
        (self.home / ".kimi-code/config.toml").write_text(CONFIG.format(url=self.model.url))
        return {"KIMI_DISABLE_TELEMETRY": "1", "KIMI_CODE_NO_AUTO_UPDATE": "1"}

    def prompt(self, text):
        resuming = ["-r", self.session, "-m", "scripted"] if self.session else []
        events = self.run("kimi", *resuming, "--output-format", "stream-json", "-p", text)
        self.session = json.loads(events.splitlines()[-1])["session_id"]

    def ask_to_compact(self):
        """Under -p, /compact would go to the model as text. The ACP server knows the command."""
        [log] = self.home.glob(f".kimi-code/sessions/*/{self.session}/agents/main/wire.jsonl")

        def compactions():
            return log.read_text().count('"full_compaction.complete"')

        before = compactions()
        with self.rpc("kimi", "acp") as server:
            server.call("initialize", protocolVersion=1, clientCapabilities={})
            server.call(
                "session/resume", sessionId=self.session, cwd=str(self.project), mcpServers=[]
            )
            server.call(
                "session/prompt",
                sessionId=self.session,
                prompt=[{"type": "text", "text": "/compact"}],
            )
            wait_for(lambda: compactions() > before)

    def open(self, terminal):
        terminal.expect("Trust this project?")
        terminal.press("Enter")
        super().open(terminal)

    def calls(self, step):
        match step:
            case steps.Shell(command):
                return [Call("Bash", {"command": command})]
            case steps.Read(path):
                return [Call("Read", {"path": path})]
            case steps.Edit(path, old, new):
                return [Call("Edit", {"path": path, "old_string": old, "new_string": new})]
            case steps.Write(path, content):
                return [Call("Write", {"path": path, "content": content})]
            case steps.Plan(items):
                todos = [
                    {"title": text, "status": state.replace("completed", "done")}
                    for text, state in items.items()
                ]
                return [Call("TodoList", {"todos": todos})]
            case steps.UseSkill(name):
                return [Call("Skill", {"skill": name})]
            case steps.UseMcp(tool, arguments):
                return [Call(f"mcp__sessions__{tool}", arguments)]
            case steps.Delegate(prompt):
                return [
                    Call(
                        "Agent",
                        {"description": "Help", "prompt": prompt, "subagent_type": "explore"},
                    )
                ]

    def purpose(self, request):
        if "You are about to run out of context" in json.dumps(request.messages[-1]):
            return "compact"
        if "[SUGGESTION MODE" in json.dumps(request.messages[-1]):
            return "title"  # Its guess at the next prompt is no step of the conversation.
        tools = {tool["function"]["name"] for tool in request.body.get("tools", [])}
        if not tools:
            return "title"
        return "main" if "Agent" in tools else "subagent"
