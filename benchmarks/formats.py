"""Writes acts as each agent would, with the repetition and metadata that make real logs large."""

import json
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from benchmarks.wording import Wording
from sessions.testing.story import Act

Record = dict[str, Any]


class Log:
    def __init__(self, wording: Wording, cwd: str, start: float) -> None:
        self.wording = wording
        self.cwd = cwd
        self.clock = start
        self.id = self.uuid()

    def uuid(self) -> str:
        return str(uuid.UUID(int=self.wording.random.getrandbits(128), version=4))

    def stamp(self) -> str:
        self.clock += 0.5
        return (
            datetime.fromtimestamp(self.clock, UTC)
            .isoformat(timespec="milliseconds")
            .replace("+00:00", "Z")
        )

    def path(self, home: Path) -> Path:
        raise NotImplementedError

    def opening(self) -> Iterator[Record]:
        return iter(())

    def records(self, act: Act) -> Iterator[Record]:
        raise NotImplementedError


class ClaudeLog(Log):
    parent: str | None = None

    def path(self, home: Path) -> Path:
        return home / ".claude/projects" / self.cwd.replace("/", "-") / f"{self.id}.jsonl"

    def records(self, act: Act) -> Iterator[Record]:
        if act.kind == "prompt":
            yield self._row("user", message={"role": "user", "content": act.text})
        elif act.kind == "reply":
            thought = {
                "type": "thinking",
                "thinking": "",
                "signature": self.wording.identifier() * 60,
            }
            yield self._assistant(thought)
            yield self._assistant({"type": "text", "text": act.text})
        elif act.kind == "compaction":
            yield self._row(
                "system",
                subtype="compact_boundary",
                compactMetadata={"trigger": "auto", "preTokens": 160000},
            )
            yield self._row(
                "user", isCompactSummary=True, message={"role": "user", "content": act.text}
            )
        else:
            yield from self._call(act)

    def _call(self, act: Act) -> Iterator[Record]:
        call = "toolu_" + self.wording.identifier()
        path = f"{self.cwd}/{act.text}"
        text = act.output
        details: Record
        if act.kind == "read":
            name = "Read"
            arguments = {"file_path": path}
            details = {"type": "text", "file": {"filePath": path, "content": text}}
        elif act.kind == "edit":
            name = "Edit"
            arguments = {"file_path": path, "old_string": act.old, "new_string": text}
            lines = [f"-{line}" for line in act.old.split("\n")] + [
                f"+{line}" for line in text.split("\n")
            ]
            hunk = {"oldStart": 1, "oldLines": 1, "newStart": 1, "newLines": 1, "lines": lines}
            details = {
                "filePath": path,
                "originalFile": self.wording.code(350),
                "structuredPatch": [hunk],
            }
            text = f"The file {path} has been updated successfully."
        else:
            name = "Bash"
            arguments = {"command": act.text}
            details = {"stdout": text, "stderr": "", "interrupted": False}
        yield self._assistant({"type": "tool_use", "id": call, "name": name, "input": arguments})
        for event in ("PreToolUse", "PostToolUse"):
            yield self._row(
                "progress", data={"type": "hook_progress", "hookEvent": event}, toolUseID=call
            )
        result = {"tool_use_id": call, "type": "tool_result", "content": text}
        yield self._row(
            "user", message={"role": "user", "content": [result]}, toolUseResult=details
        )

    def _assistant(self, block: Record) -> Record:
        usage = {
            "input_tokens": 3,
            "cache_creation_input_tokens": 900,
            "cache_read_input_tokens": 70000,
            "output_tokens": 200,
        }
        message = {
            "model": "claude-opus-4-5",
            "id": "msg_" + self.wording.identifier(),
            "type": "message",
            "role": "assistant",
        }
        return self._row(
            "assistant",
            message=message | {"content": [block], "usage": usage},
            requestId=self.uuid(),
        )

    def _row(self, kind: str, **fields: Any) -> Record:
        row = {
            "parentUuid": self.parent,
            "isSidechain": False,
            "userType": "external",
            "cwd": self.cwd,
        }
        row |= {
            "sessionId": self.id,
            "version": "2.1.80",
            "gitBranch": "main",
            "type": kind,
            **fields,
        }
        self.parent = self.uuid()
        return row | {"uuid": self.parent, "timestamp": self.stamp()}


