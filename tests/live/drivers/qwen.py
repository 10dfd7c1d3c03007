"""Qwen Code."""

import json
import uuid
from dataclasses import replace

from tests.live import steps
from tests.live.drivers.base import Driver
from tests.live.model import Call

SETTINGS = {
    "general": {"enableAutoUpdate": False},
    "memory": {"enableManagedAutoMemory": False},
    "privacy": {"usageStatisticsEnabled": False},
    "security": {"auth": {"selectedType": "openai"}},
    "tools": {"todoWrite": {"enabled": True}},
}
WORTH_COMPACTING = 30_000  # A compaction that saves no tokens is thrown away.
NEARLY_FULL = 230_000  # With more than its window, it gives up.


class Qwen(Driver):
    name = "qwen"

    def configure(self):
        (self.home / ".qwen").mkdir()
        (self.home / ".qwen/settings.json").write_text(json.dumps(SETTINGS))
        return {
            "OPENAI_API_KEY": "none",
            "OPENAI_BASE_URL": f"{self.model.url}/v1",
            "OPENAI_MODEL": "qwen3-coder-plus",
        }

    def prompt(self, text):
        option = "--resume" if self.session else "--session-id"
        self.session = self.session or str(uuid.uuid4())
        self.run("qwen", "--yolo", option, self.session, text)

    def ask_to_compact(self):
        self.prompt("/compress")

    def summarise(self):
        return f"<state_snapshot>{self.summary}</state_snapshot>"

    def calls(self, step):
        match step:
            case steps.Plan(items):
                todos = [
                    {"id": text, "content": text, "status": status}
                    for text, status in items.items()
                ]
                return [Call("todo_write", {"todos": todos})]
            case steps.Shell(command):
                return [Call("run_shell_command", {"command": command})]
            case steps.Read(path):
                return [Call("read_file", {"file_path": str(self.project / path)})]
            case steps.Write(path, content):
                return [
                    Call("write_file", {"file_path": str(self.project / path), "content": content})
                ]
            case steps.Edit(path, old, new):
                return [
                    Call(
                        "edit",
                        {
                            "file_path": str(self.project / path),
                            "old_string": old,
                            "new_string": new,
                        },
                    )
                ]
            case steps.Delegate(prompt):
                task = {"description": "Help", "prompt": prompt, "subagent_type": "general-purpose"}
                return [Call("agent", task | {"run_in_background": False})]

    def purpose(self, request):
        newest = json.dumps(request.messages[-1])
        if "state_snapshot" in newest and self.summary not in newest:
            return "compact"
        if not request.body.get("tools"):
            return "title"
        return "subagent" if self.script["subagent"] else "main"

    def _reply(self, step):
        return replace(
            super()._reply(step),
            input_tokens=NEARLY_FULL if isinstance(step, steps.Overflow) else WORTH_COMPACTING,
        )
