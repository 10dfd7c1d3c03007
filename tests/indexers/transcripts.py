"""Builds small Claude Code transcripts whose ids are as unique as real ones."""

import uuid
from datetime import UTC, datetime

from tests.indexers.support import write_lines

START = 1_790_000_000


class Transcript:
    def __init__(self, session_id, cwd="/shop"):
        self.id = session_id
        self.cwd = cwd
        self.rows = []
        self.clock = START

    def add(self, kind, **fields):
        self.clock += 1
        self.rows.append(
            {
                "type": kind,
                "uuid": str(uuid.uuid4()),
                "parentUuid": self.rows[-1].get("uuid") if self.rows else None,
                "sessionId": self.id,
                "cwd": self.cwd,
                "timestamp": datetime.fromtimestamp(self.clock, UTC).isoformat(),
                **fields,
            }
        )
        return self

    def user(self, content, **fields):
        return self.add("user", message={"content": content}, **fields)

    def model(self, block, model="m1", **usage):
        message = {
            "id": f"msg_{uuid.uuid4().hex}",
            "model": model,
            "content": [block],
            "usage": {"input_tokens": 100, "output_tokens": 10, **usage},
        }
        return self.add("assistant", message=message)

    def turn(self, prompt, **usage):
        return self.user(prompt).model({"type": "text", "text": "Done."}, **usage)

    def call(self, name, arguments, output="", is_error=False, **outcome):
        key = f"toolu_{uuid.uuid4().hex}"
        self.model({"type": "tool_use", "id": key, "name": name, "input": arguments})
        result = {"type": "tool_result", "tool_use_id": key, "content": output}
        return self.user([result | {"is_error": is_error}], toolUseResult=outcome)

    def copy(self, session_id, **marks):
        """Every row again under a new id."""
        copy = Transcript(session_id, self.cwd)
        copy.rows = [row | {"sessionId": session_id, **marks} for row in self.rows]
        copy.clock = self.clock
        return copy

    def save(self, home):
        folder = home / ".claude/projects" / self.cwd.replace("/", "-")
        return write_lines(folder / f"{self.id}.jsonl", self.rows)
