import json
import os
from typing import NamedTuple

import pytest

from sessions import schemas
from sessions.cli.main import checkout_fault, main

INHERITED = (
    "PATH",
    "SYSTEMROOT",
    "PATHEXT",
    "TMPDIR",
    "TEMP",
    "TMP",
    "TERM",
    "PYTEST_CURRENT_TEST",
)


def pytest_configure():
    if fault := checkout_fault():
        raise pytest.UsageError(fault)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test lives in an empty home, with no variable that could lead to a real one."""
    folder = tmp_path_factory.mktemp("home").resolve()
    for name in [
        name for name in os.environ if name not in INHERITED and not name.startswith("LIVE_")
    ]:
        monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.chdir(folder)
    return folder


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs `sessions ARG...` in this process. Whatever JSON it prints must fit its schema."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        outcome = Outcome(status, *capsys.readouterr())
        if "--json" in words and words[0] in schemas.OUTPUTS:
            for line in outcome.out.split("\n"):
                if line.startswith(("{", "[")):
                    schemas.parse(words[0], line)
        return outcome

    return run
