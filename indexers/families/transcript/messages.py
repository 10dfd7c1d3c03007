"""Rows with the user's role, of which the person typed only some."""

import re
from typing import Any

from sessions.indexers.base.recorder import fingerprint, remember
from sessions.indexers.base.records import loads
from sessions.indexers.base.tools import tagged, words_of
from sessions.indexers.families.transcript import boundary, calls
from sessions.indexers.families.transcript.shape import Prompt
from sessions.indexers.families.transcript.stream import TranscriptStream
from sessions.model.events import IMAGE, Kind, Status

_REMEMBERED_PROMPTS = 100
_ASIDES = re.compile(
    r"<(system[-_](?:reminder|instruction)|ide_opened_file|ide_selection|user-prompt-submit-hook)>"
    r".*?</\1>"
    r'|</?pasted_content id="\w*">|If you need specific details from before exiting plan mode \(.*',
    re.DOTALL,
)
_PREAMBLE_CHARS = 800
_NOTIFICATION = re.compile(r"^<task-notification>", re.MULTILINE)
_RELAYED = re.compile(
    r"^<(?:(?:teammate|agent|cross-session)-message\b|channel source=)", re.MULTILINE
)
_TASK_FIELDS = {"tool_use_id", "task_type"}
_SKILL_FOLDER = re.compile(r"Base directory for this skill: (.+)\n*")
_NOT_SAID = ("<local-command-", "Caveat: The messages below", "<bash-notification>")


def said(stream: TranscriptStream, text: str, pictured: bool = False) -> None:
    row = stream.row
    text = text.strip()
    if row.is_compact_summary:
        boundary.summarised(stream, text)
    elif row.is_meta:
        _injected(stream, text)
    elif not _from_program(stream, text, row.origin):
        text = _ASIDES.sub("", text).strip()
        if _origin(row.origin) == "human" and (text or pictured):
            _prompt(stream, text or IMAGE)
        elif text:
            stream.note(Kind.CONTEXT, text, _origin(row.origin))


def said_beside_results(stream: TranscriptStream, text: str) -> None:
    """What the person typed as they allowed a call. The program puts notes of its own there too."""
    text = _ASIDES.sub("", text).strip()
    if not text or text == "Tool loaded." or _from_program(stream, text, stream.row.origin):
        return
    if stream.row.is_meta or stream.out.info.relation == "subagent":
        stream.note(Kind.CONTEXT, text, "injected")
    else:
        stream.note(Kind.ANSWER, text, "Allow this call?")


def queued(stream: TranscriptStream) -> None:
    """Some versions log a prompt that was typed in mid-turn only as it leaves the queue."""
    row = stream.row
    queue = stream.state.queue
    text = words_of(row.content)
    if row.operation == "enqueue":
        queue[:] = [*queue[-15:], text]
    elif row.operation == "popAll":
        queue.clear()
    elif queue:
        text = queue.pop(queue.index(text) if text in queue else 0)
        if row.operation == "remove" and not text.startswith("/"):
            absorbed(stream, text)


def absorbed(stream: TranscriptStream, text: str, origin: Any = None) -> None:
    """A prompt that joined a running turn. It may be logged twice, in either order."""
    recent = stream.state.absorbed
    text = text.strip()
    if _from_program(stream, text, origin) or not text:
        return
    kind = Kind.PROMPT if _origin(origin) == "human" else Kind.CONTEXT
    if key := recent.pop(opening := fingerprint(text[:200]), ""):
        if stream.row.type == "attachment":
            stream.out.amend(key, line=stream.line, kind=kind)
    elif words := _ASIDES.sub("", text).strip():
        remember(recent, opening, stream.note(kind, words).key, 8)


def _origin(origin: Any) -> str:
    return str(origin.get("kind") or "human") if isinstance(origin, dict) else "human"


