"""Paints a step's row as lines. Closed, it shows what matters of the step; open, all of it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from rich.text import Text

from sessions.model.events import Kind
from sessions.model.text import counted
from sessions.tui.widgets.text import diff_lines, hanging, indented, plain, spread, wrapped
from sessions.views.step_notes import StepNote
from sessions.views.steps import TODO_BOXES, StepRow, TextBlock

OPEN_LINES = 2000
_SPOKEN_LINES = 10
_FAILURE_CHARS = 400
_BLOCK_STYLES = {"words": "bold", "command": "info", "output": "muted"}
_TODO_SIGNS = {
    TODO_BOXES["pending"]: ("○", ""),
    TODO_BOXES["in_progress"]: ("◐", "accent"),
    TODO_BOXES["completed"]: ("✓", "faint"),
    TODO_BOXES["cancelled"]: ("–", "faint"),
}
_NOUNS = {
    Kind.ANSWER: "answer",
    Kind.COMMAND: "command",
    Kind.CONTEXT: "note",
    Kind.EDIT: "edit",
    Kind.INSTRUCTIONS: "rule file",
    Kind.QUESTION: "question",
    Kind.READ: "read",
    Kind.REWIND: "rewind",
    Kind.THINKING: "thought",
    Kind.TOOL: "tool call",
}

Prose = Callable[[str, int, int], list[Text]]  # Markdown, the width, and the most lines.


def step_lines(row: StepRow, width: int, opened: bool, prose: Prose) -> list[Text]:
    if row.kind is Kind.COMPACTION:
        return [Text(f"━━ {row.headline} ".ljust(width, "━"), "accent")]
    sign = Text(f"{row.sign} ", row.tone)
    if row.speech:
        limit = OPEN_LINES if opened else _SPOKEN_LINES
        lines = _clipped(_block_lines(row.speech, width - 2, limit + 1, prose), limit)
        first, *rest = lines or [Text()]
        if row.outcome:
            rest.append(Text(row.outcome, row.outcome_tone))
        return [Text.assemble(sign, first), *indented(rest, 2)]
    title = Text.assemble(sign, plain(row.headline, "faint" if row.minor else ""))
    remark = Text(row.duration if row.outcome == "exit 0" else row.remark, row.outcome_tone)
    if opened:
        cut = title.cell_len + remark.cell_len >= width
        below = _details(row, width - 2, prose, cut)
    else:
        below = [plain(line[:_FAILURE_CHARS], "muted") for line in row.failure]
    return [spread(title, remark, width), *indented(below, 2)]


def note_lines(notes: Iterable[StepNote], width: int) -> list[Text]:
    lines = []
    for note in notes:
        tone = note.tone if note.alarming or note.sign == "✗" else "muted"
        sign = Text(f"  {note.sign} ", note.tone)
        lines += hanging(sign, note.text, width, tone, limit=3 if note.alarming else 1)
    return lines


def tally(kinds: Sequence[Kind]) -> Text:
    """Steps that are folded away, by kind."""
    nouns = Counter(_NOUNS[kind] for kind in kinds if kind in _NOUNS)
    text = ", ".join(counted(count, noun) for noun, count in nouns.items())
    return Text(f"▸ {text or counted(len(kinds), 'step')}", "faint")


def _details(row: StepRow, width: int, prose: Prose, headline_cut: bool) -> list[Text]:
    blocks = row.details
    holds_text = any(block.form in ("command", "markdown", "text") for block in blocks)
    if headline_cut and not holds_text and row.kind is not Kind.EDIT:
        blocks = [
            TextBlock("command" if row.kind is Kind.COMMAND else "text", row.headline),
            *blocks,
        ]
    lines = [line for block in blocks for line in _block_lines(block, width, OPEN_LINES + 1, prose)]
    return _clipped(lines, OPEN_LINES) or [Text("nothing more was logged", "faint")]


def _block_lines(block: TextBlock, width: int, limit: int, prose: Prose) -> list[Text]:
    match block.form:
        case "markdown":
            return prose(block.text, width, limit)
        case "diff":
            return [plain(block.title, "heading"), *diff_lines(block.text, limit)]
        case "todos":
            return [line for todo in block.text.split("\n") for line in _todo_lines(todo, width)]
        case _:
            return wrapped(block.text, width, _BLOCK_STYLES.get(block.form, ""), limit)


def _todo_lines(todo: str, width: int) -> list[Text]:
    sign, tone = _TODO_SIGNS[todo[:3]]
    return hanging(Text(f"{sign} ", tone), todo[4:], width, tone)


def _clipped(lines: list[Text], limit: int) -> list[Text]:
    if len(lines) <= limit:
        return lines
    return [*lines[: limit - 1], Text("… more", "faint")]
