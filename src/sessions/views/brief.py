"""A brief as rows that fit one screen. The CLI, the app, MCP and the HTML export paint them."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from rich.cells import cell_len

from sessions.brief.model import Brief, FileChanges, State
from sessions.costs.model import Cost
from sessions.effects.paths import is_absolute
from sessions.model.ledger import Evidence, Level
from sessions.model.text import clock, counted, from_home, one_line, printable, rounded
from sessions.views import usage
from sessions.views.audit import duration
from sessions.views.step_notes import Tone, of_evidence

LABEL_CELLS = 10

_STATES: dict[State, tuple[str, Tone]] = {
    "working": ("Working", "info"),
    "asking": ("Waiting for your answer", "accent"),
    "limited": ("Stopped by a usage limit", "accent"),
    "error": ("Stopped by an error", "accent"),
    "interrupted": ("Interrupted by you", "accent"),
    "unfinished": ("Stopped in the middle of a turn", "accent"),
    "handed-on": ("Handed on", "info"),
    "answered": ("Answered", "accent"),
    "finished": ("Answered, with nothing left open", "good"),
    "empty": ("Nothing was asked", "muted"),
}
_LEVELS: dict[Level, tuple[str, Tone]] = {
    "alarm": ("✗", "bad"),
    "warning": ("!", "accent"),
    "note": ("·", "muted"),
}
_MARKUP = re.compile(r"\*\*|^#+ |^```.*|^[-|: ]{3,}$", re.MULTILINE)
_ANSWER = "It said"
_LONGEST_ANSWER = 2000
_MOST_LINES = 10  # Under one label, however tall the screen.


class BriefRow(NamedTuple):
    text: str
    tone: Tone | None = None  # Of the sign, or of the text where there is no sign.
    sign: str = ""
    aside: str = ""
    step: int = 0
    lines: int = 1  # How many it may wrap onto.
    is_path: bool = False  # Then it is shortened at its start.


class TextRun(NamedTuple):
    text: str
    tone: Tone | None = None


class BriefLine(NamedTuple):
    spans: list[TextRun]
    step: int = 0


def parts(brief: Brief) -> dict[str, list[BriefRow]]:
    """Every row, under its label. Whether to trust the work comes before what the work was."""
    listed = {
        "Goal": list(_goal(brief)),
        "State": [state_row(brief)],
        "Findings": finding_rows(brief),
        "Checks": check_rows(brief),
        "Open": [BriefRow(one_line(item), "muted", "○") for item in brief.open],
        "Files": list(_files(brief)),
        "Commits": [
            BriefRow(commit.subject, "faint", commit.hash[:7] or "·", step=commit.step)
            for commit in reversed(brief.commits)
        ],
        "PRs": [BriefRow(url, "info") for url in reversed(brief.pull_requests)],
        _ANSWER: _answer(brief),
        "Time": [BriefRow(effort(brief), "muted")] if effort(brief) else [],
    }
    return {label: rows for label, rows in listed.items() if rows}


def lines(brief: Brief, width: int, height: int) -> list[BriefLine]:
    """The brief as lines.

    At most `width` cells wide, and `height` lines tall where every label can have a line.
    """
    room = max(width - LABEL_CELLS, 20)
    drawn = {label: [_drawn(row, room) for row in rows] for label, rows in parts(brief).items()}
    heights = _share(drawn, height)
    result = []
    for label, rows in drawn.items():
        for place, line in enumerate(_cut(label, rows, heights[label], room)):
            head = TextRun(f"{'' if place else label:{LABEL_CELLS}}", "muted")
            result.append(BriefLine([head, *line.spans], line.step))
    return result


def plain_lines(brief: Brief, width: int, height: int) -> list[str]:
    return ["".join(span.text for span in line.spans) for line in lines(brief, width, height)]


def state_row(brief: Brief) -> BriefRow:
    words, tone = _STATES[brief.state]
    if brief.state == "answered":
        words += f", but {_reservations(brief)}"
    elif brief.state == "handed-on":
        words += f" to {brief.detail}"
    elif brief.state == "limited" and brief.resets:
        words += f", until {clock(brief.resets)}"
    elif brief.detail:
        words += f": {one_line(_MARKUP.sub('', brief.detail), 300)}"
    return BriefRow(words, tone, lines=2)


def finding_rows(brief: Brief) -> list[BriefRow]:
    rows = []
    for finding in brief.findings:
        sign, tone = _LEVELS[finding.level]
        text = f"{one_line(finding.text, 400)} (step {finding.step})"
        rows.append(BriefRow(text, tone, sign, step=finding.step, lines=2))
    return rows


def check_rows(brief: Brief) -> list[BriefRow]:
    """Failures first."""
    if not brief.checks and brief.files:
        return [BriefRow("None ran.", "muted")]
    ordered = sorted(brief.checks, key=lambda run: (run.outcome != "failed", run.subset))
    return [_check(run) for run in ordered]


def file_totals(brief: Brief) -> str:
    """Files outside the project, such as an agent's plans, are counted apart."""
    own = [file for file in brief.files if not is_absolute(file.path)] or brief.files
    added = sum(file.added for file in own)
    removed = sum(file.removed for file in own)
    facts = [counted(len(own), "file")]
    if added or removed:
        facts.append(f"+{added:,} -{removed:,}")
    if len(own) < len(brief.files):
        facts.append(f"and {len(brief.files) - len(own)} outside the project")
    return ", ".join(facts)


