import json
import subprocess
from functools import cache
from pathlib import Path

import pytest

from tests.live import story
from tests.live.drivers.claude import Claude
from tests.live.drivers.codebuddy import CodeBuddy
from tests.live.drivers.codex import Codex
from tests.live.drivers.copilot import Copilot
from tests.live.drivers.gemini import Gemini
from tests.live.drivers.kimi import Kimi
from tests.live.drivers.qwen import Qwen

DRIVERS = {driver.name: driver for driver in (Codex, Claude, Kimi)}
HOOKED_ONLY = {driver.name: driver for driver in (CodeBuddy, Copilot, Gemini, Qwen)}
PINS = Path(__file__).with_name("agents.txt").read_text().split()


@cache
def check_version(name):
    [version] = [pin.rpartition("@")[2] for pin in PINS if f"/{name}" in pin]
    found = subprocess.run([name, "--version"], capture_output=True, text=True, check=True).stdout
    assert version in found.replace(".\n", " ").split(), (
        f"These tests are pinned to {name} {version}, and found {found}"
    )


@pytest.fixture
def project(home, monkeypatch):
    if [interface["ifname"] for interface in interfaces() if interface] != ["lo"]:
        pytest.fail(
            "Real agents must not have a network. Start the live tests with tests/live/run.",
            pytrace=False,
        )
    folder = home / "shop"
    story.make_project(folder)
    monkeypatch.chdir(folder)
    for name, value in {
        "PWD": str(folder),
        "USER": "dev",
        "SHELL": "/bin/bash",
        "LANG": "C.UTF-8",
    }.items():
        monkeypatch.setenv(name, value)
    # Bytecode would hide an edit of equal size within a second.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return folder


def interfaces():
    return json.loads(subprocess.check_output(["ip", "-json", "link", "show", "up"]))


@pytest.fixture
def set_up(home, project, monkeypatch):
    """Sets up an agent by name, each with a model of its own."""
    drivers = []

    def configure(name):
        drivers.append((DRIVERS | HOOKED_ONLY)[name](home, project))
        for variable, value in drivers[-1].configure().items():
            monkeypatch.setenv(variable, value)
        check_version(name)
        return drivers[-1]

    yield configure
    for driver in drivers:
        driver.model.close()


@pytest.fixture(params=DRIVERS)
def agent(request, set_up):
    return set_up(request.param)
