"""An event as lines. Closed, it shows what matters of it; open, all of it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from rich.text import Text

from sessions.model import summary
from sessions.model.events import Event, Kind, Status
from sessions.model.text import counted
from sessions.tui.widgets.text import diff_lines, hanging, indented, plain, spread, wrapped
from sessions.views.step_notes import StepNote

OPEN_LINES = 2000
_SPOKEN_LINES = 10
_FAILURE_LINES = 6
_SAID = (Kind.PROMPT, Kind.ANSWER, Kind.TASK)
_SIGN_TONES = {
    Kind.PROMPT: "key",
    Kind.ANSWER: "key",
    Kind.COMMAND: "info",
    Kind.EDIT: "good",
    Kind.REWIND: "accent",
}
_TODO_SIGNS = {
    "pending": ("○", ""),
    "in_progress": ("◐", "accent"),
    "completed": ("✓", "faint"),
    "cancelled": ("–", "faint"),
}
_NOUNS = {
    Kind.THINKING: "thought",
    Kind.TOOL: "tool call",
    Kind.CONTEXT: "note",
    Kind.INSTRUCTIONS: "rule file",
}

Prose = Callable[[str, int, int], list[Text]]  # Markdown, the width, and the most lines.


def event_lines(event: Event, width: int, opened: bool, root: str, prose: Prose) -> list[Text]:
    sign = Text(f"{summary.glyph(event)} ", _SIGN_TONES.get(event.kind, "muted"))
    if event.kind is Kind.COMPACTION:
        return [Text(f"━━ {summary.headline(event)} ".ljust(width, "━"), "accent")]
    if event.kind in (*_SAID, Kind.REPLY):
        text = event.text.strip()
        limit = OPEN_LINES if opened else _SPOKEN_LINES
        text = f"{event.name} {text}" if event.kind is Kind.ANSWER else text
        lines = (
            prose(text, width - 2, limit + 1)
            if event.kind is Kind.REPLY
            else wrapped(text, width - 2, "bold", limit + 1)
        )
        first, *rest = _clipped(lines, limit) or [Text()]
        return [Text.assemble(sign, first), *indented(rest, 2)]
    outcome = "" if event.exit_code == 0 else summary.outcome(event)
    tone = "bad" if event.failed else "faint" if event.status is Status.OK else "accent"
    title = plain(
        summary.headline(event, 400, root), "faint" if event.kind in summary.NOISE else ""
    )
    head = spread(Text.assemble(sign, title), Text(outcome, tone), width)
    if opened:
        cut = title.cell_len + len(outcome) + 3 > width or "\n" in event.text.strip()
        return [head, *indented(_details(event, width - 2, root, prose, cut), 2)]
    tail = (
        event.output.rstrip().rsplit("\n", _FAILURE_LINES)[-_FAILURE_LINES:] if event.failed else []
    )
    return [head, *indented([plain(line[:400], "muted") for line in tail if line.strip()], 2)]


def finding_lines(findings: Iterable[StepNote], width: int) -> list[Text]:
    lines = []
    for finding in findings:
        tone = finding.tone if finding.alarming or finding.sign == "✗" else "muted"
        lines += hanging(
            Text(f"  {finding.sign} ", finding.tone),
            finding.text,
            width,
            tone,
            3 if finding.alarming else 1,
        )
    return lines


def tally(kinds: Sequence[Kind]) -> Text:
    """Steps that are folded away, by kind."""
    nouns = Counter(
        _NOUNS.get(kind, str(kind))
        for kind in kinds
        if kind in summary.NOISE or kind in _SIGN_TONES
    )
    return Text(
        f"▸ {', '.join(counted(count, noun) for noun, count in nouns.items()) or counted(len(kinds), 'step')}",
        "faint",
    )


def _details(event: Event, width: int, root: str, prose: Prose, with_text: bool) -> list[Text]:
    lines: list[Text] = []
    if event.kind in (
        Kind.PLAN,
        Kind.SKILL,
        Kind.INSTRUCTIONS,
        Kind.SUBAGENT,
        Kind.HANDOFF,
        Kind.THINKING,
    ):
        lines += prose(event.text, width, OPEN_LINES + 1)
    elif with_text and event.kind is not Kind.EDIT:
        lines += wrapped(
            event.text, width, "info" if event.kind is Kind.COMMAND else "", OPEN_LINES + 1
        )
    for todo in event.todos:
        sign, tone = _TODO_SIGNS[todo.status]
        lines += hanging(Text(f"{sign} ", tone), todo.text, width, tone)
    for change in event.changes:
        moved = f" → {summary.relative(change.moved_to, root)}" * bool(change.moved_to)
        lines += [plain(f"{change.action} {summary.relative(change.path, root)}{moved}", "heading")]
        lines += diff_lines(change.diff, OPEN_LINES + 1)
    if event.output.strip():
        lines += wrapped(event.output.rstrip(), width, "muted", OPEN_LINES + 1)
    return _clipped(lines, OPEN_LINES) or [Text("nothing more was logged", "faint")]


def _clipped(lines: list[Text], limit: int) -> list[Text]:
    return [*lines[: limit - 1], Text("… more", "faint")] if len(lines) > limit else lines
