"""A pytest plug-in that skips what Wine cannot run. `run` loads it."""

import os
import tomllib
from pathlib import Path

import pytest

from tests.checkpoints.support import Project
from tests.windows import host_shell

SKIPPED = tomllib.loads(Path(__file__).with_name("skipped.toml").read_text("utf-8"))
MISSING_CALLS = {
    "symlink": "Wine says that it made a symbolic link, and makes none.",
    "mkfifo": "Windows has no named pipes among its files.",
}


def pytest_collection_modifyitems(items):
    for reason, names in SKIPPED.items():
        for item in items:
            if item.nodeid.removeprefix("tests/").startswith(tuple(names)):
                item.add_marker(pytest.mark.skip(reason=reason))


@pytest.fixture(autouse=True)
def skip_at_missing_calls(monkeypatch, home, tmp_path):
    """It waits for the folders, since pytest makes a link beside each."""
    for name, reason in MISSING_CALLS.items():
        monkeypatch.setattr(os, name, skipping(reason), raising=False)


@pytest.fixture(autouse=True)
def borrowed_shell(monkeypatch):
    monkeypatch.setattr(Project, "sh", lambda project, line: host_shell.run(line, project.root))


def skipping(reason):
    return lambda *_arguments, **_options: pytest.skip(reason)
