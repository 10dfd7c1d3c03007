"""A tool part: a call and its result in one."""

import re
from collections.abc import Sequence

from sessions.indexers.base.events import EventWriter, cut_ending
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json
from sessions.indexers.base.tools import Tool, hunks, text_of
from sessions.model.events import Event, FileChange, Kind, Status

_SUBAGENT = Tool(Kind.SUBAGENT, "prompt")
TOOLS = {
    "bash": Tool(Kind.COMMAND, "command", folder="workdir"),
    "shell": Tool(Kind.COMMAND, "command", folder="workdir"),
    "read": Tool(Kind.READ, "path"),
    "write": Tool(Kind.EDIT, "path", "content"),
    "edit": Tool(Kind.EDIT, "path", "newString", "oldString"),
    "multiedit": Tool(Kind.EDIT, "path", "newString", "oldString", "edits"),
    "todowrite": Tool(Kind.TODOS, "todos", "content"),
    "skill": Tool(Kind.SKILL, "name"),
    "task": _SUBAGENT,
    "subagent": _SUBAGENT,
    "actor": _SUBAGENT,
    "agent": _SUBAGENT,
}
_SYNONYMS = {
    "filePath": "path",
    "file_path": "path",
    "old_string": "oldString",
    "new_string": "newString",
}
_EXITED = re.compile(r"Exited with code -?\d+\s*\Z")
_STOPPED = re.compile(
    r"(?:terminated command after exceeding timeout|User aborted the command)[^<]*</\w+>\s*\Z"
)
_REFUSED = re.compile(
    r"rejected permission|specified a rule which prevents|dismissed this question"
)
_REPORT = re.compile(r"<(task_result|actor_result|subagent)\b[^>]*>\n(.*)\n</\1>", re.DOTALL)


def record_call(writer: EventWriter, part: Json, message_id: str) -> Event:
    state = part["state"]
    times = state.get("time") or part.get("time") or {}
    metadata = state.get("metadata") or {}
    given = state["input"] if isinstance(state.get("input"), dict) else {}
    if isinstance(given.get("operation"), dict):
        given = given["operation"]
    arguments = {_SYNONYMS.get(name, name): value for name, value in given.items()}
    name = part.get("tool") or part["name"]
    writer.time = seconds(times.get("start") or times.get("created")) or writer.time
    call = writer.call(part.get("callID") or part["id"], name.lower(), arguments, message_id)
    if call.kind is not Kind.SKILL:
        call.name = name
    if call.kind is Kind.SUBAGENT:
        call.child = metadata.get("sessionId") or metadata.get("sessionID") or ""
    if state.get("status") == "error":
        error = state.get("error") or ""
        writer.finish(
            call, *_failure(error if isinstance(error, str) else text_of(error.get("message")))
        )
    elif state.get("status") == "completed":
        _complete(writer, call, text_of(state.get("output") or state.get("content")), metadata)
        if call.name == "question":
            _answer(call, arguments["questions"], metadata.get("answers"))
    call.ended = seconds(times.get("end") or times.get("completed"))
    return call


def credit_files(events: Sequence[Event | None], files: Sequence[str]) -> None:
    """Give a step's one command the changed files that none of the step's edits names."""
    calls = [event for event in events if event]
    commands = [call for call in calls if call.kind is Kind.COMMAND]
    if len(commands) != 1 or any(call.kind is Kind.SUBAGENT for call in calls):
        return
    edited = [
        path
        for call in calls
        for change in call.changes
        for path in (change.path, change.moved_to)
        if path
    ]
    commands[0].changes = [
        FileChange(path)
        for path in files
        if not any(path.endswith(edit) or edit.endswith(path) for edit in edited)
    ]


def _failure(error: str) -> tuple[str, Status]:
    if _REFUSED.search(error):
        return error, Status.REFUSED
    return error, Status.INTERRUPTED if error == "Tool execution aborted" else Status.ERROR


def _complete(writer: EventWriter, call: Event, output: str, metadata: Json) -> None:
    status = Status.ERROR if metadata.get("providerIsError") else Status.OK
    if call.kind is Kind.COMMAND:
        output = cut_ending(_EXITED, output)[0]
        if cut_ending(_STOPPED, output)[1]:
            status = Status.INTERRUPTED
    elif call.kind is Kind.SUBAGENT and (report := _REPORT.search(output)):
        output = report[2]
    elif call.kind is Kind.TODOS:
        output = ""  # The list again.
    elif call.kind is Kind.SKILL:
        call.path = text_of(metadata.get("dir"))
    elif len(call.changes) == 1:
        if patch := metadata.get("diff") or (metadata.get("files") or [{}])[0].get("patch"):
            call.changes[0].diff = hunks(patch)
        if metadata.get("exists"):
            call.changes[0].action = "update"
    writer.finish(call, output, status, metadata.get("exit"))


def _answer(call: Event, questions: list[Json], answers: list[list[str]] | None) -> None:
    if answers:
        call.kind = Kind.ANSWER
        call.name = "\n".join(question["question"] for question in questions)
        call.text = "\n".join(map(", ".join, answers))
        call.output = ""
