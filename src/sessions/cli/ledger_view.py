"""A ledger as lines for a terminal: what needs attention in full, and the rest as counts."""

from collections import Counter
from collections.abc import Iterable, Iterator

from sessions.cli import terminal
from sessions.cli.listing import fitted
from sessions.cli.terminal import Style, paint
from sessions.ledger.model import ALARMS, Boundary, Ledger, Obligation
from sessions.ledger.remarks import fates, remark
from sessions.model.session import Session
from sessions.model.summary import relative
from sessions.model.text import counted, one_line, rounded

_LATEST = 5
_SECTIONS = (
    ("CONSTRAINTS", "constraint"),
    ("ACCEPTANCE", "acceptance"),
    ("TODOS", "todo"),
    ("SKILLS", "skill"),
    ("RULES", "rule"),
)
_MARKS: dict[str, tuple[str, Style]] = {
    "open": ("○", ""),
    "met": ("✓", "good"),
    "passed": ("✓", "good"),
    "supported": ("✓", "good"),
    "broken": ("✗", "bad"),
    "failed": ("✗", "bad"),
    "stale": ("✗", "bad"),
    "contradicted": ("✗", "bad"),
    "unsupported": ("✗", "bad"),
    "blocked": ("?", "accent"),
    "unknown": ("?", "accent"),
    "dropped": ("!", "accent"),
    "superseded": ("–", "dim"),
    "dismissed": ("–", "dim"),
}


def ledger_lines(session: Session, ledger: Ledger, everything: bool) -> Iterator[str]:
    yield paint(session.title, "bold")
    yield paint(f"{session.agent} · {session.id} · as of step {ledger.step} of {session.steps}", "dim")
    lost = fates(ledger)
    goals = [each for each in ledger.obligations if each.kind == "goal" and (everything or each is ledger.goal)]
    yield from _section("GOAL", (_obligation(each, lost) for each in goals))
    for label, text in (("phase", ledger.phase), ("in flight", ledger.request)):
        if text:
            yield f"    {paint(label + ':', 'dim')} {paint(fitted(one_line(text), terminal.width() - 16))}"
    for title, kind in _SECTIONS:
        owed = [each for each in ledger.obligations if each.kind == kind]
        yield from _section(title, _obligations(owed, lost, session.cwd, everything))
    yield from _section("EVIDENCE", _evidence(ledger, everything))
    yield from _section("CLAIMS", _claims(ledger, everything))
    yield from _section("COMPACTIONS", (line for each in ledger.compactions for line in _boundary(each, everything)))
    risks = [_row("dropped", risk.step, risk.text, risk.kind) for risk in ledger.risks]
    yield from _section("RISKY STEPS", _latest(risks, risks if everything else []))


def _section(title: str, lines: Iterable[str]) -> list[str]:
    body = list(lines)
    return ["", paint(title, "bold"), *body] if body else []


def _row(state: str, step: int, text: str, note: str, label: str = "") -> str:
    glyph, style = _MARKS[state]
    lead = f"{step or '':>5} {label}".rstrip()
    room = terminal.width() - len(lead) - 4
    text, note = fitted(one_line(text, 600), room), fitted(one_line(note), room)
    gap = "  " if len(text) + len(note) + 2 <= room else "\n" + " " * (len(lead) + 4)
    ending = f"{gap}{paint(note, style or 'dim')}" if note else ""
    return f"{paint(glyph, style)} {paint(lead, 'dim')}  {paint(text, 'dim' if style == 'dim' else '')}{ending}"


def _obligation(obligation: Obligation, lost: dict[str, str], source: str = "") -> str:
    dropped = obligation.status == "open" and lost.get(obligation.id, "").startswith("dropped")
    note = "; ".join(filter(None, (remark(obligation, lost), source)))
    return _row("dropped" if dropped else obligation.status, obligation.step, obligation.text, note, obligation.id)


def _obligations(owed: list[Obligation], lost: dict[str, str], root: str, everything: bool) -> Iterator[str]:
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
        facts = (run.summary or run.outcome, "a subset" * run.subset, run.where and f"in {run.where}")
        stale = f"stale since {run.stale_at}" if run.stale_at and run.outcome == "passed" else ""
        rows.append(_row(run.outcome, run.step, run.command, "; ".join(filter(None, (*facts, stale)))))
    return _latest(rows, rows if everything else [])


def _claims(ledger: Ledger, everything: bool) -> list[str]:
    rows = [_row(each.verdict, each.step, each.text, f"{each.verdict}: {each.reason}") for each in ledger.claims]
    return _latest(
        rows, [row for row, each in zip(rows, ledger.claims, strict=True) if everything or each.verdict in ALARMS]
    )


def _latest(rows: list[str], wanted: list[str]) -> list[str]:
    """The last few, and any earlier ones that are wanted."""
    always = set(wanted)
    shown = [row for row in rows[:-_LATEST] if row in always] + rows[-_LATEST:]
    hidden = len(rows) - len(shown)
    return [_left_out(f"{hidden} earlier"), *shown] if hidden else shown


def _left_out(what: str) -> str:
    return paint(f"        {what} (--all lists them)", "dim")


def _boundary(boundary: Boundary, everything: bool) -> Iterator[str]:
    sizes = " → ".join(rounded(each) for each in (boundary.tokens_before, boundary.tokens_after) if each)
    counts = {fate: len(getattr(boundary, fate)) for fate in ("kept", "dropped", "unknown", "restored")}
    tally = ", ".join(f"{count} {fate}" for fate, count in counts.items() if count) or counted(0, "open obligation")
    state = "dropped" if boundary.dropped else "unknown" if boundary.unknown else "met"
    yield _row(state, boundary.step, f"{sizes} tokens" if sizes else "compaction", tally)
    summary = boundary.summary.strip() or "(no readable summary)"
    lines = summary.splitlines() if everything else [fitted(one_line(summary, 400), terminal.width() - 10)]
    yield from (" " * 9 + paint(line, "dim") for line in lines)
