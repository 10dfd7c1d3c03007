"""The tool of OpenHands and trae-agent that views, creates or edits a file, by its `command`."""

from typing import Any

from sessions.indexers.base.events import EventWriter
from sessions.indexers.base.tools import Tool
from sessions.model.events import Event, Kind

EDITOR_TOOLS = {
    "view": Tool(Kind.READ, "path"),
    "create": Tool(Kind.EDIT, "path", "file_text"),
    "str_replace": Tool(Kind.EDIT, "path", "new_str", "old_str"),
    "insert": Tool(Kind.EDIT, "path", "new_str", "old_str"),
    "undo_edit": Tool(Kind.EDIT, "path", "new_str", "old_str"),
}
_NAMES = ("file_editor", "str_replace_editor", "str_replace_based_edit_tool")


def begin_call(
    writer: EventWriter, call_id: object, name: str, arguments: Any, within: object
) -> Event:
    """Begin any call. The writer's tools must include `EDITOR_TOOLS`."""
    call = writer.call(
        call_id, arguments.get("command", name) if name in _NAMES else name, arguments, within
    )
    call.name = name if call.kind is not Kind.SKILL else call.name
    return call