def _prompt(stream: TranscriptStream, text: str) -> None:
    state = stream.state
    row = stream.row
    out = stream.out
    state.command = ""
    if out.info.relation == "subagent":
        stream.note(Kind.TASK, text)
        return
    replaced = [
        place
        for place, prompt in enumerate(state.prompts)
        if (row.parent_uuid or "") in prompt.after
    ]
    if replaced and state.prompts[replaced[0]].key != row.uuid:
        out.undo_from(state.prompts[replaced[0]].key)
        del state.prompts[replaced[0] :]
    _mark_turn(stream, stream.note(Kind.PROMPT, text).key)


def _mark_turn(stream: TranscriptStream, key: str) -> None:
    state = stream.state
    row = stream.row
    after = []
    if row.parent_uuid:
        after = [*state.lull, row.parent_uuid]
    # In old logs one with no parent follows a /clear, and replaces nothing.
    elif row.prompt_source:
        after = [""]
    state.prompts = [*state.prompts[-_REMEMBERED_PROMPTS:], Prompt(key, after)]
    state.lull = []


def _from_program(stream: TranscriptStream, text: str, origin: Any) -> bool:
    """Whether the text is the program's account of something. If so, that thing is recorded."""
    state = stream.state
    typed = _is_marked_as_typed(stream, origin)
    if text.startswith(("<command-name>", "<command-message>")):
        state.command = tagged(text, "command-name").lstrip("/")
        stream.note(Kind.PROMPT, f"/{state.command} {tagged(text, 'command-args')}".strip())
    elif _is_enveloped(text, _NOTIFICATION, typed):
        for notification in text.split("<task-notification>")[1:]:
            calls.notified(stream, notification)
    elif text.startswith("<bash-input>"):
        event = stream.note(Kind.COMMAND, tagged(text, "bash-input"))
        event.by_user = True
        state.shell = event.key
    elif text.startswith(("<bash-stdout>", "<bash-stderr>")):
        output = f"{tagged(text, 'bash-stdout')}\n{tagged(text, 'bash-stderr')}".strip()
        stream.out.amend(state.shell, output=output, ended=stream.time)
    elif text.startswith("[Request interrupted by user"):
        stream.note(Kind.NOTICE, "", "interrupt")
    elif not typed and _is_task_record(text):
        stream.note(Kind.CONTEXT, text, "task")
    elif _is_enveloped(text, _RELAYED, typed):
        stream.note(
            Kind.TASK if stream.out.info.relation == "subagent" else Kind.CONTEXT, text, "teammate"
        )
    elif text.startswith(_NOT_SAID):
        state.command = ""
    else:
        return False
    return True


def _is_marked_as_typed(stream: TranscriptStream, origin: Any) -> bool:
    """Whether the row says that the person typed it. Only recent versions say so."""
    return stream.row.prompt_source == "typed" or (bool(origin) and _origin(origin) == "human")


def _is_enveloped(text: str, envelope: re.Pattern[str], typed: bool) -> bool:
    """The program may put a preamble before the envelope. A person may be quoting one."""
    found = envelope.search(text) if "<" in text else None
    return found is not None and (
        not found.start() or (not typed and found.start() < _PREAMBLE_CHARS)
    )


def _is_task_record(text: str) -> bool:
    """Some versions send their own record of a background task through the queue of prompts."""
    record = loads(text) if text.startswith("{") else None
    return isinstance(record, dict) and "task_id" in record and bool(record.keys() & _TASK_FIELDS)


def _injected(stream: TranscriptStream, text: str) -> None:
    command = stream.state.command
    stream.state.command = ""
    folder = _SKILL_FOLDER.match(text)
    path, body = (f"{folder[1].strip()}/SKILL.md", text[folder.end() :]) if folder else ("", text)
    if text.startswith("Stop hook feedback:"):
        stream.note(Kind.CONTEXT, text.partition("\n")[2], "hook")
    elif text.startswith((*_NOT_SAID, "<system-reminder>", "[Image")):
        stream.state.command = command
    elif stream.row.sourceToolUseID:
        stream.out.amend(
            stream.row.sourceToolUseID, text=body, path=path, output="", status=Status.OK
        )
    elif folder or (command and command != "goal"):
        stream.note(Kind.SKILL, body, command or path.replace("\\", "/").split("/")[-2], path)
    elif text:
        stream.note(Kind.CONTEXT, text, "injected")