def file_counts(file: FileChanges) -> str:
    counts = f"+{file.added} -{file.removed}" if file.added or file.removed else ""
    action = {"add": "new", "delete": "deleted", "update": "" if counts else "changed"}[file.action]
    return f"{counts} {action}".strip()


def effort(brief: Brief) -> str:
    """Such as "42m at work · 3.1M tokens · $4.20 at list prices"."""
    facts = [f"{duration(brief.seconds)} at work"] if brief.seconds else []
    if brief.tokens:
        facts.append(f"{rounded(brief.tokens)} tokens")
    if brief.dollars is not None:
        cost = Cost(dollars=brief.dollars, unpriced=brief.unpriced)
        facts.append(f"{usage.dollars(cost)} at list prices")
    return " · ".join(facts)


def _goal(brief: Brief) -> Iterator[BriefRow]:
    if brief.goal:
        yield BriefRow(one_line(brief.goal, 600), lines=3)
    if brief.task:
        yield BriefRow(one_line(brief.task, 400), "muted", "part of", lines=2)


def _reservations(brief: Brief) -> str:
    alarms = sum(finding.level == "alarm" for finding in brief.findings)
    failed = sum(check.outcome == "failed" for check in brief.checks)
    counts = ((alarms, "alarm"), (failed, "failed check"), (len(brief.open), "open item"))
    return "with " + " and ".join(counted(count, noun) for count, noun in counts if count)


def _check(run: Evidence) -> BriefRow:
    note = of_evidence(run)
    result = [one_line(run.summary, 30) if run.summary[:1].isdigit() else run.outcome]
    if run.subset:
        result.append("a part")
    if run.stale_at:
        result.append("code changed since")
    if run.stale_at and run.outcome == "passed":
        note = note._replace(sign="~", tone="accent")
    return BriefRow(
        one_line(run.command), note.tone, note.sign, aside=", ".join(result), step=run.step
    )


def _files(brief: Brief) -> Iterator[BriefRow]:
    if len(brief.files) > 1:
        yield BriefRow(file_totals(brief))
    for file in brief.files:
        yield BriefRow(one_line(from_home(file.path), 300), aside=file_counts(file), is_path=True)


def _answer(brief: Brief) -> list[BriefRow]:
    text = _MARKUP.sub("", printable(brief.answer[:_LONGEST_ANSWER])).expandtabs(4)
    rows = [line.rstrip() for line in text.splitlines() if line.strip()]
    return [BriefRow(line, step=brief.answer_step, lines=_MOST_LINES) for line in rows]


def _drawn(row: BriefRow, room: int) -> list[BriefLine]:
    sign = f"{row.sign} " if row.sign else ""
    aside = f"  {row.aside}" if row.aside and row.text else row.aside
    aside = _fitted(aside, room // 2)
    space = room - cell_len(sign) - cell_len(aside)
    if row.is_path:
        texts = [_fitted(row.text[::-1], space)[::-1]]
    else:
        texts = _wrapped(row.text, space, row.lines)
    tone = None if sign else row.tone
    drawn = [BriefLine([TextRun(" " * len(sign)), TextRun(text, tone)], row.step) for text in texts]
    drawn[0].spans[0] = TextRun(sign, row.tone)
    drawn[-1].spans.append(TextRun(aside, "muted"))
    return drawn


def _wrapped(text: str, cells: int, most: int) -> list[str]:
    if most == 1 or cell_len(text) <= cells:
        return [_fitted(text, cells)]
    characters = max(cells * len(text) // cell_len(text), 1)  # Wide characters take two cells.
    wrapped = textwrap.wrap(text, characters, break_on_hyphens=False)
    last = " ".join(wrapped[most - 1 :])
    return [_fitted(line, cells) for line in (*wrapped[: most - 1], last) if line] or [""]


def _fitted(text: str, cells: int) -> str:
    if cell_len(text) <= cells:
        return text
    text = text[:cells]
    while text and cell_len(text) >= cells:
        text = text[:-1]
    return f"{text}…"


def _share(drawn: dict[str, list[list[BriefLine]]], height: int) -> dict[str, int]:
    """Deal the lines out in turn, so that no long list crowds out the others."""
    wanted = {label: min(sum(map(len, rows)), _MOST_LINES) for label, rows in drawn.items()}
    heights = dict.fromkeys(drawn, 1)
    while sum(heights.values()) < height and heights != wanted:
        for label in drawn:
            if heights[label] < wanted[label] and sum(heights.values()) < height:
                heights[label] += 1
    return heights


def _cut(label: str, rows: list[list[BriefLine]], height: int, room: int) -> list[BriefLine]:
    """The first `height` lines. The last of them shows that there is more."""
    placed = [(number, line) for number, row in enumerate(rows, 1) for line in row]
    shown = [line for _, line in placed[:height]]
    if len(placed) <= height or (label == "Files" and height == 1):  # That line is their sum.
        return shown
    last_row = placed[height - 1][0]
    is_list = label not in ("Goal", _ANSWER)
    more = f"  +{len(rows) - last_row} more" if is_list and last_row < len(rows) else ""
    sign, text, *aside = shown[-1].spans
    words = text.text
    if not is_list or placed[height][0] == last_row:
        words = f"{words.rstrip('…')}…"
    space = room - len(more) - sum(cell_len(span.text) for span in (sign, *aside))
    spans = [sign, TextRun(_fitted(words, space), text.tone), *aside, TextRun(more, "faint")]
    return [*shown[:-1], BriefLine(spans, shown[-1].step)]
