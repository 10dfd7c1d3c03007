"""Claude Code."""

import json
import uuid

from tests.live import steps
from tests.live.drivers.base import Driver
from tests.live.model import Call

ALLOWED = ["Agent", "Bash", "Edit", "Read", "Skill", "Write", "mcp__sessions"]
KEY = "none"


class Claude(Driver):
    name = "claude"
    ready = "❯"
    picker = ("claude", "--resume")
    skills = ".claude/skills"

    def configure(self):
        self.tasks = {}
        (self.home / ".claude").mkdir()
        (self.home / ".claude/settings.json").write_text(
            json.dumps({"permissions": {"allow": ALLOWED, "defaultMode": "acceptEdits"}})
        )
        answered = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY]},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        (self.home / ".claude.json").write_text(json.dumps(answered))
        return {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1",
            "CLAUDE_CODE_TMPDIR": str(self.home / "tmp"),
            "DISABLE_AUTOUPDATER": "1",
        }

    def prompt(self, text):
        option = "--resume" if self.session else "--session-id"
        self.session = self.session or str(uuid.uuid4())
        self.run("claude", "-p", option, self.session, stdin=text)

    def ask_to_compact(self):
        self.prompt("/compact")

    def summarise(self):
        return f"<summary>\n{self.summary}\n</summary>"

    def calls(self, step):
        match step:
            case steps.Plan(items):
                return self._plan(items)
            case steps.Shell(command):
                return [Call("Bash", {"command": command})]
            case steps.Read(path):
                return [Call("Read", {"file_path": str(self.project / path)})]
            case steps.Write(path, content):
                return [Call("Write", {"file_path": str(self.project / path), "content": content})]
            case steps.Edit(path, old, new):
                return [
                    Call(
                        "Edit",
                        {
                            "file_path": str(self.project / path),
                            "old_string": old,
                            "new_string": new,
                        },
                    )
                ]
            case steps.UseSkill(name):
                return [Call("Skill", {"skill": name})]
            case steps.UseMcp(tool, arguments):
                return [Call(f"mcp__sessions__{tool}", arguments)]
            case steps.Delegate(prompt):
                task = {"description": "Help", "prompt": prompt, "subagent_type": "general-purpose"}
                return [Call("Agent", task | {"run_in_background": False})]

    def purpose(self, request):
        newest = json.dumps(
            next(message for message in reversed(request.messages) if message["role"] == "user")
        )
        if "<summary>" in newest and "TEXT ONLY" in newest:
            return "compact"
        if not request.body.get("tools"):
            return "title"
        return "subagent" if "cc_is_subagent=true" in json.dumps(request.body["system"]) else "main"

    def _plan(self, items):
        """Tasks are created one by one, numbered from 1, and then changed by number."""
        calls = [
            Call("TaskCreate", {"subject": text, "description": text})
            for text in items
            if text not in self.tasks
        ]
        before = self.tasks
        self.tasks = self.tasks | items
        for number, (text, status) in enumerate(self.tasks.items(), 1):
            if status != before.get(text, "pending"):
                calls.append(Call("TaskUpdate", {"taskId": str(number), "status": status}))
        return calls
