"""Who said what. Most messages are logged twice, and the user's role is not only the person's."""

import html
import re
from typing import Any

from sessions.indexers.base.recorder import fingerprint
from sessions.indexers.base.records import loads
from sessions.indexers.base.tools import has_picture, tagged, text_of
from sessions.indexers.families.rollout import files
from sessions.indexers.families.rollout.shape import Record, Twin
from sessions.indexers.families.rollout.stream import RolloutStream
from sessions.model import marker
from sessions.model.events import IMAGE, Compaction, Kind, Status

_REMEMBERED_PROMPTS = 200
_OPENING_CHARS = 60
_PHASES = {"commentary": "narration", "final_answer": "final"}
_WRAPPED = re.compile(
    r"<(?:([a-z]+(?:[_ ][a-z]+)+|skill)\b[^>]*>.*</\1>|/?image\b[^>]*>)", re.DOTALL
)
_RULES = re.compile(r"# (\S+\.md) instructions(?: for (.+))?\n")
_REQUEST = re.compile(r"^## My request(?: for Codex)?:\s*", re.MULTILINE)
_MENTIONED = re.compile(r"^## .*: (\S.*)$", re.MULTILINE)
_ANSWERS = "<send_user_message_question_reply>"
_PLAN = re.compile(r"<proposed_plan>(.*?)</proposed_plan>", re.DOTALL)
_APPROVAL = re.compile(r"(?:please )?implement (?:the|this) plan", re.IGNORECASE)


def seen(stream: RolloutStream, record: Record, metadata: Any) -> None:
    """A message as the model saw it."""
    parts = (
        [text_of(part) for part in record.content]
        if isinstance(record.content, list)
        else [record.content]
    )
    if record.content is None:
        stream.report("a message with no content")
        return
    if record.role == "assistant":
        if not (metadata and metadata.get("compaction_output")):
            replied(stream, text_of(parts), record.phase, shown=False)
        return
    labels = (record.internal_chat_message_metadata_passthrough or {}).get(
        "content_item_kinds"
    ) or ()
    typed = []
    for place, part in enumerate(parts):
        label = labels[place] if len(labels) == len(parts) else "unknown"
        if record.role != "user":
            if label.startswith("hooks.") or marker.OPENING in part:
                stream.note(Kind.CONTEXT, part, "hook")
        elif (
            label == "user.text"
            or part.lstrip().startswith(_ANSWERS)
            or not (_injected(stream, part.strip()) or label != "unknown")
        ):
            typed.append(part)
    text = text_of(typed)
    if not text.strip() and record.role == "user" and has_picture(record.content):
        text = IMAGE
    prompted(stream, text, shown=False)


def prompted(stream: RolloutStream, text: str, shown: bool) -> None:
    state = stream.state
    if text.lstrip().startswith(_ANSWERS) and _answered(stream, text, shown):
        return
    if text.lstrip().startswith("# ") and (request := _REQUEST.search(text)):
        text = _request(stream, text[: request.start()], text[request.end() :])
    tasked = stream.out.info.relation == "subagent" and not stream.inherited
    if text.startswith("<codex_delegation>"):  # Another thread wrote it.
        text = tagged(text, "input") or text
        tasked = True
    if key := _once(stream, Kind.TASK if tasked else Kind.PROMPT, text.strip(), shown):
        state.prompts = [*state.prompts[-_REMEMBERED_PROMPTS:], (stream.record.ordinal, key)]
        state.skills = []
        if state.plan and _APPROVAL.match(text):
            stream.out.amend(state.plan, status=Status.OK)
        state.plan = ""
        state.failure = ""


def _request(stream: RolloutStream, preface: str, typed: str) -> str:
    """An app lists files before the request. A long paste is one of them, and may be all of it."""
    paths = _MENTIONED.findall(preface)
    pasted = [files.attachment(stream.source.path, path.strip()) for path in paths]
    return "\n\n".join(filter(None, [typed.strip(), *pasted])) or preface.strip()


def _answered(stream: RolloutStream, text: str, shown: bool) -> bool:
    """Record the answers to questions in mid-turn. The questions are not the person's."""
    replies = loads(tagged(text, _ANSWERS.strip("<>")))
    if isinstance(replies, dict):
        replies = [replies]
    if not isinstance(replies, list):
        return False
    twin = stream.state.twins.pop(Kind.ANSWER, None)
    opening = fingerprint(text.strip())
    if twin and twin.shown != shown and twin.opening == opening:
        return True
    stream.state.twins[Kind.ANSWER] = Twin("", opening, shown)
    for reply in replies:
        if answer := text_of(reply.get("answer")).strip():
            stream.note(Kind.ANSWER, answer, text_of(reply.get("question")))
    return True


