"""A look at the end of a session's log, for what its steps do not hold."""

from sessions import debug
from sessions.indexers import registry
from sessions.indexers.base.presence import Glance
from sessions.model.session import Session


def glance_at(session: Session) -> Glance:
    presence = registry.presences().get(session.agent)
    if presence is None or session.archived:
        return Glance()
    try:
        return presence.glance(session.path)
    except (OSError, LookupError, TypeError, ValueError, AttributeError):
        debug.log_unless_missing()
        return Glance()  # A record of an odd shape. The steps still tell most of it.
