"""Other programs' databases: read-only, while they write, and no more than changed."""

import apsw
import pytest

from sessions.indexers import registry
from sessions.indexers.base import database
from sessions.indexers.base.database import MAX_FOLLOWED, ForeignDatabase
from sessions.indexers.base.scan import Source
from sessions.testing.disk import Disk
from sessions.testing.story import STORY, Act
from tests.indexers.fixtures.cursor import CursorIde, CursorTranscript
from tests.indexers.fixtures.hermes import PATH as HERMES
from tests.indexers.fixtures.hermes import Hermes
from tests.indexers.fixtures.mimo import Mimo
from tests.indexers.fixtures.openclaw import PATH as OPENCLAW
from tests.indexers.fixtures.openclaw import OpenClaw
from tests.indexers.fixtures.opencode import SCHEMA_2, OpenCode, OpenCode2, OpenCodeFiles
from tests.indexers.fixtures.pi import Pi
from tests.indexers.fixtures.zcode import ZCode
from tests.indexers.support import events_of, indexed, problems_of

TURN = [Act("prompt", "One more."), Act("reply", "There.")]
STORES = [
    (OpenCode, OpenCode.path),
    (OpenCode2, OpenCode.path),
    (Hermes, HERMES),
    (OpenClaw, OPENCLAW),
]


def live_texts(history, session):
    return [event.text for event in events_of(history, session.id) if not event.undone]


@pytest.mark.parametrize(("fixture", "path"), STORES)
def test_only_the_new_rows_of_the_changed_session_are_read(fixture, path, disk, home):
    *_, latest = [fixture(disk, "/shop", number).play(STORY) for number in (1, 2)]
    source = Source(path, str(home / path))
    read = registry.agent(fixture.agent).read
    *_, first = read(source, None)
    latest.play(TURN)

    [batch] = read(source, first.cursor)

    [update] = batch.updates
    assert (update.info.id, update.anew) == (latest.id, False)
    assert [event.text for event in update.changes] == ["One more.", "There."]
    assert [later.updates for later in read(source, batch.cursor)] == [[]]


@pytest.mark.parametrize(("fixture", "path"), STORES)
def test_no_table_of_credentials_is_read(fixture, path, disk, monkeypatch):
    fixture(disk, "/shop").play(STORY)
    disk.execute(path, "CREATE TABLE credential (token); INSERT INTO credential VALUES ('secret')")
    tables = set()
    connect = ForeignDatabase._connect

    def watched(self):
        connect(self)
        assert self._connection.readonly("main")
        self._connection.authorizer = lambda action, table, *_: tables.add(table) or apsw.SQLITE_OK

    monkeypatch.setattr(ForeignDatabase, "_connect", watched)

    assert indexed(fixture.agent).sessions()
    assert tables & {"message", "session_message", "messages", "transcript_events"}
    assert "credential" not in tables


def test_an_old_session_that_is_resumed_is_whole_and_counted_once(disk, monkeypatch):
    monkeypatch.setattr(database, "BATCH_BYTES", 1)
    oldest, *_ = [
        OpenCode(disk, "/shop", number).play(TURN) for number in range(1, MAX_FOLLOWED + 3)
    ]
    history = indexed("opencode")
    tokens = history.find(oldest.id).tokens.input
    oldest.play(TURN)

    indexed("opencode", history)

    assert live_texts(history, oldest) == ["One more.", "There."] * 2
    assert history.find(oldest.id).tokens.input == 2 * tokens > 0


def test_a_write_that_is_not_committed_is_not_seen(disk, home):
    session = OpenCode(disk, "/shop").play(TURN)
    owner = apsw.Connection(str(home / OpenCode.path))
    owner.execute("BEGIN IMMEDIATE; DELETE FROM part")

    history = indexed("opencode")

    assert (live_texts(history, session), problems_of(history)) == (["One more.", "There."], {})
    owner.close()


def test_an_idle_database_is_read_again_once_its_owner_comes_back(home):
    with Disk(home) as disk:
        OpenCode(disk, "/shop")
    ours = ForeignDatabase(str(home / OpenCode.path))
    assert ours.rows("SELECT directory FROM session") == [("/shop",)]
    owner = apsw.Connection(str(home / OpenCode.path))
    owner.execute("UPDATE session SET directory = '/moved'")

    assert ours.rows("SELECT directory FROM session") == [("/moved",)]
    ours.close()
    owner.close()


def test_a_corrupt_database_costs_only_itself(disk, home):
    Pi(disk, "/shop").play(TURN)
    disk.document(OpenCode.path, "not a database" * 100)

    history = indexed()

    assert [session.agent for session in history.sessions()] == ["pi"]
    assert ["not a database" in problem for problem in problems_of(history)] == [True]


@pytest.mark.parametrize("seen_while_reverted", [True, False])
def test_opencode_undo_stays_undone_after_its_rows_are_deleted(disk, seen_while_reverted):
    session = OpenCode(disk, "/shop").play(TURN)
    mistake = session.prompt(Act("prompt", "A mistake."))
    history = indexed("opencode")
    disk.row(session.path, "session", id=session.id, revert={"messageID": mistake}, time_updated=1)
    if seen_while_reverted:
        assert live_texts(indexed("opencode", history), session) == ["One more.", "There."]
    disk.execute(
        session.path, "DELETE FROM message WHERE id = ?; UPDATE session SET revert = NULL", mistake
    )
    session.prompt(Act("prompt", "Better."))

    indexed("opencode", history)

    assert live_texts(history, session) == ["One more.", "There.", "Better."]
    assert [event.text for event in events_of(history, session.id) if event.undone] == [
        "A mistake."
    ]


