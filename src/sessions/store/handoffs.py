"""Which sessions were handed on, and to whom."""

from sessions.model.events import Event, Kind
from sessions.model.session import Session
from sessions.store.family import walk
from sessions.store.forks import fork_point
from sessions.store.history import History
from sessions.store.origins import Origin, origin_of

_TAKEN_OVER = """
    SELECT source.number, max(heir.started)
    FROM listed AS heir JOIN sessions AS source ON source.id = heir.parent
    WHERE heir.relation = 'handoff' GROUP BY source.number
"""


def heir_of(history: History, session: Session) -> Session | None:
    """The session that took over from this one, if the person has not come back since."""
    heirs = _heirs(history, session)
    if heirs and not _was_prompted_after(history, session.number, heirs[-1].started):
        return heirs[-1]
    return None


def handed_on(history: History) -> set[int]:
    """The numbers of all the sessions that have such an heir. What they owed is the heir's."""
    numbers = {
        number
        for number, taken_at in history.database.rows(_TAKEN_OVER)
        if not _was_prompted_after(history, number, taken_at)
    }
    for (number,) in history.database.rows("SELECT session FROM packets WHERE purpose = 'fork'"):
        forked = history.session(number)
        if forked and not heir_of(history, forked):
            numbers.discard(number)
    return numbers


def last_heir(history: History, session: Session) -> Session | None:
    """Where the work went from this session, however often it was handed on after that."""

    def latest_heir(member: Session) -> list[Session]:
        return sorted(_heirs(history, member), key=lambda heir: heir.updated)[-1:]

    *_, (last, handoffs) = walk(session, latest_heir)
    return last if handoffs else None


def source_of(history: History, event: Event) -> Origin | None:
    """The session whose work a packet brought: in a handoff, or when the person came back."""
    if event.kind is not Kind.HANDOFF:
        return None
    sql = "SELECT session, step FROM packets WHERE id = ? AND purpose = 'return'"
    for number, step in history.database.rows(sql, event.name):
        if session := history.session(number):
            return Origin(session, step, "")
    return origin_of(history, event)


def _heirs(history: History, session: Session) -> list[Session]:
    """A fork into another agent begins with a packet too, but takes no work away."""
    return [heir for heir in history.recipients(session) if not fork_point(history, heir)]


def _was_prompted_after(history: History, number: int, moment: float) -> bool:
    """Commands such as /exit and /usage do not take the work back."""
    steps = history.outline(number).steps(Kind.PROMPT)[-5:]
    return any(
        (prompt.time or 0) > moment and not prompt.text.startswith("/")
        for prompt in history.events_at(number, steps)
    )
