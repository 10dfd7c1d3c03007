"""What the gate holds against a turn that has ended."""

from collections.abc import Iterator

from sessions.effects.check_tools import KINDS
from sessions.language.claims import admits_failure, admits_no_check
from sessions.ledger.inputs import LedgerInputs
from sessions.ledger.load import fold_so_far, load_ledger
from sessions.ledger.obligations.acceptance import never_ran
from sessions.ledger.obligations.expiry import is_delivered
from sessions.model.events import Event, Kind
from sessions.model.ledger import Finding, Ledger, Obligation
from sessions.model.session import Session
from sessions.model.text import counted, one_line
from sessions.store.history import History

_OPENING = "The session's log shows that this turn is not finished."
_CLOSING = "Put right what you can, and then tell the user what is true."
_QUOTE_START = 20  # A finding quotes at least this many characters of its claim.
_MAX_BYTES = 8000  # Every agent passes this much on whole.


def objection(history: History, session: Session, turn: int) -> str:
    """Empty if there is none. `turn` is the step that began it."""
    ledger = load_ledger(history, session)
    last_reply = max(history.outline(session.number).steps(Kind.REPLY))
    [reply] = history.events_at(session.number, [last_reply])
    owns_up = admits_failure(reply.text) or admits_no_check(reply.text)
    points = [
        _of_finding(finding, ledger)
        for finding in ledger.findings
        if finding.step >= turn and _stands(finding, ledger, reply, owns_up)
    ]
    if not owns_up:
        points += map(_of_criterion, _never_checked(history, session, ledger, reply))
    return _text(points) if points else ""


def _stands(finding: Finding, ledger: Ledger, reply: Event, owns_up: bool) -> bool:
    if finding.kind == "stale-check":
        return not admits_no_check(reply.text)
    # An ending that tells how the checks stand has put an earlier word on them right.
    if finding.kind == "false-claim" and finding.step < reply.step and owns_up:
        claims = [claim for claim in ledger.claims if claim.step == finding.step]
        if all(claim.about in (*KINDS, "done") for claim in claims):
            return False
    return finding.level == "alarm"


def _never_checked(
    history: History, session: Session, ledger: Ledger, reply: Event
) -> Iterator[Obligation]:
    """The checks that the person required, where the turn hands over work without them."""
    required = [owed for owed in ledger.obligations if owed.is_checkable and owed.status == "open"]
    if not required:
        return
    inputs = LedgerInputs(history, session.number).inputs(session.number)
    fold = fold_so_far(history, inputs, session.steps)
    turn = fold.owed.turn
    if not is_delivered(turn):
        return
    reports_work = turn.changed_files or any(claim.step == reply.step for claim in ledger.claims)
    for owed in required:
        entry = fold.owed.entries[owed.id]
        if reports_work and entry.origin != "plan" and never_ran(entry, fold.evidence):
            yield owed


def _of_finding(finding: Finding, ledger: Ledger) -> str:
    point = f"- Step {finding.step}: {finding.text}"
    if finding.kind not in ("false-claim", "stale-check"):
        return point
    kinds = {
        claim.about
        for claim in ledger.claims
        if claim.step == finding.step and one_line(claim.text)[:_QUOTE_START] in finding.text
    }
    checks = [run for run in ledger.evidence if "done" in kinds or kinds & set(run.about)]
    return f"{point}\n  Run: {one_line(checks[-1].command, 400)}" if checks else point


def _of_criterion(criterion: Obligation) -> str:
    point = f'- The user required a check that never ran: "{one_line(criterion.text)}"'
    return f"{point}\n  Run: {one_line(criterion.check, 400)}" if criterion.check else point


def _text(points: list[str]) -> str:
    shown = list(points)
    while len("\n".join(shown).encode()) > _MAX_BYTES:
        shown.pop()
    if len(shown) < len(points):
        shown.append(
            f"- `sessions ledger` lists {counted(len(points) - len(shown), 'more point')}."
        )
    return "\n".join([_OPENING, *shown, _CLOSING])
