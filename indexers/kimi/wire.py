"""Reads Kimi Code's log of one agent."""

import os
import re
from pathlib import Path
from typing import Any, Literal

from msgspec.structs import replace

from sessions.indexers.base.limits import name_failure
from sessions.indexers.base.reader import State
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json, Log, Position, load_file
from sessions.indexers.base.tools import tagged, text_of, todo, words_of
from sessions.indexers.kimi.stream import KimiStream
from sessions.model.events import Compaction, Kind, Status, Todo
from sessions.model.usage import ModelCall

_REMEMBERED_PROMPTS = 500
_RULE_FILE = re.compile(r"<!-- From: (.+?) -->\n(.*?)(?=\n<!-- From: |\n`{5,}|\Z)", re.DOTALL)
_SKILL_TAG = re.compile(
    r"\A.*?<(?:kimi-)?skill-loaded[^>]*>\s*|\s*</(?:kimi-)?skill-loaded>.*\Z", re.DOTALL
)
_PASSED = tuple(
    """
    metadata agent. turn. prompt. llm. token_counting. tools. tool_select. permission. file_history.
    full_compaction. subagent. task. goal. plan_mode. context.undone forked changeNotifier.
    environment. runtime. plugin. staleGuard. interruptionReminder. mcp. interaction. plan.revision
    cron. swarm_mode. tower_mode. auto_review.
    """.split()  # noqa: SIM905
)
_TRIGGERS: dict[str, Literal["auto", ""]] = {"auto": "auto", "": ""}
_ROUTINE_ORIGINS = (
    "injection",
    "system_trigger",
    "task",
    "background_task",
    "retry",
    "compaction_summary",
)


class Wire(State):
    forked_line: int | None = None  # What precedes it is a copy of the parent's log.
    # For each message that a compaction may keep, the keys of its events.
    surviving: list[list[str]] = []
    continued: bool = False  # A model has answered here, so this is no longer a mere copy.
    trigger: str = ""
    goal: str = ""
    todos: list[Todo] = []
    shell: str = ""  # The key of the person's own command, whose output follows.
    skill: str = ""  # The key of the last call for a skill, whose body follows.
    rule_files: list[str] = []
    call: ModelCall | None = None  # That of the step under way.


