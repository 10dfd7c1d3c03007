"""A hook works despite a mistake in our config, ends in time, and says when it cannot work."""

import subprocess
import sys
import time

import pytest

from sessions import folders, settings

STEP = {"tool_name": "Bash", "tool_use_id": "c1", "tool_input": {"command": "rm notes.txt"}}


def configure(content):
    folders.config_file().parent.mkdir(parents=True, exist_ok=True)
    folders.config_file().write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.fixture
def checkpointed(cli, hook, home):
    """Whether a step in ~/shop gets a checkpoint under a config."""
    shop = home / "shop"
    shop.mkdir()
    cli("checkpoint", "--workspace", shop)

    def under(content):
        configure(content)
        assert hook("PreToolUse", cwd=str(shop), **STEP) == (0, "", "")
        folders.config_file().unlink()
        listed = cli("checkpoints", "--workspace", shop, "--json").json
        return any(checkpoint["call"] == "c1" for checkpoint in listed)

    return under


@pytest.mark.parametrize(
    "content",
    [
        'theme = "dark"',
        "theme = dark",
        'exclude = ["~/other"]\neditor = "~/shop"',
        '# exclude = ["~/shop"]\n[keys',
        "checkpoint_days = 0",
        'theme = "ink"'.encode("utf-16"),
    ],
)
def test_a_mistake_in_the_config_stops_no_checkpoint(checkpointed, content):
    assert checkpointed(content)


@pytest.mark.parametrize(
    "content",
    [
        'exclude = ["~/shop"]\ntheme = "dark"',
        'exclude = "~/shop"',
        'exlude = ["~/shop"]',
        'exclude = [\n  "~/other"\n  "~/shop"\n]',
        'exclude = ["~/shop]',
        "exclude: [~/shop]",
        "exclude = [“~/shop”]",
        '[exclude]\nfolders = ["~/shop"]',
        'exclude = ["~/shop"]'.encode("utf-16"),
    ],
)
def test_a_mistake_in_the_config_does_not_lift_an_exclusion(checkpointed, content):
    assert not checkpointed(content)


@pytest.mark.parametrize(
    ("content", "guard"),
    [("guard = False", False), ('gaurd = "off"', False), ("guard = true\nx", True), ("x", True)],
)
def test_a_wish_to_turn_the_guard_off_is_heeded_however_it_is_spelt(content, guard):
    configure(content)
    with settings.lenient():
        assert settings.load().guard is guard


def test_status_names_a_mistake_in_the_config(cli):
    configure('theme = "dark"')
    done = cli("hooks", "status", "--agent", "claude")
    assert (done.status, "theme" in done.err) == (0, True)


def test_status_and_doctor_say_when_a_session_gets_no_checkpoints(cli, hook, home):
    cli("hooks", "install", "--agent", "claude", "--yes")

    hook("PreToolUse", cwd=str(home), **STEP)

    assert "no checkpoints" in cli("hooks", "status").out
    assert "home folder" in cli("doctor").out


@pytest.mark.parametrize(
    ("work", "status"),
    [
        ("time.sleep(60)", 0),
        ("re.match('(a*)*b', 'a' * 99)", 1 if sys.platform == "win32" else 0),
        ("sum(range(10**12))", 1),  # It heeds neither threads nor signals.
    ],
)
def test_the_time_limit_holds_whatever_the_hook_is_stuck_in(work, status):
    program = f"""
import re, time
from sessions.hooks import time_limit
time_limit.LIMIT_SECONDS = 0.1
with time_limit.time_limit("claude"):
    {work}
"""
    began = time.monotonic()
    assert subprocess.run([sys.executable, "-c", program], timeout=30).returncode == status
    assert time.monotonic() - began < 15
