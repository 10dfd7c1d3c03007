import json
import sys
import tomllib

import pytest

THEIRS = {
    "model": "opus",
    "hooks": {
        "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}]
    },
}
TOML = """# My models
default_model = "k2"  # the fast one

[[hooks]]
event = "Stop"
command = "say done"
"""


@pytest.fixture
def configs(home):
    texts = {
        ".claude/settings.json": json.dumps(THEIRS, indent=4) + "\n",
        ".kimi-code/config.toml": TOML,
    }
    for name, text in texts.items():
        (home / name).parent.mkdir()
        (home / name).write_text(text)
    (home / ".codex").mkdir()
    return {home / name: text for name, text in texts.items()}


def states(cli):
    return {row["agent"]: row["state"] for row in cli("hooks", "status", "--json").json}


def test_install_shows_the_change_and_keeps_what_was_there(cli, home, configs):
    done = cli("hooks", "install", "--yes")

    assert "hook claude" in done.out
    assert len(done.out.splitlines()) < 20
    assert "trust" in done.out
    claude = json.loads((home / ".claude/settings.json").read_text())
    assert claude["hooks"]["PreToolUse"][0] == THEIRS["hooks"]["PreToolUse"][0]
    assert sys.prefix in claude["hooks"]["PreToolUse"][1]["hooks"][0]["command"]
    kimi = (home / ".kimi-code/config.toml").read_text()
    assert kimi.startswith(TOML)
    assert {key for rule in tomllib.loads(kimi)["hooks"] for key in rule} == {
        "event",
        "command",
        "matcher",
        "timeout",
    }
    assert states(cli)["codex"] == "waiting"


def test_a_second_install_changes_nothing_and_uninstall_restores_every_byte(cli, home, configs):
    cli("hooks", "install", "--yes", "--gate")
    installed = {path: path.read_bytes() for path in configs}
    cli("hooks", "install", "--yes", "--gate")
    assert {path: path.read_bytes() for path in configs} == installed

    cli("hooks", "uninstall")

    assert {path: path.read_text() for path in configs} == configs
    assert not (home / ".codex/hooks.json").exists()
    assert set(states(cli).values()) == {"off"}


@pytest.mark.parametrize(
    "text", ["", 'a = 1\n\n[models.x]\nname = "y"\n', "hooks = []\n[b]\nc = 1\n", "a = 1"]
)
def test_any_kimi_config_takes_the_hooks(cli, home, text):
    path = home / ".kimi-code/config.toml"
    path.parent.mkdir()
    path.write_text(text)

    cli("hooks", "install", "--yes", "--agent", "kimi")
    config = tomllib.loads(path.read_text())
    assert len(config.pop("hooks")) == 7
    assert config == {name: value for name, value in tomllib.loads(text).items() if name != "hooks"}


def test_nothing_is_written_without_consent(cli, configs):
    assert cli("hooks", "install").status == 1
    assert {path: path.read_text() for path in configs} == configs


def test_a_broken_config_is_named_and_left_alone(cli, home, configs):
    (home / ".claude/settings.json").write_text("{oops")

    done = cli("hooks", "install", "--yes")

    assert (done.status, "settings.json" in done.err) == (1, True)
    assert (home / ".claude/settings.json").read_text() == "{oops"
    assert (states(cli)["claude"], states(cli)["codex"]) == ("broken", "waiting")
    assert (cli("hooks", "uninstall").status, states(cli)["codex"]) == (1, "off")


def test_a_throwaway_environment_is_refused(cli, configs, monkeypatch):
    monkeypatch.setattr(sys, "prefix", "/home/me/.cache/uv/archive-v0/abc")
    assert "throwaway" in cli("hooks", "install", "--yes").err


def test_a_second_install_keeps_the_gate_until_it_is_switched_off(cli, configs):
    def gates():
        return {report["gate"] for report in cli("hooks", "status", "--json").json}

    cli("hooks", "install", "--yes", "--gate")
    cli("hooks", "install", "--yes")
    assert gates() == {True}
    cli("hooks", "install", "--yes", "--no-gate")
    assert gates() == {False}


def test_a_config_that_cannot_be_written_costs_only_its_agent(cli, home, configs):
    (home / ".codex/hooks.json").symlink_to(home / ".claude/settings.json/below-a-file")

    done = cli("hooks", "install", "--yes")

    assert (done.status, "hooks.json" in done.err) == (1, True)
    assert (states(cli)["claude"], states(cli)["kimi"]) == ("waiting", "waiting")


@pytest.mark.parametrize(
    "line",
    [
        "/usr/local/bin/claude-sessions hook claude",
        "/opt/tmux/sessions hook stop",
        "notify && /usr/bin/sessions hook claude",
        "python3 -m my.sessions hook claude",
        "/opt/a.sessions hook claude --gate",
    ],
)
def test_a_hook_that_only_looks_like_ours_stays(cli, home, configs, line):
    path = home / ".claude/settings.json"
    text = json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": line}]}]}})
    path.write_text(text)

    cli("hooks", "install", "--yes")
    assert line in path.read_text()
    cli("hooks", "uninstall")
    assert path.read_text() == text


@pytest.mark.parametrize(
    "program",
    [
        "/old/bin/sessions",
        "'/old/my tools/sessions'",
        "/old/bin/python3 -P -m sessions",
        r"C:\Users\me\Scripts\sessions.EXE",
        r'"C:\Program Files\py\Scripts\sessions.exe"',
    ],
)
def test_the_first_releases_hooks_are_renewed_in_their_places(cli, home, program):
    def group(line):
        return {"hooks": [{"type": "command", "command": line}]}

    path = home / ".codex/hooks.json"
    path.parent.mkdir()
    old = [group(f"{program} hook codex --gate"), group("say done")]
    path.write_text(json.dumps({"hooks": {"Stop": old}}))

    cli("hooks", "install", "--yes", "--agent", "codex")

    ours, theirs = json.loads(path.read_text())["hooks"]["Stop"]
    assert theirs == group("say done")
    assert ours["hooks"][0]["command"].endswith("-E -P -m sessions hook codex --gate")


def test_status_says_when_hooks_are_of_an_earlier_version(cli, home):
    path = home / ".claude/settings.json"
    path.parent.mkdir()
    handler = {"command": f"{sys.executable} -P -m sessions hook claude"}
    path.write_text(json.dumps({"hooks": {"Stop": [{"hooks": [handler]}]}}))
    assert "hooks install` again" in cli("hooks", "status", "--agent", "claude").out

    cli("hooks", "install", "--yes", "--agent", "claude")
    assert "hooks install` again" not in cli("hooks", "status", "--agent", "claude").out
