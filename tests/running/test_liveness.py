"""A session runs while its process is alive, however long ago it wrote."""

import os
import subprocess
import sys
import time

import pytest

from sessions.model.events import Event, Kind
from sessions.running import notes
from sessions.running.find import is_running
from tests.running.support import claude_open, codex_open, kimi_open, write
from tests.support import stored

HOUR = 3600


def session_of(agent, seconds_ago=0, session_id="s1", **info):
    prompt = Event("p", Kind.PROMPT, "Tidy up", time=time.time() - seconds_ago)
    return stored([prompt], session_id, agent, **info)[1]


@pytest.fixture
def process():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as child:
        yield child
        child.kill()


LEAVE_A_SIGN = {
    "claude": lambda home, pid: claude_open(home, "s1", pid),
    "kimi": lambda home, pid: kimi_open(home, "s1", pid),
    "qwen": lambda home, pid: write(
        home / ".qwen/sessions/1.json", {"pid": pid, "sessionId": "s1"}
    ),
    "codebuddy": lambda home, pid: write(
        home / ".codebuddy/sessions/1.json", {"pid": pid, "sessionId": "s1"}
    ),
    "copilot": lambda home, pid: write(home / f".copilot/session-state/s1/inuse.{pid}.lock", pid),
}


@pytest.mark.parametrize("agent", LEAVE_A_SIGN)
def test_a_quiet_session_runs_until_its_process_is_killed(agent, home, process):
    session = session_of(agent, HOUR)
    LEAVE_A_SIGN[agent](home, process.pid)
    assert is_running(session)

    process.kill()
    process.wait()

    assert not is_running(session)


@pytest.mark.skipif(sys.platform == "win32", reason="The test takes the lock with flock.")
def test_codex_runs_while_its_lock_is_held(home):
    session = session_of("codex")
    with codex_open(home, "s1"):
        assert is_running(session)
    assert not is_running(session)


def test_a_fresh_log_alone_does_not_count_where_the_agent_keeps_a_pid_file():
    assert not is_running(session_of("claude"))


@pytest.mark.parametrize("agent", ["opencode", "qwen"])
def test_a_fresh_log_counts_where_the_agent_may_keep_none(agent):
    assert is_running(session_of(agent))
    assert not is_running(session_of(agent, HOUR, "s2"))


def test_a_pid_that_was_given_to_a_younger_process_does_not_count(home, process):
    path = kimi_open(home, "s1", process.pid)
    os.utime(path, (time.time() - HOUR, time.time() - HOUR))
    assert not is_running(session_of("kimi"))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux counts a start in ticks.")
def test_the_start_of_the_process_must_be_the_one_in_the_file(home):
    claude_open(home, "s1", procStart="1")
    assert not is_running(session_of("claude"))


def test_a_pid_from_another_machine_is_not_looked_up_here(home):
    kimi_open(home, "s1", host="elsewhere")
    kimi_open(home, "s2", host="elsewhere")
    assert not is_running(session_of("kimi", HOUR))
    assert is_running(session_of("kimi", 0, "s2"))


@pytest.mark.parametrize(
    "content", ["", "{", "[]", '{"pid": "x"}', '{"pid": -1, "sessionId": "s1"}']
)
def test_a_damaged_pid_file_is_passed_over(home, content):
    claude_open(home, "s1").write_text(content)
    assert not is_running(session_of("claude"))


def test_a_subagent_runs_only_while_it_writes_and_its_parent_is_alive(home):
    busy = session_of("claude", 0, "s1:a", parent="s1", relation="subagent")
    done = session_of("claude", HOUR, "s1:b", parent="s1", relation="subagent")
    assert not is_running(busy)
    claude_open(home, "s1")
    assert is_running(busy)
    assert not is_running(done)


def test_hooks_name_the_process_of_an_agent_without_pid_files(home):
    session = session_of("gemini", HOUR)
    notes.record("gemini", "s1", "idle", str(home))
    assert is_running(session)
    notes.erase("gemini", "s1")
    assert not is_running(session)
