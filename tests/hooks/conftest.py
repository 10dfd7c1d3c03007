import io
import json
import sys

import pytest

from sessions.hooks import checkpoint, entry, traces
from tests.hooks.agent import FakeClaude


@pytest.fixture
def hook(cli, monkeypatch):
    """Runs a hook with an event's name and fields, or with the raw bytes of a payload."""

    def fire(event, *flags, agent="claude", **fields):
        payload = event
        if not isinstance(event, bytes):
            payload = json.dumps({"hook_event_name": event, "session_id": "s1"} | fields).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(payload)))
        return cli("hook", agent, *flags)

    return fire


@pytest.fixture
def shop(home, monkeypatch):
    """A project, in which hooks take no checkpoints."""
    folder = home / "shop"
    for name in (".git", "data", "src"):
        (folder / name).mkdir(parents=True)
    (folder / "data/orders.csv").write_text("1\n")
    (folder / "src/cart.py").write_text("def total(prices, code=None):\n    return sum(prices)\n")
    monkeypatch.chdir(folder)
    observers = tuple(observer for observer in entry.OBSERVERS if observer is not checkpoint.take)
    monkeypatch.setattr(entry, "OBSERVERS", observers)
    yield folder
    assert traces.errors() == []


@pytest.fixture
def agent(hook, shop):
    return FakeClaude(hook, shop)
