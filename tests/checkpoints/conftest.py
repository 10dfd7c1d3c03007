import os

import pytest

from tests.checkpoints.support import Project


@pytest.fixture
def project(home, monkeypatch):
    """An empty folder, which is the current one."""
    made = Project(home / "shop")
    monkeypatch.chdir(made.root)
    previous = os.umask(0o022)
    yield made
    os.umask(previous)
