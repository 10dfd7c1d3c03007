"""`sessions status` on real agents that wait for approval, hit a limit, and are killed."""

import json
import shutil
import time

import psutil
import pytest

from sessions.running.find import Running
from sessions.running.processes import process_of
from sessions.status.panes import pane_of
from sessions.status.report import statuses
from sessions.store.history import History
from tests.live import limits
from tests.live.drivers.codex import script
from tests.live.model import Reply
from tests.live.steps import Say, Shell
from tests.live.terminal import Terminal

pytestmark = pytest.mark.live

COMMAND = "rm -rf data; sleep 8"
REFUSALS = {"claude": limits.anthropic, "codex": limits.openai, "kimi": limits.moonshot}
RETRIES = 12


@pytest.fixture
def careful(agent, home, monkeypatch):
    """The command line that makes the agent ask before COMMAND, and the step that runs it."""
    if agent.name == "claude":
        settings = {"permissions": {"defaultMode": "default"}}
        (home / ".claude/settings.json").write_text(json.dumps(settings))
        # Only a subscription has limits that reset.
        monkeypatch.delenv("ANTHROPIC_API_KEY")
        monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", "none")
    if agent.name != "codex":
        return [agent.name], Shell(COMMAND)
    call = {"cmd": COMMAND, "sandbox_permissions": "require_escalated", "justification": "Tidy?"}
    argv = ["codex", "-a", "on-request", "-s", "read-only"]
    return argv, Reply(calls=script("exec_command", call))


def wait_until(state, terminal, cli):
    def entry():
        entries = cli("status", "--json").json
        return next((entry for entry in entries if entry["state"] == state), None)

    return terminal.wait_for(entry)


def kill_the_agent():
    [sign] = Running().signs.values()
    process = process_of(sign)
    process.kill()
    psutil.wait_procs([process], timeout=10)


@pytest.mark.parametrize("hooks", ["without hooks", "with hooks"])
def test_status_follows_an_approval_a_limit_and_a_kill(
    agent, careful, hooks, project, cli, monkeypatch
):
    argv, step = careful
    if hooks == "with hooks":
        agent.install_hooks()
    agent.script["main"] = [step, Say("The data is gone.")]
    with Terminal(project, *argv) as terminal:
        agent.open(terminal)
        terminal.enter("Tidy up the shop")
        terminal.wait_for(lambda: COMMAND in cli("status", "--json").out)

        asking = wait_until("asking", terminal, cli)
        assert COMMAND in asking["detail"]
        assert (asking["agent"], asking["cwd"]) == (agent.name, str(project))
        assert (project / "data").exists()
        monkeypatch.setenv("TMUX", f"{terminal.socket},0,0")
        assert pane_of(statuses(History(), Running())[0]) == "%0"

        time.sleep(2)  # A dialog takes no key at first.
        terminal.press("Enter")
        assert COMMAND in wait_until("working", terminal, cli)["detail"]
        terminal.expect("The data is gone.")
        wait_until("idle", terminal, cli)

        agent.script["main"] = [REFUSALS[agent.name]()] * RETRIES
        terminal.enter("And the logs too")
        wait_until("limited", terminal, cli)
        time.sleep(10)  # Kimi gives up its lock after a while, and Claude Code reports idle.
        [limited] = cli("status", "--json").json
        assert (limited["id"], limited["state"]) == (asking["id"], "limited")
        if agent.name != "kimi":
            assert limited["until"] == pytest.approx(time.time() + limits.RESET_SECONDS, abs=120)

        kill_the_agent()
        assert cli("status", "--json").json == []


def test_a_session_that_was_killed_in_mid_turn_is_idle_once_resumed(agent, careful, project, cli):
    argv, step = careful
    agent.script["main"] = [step]
    with Terminal(project, *argv) as terminal:
        agent.open(terminal)
        terminal.enter("Tidy up the shop")
        terminal.wait_for(lambda: COMMAND in cli("status", "--json").out)
        session = wait_until("asking", terminal, cli)["id"]
        time.sleep(6)
        kill_the_agent()
        assert cli("status", "--json").json == []

    with Terminal(project, "sessions", "resume", session) as terminal:
        terminal.expect("Tidy up the shop")
        if agent.name == "claude":
            time.sleep(3)
            terminal.press("Escape")  # It offers another permission mode.
        assert wait_until("idle", terminal, cli)["id"] == session


@pytest.mark.parametrize("name", ["codebuddy", "copilot", "gemini"])
def test_the_other_hooked_agents_are_listed_until_they_exit(name, set_up, project, cli):
    agent = set_up(name)
    agent.install_hooks()

    look = f"{shutil.which('sessions')} status --json > status.json"
    agent.turn("Look around", [Shell(look), Say("Done.")])

    [status] = json.loads((project / "status.json").read_text())
    assert (status["agent"], status["state"]) == (name, "working")
    assert cli("status", "--json").json == []


@pytest.mark.parametrize("agent", ["codex"], indirect=True)
def test_codex_is_followed_when_a_daemon_holds_its_thread(
    agent, careful, home, project, cli, monkeypatch
):
    config = home / ".codex/config.toml"
    text = config.read_text().replace("daemon_auto_start = false", "daemon_auto_start = true")
    text = text.replace('"never"', '"on-request"').replace("danger-full-access", "read-only")
    config.write_text(text)
    agent.script["main"] = [careful[1], Say("The data is gone.")]
    with Terminal(project, "codex") as terminal:
        agent.open(terminal)
        terminal.enter("Tidy up the shop")
        assert COMMAND in wait_until("asking", terminal, cli)["detail"]
        [status] = statuses(History(), Running())
        assert process_of(status.sign).terminal() is None, "No daemon was started."
        monkeypatch.setenv("TMUX", f"{terminal.socket},0,0")
        assert pane_of(status) == "%0"
        terminal.press("Enter")
        wait_until("working", terminal, cli)
        wait_until("idle", terminal, cli)
        kill_the_agent()
