"""Install and uninstall leave every byte that is not ours."""

import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sessions.config_edit import json_text

JSON = [
    "",
    "{}",
    "{ }\n",
    "{\n}\n",
    "// Nothing yet.\n",
    '{"a":1.50,"b":"\\u00e9\\/","hooks":{}}',
    '\ufeff{\r\n\t"a": [1,2],\r\n\t"b": "é"\r\n}\r\n',
    '// Mine.\n{\n  /* "hooks": {}, */\n  "url": "http://a/*b*/" // The last.\n}',
    '{\n  "hooks": {\n    "SessionStart": [],\n    "X": [ // None.\n    ],\n  },\n}\n',
    '{\n    "hooks": {\n        // Off for now.\n    }\n}\n',
    '{"hooks": {"SessionStart": [{"hooks": [{"command": "hi"}]}, {"hooks": []}]}}',
]
TOML = [
    "",
    "a = 1",
    "a = 1\n\n\n# The end.\n",
    "\ufeffa = 1\r\n\r\n[b]\r\nc = '''\r\n[[hooks]]\r\n'''\r\n",
    "hooks = []\n[b]\nc = 1\n",
    'hooks = [{ event = "Stop", command = "hi" }]  # Mine.\n',
    '[[hooks]]\nevent = "Stop"\ncommand = "hi"\n\n# Models.\n[models.x]\nname = "y"\n',
]


def written(home, name, text):
    path = home / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())
    return path


def is_within(small, large):
    characters = iter(large)
    return all(character in characters for character in small)


@pytest.mark.parametrize(
    ("agent", "name", "text"),
    [("gemini", ".gemini/settings.json", text) for text in JSON]
    + [("kimi", ".kimi-code/config.toml", text) for text in TOML],
)
def test_an_install_only_adds_and_an_uninstall_restores_every_byte(cli, home, agent, name, text):
    path = written(home, name, text)

    [report] = cli("hooks", "install", "--agent", agent, "--yes", "--json").json
    cli("hooks", "install", "--agent", agent, "--yes", "--gate")

    installed = path.read_bytes().decode()
    assert report["state"] == "waiting"
    assert is_within(text, installed)
    assert installed.count("\r\n") in (0, installed.count("\n"))
    cli("hooks", "uninstall", "--agent", agent)
    assert path.read_bytes().decode() == text


def test_what_was_written_below_our_tables_outlives_them(cli, home):
    path = written(home, ".kimi-code/config.toml", "a = 1\n")
    cli("hooks", "install", "--agent", "kimi", "--yes")
    later = '\n# My own.\n[[hooks]]\nevent = "Stop"\ncommand = "hi"\n'
    path.write_text(path.read_text() + later)

    cli("hooks", "uninstall", "--agent", "kimi")

    assert path.read_text() == "a = 1\n" + later


def test_another_tools_hook_in_our_group_outlives_ours(cli, home):
    path = written(home, ".claude/settings.json", "{}")
    cli("hooks", "install", "--agent", "claude", "--yes")
    config = json.loads(path.read_text())
    config["hooks"]["Stop"][0]["hooks"].append({"command": "hi"})
    path.write_text(json.dumps(config, indent=2))

    cli("hooks", "uninstall", "--agent", "claude")

    left = {"hooks": {"Stop": [{"hooks": [{"command": "hi"}]}]}}
    assert path.read_text() == json.dumps(left, indent=2)


@pytest.mark.parametrize(
    "text", [*TOML[:4], "[mcp_servers]\n", 'mcp_servers = { other = { command = "x" } }\n']
)
def test_the_mcp_server_comes_and_goes_without_a_trace(cli, home, text):
    path = written(home, ".codex/config.toml", text)

    cli("mcp", "install", "--agent", "codex", "--yes")
    cli("mcp", "install", "--agent", "codex", "--yes", "--all-projects")

    servers = tomllib.loads(path.read_text(encoding="utf-8-sig"))["mcp_servers"]
    assert servers["sessions"]["args"][-1] == "--all-projects"
    cli("mcp", "uninstall", "--agent", "codex", "--yes")
    assert path.read_bytes().decode() == text


GAPS = st.sampled_from(["", " ", "\n", "\r\n\t", " // a, }\n", "/* ] */", "\n\n  "])


@given(st.lists(GAPS, min_size=12, max_size=12), st.integers(0, 2), st.booleans())
def test_json_in_any_layout_takes_and_loses_a_member(gaps, size, trailing_comma):
    tokens = ["{", *['"a"', ":", "[1]", ",", '"b"', ":", '"//"', ","][: size * 4]]
    if size and not trailing_comma:
        tokens.pop()
    text = "".join(gap + token for gap, token in zip(gaps, [*tokens, "}"], strict=False))

    added = json_text.put(text, ("ours",), {"x": [1]}, "\n")

    assert json_text.parse(added) == json_text.parse(text) | {"ours": {"x": [1]}}
    assert json_text.remove(added, ("ours",)) == text
    for key in json_text.parse(text):
        assert json_text.parse(json_text.remove(added, (key,))).keys() == (
            json_text.parse(added).keys() - {key}
        )
