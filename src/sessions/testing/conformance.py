"""What every indexer must do, shown on its fixture."""

import re
import shutil
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import pytest

from sessions import folders
from sessions.indexers import plugins, registry
from sessions.indexers.base.scan import Home
from sessions.ingest.discover import Environment
from sessions.ledger.load import load_ledger
from sessions.model.events import Event, Kind, Status, Todo
from sessions.model.session import Session
from sessions.store.history import History
from sessions.testing import story
from sessions.testing.damage import encode_badly
from sessions.testing.disk import Disk
from sessions.testing.fixture import Fixture
from sessions.testing.reading import failures_of, indexed, problems_of
from sessions.testing.story import STORY

_LOOSENING = re.compile(r"yolo|danger|bypass|skip|approve(?! false)|--allow|--force|--yes")
_HOME_VARIABLES = ("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA")


class Stored(NamedTuple):
    session: Session
    events: list[Event]


class Conformance:
    """Subclass it as `TestSomething`, and set `fixture`. Each test runs in an empty home."""

    fixture: type[Fixture]
    damaged_sessions = 3  # Raise it for a longer search for crashes.

    @pytest.fixture
    def tested_fixture(self) -> type[Fixture]:
        """Override it with `params` to test several."""
        return self.fixture

    @pytest.fixture(autouse=True)
    def _empty_home(
        self,
        tested_fixture: type[Fixture],
        tmp_path_factory: pytest.TempPathFactory,
        monkeypatch: pytest.MonkeyPatch,
    ) -> None:
        self.fixture = tested_fixture
        self.home = tmp_path_factory.mktemp("home").resolve()
        self.project = str(self.home / "shop")
        Path(self.project).mkdir()
        monkeypatch.chdir(self.project)
        for name in folders.VARIABLES:
            monkeypatch.delenv(name, raising=False)
        for name in _HOME_VARIABLES:
            monkeypatch.setenv(name, str(self.home))
        if self.fixture.agent not in registry.BUILT_IN:
            plugins.refresh()
        for name in self._variables_that_move_the_logs():
            monkeypatch.delenv(name, raising=False)

    def test_the_agent_is_started_with_its_prompt_and_its_approvals_intact(self) -> None:
        agent = registry.agent(self.fixture.agent)

        assert agent.name == self.fixture.agent
        assert not _loosens(agent.resume)
        if agent.launch:
            assert agent.launch.stdin or {"{prompt}", "{file}"} & set(agent.launch.argv)
            assert not _loosens(agent.launch.argv)

    def test_the_story_is_read(self) -> None:
        self._write_story()

        history = indexed(self.fixture.agent)

        assert problems_of(history) == {}
        stored = _contents(history)
        assert stored, "No session was found"
        main = stored[0].session
        events = [event for session, own in stored if not session.parent for event in own]
        assert {session.cwd for session, _ in stored} == {self.project}
        assert main.title.startswith("Fix the parser")
        assert (main.tokens.input > 0) == self.fixture.counts_tokens
        assert not any(event.undone or event.inherited for event in events)
        _check_dialogue(events)
        _check_commands(events, self.fixture.outcomes)
        _check_other_calls(events, self.fixture)
        if self.fixture.can("subagent"):
            _check_subagent(main, events, stored[-1])
        if self.fixture.can("compaction"):
            _check_compaction(history, main, events, self.fixture)

    def test_a_log_read_after_every_write_equals_one_read_whole(self) -> None:
        agent = self.fixture.agent
        history = indexed(agent)
        with Disk(self.home, on_write=partial(indexed, agent, history)) as disk:
            self.fixture(disk, self.project).play(STORY)
        in_pieces = _comparable(indexed(agent, history))
        assert problems_of(history) == {}
        history.database.close()
        shutil.rmtree(folders.data())
        plugins.refresh()

        whole = _comparable(indexed(agent))

        assert in_pieces == whole
        for _, events in whole.values():
            assert len({event.key for event in events}) == len(events) > 0

    def test_reading_leaves_the_logs_as_they_were(self) -> None:
        self._write_story()
        before = self._files_of_others()

        assert _contents(indexed(self.fixture.agent))
        assert self._files_of_others() == before

    def test_damage_and_odd_fields_cost_only_their_own_records(self) -> None:
        agent = self.fixture.agent
        chance = Random(self.fixture.__name__)
        history = indexed(agent)

        def read_now_and_then() -> None:
            if chance.random() < 0.1:
                assert failures_of(indexed(agent, history)) == []

        intact = story.OPENING._replace(text="An intact session")
        with Disk(self.home, read_now_and_then, partial(encode_badly, chance)) as disk:
            for number in range(1, self.damaged_sessions + 1):
                self.fixture(disk, self.project, number).play(STORY)
            disk.encode = msgspec.json.encode
            self.fixture(disk, self.project, self.damaged_sessions + 1).play([intact, *STORY[1:]])

        indexed(agent, history)

        assert failures_of(history) == []
        assert intact.text in [session.title for session, _ in _contents(history)]

    def _write_story(self) -> None:
        with Disk(self.home) as disk:
            self.fixture(disk, self.project).play(STORY)

    def _files_of_others(self) -> dict[Path, bytes]:
        ours = {folders.data(), folders.cache()}
        files = [path for path in self.home.rglob("*") if path.is_file()]
        return {path: path.read_bytes() for path in files if ours.isdisjoint(path.parents)}

    def _variables_that_move_the_logs(self) -> set[str]:
        """One that is set hides those that the agent would ask for next, so none has a value."""
        environment = _Unset()
        list(registry.agent(self.fixture.agent).roots(Home(str(self.home), environment)))
        return environment.asked.difference(_HOME_VARIABLES)