def test_zcode_rewind_keeps_only_the_listed_messages(disk):
    session = ZCode(disk, "/shop")
    kept, cut, _ = (
        session.message({"role": "user"}, [{"type": "text", "text": text}]) for text in "abc"
    )
    disk.row(
        session.path,
        "session",
        id=session.id,
        revert={"keptMessageIDs": [kept], "branchCutAfterMessageID": cut},
    )

    assert live_texts(indexed("zcode"), session) == ["a", "c"]


def test_a_session_that_opencode_migrated_twice_appears_once(disk, home):
    OpenCodeFiles(disk, "/shop").play(TURN)
    history = indexed("opencode")
    OpenCode(disk, "/shop").play(TURN)
    indexed("opencode", history)
    disk.execute(OpenCode.path, SCHEMA_2)
    session = OpenCode2(disk, "/shop").play([*TURN, Act("prompt", "Now in version 2.")])

    indexed("opencode", history)

    assert len(history.sessions()) == 1
    assert live_texts(history, session) == ["One more.", "There.", "Now in version 2."]


def test_mimo_hides_an_import_until_the_person_goes_on_with_it(disk):
    original = Pi(disk, "/shop", 1).play(TURN)
    copy = Mimo(disk, "/shop", 2)
    imported = copy.message({"role": "user"}, [{"type": "text", "text": "One more."}])
    disk.execute(
        copy.path, "CREATE TABLE external_import (session_id PRIMARY KEY, source_path, message_ids)"
    )
    disk.row(
        copy.path,
        "external_import",
        session_id=copy.id,
        source_path=f"/{original.id}.jsonl",
        message_ids=[imported],
    )
    history = indexed()
    assert [session.id for session in history.sessions()] == [original.id]
    copy.play(TURN)

    indexed(history=history)

    assert history.find(copy.id).parent == original.id
    assert [event.inherited for event in events_of(history, copy.id)] == [True, False, False]


def test_mimo_memory_is_read_without_its_template_and_its_writers_are_hidden(disk):
    session = Mimo(disk, "/shop").play(TURN)
    disk.row(
        session.path, "session", id="writer", parent_id=session.id, title="checkpoint-writer: one"
    )
    disk.row(
        session.path,
        "message",
        id="m",
        session_id="writer",
        data={"role": "assistant", "error": {"name": "E"}},
    )
    notes = "## §1 Intent\n_A hint._\n\nShip it.\n\n## §2 Next\n_A hint._\n\n(none yet)\n"
    disk.document(f".local/share/mimocode/memory/sessions/{session.id}/checkpoint.md", notes)

    history = indexed("mimo")

    assert live_texts(history, session)[-1] == "## §1 Intent\n\nShip it."
    assert len(history.sessions(subagents=True)) == 1


def test_hermes_goes_on_in_one_session_after_a_compaction_that_made_a_new_one(disk):
    first = Hermes(disk, "/shop", 1).play(TURN)
    second = Hermes(disk, "/shop", 2)
    disk.row(HERMES, "sessions", id=first.id, end_reason="compression")
    disk.row(HERMES, "sessions", id=second.id, parent_session_id=first.id)
    second.play(
        [TURN[0], Act("prompt", "[CONTEXT SUMMARY]: So far."), TURN[1], Act("prompt", "Next.")]
    )

    history = indexed("hermes")

    assert [(session.id, session.resume_id) for session in history.sessions()] == [
        (first.id, second.id)
    ]
    assert live_texts(history, first) == ["One more.", "There.", "So far.", "Next."]


def test_a_cursor_chat_in_both_stores_is_read_from_the_one_with_results(disk):
    session = CursorIde(disk, "/shop").play(STORY)
    CursorTranscript(disk, "/shop").play(act for act in STORY if act.kind != "subagent")

    history = indexed("cursor")

    assert [
        event.exit_code for event in events_of(history, session.id) if event.kind == "command"
    ] == [1, 0]
    assert history.database.value("SELECT count(*) FROM sources") == 1


def test_an_old_session_with_its_messages_in_the_newer_table_is_read(home):
    path = home / OpenCode.path
    path.parent.mkdir(parents=True)
    store = apsw.Connection(str(path))
    store.execute(
        """CREATE TABLE session (id, directory, time_updated);
        CREATE TABLE message (id, session_id, time_created, time_updated, data);
        CREATE TABLE part (id, message_id, session_id, time_updated, data);
        CREATE TABLE session_message (id, session_id, type, time_created, time_updated, data);
        INSERT INTO session VALUES ('s1', '/shop', 1);
        INSERT INTO session_message
        VALUES ('m1', 's1', 'user', 1, 1, '{"text": "Count the stock."}')"""
    )
    store.close()

    assert [event.text for event in events_of(indexed(), "s1")] == ["Count the stock."]
