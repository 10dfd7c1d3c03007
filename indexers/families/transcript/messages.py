"""Rows with the user's role, of which the person typed only some."""

import re
from typing import Any

from sessions.indexers.base.recorder import fingerprint, remember
from sessions.indexers.base.tools import tagged, text_of
from sessions.indexers.families.transcript import boundary, calls
from sessions.indexers.families.transcript.shape import Prompt
from sessions.indexers.families.transcript.stream import Stream
from sessions.model.events import Kind, Status

_REMEMBERED_PROMPTS = 100
_ASIDES = re.compile(
    r"<(system[-_](?:reminder|instruction)|ide_opened_file|ide_selection|user-prompt-submit-hook)>.*?</\1>"
    r'|</?pasted_content id="\w*">|If you need specific details from before exiting plan mode \(.*',
    re.DOTALL,
)
_SKILL_FOLDER = re.compile(r"Base directory for this skill: (.+)\n*")
_NOT_SAID = ("<local-command-", "Caveat: The messages below", "<bash-notification>")


def said(stream: Stream, text: str) -> None:
    row = stream.row
    text = text.strip()
    if row.is_compact_summary:
        boundary.summarised(stream, text)
    elif row.is_meta:
        _injected(stream, text)
    elif not _from_program(stream, text) and (text := _ASIDES.sub("", text).strip()):
        if _origin(row.origin) == "human":
            _prompt(stream, text)
        else:
            stream.note(Kind.CONTEXT, text, _origin(row.origin))


def queued(stream: Stream) -> None:
    """Some versions log a prompt that was typed in mid-turn only as it leaves the queue."""
    row = stream.row
    queue = stream.state.queue
    text = text_of(row.content)
    if row.operation == "enqueue":
        queue[:] = [*queue[-15:], text]
    elif row.operation == "popAll":
        queue.clear()
    elif queue:
        text = queue.pop(queue.index(text) if text in queue else 0)
        if row.operation == "remove" and not text.startswith("/"):
            absorbed(stream, text)


def absorbed(stream: Stream, text: str, origin: Any = None) -> None:
    """A prompt that joined a running turn. It may be logged twice, in either order."""
    recent = stream.state.absorbed
    text = text.strip()
    if _from_program(stream, text) or not text:
        return
    kind = Kind.PROMPT if _origin(origin) == "human" else Kind.CONTEXT
    if key := recent.pop(opening := fingerprint(text[:200]), ""):
        if stream.row.type == "attachment":
            stream.out.amend(key, line=stream.line, kind=kind)
    else:
        remember(recent, opening, stream.note(kind, _ASIDES.sub("", text).strip()).key, 8)


def _origin(origin: Any) -> str:
    return str(origin.get("kind") or "human") if isinstance(origin, dict) else "human"


def _prompt(stream: Stream, text: str) -> None:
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


def _mark_turn(stream: Stream, key: str) -> None:
    state = stream.state
    row = stream.row
    # In old logs a prompt with no parent follows a /clear, and replaces nothing.
    after = [*state.lull, row.parent_uuid] if row.parent_uuid else [""] if row.prompt_source else []
    state.prompts = [*state.prompts[-_REMEMBERED_PROMPTS:], Prompt(key, after)]
    state.lull = []


def _from_program(stream: Stream, text: str) -> bool:
    """Whether the text is the program's account of something. If so, that thing is recorded."""
    state = stream.state
    if text.startswith(("<command-name>", "<command-message>")):
        state.command = tagged(text, "command-name").lstrip("/")
        stream.note(Kind.PROMPT, f"/{state.command} {tagged(text, 'command-args')}".strip())
    elif text.startswith("<task-notification>"):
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
    elif text.startswith("<teammate-message"):
        stream.note(
            Kind.TASK if stream.out.info.relation == "subagent" else Kind.CONTEXT, text, "teammate"
        )
    elif text.startswith(_NOT_SAID):
        state.command = ""
    else:
        return False
    return True


def _injected(stream: Stream, text: str) -> None:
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
