"""Short ways to write a session."""

from sessions.ledger.evidence.state import EvidenceState
from sessions.model.events import Event, FileChange, Kind, Status

ROOT = "/home/dev/shop"
PASSED = "..\n2 passed in 0.01s"
FAILED = "FAILED tests/test_cart.py::test_sum - assert 1 == 2\n1 failed, 1 passed in 0.02s"


def prompt(text="Fix the cart."):
    return Event("", Kind.PROMPT, text)


def say(text):
    return Event("", Kind.REPLY, text)


def run(line, output="", code=0, **fields):
    fields.setdefault("status", Status.ERROR if code else Status.OK)
    return Event("", Kind.COMMAND, line, output=output, exit_code=code, **fields)


def edit(path="shop/cart.py", diff="", action="update", **fields):
    return Event("", Kind.EDIT, path, changes=[FileChange(path, action, diff)], **fields)


def numbered(events, start=None, every=10):
    """The events with keys `k1`, `k2`..., their steps, and times from `start`."""
    for step, event in enumerate(events, 1):
        event.key = f"k{step}"
        event.step = step
        if start is not None:
            event.time = start + step * every
            event.ended = event.time + 1 if event.kind is Kind.COMMAND else None
    return list(events)


def evidence_of(*events, **settings):
    evidence = EvidenceState(ROOT, **settings)
    for event in numbered(events):
        evidence.take(event)
    return evidence


def verdicts(*events):
    return [(claim.about, claim.verdict) for claim in evidence_of(*events).claims]
