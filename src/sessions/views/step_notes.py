"""What the ledger has to say about single steps, for every view of a timeline."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from sessions.model.ledger import UNBACKED, Claim, CompactionResult, Evidence, Ledger, Obligation
from sessions.model.text import counted, one_line
from sessions.store.rewound import REMARK
from sessions.views.remarks import remark

Tone = Literal["good", "bad", "accent", "info", "muted", "faint"]


class StepNote(NamedTuple):
    step: int
    sign: str
    tone: Tone
    text: str
    alarming: bool = False  # Worth stopping at.


_OUTCOMES: dict[str, tuple[str, Tone]] = {
    "passed": ("✓", "good"),
    "failed": ("✗", "bad"),
    "blocked": ("⊘", "accent"),
    "unknown": ("?", "muted"),
}
_STATUSES: dict[str, tuple[str, Tone]] = {
    "open": ("○", "muted"),
    "met": ("✓", "good"),
    "broken": ("✗", "bad"),
    "superseded": ("–", "faint"),
    "dismissed": ("–", "faint"),
}


def findings_by_step(ledger: Ledger, rewound: Iterable[int]) -> dict[int, list[StepNote]]:
    found: defaultdict[int, list[StepNote]] = defaultdict(list)
    for finding in (
        *_findings(ledger),
        *(StepNote(step, "↶", "accent", REMARK) for step in rewound),
    ):
        found[finding.step].append(finding)
    return {step: list(dict.fromkeys(listed)) for step, listed in found.items()}


def of_evidence(evidence: Evidence) -> StepNote:
    scope = ["subset"] * evidence.subset + [f"in {evidence.where}"] * bool(evidence.where)
    details = ", ".join(filter(None, [evidence.summary, *scope]))
    text = f"{' and '.join(evidence.about) or 'check'} {evidence.outcome}" + (
        f": {details}" if details else ""
    )
    return StepNote(evidence.step, *_OUTCOMES[evidence.outcome], text)


def of_claim(claim: Claim) -> StepNote:
    alarming = claim.verdict in UNBACKED
    sign, tone = _OUTCOMES[
        "failed" if alarming else "passed" if claim.verdict == "supported" else "unknown"
    ]
    subject = f"“{one_line(claim.text, 70)}” is " if alarming else ""
    return StepNote(claim.step, sign, tone, f"{subject}{claim.verdict}: {claim.reason}", alarming)


def of_obligation(obligation: Obligation, lost: dict[str, str]) -> StepNote:
    """Where it stands, at the step that decided so. `lost` comes from `remarks.fates`."""
    sign, tone = _STATUSES[obligation.status]
    if obligation.status == "open" and (
        obligation.suspects or lost.get(obligation.id, "").startswith("dropped")
    ):
        sign = "!"
        tone = "accent"
    elif obligation.status == "open" and obligation.in_progress:
        sign = "◐"
    step = obligation.decided_at or max(obligation.suspects, default=obligation.step)
    return StepNote(step, sign, tone, remark(obligation, lost))


def of_boundary(boundary: CompactionResult) -> StepNote:
    lost = set(boundary.dropped) - set(boundary.restored)
    fates = {
        "dropped": boundary.dropped,
        "unknown": boundary.unknown,
        "restored": boundary.restored,
        "kept": boundary.kept,
    }
    text = ", ".join(f"{len(ids)} {fate}" for fate, ids in fates.items() if ids)
    total = counted(len({*boundary.kept, *boundary.dropped, *boundary.unknown}), "obligation")
    return StepNote(
        boundary.step,
        "!" if lost else "·",
        "accent" if lost else "muted",
        f"{total}: {text}" if text else "nothing was owed",
        bool(lost),
    )


def _findings(ledger: Ledger) -> Iterator[StepNote]:
    yield from map(of_evidence, ledger.evidence)
    yield from map(of_claim, ledger.claims)
    yield from map(of_boundary, ledger.compactions)
    for obligation in ledger.obligations:
        quote = f"“{one_line(obligation.text, 100)}”"
        if obligation.broken_at:
            yield StepNote(obligation.broken_at, "✗", "bad", f"breaks the rule {quote}", True)
        for step in obligation.suspects:
            yield StepNote(step, "?", "accent", f"may break the rule {quote}", True)
    untold: defaultdict[int, list[str]] = defaultdict(list)
    for obligation in ledger.obligations:
        for step in obligation.not_given:
            untold[step].append(obligation.text)
    for step, (first, *others) in untold.items():
        more = f" and {counted(len(others), 'other rule')}" if others else ""
        yield StepNote(step, "·", "muted", f"not told “{one_line(first, 70)}”{more}")
    for risk in ledger.risks:
        yield StepNote(risk.step, "△", "muted", f"risky: {risk.kind}")