class _Unset(Environment):
    def get(self, name: str, default: str = "") -> str:  # type: ignore[override]
        self.asked.add(name)
        return default


def _loosens(argv: tuple[str, ...]) -> bool:
    return bool(_LOOSENING.search(" ".join(argv))) or "-y" in argv


def _contents(history: History) -> list[Stored]:
    """The main sessions first, by age."""
    sessions = history.sessions(subagents=True)
    ordered = sorted(sessions, key=lambda session: (session.relation, session.started))
    return [Stored(session, list(history.events(session.number))) for session in ordered]


def _comparable(history: History) -> dict[str, Stored]:
    """The contents, less what tells when, and in how many goes, a session was stored."""
    ignored = {"number": 0, "revision": 0, "started": 0, "updated": 0}
    return {
        session.id: Stored(msgspec.structs.replace(session, **ignored), events)
        for session, events in _contents(history)
    }


def _of_kind(events: list[Event], *kinds: Kind) -> list[Event]:
    return [event for event in events if event.kind in kinds]


def _texts(events: list[Event], kind: Kind) -> list[str]:
    return [event.text for event in _of_kind(events, kind)]


def _check_dialogue(events: list[Event]) -> None:
    assert _texts(events, Kind.PROMPT) == [story.OPENING.text, "Go on.", "Go on."]
    assert _texts(events, Kind.REPLY)[-3:] == ["All tests pass.", "Done.", "Done."]


def _check_commands(events: list[Event], outcomes: bool) -> None:
    assert _texts(events, Kind.COMMAND) == ["pytest -q", "pytest -q"]
    failed, passed = _of_kind(events, Kind.COMMAND)
    assert passed.status is Status.OK
    if outcomes:
        assert (failed.status, failed.output.strip()) == (Status.ERROR, story.FAILURE)
        assert (passed.exit_code, passed.output.strip()) == (0, story.SUCCESS)
    else:
        assert passed.exit_code is None


def _check_other_calls(events: list[Event], fixture: type[Fixture]) -> None:
    if fixture.can("read"):
        assert _texts(events, Kind.READ) == ["src/parser.py"]
    if fixture.can("edit"):
        [[change]] = [event.changes for event in _of_kind(events, Kind.EDIT)]
        assert (change.path, change.action) == ("src/parser.py", "update")
        assert "-limit = 1\n+limit = 2" in change.diff
    if fixture.can("todos"):
        done, left = story.TODOS
        assert _of_kind(events, Kind.TODOS)[-1].todos == [Todo(done, "completed"), Todo(left)]
    if fixture.can("goal"):
        goals = [(goal.text, goal.status) for goal in _of_kind(events, Kind.GOAL)]
        assert goals == [(story.GOAL.text, Status.RUNNING)]


def _check_subagent(main: Session, events: list[Event], child: Stored) -> None:
    task, report = _of_kind(child.events, Kind.TASK, Kind.REPLY)
    assert (child.session.parent, child.session.relation) == (main.id, "subagent")
    assert story.DELEGATION.text in task.text
    assert report.text == story.DELEGATION.output
    assert all(call.child in ("", child.session.id) for call in events)


def _check_compaction(
    history: History, main: Session, events: list[Event], fixture: type[Fixture]
) -> None:
    [summary] = _of_kind(events, Kind.COMPACTION)
    assert summary.compaction
    assert summary.compaction.readable == fixture.readable_summary
    assert (story.SUMMARY in summary.text) == fixture.readable_summary
    ledger = load_ledger(history, main)
    [rule] = [obligation for obligation in ledger.obligations if obligation.text == story.RULE]
    assert (rule.id in ledger.compactions[0].kept) == fixture.keeps_rule
