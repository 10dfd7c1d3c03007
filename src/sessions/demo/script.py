"""The words that the demo's stories are written in."""

from typing import NamedTuple

from sessions.indexers.base.sample import Scene
from sessions.model.events import Compaction, Kind, Todo


class Story(NamedTuple):
    agent: str
    id: str
    title: str
    project: str
    hours_ago: float
    scenes: list[Scene]


def you(text: str) -> Scene:
    return Scene("", Kind.PROMPT, text)


def says(text: str) -> Scene:
    return Scene("", Kind.REPLY, text)


def reads(path: str, content: str = "") -> Scene:
    return Scene("", Kind.READ, path, output=content)


def runs(command: str, output: str = "", exit_code: int = 0) -> Scene:
    return Scene("", Kind.COMMAND, command, output=output, exit_code=exit_code)


def edits(path: str, before: str, after: str) -> Scene:
    return Scene("", Kind.EDIT, path, before=before, after=after)


def plans(done: int, *todos: str) -> Scene:
    listed = [
        Todo(text, "completed" if place < done else "pending") for place, text in enumerate(todos)
    ]
    return Scene("", Kind.TODOS, todos=listed)


def delegates(task: str, child: str, report: str) -> Scene:
    return Scene("", Kind.SUBAGENT, task, child=child, output=report)


def compacts(summary: str) -> Scene:
    return Scene("", Kind.COMPACTION, summary, compaction=Compaction())
