"""A stand-in for Claude Code: it writes a log, and calls the hooks as the agent does."""

import json
from datetime import UTC, datetime


class FakeClaude:
    def __init__(self, hook, project, session="s1", prompt_hook=True):
        self.hook = hook
        self.project = project
        self.session = session
        self.prompt_hook = prompt_hook
        self.log = project.parent / f".claude/projects/-shop/{session}.jsonl"
        self.log.parent.mkdir(parents=True, exist_ok=True)
        self.rows = 0
        self.reason = ""

    def fire(self, event, *flags, **fields):
        known = {"session_id": self.session, "cwd": str(self.project)}
        done = self.hook(event, *flags, transcript_path=str(self.log), **known | fields)
        assert (done.status, done.err) == (0, "")
        return json.loads(done.out or "{}")

    def write(self, role, content, **fields):
        self.rows += 1
        row = {
            "type": role,
            "uuid": f"{self.session}-{self.rows}",
            "sessionId": self.session,
            "cwd": str(self.project),
            "timestamp": datetime.now(UTC).isoformat(),
            "message": {"role": role, "content": content},
        }
        with open(self.log, "a") as log:
            print(json.dumps(row | fields), file=log)

    def prompt(self, text, logged=True):
        if self.prompt_hook:
            self.fire("UserPromptSubmit", prompt=text)
        if logged:
            self.write("user", text)

    def say(self, text):
        self.write("assistant", [{"type": "text", "text": text}])

    def shell(self, line, **options):
        return self.call("Bash", {"command": line}, **options)

    def call(self, tool, arguments, approve=False, output="", **fields):
        """Returns the guard's decision: "deny", "ask", or "" for none."""
        key = f"{self.session}-call-{self.rows}"
        call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": key, **fields}
        answer = self.fire("PreToolUse", **call).get("hookSpecificOutput", {})
        decision = answer.get("permissionDecision", "")
        self.reason = answer.get("permissionDecisionReason", "")
        refused = bool(decision) and not approve
        if not refused:
            self.fire("PostToolUse", **call)
        self.write("assistant", [{"type": "tool_use", "id": key, "name": tool, "input": arguments}])
        result = {"type": "tool_result", "tool_use_id": key, "is_error": refused}
        self.write("user", [result | {"content": self.reason if refused else output}])
        return decision
