"""Runs an acceptance command again. The caller shows it and gets the person's consent first."""

from typing import NamedTuple

from sessions.effects.check_tools import KINDS, kinds_of
from sessions.effects.programs import read_runs
from sessions.errors import SessionsError
from sessions.execution import execute
from sessions.ledger.evidence.check_verdicts import main_runs
from sessions.ledger.evidence.detect import detect_checks
from sessions.masking import MASK
from sessions.model.events import Event, Kind, Status
from sessions.model.ledger import CheckKind, Ledger, Outcome
from sessions.model.text import printable
from sessions.workspace import Workspace

TIMEOUT = 600
_WORST_FIRST: list[Outcome] = ["failed", "blocked", "unknown", "passed"]


class Rerun(NamedTuple):
    command: str
    about: list[CheckKind]
    outcome: Outcome
    summary: str
    output: str  # Its end, masked.


def acceptance_commands(ledger: Ledger) -> list[str]:
    """What `rerun` would be given.

    Each is exactly what the person typed or pinned, and can be shown as it is.
    """
    owed = (
        obligation
        for obligation in ledger.obligations
        if obligation.check and obligation.status in ("open", "met")
    )
    commands = list(dict.fromkeys(obligation.check for obligation in owed))
    for command in commands:
        if MASK in command or printable(command) != command:
            raise SessionsError(
                f"Nothing was run: `{printable(command)}` holds a masked secret or hidden "
                "characters. Dismiss that criterion, and pin the command with --check."
            )
    return commands


def rerun(command: str, workspace: Workspace, timeout: float = TIMEOUT) -> Rerun:
    code, output = execute(command, workspace.folder, timeout)
    if code is None:
        status = Status.INTERRUPTED
    else:
        status = Status.ERROR if code else Status.OK
    event = Event("", Kind.COMMAND, command, output=output, exit_code=code, status=status)
    seen = detect_checks(
        event,
        read_runs(command),
        workspace.folder,
        patterns=(),
        expected={run.text for run in main_runs(command)},
    )
    worst = min(
        (record.evidence for record in seen.values()),
        key=lambda evidence: _WORST_FIRST.index(evidence.outcome),
        default=None,
    )
    about = kinds_of(command)
    if len(about) >= len(KINDS):
        about = [kind for record in seen.values() for kind in record.evidence.about]
    if worst and (worst.outcome in ("failed", "blocked") or not code):
        return Rerun(
            command=command,
            about=about,
            outcome=worst.outcome,
            summary=worst.summary,
            output=output,
        )
    if code is None:
        return Rerun(
            command=command, about=about, outcome="blocked", summary="timed out", output=output
        )
    return Rerun(
        command=command,
        about=about,
        outcome="failed" if code else "passed",
        summary=f"exit {code}",
        output=output,
    )
