"""A pytest plug-in that skips what Wine cannot run. `run` loads it."""

import os
import tomllib
from pathlib import Path

import pytest

SKIPPED = tomllib.loads(Path(__file__).with_name("skipped.toml").read_text("utf-8"))


def pytest_collection_modifyitems(items):
    for reason, names in SKIPPED.items():
        for item in items:
            if item.nodeid.removeprefix("tests/").startswith(tuple(names)):
                item.add_marker(pytest.mark.skip(reason=reason))


@pytest.fixture(autouse=True)
def no_symbolic_links(monkeypatch):
    def skip(*_arguments, **_options):
        pytest.skip("Wine says that it made a symbolic link, and makes none.")

    monkeypatch.setattr(os, "symlink", skip)
