"""A ledger as lines for a terminal: what needs attention in full, and the rest as counts."""

from collections import Counter
from collections.abc import Iterable, Iterator

from sessions.cli import terminal
from sessions.cli.listing import fitted
from sessions.cli.terminal import Style, paint
from sessions.model.ledger import UNBACKED, CompactionResult, Ledger, Obligation
from sessions.model.session import Session
from sessions.model.summary import relative
from sessions.model.text import one_line, rounded
from sessions.views.remarks import fates
from sessions.views.step_notes import (
    StepNote,
    Tone,
    of_boundary,
    of_claim,
    of_evidence,
    of_obligation,
)

_LATEST = 5
_SECTIONS = (
    ("CONSTRAINTS", "constraint"),
    ("ACCEPTANCE", "acceptance"),
    ("TODOS", "todo"),
    ("SKILLS", "skill"),
    ("RULES", "rule"),
)
_STYLES: dict[Tone, Style] = {"good": "good", "bad": "bad", "accent": "accent", "info": "info"}


def ledger_lines(session: Session, ledger: Ledger, everything: bool) -> Iterator[str]:
    yield paint(session.title, "bold")
    yield paint(
        f"{session.agent} · {session.id} · as of step {ledger.step} of {session.steps}", "dim"
    )
    lost = fates(ledger)
    goals = [
        each
        for each in ledger.obligations
        if each.kind == "goal" and (everything or each is ledger.goal)
    ]
    yield from _section("GOAL", (_obligation(each, lost) for each in goals))
    for label, text in (("phase", ledger.phase), ("in flight", ledger.request)):
        if text:
            yield f"    {paint(label + ':', 'dim')} {paint(fitted(one_line(text), terminal.width() - 16))}"
    for title, kind in _SECTIONS:
        owed = [each for each in ledger.obligations if each.kind == kind]
        yield from _section(title, _obligations(owed, lost, session.cwd, everything))
    yield from _section("EVIDENCE", _evidence(ledger, everything))
    yield from _section("CLAIMS", _claims(ledger, everything))
    yield from _section(
        "COMPACTIONS", (line for each in ledger.compactions for line in _boundary(each, everything))
    )
    risks = [
        _row(StepNote(risk.step, "△", "muted", risk.kind), risk.step, risk.text)
        for risk in ledger.risks
    ]
    yield from _section("RISKY STEPS", _latest(risks, risks if everything else []))


def _section(title: str, lines: Iterable[str]) -> list[str]:
    body = list(lines)
    return ["", paint(title, "bold"), *body] if body else []


def _row(finding: StepNote, step: int, text: str, label: str = "") -> str:
    """The finding's words go beside `text`, or under it where they do not fit."""
    style = _STYLES.get(finding.tone, "dim")
    lead = f"{step or '':>5} {label}".rstrip()
    room = terminal.width() - len(lead) - 4
    text = fitted(one_line(text, 600), room)
    note = fitted(one_line(finding.text), room)
    gap = "  " if len(text) + len(note) + 2 <= room else "\n" + " " * (len(lead) + 4)
    head = f"{paint(finding.sign, style)} {paint(lead, 'dim')}  {paint(text, 'dim' if finding.tone == 'faint' else '')}"
    return head + (gap + paint(note, style) if note else "")


def _obligation(obligation: Obligation, lost: dict[str, str], source: str = "") -> str:
    finding = of_obligation(obligation, lost)
    note = "; ".join(filter(None, (finding.text, source and f"from {source}")))
    return _row(finding._replace(text=note), obligation.step, obligation.text, obligation.id)


def _obligations(
    owed: list[Obligation], lost: dict[str, str], root: str, everything: bool
) -> Iterator[str]:
    recent = {each.id for each in [each for each in owed if each.status == "met"][-_LATEST:]}
    hidden: Counter[str] = Counter()
    for each in owed:
        source = relative(each.source, root)
        quiet_rule = each.kind == "rule" and each.status == "open" and not each.suspects
        if everything or each.broken_at or each.id in recent or (each.in_force and not quiet_rule):
            yield _obligation(each, lost, source)
        else:
            hidden[f"from {source}" if quiet_rule else each.status] += 1
    if hidden:
        yield _left_out(", ".join(f"{count} {what}" for what, count in hidden.items()))


def _evidence(ledger: Ledger, everything: bool) -> list[str]:
    rows = []
    for run in ledger.evidence:
        finding = of_evidence(run)
        stale = f"; stale since {run.stale_at}" if run.stale_at and run.outcome == "passed" else ""
        rows.append(_row(finding._replace(text=finding.text + stale), run.step, run.command))
    return _latest(rows, rows if everything else [])


def _claims(ledger: Ledger, everything: bool) -> list[str]:
    rows = [
        _row(
            of_claim(each)._replace(text=f"{each.about} {each.verdict}: {each.reason}"),
            each.step,
            each.text,
        )
        for each in ledger.claims
    ]
    return _latest(
        rows,
        [
            row
            for row, each in zip(rows, ledger.claims, strict=True)
            if everything or each.verdict in UNBACKED
        ],
    )


def _latest(rows: list[str], wanted: list[str]) -> list[str]:
    """The last few, and any earlier ones that are wanted."""
    always = set(wanted)
    shown = [row for row in rows[:-_LATEST] if row in always] + rows[-_LATEST:]
    hidden = len(rows) - len(shown)
    return [_left_out(f"{hidden} earlier"), *shown] if hidden else shown


def _left_out(what: str) -> str:
    return paint(f"        {what} (--all lists them)", "dim")


def _boundary(boundary: CompactionResult, everything: bool) -> Iterator[str]:
    sizes = " → ".join(
        rounded(each) for each in (boundary.tokens_before, boundary.tokens_after) if each
    )
    yield _row(of_boundary(boundary), boundary.step, f"{sizes} tokens" if sizes else "compaction")
    summary = boundary.summary.strip() or "(no readable summary)"
    lines = (
        summary.splitlines()
        if everything
        else [fitted(one_line(summary, 400), terminal.width() - 10)]
    )
    yield from (" " * 9 + paint(line, "dim") for line in lines)
