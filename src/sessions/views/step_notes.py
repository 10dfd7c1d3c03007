"""What the ledger has to say about single steps, for every view of a timeline."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from sessions.model.ledger import (
    Claim,
    CompactionResult,
    Evidence,
    Finding,
    Ledger,
    Level,
    Obligation,
)
from sessions.model.text import counted, one_line
from sessions.store.rewound import REMARK
from sessions.views.remarks import remark

Tone = Literal["good", "bad", "accent", "info", "muted", "faint"]


class StepNote(NamedTuple):
    step: int
    sign: str
    tone: Tone
    text: str
    alarming: bool = False  # An alarm or a warning: `n` stops at it.


_OUTCOMES: dict[str, tuple[str, Tone]] = {
    "passed": ("✓", "good"),
    "failed": ("✗", "bad"),
    "blocked": ("⊘", "accent"),
    "unknown": ("?", "muted"),
}
_ON_CLAIMS = ("false-claim", "stale-check")
_LEVELS: dict[Level, tuple[str, Tone]] = {
    "alarm": ("✗", "bad"),
    "warning": ("!", "accent"),
    "note": ("·", "muted"),
}
_STATUSES: dict[str, tuple[str, Tone]] = {
    "open": ("○", "muted"),
    "met": ("✓", "good"),
    "broken": ("✗", "bad"),
    "superseded": ("–", "faint"),
    "dismissed": ("–", "faint"),
}


def findings_by_step(ledger: Ledger, rewound: Iterable[int]) -> dict[int, list[StepNote]]:
    notes = [*_notes(ledger), *(StepNote(step, "↶", "accent", REMARK) for step in rewound)]
    by_step: defaultdict[int, list[StepNote]] = defaultdict(list)
    for note in dict.fromkeys(notes):
        by_step[note.step].append(note)
    return dict(by_step)


def of_finding(finding: Finding) -> StepNote:
    sign, tone = _LEVELS[finding.level]
    return StepNote(finding.step, sign, tone, finding.text, alarming=finding.level != "note")


def of_evidence(evidence: Evidence) -> StepNote:
    details = [evidence.summary] if evidence.summary else []
    if evidence.subset:
        details.append("subset")
    if evidence.where:
        details.append(f"in {evidence.where}")
    text = f"{' and '.join(evidence.about) or 'check'} {evidence.outcome}"
    if details:
        text += f": {', '.join(details)}"
    return StepNote(evidence.step, *_OUTCOMES[evidence.outcome], text)


def of_claim(claim: Claim) -> StepNote:
    """A verdict is a fact, and has no colour of warning. Only a finding has."""
    text = f"{claim.verdict}: {claim.reason}"
    if claim.verdict == "supported":
        return StepNote(claim.step, "✓", "good", text)
    return StepNote(claim.step, "?", "muted", text)


def of_obligation(obligation: Obligation, lost: dict[str, str]) -> StepNote:
    """Where it stands, at the step that decided so. `lost` comes from `remarks.fates`."""
    sign, tone = _STATUSES[obligation.status]
    if obligation.status == "open" and obligation.in_progress:
        sign = "◐"
    step = obligation.decided_at or max(obligation.suspects, default=obligation.step)
    return StepNote(step, sign, tone, remark(obligation, lost))


def of_boundary(boundary: CompactionResult) -> StepNote:
    fates = {
        "dropped": boundary.dropped,
        "unknown": boundary.unknown,
        "restored": boundary.restored,
        "kept": boundary.kept,
    }
    tally = ", ".join(f"{len(ids)} {fate}" for fate, ids in fates.items() if ids)
    total = counted(len({*boundary.kept, *boundary.dropped, *boundary.unknown}), "obligation")
    text = f"{total}: {tally}" if tally else "nothing was owed"
    return StepNote(boundary.step, "·", "muted", text)


def _notes(ledger: Ledger) -> Iterator[StepNote]:
    yield from map(of_evidence, ledger.evidence)
    yield from map(of_boundary, ledger.compactions)
    for finding in ledger.findings:
        if finding.kind != "failing-check" or finding.level != "note":  # The check's note says it.
            yield of_finding(finding)
    doubted = {finding.step for finding in ledger.findings if finding.kind in _ON_CLAIMS}
    yield from (of_claim(claim) for claim in ledger.claims if claim.step not in doubted)
    untold: defaultdict[int, list[str]] = defaultdict(list)
    for rule in ledger.obligations:
        for step in rule.suspects:
            yield StepNote(step, "?", "muted", f"may break the rule “{one_line(rule.text, 100)}”")
        for step in rule.not_given:
            untold[step].append(rule.text)
    for step, (first, *others) in untold.items():
        more = f" and {counted(len(others), 'other rule')}" if others else ""
        yield StepNote(step, "·", "muted", f"not told “{one_line(first, 70)}”{more}")
    for risk in ledger.risks:
        yield StepNote(risk.step, "△", "muted", f"risky: {risk.kind}")
