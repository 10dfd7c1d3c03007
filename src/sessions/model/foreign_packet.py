"""Reads a packet that another machine issued. With no record of it, its text is all we have."""

import re
from typing import NamedTuple

from sessions.model import marker

# The titles of the sections that hold orders.
GOAL = "Goal"
REQUEST = "Request in flight"
RULES = "Constraints and acceptance criteria"
TODOS = "Open todos"

_FIRST_REQUEST_TITLE = "Phase and request in flight"  # As release 0.1.0 wrote it.
_SECTION = re.compile(r"^## (.+)\n", re.MULTILINE)
_ITEM = re.compile(r"^- (.*(?:\n  >.*)*)", re.MULTILINE)
_QUOTATION = re.compile(r"^>.*", re.MULTILINE)
_REMARK = re.compile(r" \((?:step \d|pinned|not finished|the person's note)[^()]*\)$")


class Orders(NamedTuple):
    """The rest of a packet is history, facts and advice, none of which may become a rule."""

    prompt: str  # With the task in the packet's place.
    rules: list[str]
    todos: list[str]


def orders_in(prompt: str) -> Orders:
    """What a prompt asks for, with any such packet in it taken apart."""
    rules: list[str] = []
    todos: list[str] = []

    def task(packet: re.Match[str]) -> str:
        _, *parts = _SECTION.split(packet["body"])
        sections = dict(zip(parts[::2], parts[1::2], strict=True))
        if not packet["closing"] or not sections.keys() & {GOAL, REQUEST, RULES, TODOS}:
            return packet[0]
        rules.extend(_items(sections.get(RULES, "")))
        todos.extend(_items(sections.get(TODOS, "")))
        goal = sections.get(GOAL, "")
        proposal = "\n".join(_QUOTATION.findall(goal))
        request = sections.get(REQUEST) or sections.get(_FIRST_REQUEST_TITLE, "")
        return "\n\n".join(filter(None, [*_items(goal), proposal, *_items(request)]))

    return Orders(marker.MARKED.sub(task, prompt), rules, todos)


def _items(section: str) -> list[str]:
    items = (re.sub(r"\n  > ?", "\n", item) for item in _ITEM.findall(section))
    words = (_REMARK.sub("", item).replace("[…]", "").strip() for item in items)
    return [item for item in words if not item.startswith("Phase: ")]
