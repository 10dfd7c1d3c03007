"""An event in one line, for every view of a timeline."""

from sessions.model.events import Event, FileChange, Kind, Status, Todo
from sessions.model.text import counted, one_line, rounded

_GLYPHS = {
    Kind.PROMPT: "❯",
    Kind.ANSWER: "❯",
    Kind.TASK: "»",
    Kind.REPLY: "●",
    Kind.COMMAND: "$",
    Kind.EDIT: "±",
    Kind.SUBAGENT: "↳",
    Kind.TODOS: "☐",
    Kind.GOAL: "◎",
    Kind.PLAN: "≡",
    Kind.SKILL: "§",
    Kind.INSTRUCTIONS: "§",
    Kind.COMPACTION: "━",
    Kind.NOTICE: "!",
    Kind.HANDOFF: "⇄",
    Kind.REWIND: "↶",
    Kind.QUESTION: "?",
}
_GOAL_STATES = {Status.OK: "met", Status.INTERRUPTED: "dropped"}
NOISE = frozenset({Kind.THINKING, Kind.READ, Kind.TOOL, Kind.CONTEXT, Kind.INSTRUCTIONS})


def glyph(event: Event) -> str:
    return _GLYPHS.get(event.kind, "·")


def headline(event: Event, limit: int = 200, root: str = "") -> str:
    """What happened. Paths under `root` are shown relative to it."""
    return one_line(_headline(event, root), limit)


def outcome(event: Event) -> str:
    """How it ended, in a word or two; empty when there is nothing to remark."""
    if event.kind is Kind.GOAL:
        return _GOAL_STATES.get(event.status, "")
    if event.kind is Kind.PLAN:
        return "approved" if event.status is Status.OK else "not approved"
    if event.status is Status.RUNNING:
        return "not answered" if event.kind is Kind.QUESTION else "no result"
    if event.status in (Status.REFUSED, Status.INTERRUPTED):
        return str(event.status)
    if event.exit_code is not None:
        return f"exit {event.exit_code}"
    if event.failed:
        return "failed"
    return _line_counts(event.changes) if any(change.diff for change in event.changes) else ""


def relative(path: str, root: str) -> str:
    inside = root and path.startswith(root) and path[len(root) : len(root) + 1] in ("/", "\\")
    return path[len(root) + 1 :] if inside else path


def _headline(event: Event, root: str) -> str:
    match event.kind:
        case Kind.EDIT:
            return ", ".join(relative(path, root) for path in event.text.splitlines())
        case Kind.COMMAND if event.by_hook:
            return f"{event.name}: {event.text}"
        case Kind.READ:
            return f"read {relative(event.text, root)}"
        case Kind.TODOS:
            return _todos(event.todos)
        case Kind.QUESTION:
            return event.text.partition("\n")[0]
        case Kind.COMPACTION:
            return _compaction(event)
        case Kind.SKILL:
            return f"skill {event.name}"
        case Kind.INSTRUCTIONS:
            return f"instructions {relative(event.path, root)}"
        case Kind.TOOL | Kind.CONTEXT | Kind.NOTICE:
            return f"{event.name} {event.text[:2000]}"
        case Kind.THINKING | Kind.SUBAGENT | Kind.GOAL | Kind.PLAN | Kind.HANDOFF:
            return f"{event.kind}: {event.text[:2000]}"
        case _:
            return event.text


def _todos(todos: list[Todo]) -> str:
    done = sum(todo.status == "completed" for todo in todos)
    return f"{done} of {counted(len(todos), 'todo')} done"


def _compaction(event: Event) -> str:
    details = event.compaction
    if not details or not details.tokens_before:
        return "compaction"
    after = f" → {rounded(details.tokens_after)}" if details.tokens_after else " tokens"
    return f"compaction {rounded(details.tokens_before)}{after}"


def _line_counts(changes: list[FileChange]) -> str:
    added, removed = (
        sum(f"\n{change.diff}".count(sign) for change in changes) for sign in ("\n+", "\n-")
    )
    return f"+{added} -{removed}"
