import io
import json
import sys

import pytest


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
