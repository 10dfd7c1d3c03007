import os
import subprocess
from pathlib import Path

import pytest

from sessions.executables import find_program, past_launcher
from sessions.handoff.start import Start
from sessions.indexers import registry
from sessions.indexers.base.native import Seed, Turn
from sessions.indexers.base.scan import Home

NPM_LAUNCHER = '@ECHO off\r\nendLocal & "%_prog%"  "%dp0%\\node_modules\\cli\\index.js" %*\r\n'


def written_elsewhere(home, agent, variable):
    """A session in a second home of the agent."""
    (home / "shop").mkdir()
    second = Home(str(home), {variable: str(home / "work profile")})
    seed = Seed(str(home / "shop"), "Shop", [Turn("Fix the cart.", "Fixed.")])
    return registry.native(agent).write(second, seed)


@pytest.mark.parametrize(
    ("agent", "variable"),
    [("codex", "CODEX_HOME"), ("claude", "CLAUDE_CONFIG_DIR"), ("kimi", "KIMI_CODE_HOME")],
)
def test_a_session_of_a_second_home_is_resumed_there(cli, home, monkeypatch, agent, variable):
    written = written_elsewhere(home, agent, variable)
    monkeypatch.setenv(variable, str(home / "work profile"))
    assert cli("resume", written.id, "--json").json["env"] == {}

    monkeypatch.delenv(variable)

    assert cli("resume", written.id, "--json").json["env"] == {variable: str(home / "work profile")}


def test_an_archived_thread_is_brought_back_first(cli, home, monkeypatch):
    written = written_elsewhere(home, "codex", "CODEX_HOME")
    monkeypatch.setenv("CODEX_HOME", str(home / "work profile"))
    archive = home / "work profile" / "archived_sessions"
    archive.mkdir()
    Path(written.path).rename(archive / Path(written.path).name)

    assert cli("resume", written.id, "--json").json["before"] == ["codex", "unarchive", written.id]


@pytest.mark.skipif(os.name == "nt", reason="it needs a POSIX shell")
def test_the_printed_line_does_what_a_launch_does(home, capfd):
    script = 'echo "$1 $PROFILE"'
    start = Start(
        ("sh", "-c", script, "sh", "second"),
        str(home),
        environment={"PROFILE": "it's $mine"},
        before=("sh", "-c", script, "sh", "first"),
    )

    assert start.run() == 0
    assert subprocess.call(start.shell_line(), shell=True) == 0

    assert capfd.readouterr().out == "first it's $mine\nsecond it's $mine\n" * 2


def test_the_line_for_powershell_quotes_every_word():
    start = Start(("claude", "$x"), r"C:\Jo's shop", r"C:\p.md", {"CLAUDE_CONFIG_DIR": r"D:\work"})

    line = start.powershell_line()

    assert line.startswith(r"Set-Location -LiteralPath 'C:\Jo''s shop' -ErrorAction Stop; ")
    assert r"$env:CLAUDE_CONFIG_DIR = 'D:\work'" in line
    assert line.endswith(r"-LiteralPath 'C:\p.md' | & 'claude' '$x'")


def test_a_program_in_the_current_folder_is_never_chosen(home, monkeypatch):
    for name in ("claude", "claude.bat"):
        (home / name).touch(mode=0o755)
    monkeypatch.chdir(home)
    monkeypatch.setenv("PATH", os.curdir)

    assert find_program("claude") is None


def test_npms_batch_launcher_is_passed_by(home):
    script = home / "node_modules/cli/index.js"
    script.parent.mkdir(parents=True)
    script.touch()
    (home / "node.exe").touch()
    (home / "gemini.cmd").write_text(NPM_LAUNCHER)
    (home / "other.cmd").write_text("@echo something else\r\n")

    assert past_launcher(str(home / "gemini.cmd")) == [str(home / "node.exe"), str(script)]
    assert past_launcher(str(home / "other.cmd")) == [str(home / "other.cmd")]
