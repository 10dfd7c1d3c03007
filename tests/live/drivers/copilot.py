"""GitHub Copilot CLI, offline, with a model provider of the user's own."""

import json
import uuid

from tests.live import steps
from tests.live.drivers.base import Driver
from tests.live.model import Call


class Copilot(Driver):
    name = "copilot"

    def configure(self):
        return {
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_API_KEY": "none",
            "COPILOT_PROVIDER_BASE_URL": f"{self.model.url}/v1",
        }

    def prompt(self, text):
        option = "--resume" if self.session else "--session-id"
        self.session = self.session or str(uuid.uuid4())
        self.run("copilot", "--yolo", f"{option}={self.session}", "-p", text)

    def ask_to_compact(self):
        self.prompt("/compact")

    def summarise(self):
        return f"<overview>{self.summary}</overview><checkpoint_title>The shop</checkpoint_title>"

    def calls(self, step):
        match step:
            case steps.Plan(items):
                rows = ", ".join(
                    repr((text, text, status.replace("completed", "done")))
                    for text, status in items.items()
                )
                query = f"INSERT OR REPLACE INTO todos (id, title, status) VALUES {rows}"
                return [Call("sql", {"description": "Plan", "query": query})]
            case steps.Shell(command):
                return [Call("bash", {"command": command, "description": "Run"})]
            case steps.Read(path):
                return [Call("view", {"path": str(self.project / path)})]
            case steps.Write(path, content):
                return [Call("create", {"path": str(self.project / path), "file_text": content})]
            case steps.Edit(path, old, new):
                return [
                    Call("edit", {"path": str(self.project / path), "old_str": old, "new_str": new})
                ]
            case steps.Delegate(prompt):
                task = {
                    "name": "helper",
                    "description": "Help",
                    "prompt": prompt,
                    "agent_type": "general-purpose",
                }
                return [Call("task", task | {"mode": "sync"})]

    def purpose(self, request):
        newest = json.dumps(request.messages[-1])
        if "checkpoint_title" in newest and self.summary not in newest:
            return "compact"
        if not request.body.get("tools"):
            return "title"
        return "subagent" if self.script["subagent"] else "main"
