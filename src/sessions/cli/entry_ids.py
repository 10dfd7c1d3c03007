"""From an id that the person typed to a finding or an obligation."""

from sessions.cli.choosing import open_session
from sessions.errors import SessionsError
from sessions.ledger import corrections
from sessions.ledger.load import load_ledger
from sessions.model.ledger import Finding, Obligation
from sessions.model.session import Session
from sessions.store.history import History


def find_entry(prefix: str, ref: str | None) -> tuple[Session, Obligation | Finding]:
    """Find an obligation or a finding by its id in the session meant.

    A whole id is unambiguous, so it is looked for in other sessions too.
    """
    anywhere = ref is None and len(prefix) == corrections.ID_CHARS
    try:
        history, meant = open_session(ref)
        candidates = [meant]
    except SessionsError:
        if not anywhere:
            raise
        history = History()
        candidates = []
    if anywhere:
        candidates += history.sessions(subagents=True)
    for session in candidates:
        if entry := corrections.find_entry(load_ledger(history, session), prefix):
            return session, entry
    raise SessionsError(
        f"No finding or obligation has the id {prefix}. "
        "`sessions ledger --all` lists a session's ids."
    )
