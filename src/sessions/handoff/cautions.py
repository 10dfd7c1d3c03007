"""What the person must know before an agent is started."""

from sessions.handoff.targets import title_of
from sessions.indexers import registry
from sessions.model.session import Session
from sessions.progress.ending import ending_of
from sessions.running.find import Running
from sessions.store.handoffs import heir_of, last_heir
from sessions.store.history import History
from sessions.store.ids import short_id


def before_handoff(history: History, session: Session, target: str) -> list[str]:
    return still_open(history, session) + _never_asks(target)


def before_resume(history: History, session: Session) -> list[str]:
    """The session may be open elsewhere, and so may the one that took over from it."""
    heir = last_heir(history, session)
    return still_open(history, session) + (still_open(history, heir) if heir else [])


def still_open(history: History, session: Session) -> list[str]:
    """Said where the agent's own process is alive."""
    if not Running().sign(session):
        return []
    caution = f"{title_of(session.agent)} is still open in {session.cwd}"
    if ending_of(history, session).how == "limit":
        caution += ", and may carry on by itself when its limit resets"
    return [f"{caution}. Close it first, or two agents may work in one folder."]


def maybe_running(session: Session) -> list[str]:
    """Said where no process can be checked, and only a recent write suggests one."""
    running = Running()
    if running.sign(session) or not running.includes(session):
        return []
    agent = title_of(session.agent)
    return [f"{agent} wrote to this session a moment ago. If it is still running, stop it."]


def taken_over(history: History, session: Session) -> list[str]:
    """A packet knows nothing of what came after its own session."""
    heir = heir_of(history, session)
    if heir is None:
        return []
    name = f"{title_of(heir.agent)} session {short_id(history.database, heir.id)}"
    return [f"{name} has had this work since. This packet leaves out what was done there."]


def _never_asks(target: str) -> list[str]:
    launch = registry.agent(target).launch if target in registry.names() else None
    if not (launch and launch.unattended):
        return []
    return [
        f"{title_of(target)} runs commands and edits files without asking, unless its own "
        "settings say otherwise. We know of no option that switches that off."
    ]
