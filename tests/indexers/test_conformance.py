"""What every indexer must do, shown on each agent's fixture."""

import random
import re
import shutil

import msgspec
import pytest

from sessions import folders
from sessions.indexers import registry
from sessions.ledger.load import load_ledger
from sessions.model.events import Kind, Status, Todo
from tests.indexers.fixtures import fixtures
from tests.indexers.fixtures.base import FAILURE, RULE, STORY, SUCCESS, SUMMARY, TODOS
from tests.indexers.fixtures.disk import Disk
from tests.indexers.support import indexed, problems_of

ODD_VALUES = (
    None,
    True,
    -1,
    0.5,
    10**30,
    "",
    "odd",
    "\0",
    [],
    [None],
    [[1]],
    ["odd"],
    {},
    {"text": 1},
    {"type": {}},
)
LOOSENING = re.compile(r"yolo|danger|bypass|skip|approve|--allow|--force|--yes|^-y$")
SEEDS = range(3)


@pytest.fixture(params=fixtures(), ids=lambda fixture: fixture.__name__)
def fixture(request):
    return request.param


@pytest.fixture
def project(home, monkeypatch):
    (home / "shop").mkdir()
    monkeypatch.chdir(home / "shop")
    return str(home / "shop")


def contents(history):
    sessions = sorted(
        history.sessions(subagents=True), key=lambda session: (session.relation, session.started)
    )
    return [(session, list(history.events(session.number))) for session in sessions]


def of_kind(events, kind):
    return [event for event in events if event.kind is kind]


def test_every_agent_has_a_fixture():
    assert {fixture.agent for fixture in fixtures()} == set(registry.names())


@pytest.mark.parametrize("name", registry.names())
def test_an_agent_is_started_with_its_prompt_and_with_its_approvals_intact(name):
    agent = registry.agent(name)
    launch = agent.launch.argv if agent.launch else ()

    assert agent.name == name
    assert not launch or agent.launch.stdin or {"{prompt}", "{file}"} & set(launch)
    assert not any(map(LOOSENING.search, (*launch, *agent.resume)))


def test_the_story_is_read(fixture, home, project):
    with Disk(home) as disk:
        fixture(disk, project).play(STORY)

    history = indexed(fixture.agent)

    assert problems_of(history) == {}
    sessions = contents(history)
    main = sessions[0][0]
    events = [event for session, events in sessions if not session.parent for event in events]
    assert {session.cwd for session, _ in sessions} == {project}
    assert main.title.startswith("Fix the parser")
    assert [event.text for event in of_kind(events, Kind.PROMPT)] == [
        STORY[0].text,
        "Go on.",
        "Go on.",
    ]
    assert [event.text for event in of_kind(events, Kind.REPLY)][-3:] == [
        "All tests pass.",
        "Done.",
        "Done.",
    ]
    assert (main.tokens.input > 0) == fixture.counts_tokens
    assert not any(event.undone or event.inherited for event in events)
    failed, passed = of_kind(events, Kind.COMMAND)
    assert failed.text == passed.text == "pytest -q"
    if fixture.outcomes:
        assert (failed.status, failed.output.strip()) == (Status.ERROR, FAILURE)
        assert (passed.status, passed.exit_code, passed.output.strip()) == (Status.OK, 0, SUCCESS)
    else:
        assert (passed.status, passed.exit_code) == (Status.OK, None)
    if fixture.can("read"):
        assert [event.text for event in of_kind(events, Kind.READ)] == ["src/parser.py"]
    if fixture.can("edit"):
        [[change]] = [event.changes for event in of_kind(events, Kind.EDIT)]
        assert (change.path, change.action) == ("src/parser.py", "update")
        assert "-limit = 1\n+limit = 2" in change.diff
    if fixture.can("todos"):
        assert of_kind(events, Kind.TODOS)[-1].todos == [
            Todo(TODOS[0], "completed"),
            Todo(TODOS[1]),
        ]
    if fixture.can("goal"):
        assert [(goal.text, goal.status) for goal in of_kind(events, Kind.GOAL)] == [
            (STORY[1].text, Status.RUNNING)
        ]
    if fixture.can("subagent"):
        child = sessions[-1][0]
        (task, report) = [each for each in sessions[-1][1] if each.kind in ("task", "reply")]
        assert (child.parent, child.relation) == (main.id, "subagent")
        assert STORY[3].text in task.text
        assert report.text == STORY[3].output
        assert all(call.child in ("", child.id) for call in events)
    if fixture.can("compaction"):
        [compaction] = of_kind(events, Kind.COMPACTION)
        assert (
            compaction.compaction.readable
            == (SUMMARY in compaction.text)
            == fixture.readable_summary
        )
        ledger = load_ledger(history, main)
        [rule] = [each.id for each in ledger.obligations if each.text == RULE]
        assert (rule in ledger.compactions[0].kept) == fixture.keeps_rule


