"""Paints a ledger's rows for a terminal."""

import textwrap
from collections.abc import Iterator

from sessions.cli import terminal
from sessions.cli.listing import cells_of, fitted
from sessions.cli.terminal import Style, paint
from sessions.model.ledger import Finding, Ledger
from sessions.model.session import Session
from sessions.model.text import one_line
from sessions.views.ledger import LedgerRow, sections
from sessions.views.step_notes import Tone

_LATEST = 5
_STYLES: dict[Tone, Style] = {"good": "good", "bad": "bad", "accent": "accent", "info": "info"}


def ledger_lines(session: Session, ledger: Ledger, everything: bool) -> Iterator[str]:
    yield paint(session.title, "bold")
    place = f"{session.agent} · {session.id} · as of step {ledger.step} of {session.steps}"
    yield paint(" · ".join(filter(None, (place, one_line(ledger.phase, 60)))), "dim")
    recent = None if everything else _LATEST
    for section in sections(ledger, root=session.cwd, recent=recent, ended=everything):
        yield ""
        yield paint(section.title.upper(), "bold")
        for row in section.rows:
            yield from _row(row)
        if section.title == "Goal" and _is_another_request(ledger):
            request = fitted(one_line(ledger.request), terminal.width() - 20)
            yield f"        {paint('in flight:', 'dim')} {paint(request)}"
        if section.hidden:
            yield paint(f"        {section.hidden} more (--all lists them)", "dim")
    if everything:
        yield from _summaries(ledger)


def _row(row: LedgerRow) -> Iterator[str]:
    """The remark goes beside the text, or under it where it does not fit."""
    style = _STYLES.get(row.state.tone, "dim")
    lead = f"{row.source or '':>5} {row.entry.id if row.entry else ''}".rstrip()
    indent = " " * (len(lead) + 4)
    room = terminal.width() - len(indent)
    text = one_line(row.text, 600)
    is_finding = isinstance(row.entry, Finding)
    lines = textwrap.wrap(text, max(room, 20)) if is_finding else [fitted(text, room)]
    painted = [paint(line, "dim" if row.state.tone == "faint" else "") for line in lines]
    remark = fitted(one_line(row.state.text), room)
    if remark and cells_of(lines[-1]) + cells_of(remark) + 2 <= room:
        painted[-1] += f"  {paint(remark, style)}"
    elif remark:
        painted.append(paint(remark, style))
    yield f"{paint(row.state.sign, style)} {paint(lead, 'dim')}  {painted[0]}"
    yield from (indent + line for line in painted[1:])


def _is_another_request(ledger: Ledger) -> bool:
    goal = one_line(ledger.goal.text, 40) if ledger.goal else ""
    return bool(ledger.request) and goal.rstrip("…") not in one_line(ledger.request, 4000)


def _summaries(ledger: Ledger) -> Iterator[str]:
    for compaction in ledger.compactions:
        if compaction.summary.strip():
            yield ""
            yield paint(f"SUMMARY AT STEP {compaction.step}", "bold")
            lines = compaction.summary.strip().splitlines()
            yield from ("  " + paint(line, "dim") for line in lines)