class WireReader(KimiStream[Wire]):
    state_type = Wire
    skip = (b'{"type":"llm.tools_snapshot"', b'{"type":"tools.settled"', b'{"type":"tool_select.')

    def take(self, record: Json) -> None:
        if self.state.forked_line is None:
            self.state.forked_line = self._forked_line()
        self.time = seconds(record.get("time"))
        self.inherited = (self.line or 0) < self.state.forked_line
        match kind := record["type"]:
            case "context.append_loop_event":
                self._loop(record["event"])
            case "context.append_message":
                self._message(record["message"])
            case "usage.record":
                self._count(record["usage"], record.get("model"))
            case "context.apply_compaction":
                self._compacted(record)
            case "context.undo":
                self._take_back(record["count"])
            case "context.clear":
                self.state.surviving = []
                self.note(Kind.NOTICE, "", "clear")
            case "profile.bind" | "config.update":
                self._configured(record)
            case "goal.create" | "goal.update" | "goal.clear":
                self._goal(kind, record)
            case _:
                self._aside(kind, record)

    def describe(self) -> None:
        info = self.out.info
        about = self._about()
        custom = about.get("custom") or {}
        info.cwd = (
            about.get("cwd")
            or about.get("workDir")
            or custom.get("cwd")
            or info.cwd
            or self._indexed_cwd()
        )
        origin = custom.get("imported_source_id") or custom.get("kimi_cli_session_id") or ""
        if self.spawner:
            info.parent = self.spawner
            info.relation = "subagent"
            if copied := origin or about.get("forkedFrom"):
                info.copy_of = "" if self.state.continued else info.id.replace(self.spawner, copied)
        else:
            titled = about.get("isCustomTitle") or about.get("titleKind") == "generated"
            info.title = about.get("title", "") if titled and not origin else ""
            info.copy_of = "" if self.state.continued else origin
            if about.get("forkedFrom"):
                info.parent = about["forkedFrom"]
                info.relation = "fork"

    def _about(self) -> Json:
        about = load_file(self.source.companions[0])
        return about if isinstance(about, dict) else {}

    def _indexed_cwd(self) -> str:
        index = Path(self.source.path).parents[5] / "session_index.jsonl"
        entries = (
            Log(str(index), Position(), self.report).records() if os.path.exists(index) else ()
        )
        session = self.spawner or self.own_id
        return next(
            (entry.get("workDir", "") for entry in entries if entry.get("sessionId") == session), ""
        )

    def _forked_line(self) -> int:
        if not self._about().get("forkedFrom"):
            return 0
        log = Log(self.source.path, Position(), lambda _: None)
        return max(
            (log.position.line + 1 for record in log.records() if record.get("type") == "forked"),
            default=0,
        )

    def _loop(self, event: Json) -> None:
        match event["type"]:
            case "content.part":
                self.part(event["part"])
            case "tool.call":
                call = self.call(event["toolCallId"], event["name"], event.get("args"))
                self.state.skill = call.key if call.kind is Kind.SKILL else self.state.skill
                self.state.todos = call.todos if call.kind is Kind.TODOS else self.state.todos
            case "tool.result":
                result = event["result"]
                ended = self.result(
                    event["toolCallId"], text_of(result.get("output")), bool(result.get("isError"))
                )
                if ended and ended.name == "ExitPlanMode" and "## Approved Plan" in ended.output:
                    ended.kind = Kind.PLAN
                    ended.text = ended.output.partition("## Approved Plan")[2].lstrip(":\n")
                    ended.output = ""
            case "step.end":
                self._step_ended(event.get("model"))
            case "step.begin":
                self.state.call = None

    def _aside(self, kind: str, record: Json) -> None:
        match kind:
            case "full_compaction.begin":
                self.state.trigger = record.get("source", "")
            case "llm.request":
                self.out.info.model = record.get("model") or self.out.info.model
            case "tools.update_store" if record.get("key") == "todo":
                todos = [todo(item.get("title"), item.get("status")) for item in record["value"]]
                # No call set them: the session was written with its list.
                if todos != self.state.todos:
                    self.state.todos = self.note(Kind.TODOS, "").todos = todos
            case "task.terminated":
                task = record["info"]
                status = {"completed": Status.OK, "failed": Status.ERROR}.get(
                    task["status"], Status.INTERRUPTED
                )
                ending = {"status": status, "exit_code": task.get("exitCode"), "ended": self.time}
                self.out.amend(task.get("parentToolCallId", ""), **ending)
            case "interaction.resolved":
                for question, answer in (record["response"].get("answers") or {}).items():
                    self.note(Kind.ANSWER, text_of(answer), question)
            case "turn.ended" if record.get("reason") == "failed":
                self._turn_failed(record.get("error") or {})
            case "turn.cancel":
                self.note(Kind.NOTICE, "", "interrupt")
            case _ if not kind.startswith(_PASSED):
                self.report(f"a record of the unknown type {kind[:40]!r}")

    def _message(self, message: Json) -> None:
        if message["role"] != "user":
            self.chat_message(message)
            return
        origin = message.get("origin") or {"kind": "user"}
        text = text_of(message.get("content")).strip()
        match origin["kind"], origin.get("name") or origin.get("phase") or origin.get("trigger"):
            case "user", _:
                self._typed(message["content"], origin)
            case "skill_activation", "model-tool":
                self.out.amend(
                    self.state.skill,
                    text=_SKILL_TAG.sub("", text),
                    path=origin.get("skillPath", ""),
                )
            case "skill_activation", _:
                typed = self.prompt(
                    f"/skill:{origin['skillName']} {origin.get('skillArgs') or ''}".strip()
                )
                self._survives([typed.key, self._skill(origin, text)])
            case "system_trigger", "subagent":
                self._survives([self.prompt(text).key])
            case "shell_command", "input":
                command = self.note(Kind.COMMAND, tagged(text, "bash-input"))
                command.by_user = True
                self.state.shell = self.out.begin(command).key
            case "shell_command", _:
                output = f"{tagged(text, 'bash-stdout')}\n{tagged(text, 'bash-stderr')}".strip()
                self.result(self.state.shell, output, bool(origin.get("isError")))
            case ("hook_result", _) | (_, "stop_hook"):
                self.note(Kind.CONTEXT, text, "hook")
            case "injection", _ if origin.get("variant") == "session_start_hook":
                self.note(Kind.CONTEXT, text, "hook")
            case "plugin_command" | "cron_job", _:
                self.note(Kind.CONTEXT, text, origin["kind"])
            case kind, _ if kind not in _ROUTINE_ORIGINS and text:
                self.note(Kind.CONTEXT, text, kind)

    def _typed(self, content: Any, origin: Json) -> None:
        parts: dict[str, list[Any]] = {}
        if not isinstance(content, list):
            content = [{"text": content}]
        for part in content:
            parts.setdefault((part.get("meta") or {}).get("source", ""), []).append(part)
        skills = parts.pop("skill activation", [])
        hooked = parts.pop("user prompt submit hook", [])
        text = words_of(list(parts.values())).strip()
        if text.startswith("<system>Previous context has been compacted"):  # A migrated summary.
            self.note(
                Kind.COMPACTION, text.partition("</system>")[2].strip()
            ).compaction = Compaction()
        elif text:
            keys = [self.prompt(text).key]
            keys += map(self._skill, origin.get("skillActivations", ()), map(text_of, skills))
            self._survives(
                keys + [self.note(Kind.CONTEXT, text_of(part), "hook").key for part in hooked]
            )

    def _skill(self, activation: Json, body: str) -> str:
        name = activation["skillName"]
        path = activation.get("skillPath", "")
        return self.note(Kind.SKILL, _SKILL_TAG.sub("", body), name, path).key

    def _survives(self, keys: list[str]) -> None:
        surviving = self.state.surviving
        surviving.append(keys)
        if len(surviving) > _REMEMBERED_PROMPTS:
            del surviving[len(surviving) // 2]  # A compaction keeps the first and the last.

    def _take_back(self, count: int) -> None:
        if count > 0 and self.state.surviving:
            self.out.undo_from(self.state.surviving[-count:][0][0])
            del self.state.surviving[-count:]

    def _compacted(self, record: Json) -> None:
        state = self.state
        summary = record["summary"]
        head = record.get("keptHeadUserMessageCount") or 0
        tail = (record.get("keptUserMessageCount") or 0) - head
        state.surviving = state.surviving[:head] + (
            state.surviving[head:][-tail:] if tail > 0 else []
        )
        event = self.note(
            Kind.COMPACTION,
            text_of(summary.get("content") if isinstance(summary, dict) else summary),
        )
        event.compaction = Compaction(
            _TRIGGERS.get(state.trigger, "manual"),
            record.get("tokensBefore"),
            record.get("tokensAfter"),
            kept_keys=[key for keys in state.surviving for key in keys],
            kept_text=[*filter(None, [state.goal]), *state.rule_files],
        )

    def _configured(self, record: Json) -> None:
        for path, text in _RULE_FILE.findall(record.get("systemPrompt") or ""):
            if text.strip() not in self.state.rule_files:
                self.state.rule_files.append(text.strip())
                self.note(Kind.INSTRUCTIONS, text.strip(), path=path)

    def _goal(self, kind: str, record: Json) -> None:
        state = self.state
        if record.get("objective") not in (None, state.goal):
            state.goal = "\n".join(
                filter(None, (record["objective"], record.get("completionCriterion")))
            )
            self.note(Kind.GOAL, state.goal).status = Status.RUNNING
        elif state.goal and (kind == "goal.clear" or record.get("status") == "complete"):
            self.note(Kind.GOAL, state.goal).status = (
                Status.INTERRUPTED if kind == "goal.clear" else Status.OK
            )
            state.goal = ""

    def _count(self, usage: Json, alias: object) -> None:
        if self.inherited:
            return
        self.state.continued = True
        self.state.call = self.out.spend(
            self.time,
            model=self.out.info.model or alias,
            fresh=usage.get("inputOther"),
            cache_read=usage.get("inputCacheRead"),
            cache_write=usage.get("inputCacheCreation"),
            output=usage.get("output"),
        )

    def _step_ended(self, model: object) -> None:
        """Usage is logged under an alias from the config. The model's real name comes after it."""
        call = self.state.call
        self.state.call = None
        if model and isinstance(model, str):
            self.out.info.model = model
            if call and call.model != model:
                self.out.correct(replace(call, model=model))

    def _turn_failed(self, error: Json) -> None:
        name = text_of(error.get("name"))
        notice = self.note(Kind.NOTICE, text_of(error.get("message")) or name or "The turn failed")
        name_failure(notice, is_limit="Quota" in name or "RateLimit" in name)