def test_a_log_read_after_every_write_equals_one_read_whole(fixture, home, project):
    def comparable(history):
        """Less what tells when, and in how many goes, a session was stored."""
        ignored = {"number": 0, "revision": 0, "started": 0, "updated": 0}
        return {
            session.id: (msgspec.structs.replace(session, **ignored), events)
            for session, events in contents(history)
        }

    history = indexed(fixture.agent)
    with Disk(home, on_write=lambda: indexed(fixture.agent, history)) as disk:
        fixture(disk, project).play(STORY)
    in_pieces = comparable(indexed(fixture.agent, history))
    assert problems_of(history) == {}
    history.database.close()
    shutil.rmtree(folders.data())

    whole = comparable(indexed(fixture.agent))

    assert in_pieces == whole
    for _, events in whole.values():
        assert len({event.key for event in events}) == len(events) > 0


def test_reading_leaves_the_logs_as_they_were(fixture, home, project):
    def files():
        ours = folders.data()
        return {
            path: path.read_bytes()
            for path in home.rglob("*")
            if path.is_file() and ours not in path.parents
        }

    with Disk(home) as disk:
        fixture(disk, project).play(STORY)
    before = files()

    assert contents(indexed(fixture.agent))
    assert files() == before


def spoiled(chance, value, rate):
    """`value` with some fields left out, and some of another type."""
    if chance.random() < rate:
        return chance.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {
            name: spoiled(chance, item, rate)
            for name, item in value.items()
            if chance.random() > rate / 3
        }
    return [spoiled(chance, item, rate) for item in value] if isinstance(value, list) else value


def damaged(chance, raw):
    """`raw`, sometimes torn or with bytes that do not belong."""
    at = chance.randrange(len(raw))
    junk = chance.choice((b"\xff\xfe", b"\0" * 9, b"\n", b'"', b"\\ud83d", b"[" * 2000))
    return chance.choices((raw, raw[:at], raw[:at] + junk + raw[at:]), (8, 1, 1))[0]


def test_damage_and_odd_fields_cost_only_their_own_records(fixture, home, project):
    chance = random.Random(f"{fixture.__name__} {SEEDS}")

    def encode(value):
        rate = chance.choice((0, 0.02, 0.15))
        return damaged(chance, msgspec.json.encode(spoiled(chance, value, rate)))

    def read_now_and_then():
        if chance.random() < 0.1:
            indexed(fixture.agent, history)
            assert history.database.rows("SELECT failure FROM sources WHERE failure != ''") == []

    history = indexed(fixture.agent)
    with Disk(home, read_now_and_then, encode) as disk:
        for number in SEEDS:
            fixture(disk, project, number + 1).play(STORY)
        disk.encode = msgspec.json.encode
        fixture(disk, project, len(SEEDS) + 1).play(
            [STORY[0]._replace(text="An intact session"), *STORY[1:]]
        )

    indexed(fixture.agent, history)

    assert history.database.rows("SELECT failure FROM sources WHERE failure != ''") == []
    assert "An intact session" in [session.title for session, _ in contents(history)]
