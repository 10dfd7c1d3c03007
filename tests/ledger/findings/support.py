"""Short ways to write a session and read its findings."""

from itertools import count

from sessions.model.events import Status
from tests.ledger.obligations.story import ledger_of, shell

FAILED = "FAILED tests/test_cart.py::test_total - AssertionError\n1 failed, 18 passed in 1s"
_sessions = count()


def failing(line="pytest", output=FAILED):
    return shell(line, output, exit_code=1, status=Status.ERROR)


def findings_of(*events):
    return ledger_of(*events, session_id=f"f{next(_sessions)}").findings


def loud(*events):
    """The level and kind of each alarm and warning."""
    return [
        f"{found.level} {found.kind}" for found in findings_of(*events) if found.level != "note"
    ]


def notes(*events):
    return [found.kind for found in findings_of(*events) if found.level == "note"]
