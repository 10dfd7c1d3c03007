"""What a search does when there is much to search. The thresholds are lowered to get there."""

import subprocess
import sys
import time

import pytest

from sessions.search import postings, refresh
from sessions.store.history import History
from tests.search.support import found, ran, replied, results, said
from tests.support import stored


@pytest.fixture
def crowded(monkeypatch):
    monkeypatch.setattr(postings, "_MANY", 5)
    monkeypatch.setattr(postings, "_MANY_WHEN_QUICK", 5)
    monkeypatch.setattr(postings, "_ENOUGH_ASKED", 3)
    for number in range(4):
        stored([said("deploy it"), said("the server", "q")], f"asked{number}")
    for number in range(4):
        stored([said("go"), ran("deploy"), ran("make", "server", "d")], f"ran{number}")
    stored([said("deploy"), said("server", "q"), replied("deploy server zebra")], "together")
    stored([said("zebra")], "alone", cwd="/code/zoo")
    stored([said("go"), ran("deploy")], "far", cwd="/code/far")


def test_a_common_word_is_counted_in_every_session(crowded):
    answer = results("deploy")
    assert (answer.total, len(answer.hits), answer.rough) == (10, 10, False)


@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize("query", ["deploy server", "zebra deploy", "zebra deploy server"])
def test_common_words_are_found_together(crowded, query, quick):
    first = results(query, quick=quick).hits[0]
    assert first.snippet == "deploy server zebra"


def test_a_common_word_is_still_needed_and_still_excludes(crowded):
    assert found("zebra deploy") == ["together"]
    assert found("zebra -deploy", quick=True) == ["alone"]
    assert found('zebra "deploy"', quick=True) == ["together"]


def test_a_quick_search_says_when_it_is_rough(crowded):
    assert results("deploy", quick=True).rough
    assert results("zebra d", quick=True).rough
    assert not results("zebra", quick=True).rough


def test_a_quick_search_looks_further_before_it_finds_nothing(crowded):
    assert found("deploy", quick=True, project="/code/far") == ["far"]


@pytest.fixture
def backlog(monkeypatch):
    monkeypatch.setattr(refresh, "_MANY_BLOCKS", 2)
    stored([said("fix the webhook")], "talk")
    stored([said("go"), ran("make", "webhook zygote")], "output")


def test_a_first_search_answers_before_the_output_is_in_and_says_so(backlog, cli):
    answer = cli("search", "webhook", "--json")
    assert [hit["id"] for hit in answer.json] == ["talk"]
    assert "in the background" in answer.err
    deadline = time.monotonic() + 60
    while refresh.is_output_behind(History().database) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not refresh.is_output_behind(History().database)


@pytest.mark.parametrize(("query", "session"), [("zygote", "output"), ("webhook -zygote", "talk")])
def test_a_first_search_waits_when_its_answer_depends_on_the_output(backlog, cli, query, session):
    answer = cli("search", *query.split(), "--json")
    assert ([hit["id"] for hit in answer.json], answer.err) == ([session], "")


def test_the_next_search_finishes_what_a_first_one_left(backlog, cli):
    refresh.refresh(History().database, talk_first=True)
    assert len(cli("search", "webhook", "--json").json) == 2


def modules_of_a_search(folder):
    probe = (
        "import sys; from sessions.cli.main import main; main(['search', 'x']); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", probe], cwd=folder, capture_output=True, text=True)
    return set(done.stdout.split())


def test_a_new_folder_loads_an_indexer_only_if_it_holds_that_agents_logs(tmp_path, monkeypatch):
    for name in ("first", "second", "chat/.git", "chat/src"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "chat/.aider.chat.history.md").write_text(
        "# aider chat started at 2026-05-31 10:00:00\n\n#### tame the walrus\n\nDone.\n"
    )
    monkeypatch.setattr("sessions.ingest.discover._SETTLED_NANOSECONDS", -(10**9))
    monkeypatch.chdir(tmp_path / "first")
    assert found("walrus") == []
    loaded = modules_of_a_search(tmp_path / "second")
    assert "sessions.search.engine" in loaded
    assert not loaded & {"sessions.indexers.aider", "msgspec", "zstandard"}
    monkeypatch.chdir(tmp_path / "chat/src")
    assert len(found("walrus")) == 1
