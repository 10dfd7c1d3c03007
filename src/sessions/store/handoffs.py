"""Which sessions were handed on, and to whom."""

from sessions.model.events import Event, Kind
from sessions.model.session import Session
from sessions.store import packets
from sessions.store.family import walk
from sessions.store.forks import fork_point
from sessions.store.history import History
from sessions.store.origins import Origin, origin_of

_LAST_PROMPTS = 5


def heir_of(history: History, session: Session) -> Session | None:
    """The session that has this one's work now: one that took it over, or took it back."""
    takers = [(heir.started, heir) for heir in _heirs(history, session)]
    takers += _returns_from(history, session)
    if not takers:
        return None
    taken_at, taker = max(takers, key=lambda pair: pair[0])
    return None if _went_on_after(history, session, taken_at) else taker


def handed_on(history: History) -> set[int]:
    """The numbers of all the sessions that have such an heir. What they owed is the heir's."""
    given = "number IN (SELECT session FROM packets WHERE purpose IN ('handoff', 'return'))"
    return {session.number for session in history.where(given) if heir_of(history, session)}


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


def _returns_from(history: History, heir: Session) -> list[tuple[float, Session]]:
    """When each session that the work came from was told of it, as their own logs show."""
    sql = "SELECT id, created FROM packets WHERE session = ? AND purpose = 'return'"
    given: dict[str, float] = dict(history.database.rows(sql, heir.number))
    if not given:
        return []

    def source(member: Session) -> list[Session]:
        parent = history.parent(member) if member.relation == "handoff" else None
        return [parent] if parent else []

    return [
        (given[packet.name], earlier)
        for earlier, handoffs in walk(heir, source)
        for packet in _packets_in(history, earlier)
        if handoffs and packet.name in given
    ]


def _packets_in(history: History, session: Session) -> list[Event]:
    steps = history.outline(session.number).steps(Kind.HANDOFF)
    return list(history.events_at(session.number, steps))


def _went_on_after(history: History, session: Session, moment: float) -> bool:
    """Whether the person came back to it. Commands such as /exit and /usage do not count."""
    steps = history.outline(session.number).steps(Kind.PROMPT)[-_LAST_PROMPTS:]
    typed = history.events_at(session.number, steps)
    later = [prompt for prompt in typed if not prompt.text.startswith("/")]
    for packet in _packets_in(history, session):
        if packets.purpose_of(history.database, packet.name) == "return":
            later.append(packet)
    return any((event.time or 0) > moment for event in later)
