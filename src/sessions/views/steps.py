"""What an exported document says of a session and of each step, whatever its format."""

import time
from collections.abc import Iterator

from sessions.model import summary
from sessions.model.events import Event, Kind
from sessions.model.session import Session
from sessions.model.text import counted, folder_name

SPEAKERS = {Kind.PROMPT: "You", Kind.ANSWER: "You answered", Kind.TASK: "Task", Kind.REPLY: "Agent"}
_OUTPUT_LINES = 60
_OUTPUT_CHARS = 6000
_TODO_BOXES = {"completed": "[x]", "cancelled": "[-]", "in_progress": "[~]", "pending": "[ ]"}


def about(session: Session) -> str:
    began = time.strftime("%Y-%m-%d %H:%M", time.localtime(session.started))
    facts = (session.agent, folder_name(session.project), session.branch, session.model, began)
    return " · ".join(filter(None, (*facts, counted(session.steps, "step"), session.id)))


def details(event: Event, root: str) -> Iterator[tuple[str, str]]:
    """What a step holds beyond its headline: blocks of text, each with its language."""
    if event.kind is not Kind.EDIT and event.text.strip() not in summary.headline(event):
        yield "sh" if event.kind is Kind.COMMAND else "text", event.text
    if event.todos:
        yield "text", "\n".join(f"{_TODO_BOXES[todo.status]} {todo.text}" for todo in event.todos)
    for change in event.changes:
        yield "diff", f"{change.action} {summary.relative(change.path, root)}\n{change.diff}"
    if output := event.output.strip("\n"):
        ending = "\n".join(output[-_OUTPUT_CHARS:].split("\n")[-_OUTPUT_LINES:])
        yield (
            "text",
            f"[{len(output) - len(ending):,} earlier characters left out]\n" * (ending != output)
            + ending,
        )
