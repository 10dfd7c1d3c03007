"""Cursor's transcripts, and the folders of its IDE's chats."""

import json
from datetime import datetime

import pytest

from sessions.indexers.cursor.prompts import time_in
from sessions.model.events import Kind
from sessions.testing import Act, Disk
from tests.indexers.fixtures.cursor import CursorIde
from tests.indexers.support import events_of, indexed, write_lines

CHATS = ".cursor/projects/srv-pond/agent-transcripts"
PLAIN_TEXT = """user:
<user_query>
Count the herons.
</user_query>

assistant:
[Thinking] They stand still.
[Tool call] Shell
  command=ls pond
[Tool result]
  heron.txt
Nine.
"""


def prompt(words):
    return {"role": "user", "message": {"content": f"<user_query>{words}</user_query>"}}


@pytest.mark.parametrize(
    ("stamp", "moment"),
    [
        ("Friday, Jul 10, 2026, 10:29 AM (UTC-7)", "2026-07-10T10:29-07:00"),
        ("Monday, January 5, 2026, 12:05\u202fAM (UTC+5:30)", "2026-01-05T00:05+05:30"),
        ("Sunday, May 3, 2026, 12:40 PM (UTC)", "2026-05-03T12:40Z"),
        ("May 3, 2026, 18:40 (GMT+8)", "2026-05-03T18:40+08:00"),
        ("2026-05-03T18:40:00Z", "2026-05-03T18:40Z"),
    ],
)
def test_a_prompts_time(stamp, moment):
    assert time_in(f"<timestamp>{stamp}</timestamp>") == datetime.fromisoformat(moment).timestamp()


def test_a_time_that_is_pasted_or_impossible_is_not_the_prompts():
    assert time_in("<user_query><timestamp>May 3, 2020, 1:00 PM</timestamp></user_query>") is None
    assert time_in("<timestamp>Feb 31, 2026, 1:00 PM</timestamp>") is None


def test_chats_that_share_a_file_name_or_an_id_are_all_read(home):
    write_lines(home / CHATS / "one/transcript.jsonl", [prompt("Herons")])
    write_lines(home / CHATS / "two/transcript.jsonl", [prompt("Egrets")])
    write_lines(home / CHATS / "two/subagents/three/transcript.jsonl", [prompt("Nests")])
    write_lines(home / CHATS.replace("pond", "lake") / "one.jsonl", [prompt("Swans")])

    history = indexed("cursor")

    assert {session.title for session in history.sessions()} == {"Herons", "Egrets", "Swans"}
    assert history.find("three").parent == "two"


def test_two_records_on_one_line_are_two_steps(home):
    log = write_lines(home / CHATS / "one.jsonl", [prompt("Herons"), prompt("Egrets")])
    log.write_text(log.read_text().replace("\n", "", 1))

    assert [event.text for event in events_of(indexed("cursor"), "one")] == ["Herons", "Egrets"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_plain_text_transcript_is_read(home, newline):
    (home / CHATS).mkdir(parents=True)
    (home / CHATS / "one.txt").write_text(PLAIN_TEXT, newline=newline)

    assert [(event.kind, event.text) for event in events_of(indexed("cursor"), "one")] == [
        (Kind.PROMPT, "Count the herons."),
        (Kind.THINKING, "They stand still."),
        (Kind.COMMAND, "ls pond"),
        (Kind.REPLY, "Nine."),
    ]


def test_a_chat_that_names_no_folder_gets_that_of_the_workspace_that_lists_it(home):
    workspace = ".config/Cursor/User/workspaceStorage/ab12"
    with Disk(home) as disk:
        chat = CursorIde(disk, "").play([Act("prompt", "Count the herons.")])
        disk.document(f"{workspace}/workspace.json", {"folder": "file:///srv/mill%20pond"})
        disk.database(f"{workspace}/state.vscdb", "CREATE TABLE ItemTable (key UNIQUE, value)")
        listed = json.dumps({"allComposers": [{"composerId": chat.id}]})
        disk.row(f"{workspace}/state.vscdb", "ItemTable", key="composer.composerData", value=listed)

    assert indexed("cursor").find(chat.id).cwd == "/srv/mill pond"


def test_a_chat_gets_the_folder_that_a_message_names_by_its_address(home):
    with Disk(home) as disk:
        chat = CursorIde(disk, "")
        chat.bubble(1, text="Count the herons.", workspaceUris=["file:///srv/mill%20pond"])

    assert indexed("cursor").find(chat.id).cwd == "/srv/mill pond"


@pytest.mark.parametrize("tool", ["Task", "Subagent"])
def test_delegating_is_a_subagent_step(home, tool):
    call = {"type": "tool_use", "name": tool, "input": {"prompt": "Find the nests."}}
    write_lines(home / CHATS / "one.jsonl", [{"role": "assistant", "message": {"content": [call]}}])

    [step] = events_of(indexed("cursor"), "one")

    assert (step.kind, step.text) == (Kind.SUBAGENT, "Find the nests.")
