"""Turns a tool call into an event, from a table of what an agent's tools are."""

import difflib
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from sessions.indexers.base.questions import question_text
from sessions.model.events import IMAGE, Event, FileChange, Kind, Status, Todo, TodoStatus

_MAX_ARGUMENT_CHARS = 2000
_MAX_DIFFED_LINES = 400
_SEARCH_REPLACE = re.compile(
    r"^[<-]{5,9} SEARCH\n(?::start_line:.*?^-{7}\n)?(.*?)^={5,9}\n(.*?)^[>+]{5,9} REPLACE",
    re.DOTALL | re.MULTILINE,
)
# The end of the name of a tool that runs a shell line on this machine, an MCP server's too.
_SHELL_TOOL = re.compile(
    r"""
    (?!.*(?:ssh|remote)) (?:.*(?:__|\.))?
    (?: bash | shell | powershell | pwsh | terminal | monitor
      | (?:run|exec|execute)_?(?:shell|terminal)?_?(?:command|cmd) )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PICTURES = ("image", "image_url", "input_image", "local_image", "localImage")
_TODO_STATUSES: dict[str, TodoStatus] = {
    "in_progress": "in_progress",
    "in-progress": "in_progress",
    "completed": "completed",
    "done": "completed",
    "cancelled": "cancelled",
    "deleted": "cancelled",
}


class Tool(NamedTuple):
    """What a tool does, and which of its arguments say so."""

    kind: Kind
    text: str = ""  # The command, path, task, plan, objective or skill name; for todos, the list.
    new: str = ""  # For an edit, the new text; for todos, the field with an item's text.
    old: str = ""  # For an edit, the text replaced. A tool without it writes whole files.
    several: str = ""  # For an edit, the argument that may hold several replacements.
    folder: str = ""  # For a command, the argument that says where it runs.


def call_event(
    tools: Mapping[str, Tool],
    key: str,
    name: str,
    arguments: Any,
    *,
    line: int | None = None,
    time: float | None = None,
    with_diff: bool = True,
) -> Event:
    """A running call. One not in the table, or without its main argument, is of kind `tool`."""
    event = Event(key, Kind.TOOL, line=line, time=time, name=name, status=Status.RUNNING)
    tool = tools.get(name) or _unlisted_shell(name, arguments)
    subject = arguments.get(tool.text) if tool and isinstance(arguments, dict) else None
    if tool and tool.kind is Kind.TODOS and isinstance(subject, list):
        event.kind = Kind.TODOS
        event.todos = [
            todo(item.get(tool.new), item.get("status"))
            for item in subject
            if isinstance(item, dict)
        ]
    elif tool and tool.kind is not Kind.TODOS and isinstance(subject, str):
        event.kind = tool.kind
        event.text = subject
        if tool.kind is Kind.EDIT:
            change = FileChange(subject, "update" if tool.old else "add")
            if with_diff:
                change.diff = proposed_diff(tool, arguments)
            event.changes = [change]
        elif tool.kind is Kind.SKILL:
            event.name = subject
            event.text = ""
        elif tool.folder:
            event.cwd = text_of(arguments.get(tool.folder))
    elif question := question_text(name, arguments):
        event.kind = Kind.QUESTION
        event.text = question
    else:
        event.text = brief(arguments)
    return event


def todo(text: object, status: object) -> Todo:
    return Todo(text_of(text), _TODO_STATUSES.get(str(status).lower(), "pending"))


def brief(arguments: Any) -> str:
    """A call's arguments on one line."""
    if isinstance(arguments, dict):
        arguments = " ".join(f"{name}={_plain(value)}" for name, value in arguments.items())
    return _plain(arguments or "")[:_MAX_ARGUMENT_CHARS]


def text_of(content: Any) -> str:
    """The text of a message's content: a string, a part with `text`, or a list of those."""
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    return text_of(content.get("text")) if isinstance(content, dict) else ""


def words_of(content: Any) -> str:
    """The text of a person's message. One that is only a picture still begins a turn."""
    text = text_of(content)
    return IMAGE if not text.strip() and has_picture(content) else text


def has_picture(content: Any) -> bool:
    if isinstance(content, list):
        return any(map(has_picture, content))
    return isinstance(content, dict) and (
        content.get("type") in _PICTURES or "inlineData" in content
    )


def tagged(text: str, tag: str) -> str:
    """The text between the first `<tag>` and the last `</tag>`."""
    inside = text.partition(f"<{tag}>")[2]
    return (inside.rpartition(f"</{tag}>")[0] if f"</{tag}>" in inside else inside).strip()


def diff(old: str, new: str) -> str:
    """Unified hunks from `old` to `new`."""
    before = old.splitlines()
    after = new.splitlines()
    # difflib is quadratic at worst, so a large replacement is shown as one hunk.
    if before and after and len(before) + len(after) <= _MAX_DIFFED_LINES:
        return "\n".join(list(difflib.unified_diff(before, after, lineterm=""))[2:])
    header = f"@@ -{min(len(before), 1)},{len(before)} +{min(len(after), 1)},{len(after)} @@"
    return "\n-".join([header, *before]) + "\n+".join(["", *after])


def search_replace_diff(blocks: str) -> str:
    """Unified hunks from SEARCH and REPLACE blocks."""
    return "\n".join(diff(old, new) for old, new in _SEARCH_REPLACE.findall(blocks))


def hunks(patch: str) -> str:
    """A unified diff without its file headers."""
    return patch if patch.startswith("@@") else patch[patch.find("\n@@") + 1 :]


def _unlisted_shell(name: str, arguments: Any) -> Tool | None:
    if isinstance(arguments, dict) and "command" in arguments and _SHELL_TOOL.fullmatch(name):
        return Tool(Kind.COMMAND, "command")
    return None


def proposed_diff(tool: Tool, arguments: dict[str, Any]) -> str:
    """Unified hunks for what the arguments of an edit ask for."""
    if not tool.old:
        return diff("", text_of(arguments.get(tool.new)))
    nested = arguments.get(tool.several) or arguments
    replacements = nested if isinstance(nested, list) else [nested]
    return "\n".join(
        diff(text_of(replacement.get(tool.old)), text_of(replacement.get(tool.new)))
        for replacement in replacements
        if isinstance(replacement, dict)
    )


def _plain(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()
