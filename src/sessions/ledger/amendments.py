"""What the person says of a session's work: a todo is done, this is the goal, or it is all over."""

from typing import Literal, NamedTuple

from sessions.errors import SessionsError
from sessions.model.ledger import Finding, Ledger, Obligation
from sessions.model.session import Session
from sessions.model.text import printable
from sessions.store import corrections as stored
from sessions.store.history import History

AmendmentKind = Literal["tick", "goal", "close"]
BY_PERSON = "person"  # The `source` of a goal that the person set.
TICKED = "ticked off by you"
_WORK = ("goal", "todo", "acceptance", "skill")


class Amendment(NamedTuple):
    kind: AmendmentKind
    subject: str  # The id that is ticked, or the goal's words.
    step: int  # The session's last step at the time.

    def apply(self, ledger: Ledger) -> None:
        if ledger.step < self.step:
            return
        if self.kind == "tick":
            self._tick(ledger)
        elif self.kind == "goal":
            self._set_goal(ledger)
        else:
            self._close(ledger)

    def _tick(self, ledger: Ledger) -> None:
        for entry in ledger.obligations:
            if entry.id == self.subject and entry.status in ("open", "superseded"):
                self._meet(entry, TICKED)

    def _set_goal(self, ledger: Ledger) -> None:
        """Make this the ledger's goal, unless the person has since made a new request."""
        earlier = ledger.goal
        if earlier and earlier.step > self.step:
            return
        if earlier and earlier.status == "open":
            earlier.status = "superseded"
            earlier.decided_at = self.step
            earlier.reason = "you set another goal"
        goal_id = f"{self.step:08x}"
        ledger.obligations.append(
            Obligation(id=goal_id, kind="goal", text=self.subject, step=self.step, source=BY_PERSON)
        )

    def _close(self, ledger: Ledger) -> None:
        """Standing rules stay, and so does all that comes after this step."""
        for entry in ledger.obligations:
            if entry.kind in _WORK and entry.status == "open" and entry.step <= self.step:
                self._meet(entry, "you closed the session")
                if entry.kind != "goal":
                    entry.status = "superseded"
        ledger.findings = [finding for finding in ledger.findings if finding.step > self.step]
        if ledger.step == self.step:
            ledger.phase = "closed"
            ledger.request = ""

    def _meet(self, entry: Obligation, reason: str) -> None:
        entry.status = "met"
        entry.decided_at = self.step
        entry.reason = reason
        entry.in_progress = False


def tick(
    history: History, session: Session, item: Obligation | Finding, *, undo: bool = False
) -> None:
    """Mark a todo, a criterion or the goal as done."""
    if item.kind not in _WORK:
        what = "finding" if isinstance(item, Finding) else "rule"
        raise SessionsError(f"{item.id} is a {what}, and no todo. `sessions dismiss` strikes it.")
    _record(history, session, Amendment("tick", item.id, session.steps), undo=undo)


def set_goal(history: History, session: Session, text: str) -> None:
    """Record a goal that the person typed.

    An empty text brings back the goal that the log gives.
    """
    from sessions.masking import mask

    text = mask(printable(text)).strip()
    _record(history, session, Amendment("goal", text, session.steps), undo=not text)


def close(history: History, session: Session, *, undo: bool = False) -> None:
    """End the session's open work and its findings, up to its last step."""
    _record(history, session, Amendment("close", "", session.steps), undo=undo)


def toggle_closed(history: History, session: Session) -> bool:
    """Close the session, or open it again if nothing has happened since.

    True if it is now closed.
    """
    held = all_amendments(history).get(session.number, [])
    was_closed = Amendment("close", "", session.steps) in held
    close(history, session, undo=was_closed)
    return not was_closed


def all_amendments(history: History) -> dict[int, list[Amendment]]:
    """Every amendment, keyed by the session's number, oldest first."""
    found: dict[int, list[Amendment]] = {}
    for session, *fields in stored.amendments(history.database):
        found.setdefault(session, []).append(Amendment(*fields))
    return found


def _record(history: History, session: Session, amendment: Amendment, *, undo: bool) -> None:
    """Store an amendment, or remove it with `undo`.

    It replaces the earlier one of its kind, or for a tick, the earlier one of that item.
    """
    if undo:
        stored.remove_amendment(history.database, session.number, amendment.kind, amendment.subject)
    else:
        stored.add_amendment(history.database, session.number, *amendment)
