"""Which checks decide an acceptance criterion, and whether they hold."""

from collections.abc import Iterable

from sessions.language.criteria import read_criterion
from sessions.ledger.evidence.check_verdicts import Judgement
from sessions.ledger.evidence.state import EvidenceState
from sessions.ledger.obligations.state import TrackedObligation


def specify(entry: TrackedObligation, evidence: EvidenceState) -> None:
    """Read the command, or else the kinds of check, from its words. A pin may have stated them."""
    if not entry.check and not entry.files:
        criterion = read_criterion(entry.text)
        entry.check = " && ".join(criterion.commands)
        entry.about = criterion.kinds
    if entry.check:
        evidence.expect(entry.check)


def settle(criteria: Iterable[TrackedObligation], evidence: EvidenceState) -> None:
    """Mark each criterion as met while its evidence is fresh, and as open once that is stale."""
    for entry in criteria:
        if judgements := _judgements(entry, evidence):
            worst = next((found for found in judgements if found.verdict != "supported"), None)
            decisive = worst or max(judgements, key=lambda found: found.step or 0)
            entry.status = "open" if worst else "met"
            entry.reason = decisive.reason
            entry.decided_at = None if worst else decisive.step


def is_unmet(entry: TrackedObligation, evidence: EvidenceState) -> bool:
    """Whether its check is failing, or the person asked for it by name and it never ran."""
    verdicts = {judgement.verdict for judgement in _judgements(entry, evidence)}
    return "contradicted" in verdicts or ("unsupported" in verdicts and entry.origin != "plan")


def never_ran(entry: TrackedObligation, evidence: EvidenceState) -> bool:
    """Whether some check that it requires has not been tried, nor could have been unseen."""
    if evidence.work.unseen_check_at > entry.step:
        return False
    return any(judgement.verdict == "unsupported" for judgement in _judgements(entry, evidence))


def _judgements(entry: TrackedObligation, evidence: EvidenceState) -> list[Judgement]:
    since = 0 if entry.inherited_from else entry.step
    if entry.check:
        return [evidence.judge_command(entry.check, since)]
    return [evidence.judge_kind(kind, since) for kind in entry.about]
