"""Two files that share an id or a name never hide or freeze each other."""

import shutil

import pytest

from sessions import folders
from sessions.model.events import Event, Kind
from tests.indexers.support import events_of, indexed, write_lines
from tests.indexers.transcripts import Transcript
from tests.support import stored

STUB = [{"type": "last-prompt"}]


def prompts(history, session_id="s1"):
    return [event.text for event in events_of(history, session_id) if event.kind == "prompt"]


@pytest.fixture
def backup(home):
    """Copies the agent's folder to a second home."""
    folders.config_file().parent.mkdir(parents=True, exist_ok=True)
    folders.config_file().write_text('homes = ["~/backup"]\n')
    return lambda: shutil.copytree(home / ".claude", home / "backup/.claude", dirs_exist_ok=True)


@pytest.mark.parametrize("folder", ["-a-tree", "-z-tree"])
def test_a_stub_hides_nothing(home, folder):
    log = Transcript("s1").turn("One")
    path = log.save(home)
    write_lines(home / ".claude/projects" / folder / "s1.jsonl", STUB)
    indexed()
    log.turn("Two").save(home)

    history = indexed()

    assert prompts(history) == ["One", "Two"]
    assert [session.path for session in history.sessions()] == [str(path)]


def test_a_log_is_followed_when_it_moves_and_leaves_a_stub(home):
    old = Transcript("s1").turn("One").save(home)
    indexed()
    new = write_lines(home / ".claude/projects/-tree/s1.jsonl", [])
    shutil.move(old, new)
    write_lines(old, STUB)

    session = indexed().find("s1")

    assert (session.path, session.cwd, session.tokens.input) == (str(new), "/shop", 100)


def test_a_backup_neither_freezes_the_log_nor_takes_it_back(home, backup):
    log = Transcript("s1").turn("One").turn("A wrong turn")
    path = log.save(home)
    backup()
    assert indexed().find("s1").path == str(path)
    log.user("Two", parentUuid=log.rows[1]["uuid"]).save(home)
    backup()
    log.turn("Three").save(home)

    history = indexed()

    events = events_of(history, "s1")
    assert [event.text for event in events if not event.undone] == [
        "One",
        "Done.",
        "Two",
        "Three",
        "Done.",
    ]
    assert [(session.path, session.tokens.input) for session in history.sessions()] == [
        (str(path), 300)
    ]


def test_work_that_goes_on_in_either_copy_is_read(home, backup):
    log = Transcript("s1").turn("One")
    log.save(home)
    backup()
    indexed()

    log.turn("Two").save(home / "backup")
    assert prompts(indexed()) == ["One", "Two"]
    log.turn("Three").save(home)
    assert prompts(indexed()) == ["One", "Two", "Three"]


def test_a_backup_stands_in_for_a_log_that_is_deleted(home, backup):
    path = Transcript("s1").turn("One").save(home)
    backup()
    indexed()
    path.unlink()

    session = indexed().find("s1")

    assert not session.archived
    assert session.path == str(home / "backup" / path.relative_to(home))


@pytest.mark.parametrize("forgotten", [0, 1])
def test_two_conversations_under_one_name_are_kept_apart(home, backup, cli, forgotten):
    logs = [Transcript("s1", f"/{name}").turn(f"Fix the {name}") for name in ("ship", "tram")]
    for log in logs:
        log.save(home)
    backup()
    indexed()
    for log in logs:
        log.turn("Go on").save(home)

    history = indexed()

    first, second = sorted(history.sessions(), key=lambda session: session.id)
    assert (first.id, second.resume_id) == ("s1", "s1")
    assert sorted(prompts(history, session.id) for session in (first, second)) == [
        ["Fix the ship", "Go on"],
        ["Fix the tram", "Go on"],
    ]
    ids = [first.id, second.id]
    assert cli("forget", ids.pop(forgotten), "--yes").status == 0
    for log in logs:
        log.turn("More").save(home)
    assert [session.id for session in indexed().sessions()] == ids


def test_one_id_in_two_agents_is_named_with_its_agent(cli):
    for agent in ("roo", "kilo"):
        stored([Event("p", Kind.PROMPT, f"For {agent}")], "task-1", agent=agent)

    for ref in ("task-1", "task"):
        assert ":task-1" in cli("show", ref).err
    assert "For roo" in cli("show", "roo:task-1").out
    assert "For kilo" in cli("show", "kilo:task").out
