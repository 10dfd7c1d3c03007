"""Sorts a session's tree of messages into the conversation, what was undone, and subagents' runs.

Devin writes the whole chain again whenever its system prompt changes, so a message has copies.
"""

from typing import NamedTuple

from sessions.indexers.base.records import Json, loads
from sessions.indexers.base.tools import text_of

SUBAGENT_TOOL = "run_subagent"


class ToolCall(NamedTuple):
    id: object
    tool: str
    arguments: Json


class Node(NamedTuple):
    id: int
    parent: int | None
    key: str  # The same for all copies of a message.
    message: Json
    calls: list[ToolCall]
    time: float | None
    is_scaffolding: bool


class NodeChain(NamedTuple):
    nodes: list[Node]  # One copy of each message, in the order in which they were first written.
    undone: set[str]
    runs: list[list[Node]]  # Of subagents.


def sort_out(nodes: list[Node], head: object) -> NodeChain:
    """`nodes` are in the order of their writing, and `head` is the end of the live chain."""
    by_id = {node.id: node for node in nodes}
    live = _chain(by_id, head if head in by_id else nodes[-1].id)
    live_keys = {node.key for node in live}
    calls = [call for node in nodes for call in node.calls]
    tasks = {task_in(call.arguments) for call in calls if call.tool == SUBAGENT_TOOL}
    parents = {node.parent for node in nodes}
    own = set(live_keys)
    undone: set[str] = set()
    runs: dict[str, list[Node]] = {}
    for leaf in nodes:
        if leaf.id in parents or leaf.key in live_keys:
            continue
        chain = _chain(by_id, leaf.id)
        opening = next((node for node in chain if node.message.get("role") == "user"), None)
        if opening and opening.key not in live_keys and _is_task(opening, tasks):
            runs[opening.key] = chain  # A later copy of a run replaces an earlier one.
        else:
            own.update(node.key for node in chain)
            undone.update(_abandoned(chain, live_keys))
    first_copies: dict[str, Node] = {}
    for node in nodes:
        if node.key in own and not node.is_scaffolding:
            first_copies.setdefault(node.key, node)
    return NodeChain(list(first_copies.values()), undone, list(runs.values()))


def _chain(by_id: dict[int, Node], head: object) -> list[Node]:
    """The messages that lead to `head`, oldest first."""
    path: dict[int, Node] = {}
    while isinstance(head, int) and head in by_id and head not in path:
        path[head] = by_id[head]
        head = by_id[head].parent
    messages = {node.key: node for node in reversed(path.values()) if not node.is_scaffolding}
    return list(messages.values())


def _abandoned(chain: list[Node], live_keys: set[str]) -> list[str]:
    """A rewind keeps a chain's start and drops its end. A compaction drops its start instead."""
    if not chain or chain[0].key not in live_keys or chain[-1].key in live_keys:
        return []
    return [node.key for node in chain if node.key not in live_keys]


def _is_task(opening: Node, tasks: set[str]) -> bool:
    text = text_of(opening.message.get("content"))
    return any(task and task in text for task in tasks)


def calls_in(message: Json) -> list[ToolCall]:
    """A message's calls, whether or not they have OpenAI's wrapping."""
    calls = []
    for call in message.get("tool_calls") or ():
        function = call.get("function") or call
        arguments = function.get("arguments")
        if isinstance(arguments, str):
            arguments = loads(arguments) or {"input": arguments}
        calls.append(ToolCall(call.get("id"), function["name"], dict(arguments or {})))
    return calls


def task_in(arguments: Json) -> str:
    """No open reader names the argument that holds a subagent's task, so it is the longest."""
    return max(map(text_of, arguments.values()), key=len, default="").strip()