def replied(stream: RolloutStream, text: str, phase: str | None, shown: bool) -> None:
    plan = _PLAN.search(text) if "<proposed_plan>" in text else None
    key = _once(stream, Kind.REPLY, (_PLAN.sub("", text) if plan else text).strip(), shown)
    if key and phase in _PHASES:
        stream.out.amend(key, name=_PHASES[phase])
    if plan and not shown:
        event = stream.note(Kind.PLAN, plan[1].strip())
        event.status = Status.RUNNING
        stream.state.plan = event.key


def mailed(stream: RolloutStream, record: Record) -> None:
    """A message between a subagent and its parent."""
    header, _, body = text_of(record.content).partition("Payload:\n")
    if "NEW_TASK" in header:
        stream.note(Kind.TASK, body or "(encrypted)")
    elif "FINAL_ANSWER" in header and (key := stream.state.agents.get(record.author or "")):
        stream.out.amend(key, output=body, ended=stream.time)
    elif body:
        stream.note(Kind.CONTEXT, body, f"message from {record.author}")


def compacted(stream: RolloutStream, record: Record) -> None:
    state = stream.state
    message = text_of(record.message)
    history = record.replacement_history
    summary = (
        message.partition("\n")[2] if message.startswith("Another language model") else message
    )
    if (
        (reply := state.twins.pop(Kind.REPLY, None))
        and summary
        and reply.opening == _opening(summary)
    ):
        stream.out.retract(reply.key)
    details = Compaction(tokens_before=state.context or None, readable=bool(summary))
    if state.has_turns:
        details.trigger = "auto" if state.worked else "manual"
    if history is None:
        details.kept_keys = [key for _, key in state.prompts]
    else:
        texts = (
            text_of(item.get("content"))
            for item in history
            if item.get("role") in ("user", "assistant")
        )
        details.kept_text = [text for text in texts if text and text != message]
    stream.note(Kind.COMPACTION, summary.strip()).compaction = details


def _once(stream: RolloutStream, kind: Kind, text: str, shown: bool) -> str:
    """Record a message unless its other form came just before. Returns the key of a new one."""
    if not text:
        return ""
    state = stream.state
    opening = _opening(text)
    twin = state.twins.pop(kind, None)
    if twin and twin.shown != shown and twin.opening == opening:
        if not shown:
            stream.out.amend(twin.key, line=stream.line)
        return ""
    state.worked = True
    key = stream.note(kind, text).key
    state.twins[kind] = Twin(key, opening, shown)
    return key


def _opening(text: str) -> str:
    return fingerprint("".join(text[: _OPENING_CHARS * 4].split())[:_OPENING_CHARS])


def _injected(stream: RolloutStream, text: str) -> bool:
    """Whether the program wrote this. What is worth reading of it is recorded."""
    if rules := _RULES.match(text):
        stream.note(
            Kind.INSTRUCTIONS,
            tagged(text, "INSTRUCTIONS"),
            path="/".join(filter(None, rules.group(2, 1))),
        )
        return True
    wrapped = _WRAPPED.fullmatch(text) if text.startswith("<") else None
    match wrapped and wrapped[1]:
        case "user_instructions":
            stream.note(Kind.INSTRUCTIONS, tagged(text, "user_instructions"), path="AGENTS.md")
        case "environment_context":
            stream.out.info.cwd = stream.out.info.cwd or tagged(text, "cwd")
        case "skill":
            head, _, body = tagged(text, "skill").partition("</path>")
            stream.state.skills.append(tagged(head, "name"))
            stream.note(Kind.SKILL, body.strip(), tagged(head, "name"), tagged(head, "path"))
        case "subagent_notification":
            _reported(stream, loads(tagged(text, "subagent_notification")) or {})
        case "hook_prompt":
            stream.note(
                Kind.CONTEXT,
                html.unescape(text.partition(">")[2].removesuffix("</hook_prompt>")),
                "hook",
            )
    return bool(wrapped) or text.startswith("Warning: apply_patch was requested")


def _reported(stream: RolloutStream, notice: dict[str, Any]) -> None:
    key = stream.state.agents.get(notice.get("agent_path") or notice.get("agent_id", ""))
    status = notice.get("status")
    if key and isinstance(status, dict):
        stream.out.amend(key, output=text_of(status.get("completed")), ended=stream.time)
