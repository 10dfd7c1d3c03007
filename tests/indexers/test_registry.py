"""The table of built-in agents, and agents from other packages."""

import importlib.metadata
import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import hatchling.build
import pytest

from sessions.indexers import plugins, registry
from tests.indexers.support import write_lines

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/notebook-agent"
PARTS = ("agent", "hooks", "presence", "native", "mcp", "recovery", "sample")
HOOKS = """
from sessions.indexers.claude.hooks import HOOKS
"""


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder of installed packages."""
    folder = tmp_path / "site"
    folder.mkdir()
    monkeypatch.syspath_prepend(folder)
    yield folder
    sys.modules.pop("sessions_notebook", None)
    plugins._declarations.cache_clear()


@pytest.fixture
def example(site, tmp_path, monkeypatch):
    """The example's wheel, built and unpacked as an installer would."""
    with monkeypatch.context() as building:
        building.chdir(EXAMPLE)
        wheel = hatchling.build.build_wheel(str(tmp_path))
    zipfile.ZipFile(tmp_path / wheel).extractall(site)
    changed(site)
    return site / "sessions_notebook.py"


def changed(folder):
    later = folder.stat().st_mtime + 10
    os.utime(folder, (later, later))
    importlib.invalidate_caches()


def log_prompt(home, text, mode="w"):
    records = [
        {"type": "start", "time": 1780000000, "folder": str(home)},
        {"type": "user", "time": 1780000001, "id": text, "text": text},
    ]
    write_lines(home / ".notebook/n1.jsonl", records, mode)


def report_on(cli, agent):
    reports = json.loads(cli("doctor", "--json").out)["agents"]
    return next(report for report in reports if report["agent"] == agent)


def test_the_table_names_every_agent_and_part_in_the_folder():
    folder = ROOT / "indexers"
    modules = {path.stem: set() for path in folder.glob("[!_]*.py")}
    packages = {
        path.parent.name: {part for part in PARTS if path.with_stem(part).exists()}
        for path in folder.glob("*/agent.py")
    }
    found = modules | packages
    for shared in ("base", "plugins", "registry"):
        del found[shared]

    assert {name: set(parts) for name, parts in registry.BUILT_IN.items()} == found


def test_a_part_that_an_agent_lacks_is_none():
    assert registry.hooks("zed") is None
    assert registry.native("gemini") is None
    assert registry.hooks("gemini") is not None


def test_an_installed_agent_is_listed_searched_and_resumed(example, cli, home):
    log_prompt(home, "Count the herons")

    [session] = cli("list", "--json").json

    assert (session["agent"], session["title"]) == ("notebook", "Count the herons")
    assert "Count the herons" in cli("search", "herons").out
    assert "notebook --resume n1" in cli("resume", "n1", "--print").out
    assert report_on(cli, "notebook")["experimental"]


def test_the_example_passes_the_conformance_tests_outside_this_project(example, tmp_path, home):
    shutil.copy(EXAMPLE / "test_notebook.py", tmp_path)
    log_prompt(home, "A real session, which the tests must not see")
    outside = {"PYTHONPATH": str(example.parent), "NOTEBOOK_HOME": str(home / ".notebook")}

    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "test_notebook.py"],
        cwd=tmp_path,
        env=os.environ | outside,
        capture_output=True,
        text=True,
    )

    assert "5 passed" in done.stdout, done.stdout
    assert [path.name for path in home.iterdir()] == [".notebook"]


def test_a_search_and_a_hook_use_the_saved_list_and_never_scan(example, cli, home, monkeypatch):
    example.write_text(example.read_text() + HOOKS)
    cli("list")
    log_prompt(home, "Count the herons")
    changed(example.parent)
    monkeypatch.delattr(importlib.metadata, "entry_points")
    payload = {"hook_event_name": "SessionStart", "session_id": "n1", "cwd": str(home)}
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(payload).encode())))

    assert "Count the herons" in cli("search", "herons").out
    assert cli("hook", "notebook").status == 0
    assert list(home.rglob("*notebook*")) != [home / ".notebook"], "The hook left no trace"


def test_a_broken_plug_in_costs_only_its_own_agent_and_loses_nothing(example, cli, home):
    log_prompt(home, "Count the herons")
    cli("list")
    source = example.read_text()

    def replace(text):
        example.write_text(text)
        sys.modules.pop("sessions_notebook", None)
        plugins._declarations.cache_clear()

    replace("import no_such_module")
    log_prompt(home, "And the egrets", "a")

    assert len(cli("list", "--json").json) == 1
    assert "no_such_module" in report_on(cli, "notebook")["faults"][0]

    replace(source)

    assert "And the egrets" in cli("show", "n1").out


def test_the_sessions_of_a_removed_plug_in_stay(example, cli, home):
    log_prompt(home, "Count the herons")
    cli("list")
    shutil.rmtree(next(example.parent.glob("*.dist-info")))
    changed(example.parent)
    log_prompt(home, "And the egrets", "a")

    shown = cli("show", "n1")

    assert "notebook" not in registry.names()
    assert "Count the herons" in shown.out
    assert cli("index", "--json").json["unread_logs"] == 0


@pytest.mark.parametrize(
    ("name", "reason"),
    [("claude", "another agent has that name"), ("My Agent", "lower-case letters")],
)
def test_a_name_that_cannot_be_used_is_reported(example, cli, name, reason):
    entries = next(example.parent.glob("*.dist-info")) / "entry_points.txt"
    entries.write_text(f"[sessions.agents]\n{name} = sessions_notebook\n")

    faults = json.loads(cli("doctor", "--json").out)["faults"]

    assert any(reason in fault and "sessions-notebook 1.0" in fault for fault in faults)
    assert registry.names() == tuple(registry.BUILT_IN)
    assert registry.agent("claude").title == "Claude Code"
