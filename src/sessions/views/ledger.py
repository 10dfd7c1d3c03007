"""A ledger as a list of entries under headings, for the app and for exports."""

from collections.abc import Iterator
from typing import NamedTuple

from sessions.model.ledger import UNBACKED, Ledger, Obligation
from sessions.views import step_notes
from sessions.views.remarks import fates
from sessions.views.step_notes import StepNote

_ORDER = {"broken": 0, "open": 1, "met": 2, "dismissed": 3}
_SCREENFUL = 10  # More obligations than this would push a false claim out of sight.


class LedgerRow(NamedTuple):
    text: str
    state: StepNote  # Its step is the one that decided it.
    source: int
    obligation: Obligation | None = None


def sections(ledger: Ledger, recent: int | None = None) -> dict[str, list[LedgerRow]]:
    """With `recent`, only so many are kept of what is settled: met obligations, true claims, and checks."""
    lost = fates(ledger)
    tail = slice(-recent if recent else None, None)

    def owed(*kinds: str) -> list[LedgerRow]:
        chosen = [
            each for each in ledger.obligations if each.kind in kinds and each.status in _ORDER
        ]
        met = [each for each in chosen if each.status == "met"][tail]
        chosen = (
            [*filter(None, [ledger.goal])]
            if "goal" in kinds
            else [each for each in chosen if each.status != "met"] + met
        )
        chosen.sort(key=lambda each: _ORDER[each.status])
        return [
            LedgerRow(each.text, step_notes.of_obligation(each, lost), max(each.step, 1), each)
            for each in chosen
        ]

    listed = {
        "Goal": owed("goal"),
        "Rules": owed("constraint"),
        "Acceptance": owed("acceptance"),
        "Todos": owed("todo"),
        "Claims": list(_claims(ledger, tail)),
        "Checks": list(_checks(ledger, tail)),
        "Skills and rule files": owed("skill", "rule"),
    }
    if sum(len(listed[heading]) for heading in ("Rules", "Acceptance", "Todos")) > _SCREENFUL:
        listed = {heading: listed[heading] for heading in ("Goal", "Claims", "Checks")} | listed
    return {heading: entries for heading, entries in listed.items() if entries}


def _claims(ledger: Ledger, tail: slice) -> Iterator[LedgerRow]:
    groups = (
        [each for each in ledger.claims if (each.verdict in UNBACKED) == false][tail]
        for false in (True, False)
    )
    for claim in sorted((each for group in groups for each in group), key=lambda each: -each.step):
        remark = (
            claim.verdict if claim.verdict == "supported" else f"{claim.verdict}: {claim.reason}"
        )
        state = step_notes.of_claim(claim)._replace(
            step=claim.decided_at or claim.step, text=remark
        )
        yield LedgerRow(claim.text, state, claim.step)


def _checks(ledger: Ledger, tail: slice) -> Iterator[LedgerRow]:
    """The last run of each command."""
    latest = sorted(
        {each.command: each for each in ledger.evidence}.values(), key=lambda each: each.step
    )
    for check in reversed(latest[tail]):
        state = step_notes.of_evidence(check)._replace(text=check.summary or check.outcome)
        if check.stale_at and check.outcome == "passed":
            state = StepNote(
                check.stale_at,
                "~",
                "accent",
                f"passed at {check.step}, stale since {check.stale_at}",
            )
        yield LedgerRow(check.command, state, check.step)
