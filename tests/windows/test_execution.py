"""Running the person's command in the system's shell."""

import sys

import psutil
import pytest

from sessions import execution

SLEEPER = """
import os, pathlib, time
pathlib.Path("pid.tmp").write_text(str(os.getpid()))
os.rename("pid.tmp", "pid")
time.sleep(600)
"""


def test_stopping_a_command_ends_what_the_shell_started(tmp_path):
    (tmp_path / "sleeper.py").write_text(SLEEPER)
    pid_file = tmp_path / "pid"
    started = []

    def has_started():
        if pid_file.exists():
            started.append(psutil.Process(int(pid_file.read_text())))
        return bool(started)

    command = f'"{sys.executable}" sleeper.py && echo done'
    code, _ = execution.execute(command, str(tmp_path), 120, cancelled=has_started)

    assert code is None
    [sleeper] = started
    _, alive = psutil.wait_procs([sleeper], timeout=3)
    assert not alive or sleeper.status() == psutil.STATUS_ZOMBIE


@pytest.mark.skipif(sys.platform != "win32", reason="Only Windows has a choice of shells.")
@pytest.mark.parametrize("git_folder", ["cmd", "bin", "mingw64/bin"])
def test_git_bash_runs_a_command_unless_it_has_a_windows_path(tmp_path, monkeypatch, git_folder):
    bash = tmp_path / "bin/bash.exe"
    for program in (bash, tmp_path / git_folder / "git.exe"):
        program.parent.mkdir(parents=True, exist_ok=True)
        program.touch()
    monkeypatch.setenv("PATH", str(tmp_path / git_folder))

    assert execution._bash_for("CI=1 ./gradlew test") == str(bash)
    assert execution._bash_for(r".venv\Scripts\pytest -q") is None
