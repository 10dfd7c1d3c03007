"""Where a session was forked from its parent."""

from typing import NamedTuple

from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.store.blocks import INHERITED
from sessions.store.history import History


class ForkPoint(NamedTuple):
    parent: Session
    fork: Session
    parent_step: int  # The first of the parent's steps that the fork does not have.
    fork_step: int  # The first step that is the fork's own.


def fork_point(history: History, session: Session) -> ForkPoint | None:
    """Where a fork left its parent. None unless it is a fork, and we hold the parent."""
    parent = history.parent(session)
    if parent is None or session.relation == "subagent":
        return None
    if session.relation == "fork":
        return _by_copied_steps(history, parent, session)
    sql = "SELECT step FROM packets WHERE id = ? AND session = ? AND purpose = 'fork'"
    packets = history.outline(session.number).steps(Kind.HANDOFF)
    for packet in history.events_at(session.number, packets):
        step = history.database.value(sql, packet.name, parent.number)
        if step:
            return ForkPoint(parent, session, step + 1, packet.step)
    return None


def forks_of(history: History, session: Session) -> list[ForkPoint]:
    """Oldest first."""
    children = [*history.children(session), *history.recipients(session)]
    points = (fork_point(history, child) for child in children)
    return sorted(filter(None, points), key=lambda point: point.fork.number)


def _by_copied_steps(history: History, parent: Session, fork: Session) -> ForkPoint:
    marks = history.outline(fork.number).marks
    copied = [step for step, mark in enumerate(marks, 1) if mark & INHERITED]
    if copied:
        last = history.event(fork.number, copied[-1])
        shared = history.step_of(parent.number, last.key) if last else None
        return ForkPoint(parent, fork, (shared or len(copied)) + 1, copied[-1] + 1)
    # Its log only points into the parent's.
    earlier = sum((event.time or 0) <= fork.started for event in history.events(parent.number))
    return ForkPoint(parent, fork, earlier + 1, 1)
