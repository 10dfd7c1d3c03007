"""A person's corrections to the ledger. They live in the history, so they outlast every cache."""

import hashlib
from typing import NamedTuple

from sessions.errors import SessionsError
from sessions.ledger import corrections_stamp
from sessions.ledger.amendments import Amendment, all_amendments
from sessions.model.ledger import Finding, Ledger, Obligation
from sessions.model.session import Session
from sessions.model.text import printable
from sessions.store import corrections as stored
from sessions.store.history import History

PIN = "pin"  # The `source` of a pinned obligation.
EVERYWHERE = "*"  # In place of a project's folder, for a pin that holds in all.
ID_CHARS = 8


class Pin(NamedTuple):
    id: str
    text: str
    check: str
    files: str
    matches: int | None
    created: float


class StoredDismissal(NamedTuple):
    obligation: str
    text: str
    project_wide: bool


class Corrections(NamedTuple):
    pins: list[Pin]
    dismissals: list[StoredDismissal]
    amendments: list[Amendment]

    def apply(self, ledger: Ledger) -> None:
        for amendment in self.amendments:
            amendment.apply(ledger)
        if self.dismissals or self.amendments:
            self._strike(ledger)

    def is_dismissed(self, entry: Obligation) -> bool:
        """Across a project, where ids differ, the same words count."""
        return any(
            dismissal.obligation == entry.id
            or (dismissal.project_wide and dismissal.text == entry.text and entry.source != PIN)
            for dismissal in self.dismissals
        )

    def _strike(self, ledger: Ledger) -> None:
        struck = {entry.id for entry in ledger.obligations if self.is_dismissed(entry)}
        for entry in ledger.obligations:
            if entry.id in struck:
                entry.status = "dismissed"
                entry.reason = ""
                entry.decided_at = entry.broken_at = None
                entry.suspects = []
                entry.not_given = []
        for boundary in ledger.compactions:
            for fate in (boundary.kept, boundary.dropped, boundary.unknown, boundary.restored):
                fate[:] = [entry_id for entry_id in fate if entry_id not in struck]
        over = struck | {entry.id for entry in ledger.obligations if entry.status == "met"}
        dismissed = {dismissal.obligation for dismissal in self.dismissals}
        ledger.dismissed = [finding for finding in ledger.findings if finding.id in dismissed]
        ledger.findings = [
            finding
            for finding in ledger.findings
            if finding.id not in dismissed
            and not (finding.obligations and over.issuperset(finding.obligations))
        ]


class AllCorrections:
    """Every correction there is, read once for any number of sessions."""

    def __init__(self, history: History) -> None:
        self._pins = stored.pins(history.database)
        self._dismissals = stored.dismissals(history.database)
        self._amendments = all_amendments(history)
        # The numbers of those that have some of their own.
        self.sessions = {
            *(row[0] for row in self._pins),
            *(row.session for row in self._dismissals),
            *self._amendments,
        }

    def of(self, number: int, project: str) -> Corrections:
        scopes = (project, EVERYWHERE)
        pins = (row for row in self._pins if row[0] == number or row[1] in scopes)
        dismissals = [
            StoredDismissal(row.obligation, row.text, project_wide=row.session is None)
            for row in self._dismissals
            if row.session == number or row.project in scopes
        ]
        return Corrections(
            pins=[Pin(*row[2:]) for row in pins],
            dismissals=dismissals,
            amendments=self._amendments.get(number, []),
        )


def make_id(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=ID_CHARS // 2).hexdigest()


def pin(
    history: History,
    scope: Session | str,
    text: str,
    *,
    check: str = "",
    files: str = "",
    count: int | None = None,
) -> str:
    """Add an obligation to a session, or to the project in the folder `scope`. Returns its id."""
    from sessions.masking import mask

    text = mask(printable(text)).strip()
    check = check.strip()
    files = files.strip()
    if not text:
        raise SessionsError("A pin needs some text: say what is owed.")
    if count is not None and not files:
        raise SessionsError("A count needs files to count: add --files GLOB.")
    if check and files:
        raise SessionsError("A pin holds a command or files, not both: make two pins.")
    if mask(check) != check:
        raise SessionsError(
            "That command seems to hold a secret, which is never stored. "
            "Use an environment variable."
        )
    session, project = _columns(scope)
    pin_id = make_id(session, project, text, check, files, count)
    stored.add_pin(
        history.database,
        pin_id,
        (session, project),
        text=text,
        command=check,
        files=files,
        count=count,
    )
    corrections_stamp.renew()
    return pin_id


def unpin(history: History, pin_id: str) -> None:
    """Remove a pin for good. A dismissal only sets it aside."""
    stored.remove_pin(history.database, pin_id)


def dismiss(history: History, scope: Session | str, obligation: Obligation | Finding) -> None:
    """Strike it from a session, or from every session of the project in the folder `scope`."""
    stored.add_dismissal(history.database, _columns(scope), obligation.id, obligation.text)


def reinstate(history: History, scope: Session | str, obligation: Obligation | Finding) -> None:
    """Take back whatever dismissed an obligation there."""
    where = (None, scope) if isinstance(scope, str) else (scope.number, scope.project)
    stored.remove_dismissals(history.database, where, obligation.id, obligation.text)
    corrections_stamp.renew()


def project_pin(history: History, pin_id: str) -> tuple[str, Obligation] | None:
    """The project and the pin with this id. A project may have pins before it has any session."""
    if found := stored.project_pin(history.database, pin_id):
        project, text = found
        return project, Obligation(id=pin_id, kind="constraint", text=text, step=0, source=PIN)
    return None


def find_entry(ledger: Ledger, prefix: str) -> Obligation | Finding | None:
    """The obligation or finding whose id starts so."""
    entries: list[Obligation | Finding] = [*ledger.obligations, *ledger.findings, *ledger.dismissed]
    found = [entry for entry in entries if prefix and entry.id.startswith(prefix.lower())]
    if len(found) > 1:
        ids = " or ".join(entry.id for entry in found[:5])
        raise SessionsError(f"{prefix} could be {ids}. Type more of the id.")
    return found[0] if found else None


def _columns(scope: Session | str) -> tuple[int | None, str | None]:
    return (None, scope) if isinstance(scope, str) else (scope.number, None)