class CodexLog(Log):
    def path(self, home: Path) -> Path:
        day = datetime.fromtimestamp(self.clock, UTC)
        return (
            home / f".codex/sessions/{day:%Y/%m/%d}/rollout-{day:%Y-%m-%dT%H-%M-%S}-{self.id}.jsonl"
        )

    def opening(self) -> Iterator[Record]:
        meta = {
            "id": self.id,
            "timestamp": self.stamp(),
            "cwd": self.cwd,
            "cli_version": "0.120.0",
            "source": "cli",
        }
        yield self._line("session_meta", **meta, originator="codex_cli_rs", git={"branch": "main"})

    def records(self, act: Act) -> Iterator[Record]:
        if act.kind == "prompt":
            yield self._line("event_msg", type="task_started", turn_id=self.uuid())
            yield self._line(
                "turn_context",
                cwd=self.cwd,
                model="gpt-5.4",
                user_instructions=self.wording.code(80),
            )
            yield self._message("user", "input_text", act.text)
            yield self._line("event_msg", type="user_message", message=act.text)
        elif act.kind == "reply":
            yield self._line("event_msg", type="agent_message", message=act.text)
            yield self._message("assistant", "output_text", act.text)
        elif act.kind == "compaction":
            yield self._line(
                "compacted",
                message="",
                replacement_history=[{"type": "compaction", "encrypted_content": act.text}],
            )
        else:
            yield self._line(
                "response_item",
                type="reasoning",
                summary=[],
                encrypted_content=self.wording.identifier() * 70,
            )
            yield from self._call(act, "call_" + self.wording.identifier())
            usage = {
                "input_tokens": 70000,
                "cached_input_tokens": 69000,
                "output_tokens": 200,
                "total_tokens": 70200,
            }
            total = usage | {"total_tokens": int(self.clock)}
            yield self._line(
                "event_msg",
                type="token_count",
                info={"total_token_usage": total, "last_token_usage": usage},
            )

    def _call(self, act: Act, call: str) -> Iterator[Record]:
        if act.kind == "edit":
            hunk = "@@\n-" + act.old.replace("\n", "\n-") + "\n+" + act.output.replace("\n", "\n+")
            patch = f"*** Begin Patch\n*** Update File: {act.text}\n{hunk}\n*** End Patch"
            changes = {f"{self.cwd}/{act.text}": {"type": "update", "unified_diff": hunk}}
            yield self._line(
                "response_item",
                type="custom_tool_call",
                call_id=call,
                name="apply_patch",
                input=patch,
            )
            yield self._line(
                "event_msg", type="patch_apply_end", call_id=call, success=True, changes=changes
            )
            yield self._line(
                "response_item", type="custom_tool_call_output", call_id=call, output="Success."
            )
            return
        command = f"sed -n '1,200p' {act.text}" if act.kind == "read" else act.text
        arguments = json.dumps({"cmd": command, "workdir": self.cwd})
        output = (
            f"Wall time: 0.1 seconds\nProcess exited with code {act.exit_code}\nOutput:\n"
            f"{act.output}"
        )
        ended = {
            "command": ["bash", "-lc", command],
            "aggregated_output": act.output,
            "exit_code": act.exit_code,
        }
        yield self._line(
            "response_item",
            type="function_call",
            name="exec_command",
            arguments=arguments,
            call_id=call,
        )
        yield self._line("event_msg", type="exec_command_end", call_id=call, **ended)
        yield self._line("response_item", type="function_call_output", call_id=call, output=output)

    def _message(self, role: str, part: str, text: str) -> Record:
        return self._line(
            "response_item", type="message", role=role, content=[{"type": part, "text": text}]
        )

    def _line(self, kind: str, /, **payload: Any) -> Record:
        return {"timestamp": self.stamp(), "type": kind, "payload": payload}
