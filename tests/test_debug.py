"""SESSIONS_DEBUG=1 keeps tracebacks, and costs nothing when it is off."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest

import sessions
from sessions import debug, folders
from sessions.ingest import discover
from sessions.model.events import Event, Kind
from tests.support import stored

BROAD = {"Exception", "SessionsError"}


@pytest.fixture
def debugging(monkeypatch):
    monkeypatch.setenv("SESSIONS_DEBUG", "1")


def logged():
    path = Path(debug.log_path())
    return path.read_text("utf-8") if path.exists() else ""


def run_hook(payload, before=""):
    """Returns the finished process. Its last line says whether `logging` was loaded."""
    probe = f"""
import sys
from sessions.cli.main import main
{before}
status = main(["hook", "claude"])
print("logging" in sys.modules)
sys.exit(status)
"""
    command = [sys.executable, "-c", probe]
    return subprocess.run(command, input=payload, capture_output=True, text=True, timeout=60)


def swallow(error):
    with debug.suppress(Exception):
        raise error


def test_a_command_that_fails_prints_and_logs_its_traceback(debugging, cli):
    done = cli("show", "nothing")

    assert done.status == 1
    assert done.err.splitlines()[-1].startswith("sessions: No session matches")
    assert "resolve.py" in done.err
    assert "resolve.py" in logged()


@pytest.mark.parametrize("value", ["", "0", "false"])
def test_otherwise_it_prints_one_line_and_logs_nothing(cli, monkeypatch, value):
    monkeypatch.setenv("SESSIONS_DEBUG", value)

    assert len(cli("show", "nothing").err.splitlines()) == 1
    assert logged() == ""


def test_a_hook_logs_its_error_and_tells_the_agent_nothing(debugging):
    done = run_hook("not JSON")

    assert (done.returncode, done.stdout, done.stderr) == (0, "True\n", "")
    assert "JSONDecodeError" in logged()
    assert "in run_hook" in logged()  # A caller of the function that caught it.


def test_a_hook_that_fails_does_not_load_logging_unless_asked():
    assert run_hook("not JSON").stdout == "False\n"
    assert logged() == ""


def test_a_hook_that_runs_out_of_time_logs_where_it_was(debugging, home):
    stuck = """
import time
import sessions.masking, logging.handlers
from sessions.hooks import entry, time_limit
def wait_for_ever(hook):
    time.sleep(50)
entry.OBSERVERS = (wait_for_ever,)
time_limit.LIMIT_SECONDS = 1
"""
    payload = {"hook_event_name": "Stop", "session_id": "s", "cwd": str(home)}

    assert run_hook(json.dumps(payload), before=stuck).returncode == 0
    assert "in wait_for_ever" in logged()


def test_an_indexer_that_fails_leaves_its_traceback(debugging, cli, monkeypatch):
    def fail(*_, **__):
        raise KeyError("no such column")

    monkeypatch.setattr(discover.registry, "agent", fail)

    assert cli("index").status == 0
    assert "KeyError: 'no such column'" in logged()


def test_secrets_are_masked_and_odd_text_is_kept(debugging):
    token = "ghp_" + "a1B2" * 9
    swallow(ValueError(f"100% caf\udce9 {token}"))

    assert "100% caf" in logged()
    assert token not in logged()


def test_a_missing_file_is_no_fault_but_a_refused_one_is(debugging):
    swallow(FileNotFoundError("absent"))
    assert logged() == ""

    swallow(PermissionError("refused"))
    assert "PermissionError: refused" in logged()


def test_other_errors_pass_through(debugging):
    with pytest.raises(KeyError), debug.suppress(OSError):
        raise KeyError("unexpected")


def test_a_log_that_cannot_be_written_is_no_second_error(debugging, capsys):
    (folders.cache() / "debug.log").mkdir()

    swallow(ValueError("first"))

    assert capsys.readouterr().err == ""


def test_the_log_does_not_grow_for_ever(debugging, monkeypatch):
    monkeypatch.setattr(debug, "_MAX_BYTES", 1)
    for word in ("first", "second", "third"):
        swallow(ValueError(word))

    assert sorted(path.name for path in folders.cache().iterdir()) == ["debug.log", "debug.log.1"]
    assert logged().count("ValueError: ") == 1


def test_forgetting_a_session_removes_the_log(debugging, cli):
    stored([Event("p", Kind.PROMPT, "A private matter")])
    swallow(ValueError("A private matter"))

    assert cli("forget", "s1", "--yes").status == 0
    assert "private matter" not in logged()


def is_silent(node):
    """Whether this catches any error, or any of ours, and neither raises again nor logs it."""
    if isinstance(node, ast.ExceptHandler):
        caught = node.type
        raises = any(isinstance(inner, ast.Raise) for inner in ast.walk(node))
        passes_it_on = ast.unparse(node).endswith(f" = {node.name}")  # To another thread.
        if raises or passes_it_on or "debug.log_" in ast.unparse(node):
            return False
    elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("suppress"):
        caught = node
        if ast.unparse(node.func) == "debug.suppress":
            return False
    else:
        return False
    return any(isinstance(name, ast.Name) and name.id in BROAD for name in ast.walk(caught))


def test_no_broad_handler_swallows_an_error_without_logging_it():
    package = Path(sessions.__file__).parent
    linked = [path for name in ("indexers", "tui") for path in (package / name).rglob("*.py")]

    silent = [
        f"{path.relative_to(package)}:{node.lineno}"
        for path in {*package.rglob("*.py"), *linked}
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if is_silent(node)
    ]

    assert silent == [], "Call debug.log_error(), or use debug.suppress."
