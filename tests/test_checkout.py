"""A checkout in which git wrote the symbolic links as text files."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import sessions

LINKS = ("indexers", "styles", "tui")


@pytest.mark.parametrize("words", [["list"], ["hook", "claude"], []])
def test_a_checkout_without_links_says_what_to_do(tmp_path, words):
    package = tmp_path / "sessions"
    leave_out = shutil.ignore_patterns("__pycache__", *LINKS)
    shutil.copytree(Path(sessions.__file__).parent, package, ignore=leave_out)
    for name in LINKS:
        (package / name).write_text(f"../../{name}")

    done = subprocess.run(
        [sys.executable, "-m", "sessions", *words],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )

    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert "no symbolic links" in line
    assert "`pip install .`" in line
