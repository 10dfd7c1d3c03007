import sqlite3
import stat
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from sessions import folders, seal
from sessions.errors import SessionsError
from sessions.ingest.resolve import AmbiguousError, resolve
from sessions.model.batch import Amend, Retract, Undo
from sessions.model.events import Event, Kind
from sessions.store import blocks
from sessions.store.database import Database
from sessions.store.history import History
from sessions.store.ids import short_id
from tests.support import stored

keys = st.sampled_from("abcdefghijkl")
texts = st.text("xyz", max_size=3)
changes = st.one_of(
    st.builds(Event, keys, st.just(Kind.REPLY), texts),
    st.builds(Event, keys, st.just(Kind.PROMPT), texts),
    st.builds(Amend, keys, st.fixed_dictionaries({"output": texts})),
    st.builds(Undo, keys),
    st.builds(Retract, keys),
)


def expected(all_changes):
    events = {}
    for change in all_changes:
        held = events.get(change.key)
        if isinstance(change, Event):
            events[change.key] = replace(change, undone=bool(held and held.undone))
        elif held and isinstance(change, Amend):
            events[change.key] = replace(held, **change.fields)
        elif held and isinstance(change, Undo):
            for key in list(events)[list(events).index(change.key) :]:
                events[key] = replace(events[key], undone=True)
        elif held:
            del events[change.key]
    return [replace(event, step=step) for step, event in enumerate(events.values(), 1)]


@settings(
    derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(batches=st.lists(st.lists(changes, max_size=12), max_size=6))
def test_changes_in_any_batches_give_the_same_events(monkeypatch, batches):
    monkeypatch.setattr(blocks, "BLOCK_EVENTS", 3)
    history = History()
    history.database.execute("DELETE FROM sessions")
    for batch in [[], *batches]:
        stored(batch, history=history)
    number = history.database.value("SELECT number FROM sessions")
    wanted = expected(change for batch in batches for change in batch)
    assert list(history.events(number)) == wanted
    assert list(history.events(number, 3, 7)) == wanted[2:7]
    assert [history.step_of(number, event.key) for event in wanted] == [
        event.step for event in wanted
    ]


def test_it_knows_the_earliest_step_that_changed():
    history, before = stored([Event(str(step), Kind.REPLY, "hi") for step in range(1, 300)])
    stored([Event("new", Kind.REPLY, "hi")])
    assert history.first_changed(before.number, before.revision) == 300
    stored([Amend("7", {"output": "late"})])
    assert history.first_changed(before.number, before.revision) == 7


def test_a_value_of_the_wrong_type_costs_only_its_field():
    history, session = stored([Event("c", Kind.COMMAND, "ls", exit_code="zero")], title=["odd"])
    assert list(history.events(session.number)) == [Event("c", Kind.COMMAND, "ls", step=1)]


def test_our_own_words_are_never_a_prompt():
    history, session = stored(
        [Event("p", Kind.PROMPT, seal.note("pins", "Never do it.") + "\nGo on.")]
    )
    assert [(event.kind, event.text) for event in history.events(session.number)] == [
        (Kind.PROMPT, "Go on."),
        (Kind.HANDOFF, "Never do it."),
    ]


def test_an_imported_copy_shows_only_without_its_original():
    history, _ = stored([Event("p", Kind.PROMPT, "hi")], "copy", copy_of="original")
    assert [session.id for session in history.sessions()] == ["copy"]
    stored([Event("p", Kind.PROMPT, "hi")], "original")
    assert [session.id for session in history.sessions()] == ["original"]


def test_every_short_id_names_its_session():
    ids = ["01a2d757-c912", "01a2d757-ca27", "session_e1adbadc", "session_e1adbadc/agent-0", "x"]
    for whole in ids:
        history, _ = stored(
            [Event("p", Kind.PROMPT, "hi")], whole, relation="subagent" if "/" in whole else ""
        )
    assert [resolve(history, short_id(history.database, whole)).id for whole in ids] == ids
    with pytest.raises(AmbiguousError, match="01a2d757-ca27"):
        resolve(history, "01a2")


def test_last_is_this_worktrees_newest_and_else_its_projects(home, monkeypatch):
    (home / "shop/.git/worktrees/fix").mkdir(parents=True)
    (home / "fix").mkdir()
    (home / "fix/.git").write_text(f"gitdir: {home}/shop/.git/worktrees/fix\n")
    for name, moment in (("shop", 1.7e9), ("fix", 1.71e9), ("other", 1.72e9)):
        history, _ = stored(
            [Event("p", Kind.PROMPT, "hi", time=moment)], name, cwd=str(home / name)
        )
    monkeypatch.chdir(home / "shop")
    assert resolve(history, "last").id == "shop"
    (home / "idle").mkdir()
    (home / "idle/.git").write_text(f"gitdir: {home}/shop/.git/worktrees/idle\n")
    monkeypatch.chdir(home / "idle")
    assert resolve(history, "last").id == "fix"


def test_a_newer_store_is_refused_untouched():
    History().database.close()
    with sqlite3.connect(folders.data() / "history.db") as database:
        database.execute("PRAGMA user_version = 999")
    with pytest.raises(SessionsError, match="newer version"):
        History()


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_our_folders_are_private():
    assert {
        stat.S_IMODE(folder.stat().st_mode) for folder in (folders.data("packets"), folders.cache())
    } == {0o700}


def test_a_family_is_a_session_and_its_subagents_at_any_depth():
    prompt = [Event("p", Kind.PROMPT, "hi")]
    history, root = stored(prompt, "root")
    stored(prompt, "child", parent="root", relation="subagent")
    _, grandchild = stored(prompt, "grandchild", parent="child", relation="subagent")
    stored(prompt, "fork", parent="root", relation="fork")
    stored(prompt, "stranger", agent="kimi", parent="root", relation="subagent")

    assert [member.id for member in history.family(root)] == ["root", "child", "grandchild"]
    assert [member.id for member in history.lineage(grandchild)] == ["grandchild", "child", "root"]


def test_sessions_that_name_each_other_as_parent_come_once():
    stored([Event("p", Kind.PROMPT, "hi")], "one", parent="other", relation="subagent")
    history, other = stored(
        [Event("p", Kind.PROMPT, "hi")], "other", parent="one", relation="subagent"
    )

    assert [member.id for member in history.family(other)] == ["other", "one"]
    assert [member.id for member in history.lineage(other)] == ["other", "one"]


def test_an_empty_history_file_is_damage_and_is_left_alone(cli):
    history, _ = stored([Event("p", Kind.PROMPT, "hi")])
    history.database.close()
    path = folders.data() / "history.db"
    path.write_bytes(b"")

    outcome = cli("list")

    assert outcome.status != 0
    assert "is damaged (it is empty)" in outcome.err
    assert path.stat().st_size == 0
    path.unlink()
    assert cli("list").status == 0


def test_a_first_run_that_is_killed_leaves_no_damage(monkeypatch):
    def killed(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Database, "use_wal", killed)
        with pytest.raises(KeyboardInterrupt):
            History()

    assert (folders.data() / "history.db").stat().st_size == 0
    assert History().sessions() == []
