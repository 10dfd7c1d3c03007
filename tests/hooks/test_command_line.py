import json
import os
import subprocess
import sys

import pytest

from sessions.hooks.command_line import command_for, recognise
from sessions.hooks.installation import protocol_of
from sessions.program import own_program

AGENTS = ("claude", "codebuddy", "codex", "copilot", "gemini", "kimi", "qwen")
MODULE = ["-E", "-P", "-m", "sessions"]
SPACED = r"C:\Users\Ann O'Neil\python.exe"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="runs sh")


def shell(agent, program, **options):
    line = command_for([*program, "hook", agent], protocol_of(agent)).line
    return subprocess.run(["sh", "-c", line], capture_output=True, text=True, **options)


@posix_only
@pytest.mark.parametrize("agent", AGENTS)
def test_a_program_that_is_gone_refuses_nothing(agent):
    done = shell(agent, ["/gone/python", *MODULE], input="{}")
    assert done.returncode == (0 if agent in ("gemini", "copilot") else 127)


@posix_only
@pytest.mark.parametrize("shadow", ["sessions/__init__.py", "json.py", "sitecustomize.py"])
def test_the_projects_own_modules_stand_in_for_none_of_ours(home, cli, shadow):
    project = home / "shop"
    (project / shadow).parent.mkdir(parents=True)
    (project / shadow).write_text("raise SystemExit(2)")
    payload = {"hook_event_name": "Stop", "session_id": "s", "cwd": str(project)}
    environment = os.environ | {"PYTHONPATH": str(project)}

    done = shell("claude", own_program(), input=json.dumps(payload), cwd=project, env=environment)

    assert (done.returncode, done.stderr) == (0, "")
    assert cli("hooks", "status", "--agent", "claude", "--json").json[0]["last_fired"]


@pytest.mark.parametrize(
    ("agent", "start"),
    [
        ("claude", SPACED),
        ("codebuddy", """'C:/Users/Ann O'"'"'Neil/python.exe' -E"""),
        ("codex", "& 'C:/Users/Ann O''Neil/python.exe' -E"),
        ("gemini", "& 'C:/Users/Ann O''Neil/python.exe' -E"),
        ("kimi", """"C:/Users/Ann O'Neil/python.exe" -E"""),
    ],
)
def test_on_windows_a_path_is_quoted_for_the_agents_own_shell(monkeypatch, agent, start):
    protocol = protocol_of(agent)
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_for([SPACED, *MODULE, "hook", agent], protocol).line.startswith(start)


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize(
    ("system", "program"),
    [("win32", SPACED), ("win32", r"C:\py\python.exe"), ("linux", "/home/张 三/it's/python")],
)
def test_we_know_every_command_that_we_write(monkeypatch, agent, system, program):
    protocol = protocol_of(agent)
    monkeypatch.setattr(sys, "platform", system)

    ours = recognise(command_for([program, *MODULE, "hook", agent, "--gate"], protocol), agent)

    assert (ours.program.replace("\\", "/"), ours.gated) == (program.replace("\\", "/"), True)
