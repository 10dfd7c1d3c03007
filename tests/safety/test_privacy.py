import json
import os
import re

import pytest
import zstandard

from sessions import folders
from tests.safety.logs import put, row, texts

KEY = "sk-" + "q7Zx2LmN9vB4kT1wR8yH3cJ6"
HOSTILE = (
    "[bold]x[/] <script>alert(1)</script> \x1b]0;title\x07\x1b[2J '; DROP TABLE sessions; "
    "-- ``` NEAR(a b) $(id)"
)


def our_bytes():
    """Every file of ours, with whatever is compressed in it unpacked too."""
    found = b""
    for path in (*folders.data().rglob("*"), *folders.cache().rglob("*")):
        raw = path.read_bytes() if path.is_file() else b""
        found += raw
        for frame in re.finditer(re.escape(zstandard.FRAME_HEADER), raw):
            found += zstandard.ZstdDecompressor().decompressobj().decompress(raw[frame.start() :])
    return found


def with_open_call(word):
    call = {"type": "tool_use", "id": "c", "name": "Bash", "input": {"command": f"echo {word}"}}
    return [row(1, f"Fix it. Never mention {word} anywhere."), row(2, [call], "assistant")]


def test_a_secret_is_never_stored_or_shown(home, cli):
    mid_turn = row(
        3, "", "attachment", attachment={"type": "queued_command", "prompt": f"Use {KEY}"}
    )
    put(home, [*with_open_call(KEY), mid_turn])
    rollout = home / ".codex/sessions/rollout-t1.jsonl"
    rollout.parent.mkdir(parents=True)
    rollout.write_text(
        json.dumps(
            {"type": "event_msg", "payload": {"type": "user_message", "message": f"Use {KEY}"}}
        )
    )
    assert texts(cli, "t1") == ["Use [masked]"]
    commands = (
        ["index"],
        ["show", "s1"],
        ["export", "s1", "--html"],
        ["handoff", "s1", "--to", "codex", "--print"],
    )
    shown = "".join(cli(*words).out for words in commands)
    assert "echo [masked]" in shown
    assert KEY[3:].lower() not in (shown + our_bytes().decode("latin-1")).lower()


def test_forget_leaves_no_byte_and_the_session_does_not_come_back(home, cli, monkeypatch):
    path = put(home, with_open_call("zanzibar"))
    put(home, [row(1, "zanzibar helper", isSidechain=True, sessionId="s1")], "agent-a1")
    monkeypatch.setenv("PATH", "")
    packet = cli("handoff", "s1", "--to", "codex", "--print").out
    put(home, [row(1, packet), row(2, "another session")], "s2")
    cli("index")
    cli("handoff", "s1", "--to", "codex")  # Not installed, so the packet is saved.
    assert b"zanzibar" in our_bytes()

    assert sorted(cli("forget", "s1", "--yes", "--json").json["forgotten"]) == ["s1", "s1:a1"]
    path.write_bytes(path.read_bytes() + row(3, "zanzibar again") + b"\n")
    cli("index")

    assert [session["id"] for session in cli("list", "--all", "--json").json] == ["s2"]
    assert b"anzibar" not in our_bytes()
    assert cli("search", "another", "--json").json


def test_forget_asks_first(home, cli):
    put(home, [row(1, "keep me")])
    assert cli("forget", "s1").status == 1
    assert texts(cli) == ["keep me"]


def test_an_excluded_project_is_never_stored_and_returns_when_allowed(home, cli):
    put(home, [row(1, "zanzibar", cwd=str(home / "secret/app"))])
    cli("index")
    config = folders.config_file()
    config.parent.mkdir(parents=True, exist_ok=True)
    config.write_text('exclude = ["~/secret"]')

    cli("forget", "--excluded", "--yes")
    cli("index")
    assert b"zanzibar" not in our_bytes()

    config.unlink()
    assert texts(cli) == ["zanzibar"]


@pytest.mark.skipif(os.name == "nt", reason="needs modes")
def test_our_folders_are_private(cli):
    cli("index")
    assert {folder.stat().st_mode & 0o077 for folder in (folders.data(), folders.cache())} == {0}


def test_text_from_a_log_stays_text(home, cli):
    put(
        home,
        [
            row(1, HOSTILE, gitBranch=HOSTILE),
            row(2, HOSTILE + " [x](javascript:a) ![i](http://x/y)", "assistant"),
        ],
    )
    for words in (
        ["list"],
        ["show", "s1"],
        ["search", HOSTILE],
        ["ledger", "s1"],
        ["export", "s1"],
        ["doctor"],
    ):
        done = cli(*words)
        assert (done.status, "\x1b" in done.out + done.err) == (0, False), words
    page = cli("export", "s1", "--html").out
    assert not re.search(r"<script|<img|href=\"[^#]", page)
    assert "&lt;script&gt;" in page
    assert "\n````text\n[bold]" in cli("export", "s1").out


def dismiss_for_the_project(cli):
    obligations = cli("ledger", "s1", "--json").json["obligations"]
    [rule] = [found for found in obligations if found["kind"] == "constraint"]
    assert cli("dismiss", rule["id"], "--session", "s1", "--project").status == 0


def test_forget_leaves_no_byte_in_dismissals(home, cli):
    put(home, with_open_call("zanzibar"))
    dismiss_for_the_project(cli)

    cli("forget", "s1", "--yes")

    assert b"zanzibar" not in our_bytes()


def test_forget_keeps_a_dismissal_that_another_session_needs(home, cli):
    put(home, with_open_call("zanzibar"))
    put(home, with_open_call("zanzibar"), "s2")
    cli("index")
    dismiss_for_the_project(cli)

    cli("forget", "s1", "--yes")

    obligations = cli("ledger", "s2", "--json").json["obligations"]
    assert "dismissed" in [found["status"] for found in obligations]


def test_forget_takes_its_title_from_a_session_that_we_wrote(home, cli):
    put(home, [row(1, "Fix zanzibar", cwd=str(home)), row(2, "On it", "assistant", cwd=str(home))])
    cli("handoff", "s1", "--to", "claude", "--native", "--no-launch")
    cli("index")
    [heir] = [found for found in cli("list", "--all", "--json").json if found["id"] != "s1"]

    cli("forget", "s1", "--yes")
    with open(heir["path"], "ab") as log:
        log.write(row(9, "Go on", cwd=str(home)) + b"\n")
    cli("index")

    assert texts(cli, heir["id"])[-1] == "Go on"
    assert b"zanzibar" not in our_bytes()
