import json
import os
import sys
import tomllib

CONFIG = '# Mine.\nmodel = "big"  # Really.\n\n[mcp_servers.other]\ncommand = "other"\n'
AGENTS = ("--agent", "codex", "--agent", "claude", "--agent", "kimi")


def test_install_merges_is_idempotent_and_comes_out_again(cli, home):
    codex = home / ".codex/config.toml"
    claude = home / ".claude.json"
    codex.parent.mkdir()
    codex.write_text(CONFIG)
    claude.write_text('{\n    "theme": "暗"\n}\n', encoding="utf-8")
    originals = codex.read_text(), claude.read_bytes()

    assert cli("mcp", "install", *AGENTS).status == 1
    assert codex.read_text() == CONFIG
    assert cli("mcp", "install", *AGENTS, "--yes").status == 0

    assert codex.read_text().startswith(CONFIG)
    entries = (
        tomllib.loads(codex.read_text())["mcp_servers"]["sessions"],
        json.loads(claude.read_bytes())["mcpServers"]["sessions"],
        json.loads((home / ".kimi-code/mcp.json").read_text())["mcpServers"]["sessions"],
    )
    assert all(os.path.isabs(entry["command"]) and entry["args"][-1] == "mcp" for entry in entries)
    assert not any(row["changed"] for row in cli("mcp", "install", *AGENTS, "--json").json)
    cli("mcp", "uninstall", "--yes")
    assert (codex.read_text().rstrip() + "\n", claude.read_bytes()) == originals


def test_a_damaged_config_is_left_alone(cli, home):
    (home / ".claude.json").write_text("{ broken")

    outcome = cli("mcp", "install", "--agent", "claude", "--yes")

    assert (outcome.status, ".claude.json" in outcome.err) == (1, True)
    assert (home / ".claude.json").read_text() == "{ broken"


def test_a_throwaway_environment_is_refused(cli, home, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(home / ".cache/uv/archive-v0/abc"))
    assert "throwaway" in cli("mcp", "install", "--agent", "kimi", "--yes").err
    assert not (home / ".kimi-code").exists()


def test_codex_passes_on_the_variables_that_say_where_things_are(cli, home, monkeypatch):
    config = home / ".codex/config.toml"
    config.parent.mkdir()
    config.write_text('[mcp_servers.sessions]\ncommand = "/old/sessions"\nargs = ["mcp"]\n')
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "conf"))
    assert "without XDG_CONFIG_HOME" in cli("doctor").out

    cli("mcp", "install", "--agent", "codex", "--yes")

    forwarded = tomllib.loads(config.read_text())["mcp_servers"]["sessions"]["env_vars"]
    assert {"XDG_DATA_HOME", "XDG_CONFIG_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR"} <= set(forwarded)
    assert "without XDG_CONFIG_HOME" not in cli("doctor").out


def test_another_server_of_our_name_stays_and_costs_only_its_agent(cli, home):
    theirs = json.dumps({"mcpServers": {"sessions": {"command": "tmux-sessions", "args": ["mcp"]}}})
    (home / ".claude.json").write_text(theirs)

    assert cli("mcp", "install", *AGENTS, "--yes").status == 1
    assert (home / ".kimi-code/mcp.json").exists()
    cli("mcp", "uninstall", *AGENTS, "--yes")

    assert (home / ".claude.json").read_text() == theirs
    assert not (home / ".kimi-code/mcp.json").exists()
