"""A ledger as rows under headings, for the command, the app, MCP and the exports to paint."""

from typing import NamedTuple

from sessions.model.ledger import LEVELS, Finding, Ledger, Obligation, ObligationKind
from sessions.model.summary import relative
from sessions.model.text import one_line, rounded
from sessions.views import step_notes
from sessions.views.remarks import fates
from sessions.views.step_notes import StepNote

_ORDER = ("broken", "open", "met", "dismissed", "superseded")
_OWED: dict[str, tuple[ObligationKind, ...]] = {
    "Rules": ("constraint",),
    "Acceptance": ("acceptance",),
    "Todos": ("todo",),
    "Skills and rule files": ("skill", "rule"),
}


class LedgerRow(NamedTuple):
    text: str
    state: StepNote  # Its step is the one that decided it.
    source: int  # The step where it was said or happened. 0 for a pin.
    entry: Obligation | Finding | None = None  # What the person can correct.


class Section(NamedTuple):
    title: str
    rows: list[LedgerRow]
    hidden: int = 0  # How many more there are, all of them settled.


def sections(
    ledger: Ledger, *, root: str = "", recent: int | None = None, ended: bool = False
) -> list[Section]:
    """What needs attention comes first.

    With `recent`, only so many rows are kept of what is settled. `ended` adds the obligations
    that are over. Paths are shown relative to `root`.
    """
    lost = fates(ledger)
    goals = [entry for entry in ledger.obligations if entry.kind == "goal"]
    shown_goals = [goal for goal in goals if ended or goal is ledger.goal]
    listed = [
        Section("Findings", _findings(ledger)),
        Section("Goal", [_obligation(goal, lost, root) for goal in shown_goals]),
    ]
    for title, kinds in _OWED.items():
        entries = [entry for entry in ledger.obligations if entry.kind in kinds]
        shown = _worth_showing(entries, recent, ended)
        rows = [_obligation(entry, lost, root) for entry in shown]
        listed.append(Section(title, rows, len(entries) - len(shown)))
    logs = {
        "Checks": _checks,
        "Claims": _claims,
        "Compactions": _compactions,
        "Risky steps": _risks,
    }
    for title, rows_of in logs.items():
        rows = rows_of(ledger)[::-1]
        listed.append(Section(title, rows[:recent], len(rows) - len(rows[:recent])))
    return [section for section in listed if section.rows]


def _findings(ledger: Ledger) -> list[LedgerRow]:
    rows = []
    for finding in sorted(ledger.findings, key=lambda finding: LEVELS.index(finding.level)):
        state = step_notes.of_finding(finding)._replace(
            step=max(finding.related, default=finding.step), text=f"{finding.level}: {finding.kind}"
        )
        rows.append(LedgerRow(finding.text, state, finding.step, finding))
    for finding in ledger.dismissed:
        state = StepNote(finding.step, "–", "faint", "dismissed")
        rows.append(LedgerRow(finding.text, state, finding.step, finding))
    return rows


def _worth_showing(entries: list[Obligation], recent: int | None, ended: bool) -> list[Obligation]:
    met = [entry.id for entry in entries if entry.status == "met"]
    old = set(met[:-recent] if recent else [])
    shown = [
        entry
        for entry in entries
        if entry.id not in old and (ended or entry.status != "superseded" or entry.was_broken)
    ]
    return sorted(shown, key=lambda entry: _ORDER.index(entry.status))


def _obligation(entry: Obligation, lost: dict[str, str], root: str) -> LedgerRow:
    state = step_notes.of_obligation(entry, lost)
    source = relative(entry.source, root)
    if source not in ("", "prompt", "person", entry.text, f"skill {entry.text}"):
        state = state._replace(text="; ".join(filter(None, (state.text, f"from {source}"))))
    return LedgerRow(entry.text, state, entry.step, entry)


def _checks(ledger: Ledger) -> list[LedgerRow]:
    """The last run of each command."""
    latest = {(run.command, run.where): run for run in ledger.evidence}
    rows = []
    for run in sorted(latest.values(), key=lambda run: run.step):
        state = step_notes.of_evidence(run)
        if run.retired_at:
            text = f"failed; a broader run passed at {run.retired_at}"
            state = StepNote(run.retired_at, "–", "faint", text)
        elif run.stale_at and run.outcome == "passed":
            state = StepNote(
                run.stale_at, "~", "muted", f"{state.text}; stale since {run.stale_at}"
            )
        rows.append(LedgerRow(run.command, state, run.step))
    return rows


def _claims(ledger: Ledger) -> list[LedgerRow]:
    rows = []
    for claim in ledger.claims:
        state = step_notes.of_claim(claim)._replace(step=claim.decided_at or claim.step)
        rows.append(LedgerRow(claim.text, state, claim.step))
    return rows


def _compactions(ledger: Ledger) -> list[LedgerRow]:
    rows = []
    for compaction in ledger.compactions:
        sizes = [size for size in (compaction.tokens_before, compaction.tokens_after) if size]
        text = one_line(compaction.summary, 120) or "(no readable summary)"
        if sizes:
            text = f"{' → '.join(map(rounded, sizes))} tokens: {text}"
        rows.append(LedgerRow(text, step_notes.of_boundary(compaction), compaction.step))
    return rows


def _risks(ledger: Ledger) -> list[LedgerRow]:
    return [
        LedgerRow(risk.text, StepNote(risk.step, "△", "muted", risk.kind), risk.step)
        for risk in ledger.risks
    ]
