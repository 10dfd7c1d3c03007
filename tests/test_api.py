"""The Python API, on the demo's history."""

import doctest
import json
import subprocess
import sys
import time
from datetime import datetime, timedelta

import pytest

import sessions
from sessions import AmbiguousError, Event, Kind, SessionsError, open_history
from sessions.demo.stage import staged
from sessions.indexers import plugins, registry
from sessions.indexers.base.sample import Scene
from sessions.indexers.base.scan import Home
from sessions.ingest import workers
from sessions.model.session import SessionInfo
from tests.generated import DOCS, EXAMPLE
from tests.support import stored

COUPON = "7c1e52"


@pytest.fixture
def demo():
    with staged() as folder:
        yield folder


@pytest.fixture
def history(demo):
    with open_history() as opened:
        yield opened


def write_log(home, session_id, *prompts):
    scenes = [
        Scene(key=f"prompt-{number}", kind=Kind.PROMPT, text=prompt, time=time.time())
        for number, prompt in enumerate(prompts)
    ]
    registry.sample("claude")(Home(str(home)), SessionInfo(id=session_id, cwd=str(home)), scenes)


def run_python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def ids(found):
    return [session.id for session in found]


def test_the_example_prints_findings_and_failures(demo):
    output = run_python(EXAMPLE)

    assert "7c1e52f0 step" in output
    assert "1 x python3 -m unittest" in output


def test_the_page_shows_what_python_prints(demo):
    result = doctest.testfile(str(DOCS / "python.md"), module_relative=False, encoding="utf-8")

    assert result.attempted > 0
    assert result.failed == 0


def test_importing_the_package_loads_nothing_else():
    probe = """
import sys
before = set(sys.modules)
import sessions
print(*set(sys.modules) - before)
"""
    assert run_python("-c", probe).split() == ["sessions"]


@pytest.mark.parametrize("name", sessions.__all__)
def test_every_public_name_exists_and_is_documented(name):
    assert getattr(sessions, name).__name__ == name
    assert name in dir(sessions)
    assert f"`{name}" in (DOCS / "python.md").read_text("utf-8")


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(sessions, "open_future")


def test_the_answers_are_those_of_the_commands(history, cli):
    listed = cli("list", "--all", "--json").json
    hits = cli("search", "cupon", "--json").json
    shown = cli("show", COUPON, "--json").json["events"]
    findings = cli("ledger", COUPON, "--json").json["findings"]

    assert ids(history.sessions(subagents=True)) == [row["id"] for row in listed]
    assert ids(hit.session for hit in history.search("cupon")) == [row["id"] for row in hits]
    assert [event.text for event in history.events(COUPON)] == [row["text"] for row in shown]
    assert ids(history.ledger(COUPON).findings) == [row["id"] for row in findings]


def test_sessions_are_filtered_before_the_limit(history, demo):
    everything = history.sessions()
    codex = [session for session in everything if session.agent == "codex"]
    shop = [session for session in everything if session.cwd == str(demo / "shop")]

    assert history.sessions(agent="codex", limit=1) == codex[:1]
    assert history.sessions(project=demo / "shop" / "docs") == shop
    assert history.sessions(project="shop") == shop
    assert 0 < len(shop) < len(everything)


def test_since_takes_a_text_a_datetime_or_seconds(history):
    hour_ago = datetime.now() - timedelta(hours=1)
    recent = history.sessions(since="1h")

    assert 0 < len(recent) < len(history.sessions())
    assert history.sessions(since=hour_ago) == recent
    assert history.sessions(since=hour_ago.timestamp()) == recent


def test_a_session_is_found_by_prefix_path_or_project(history, demo, monkeypatch):
    session = history.session(COUPON)
    monkeypatch.chdir(demo / "shop")

    assert history.session(demo / session.path) == session
    assert history.session() == session
    assert [child.parent for child in history.subagents(session)] == [session.id]


def test_events_are_chosen_by_kind_and_step(history):
    chosen = history.events(COUPON, kinds=[Kind.EDIT, "command"])

    assert {event.kind for event in chosen} == {Kind.EDIT, Kind.COMMAND}
    assert {event.kind for event in history.events(COUPON, kinds="prompt")} == {Kind.PROMPT}
    assert [event.step for event in history.events(COUPON, first=3, last=5)] == [3, 4, 5]


def test_a_ledger_holds_as_of_a_step(history):
    [broken] = [found for found in history.ledger(COUPON).loud if found.kind == "broken-rule"]

    assert broken.id not in ids(history.ledger(COUPON, at=broken.step - 1).findings)


def test_a_search_tells_its_corrections_and_its_total(history):
    results = history.search("cupon", limit=1)
    start, end = results[0].spans[0]

    assert results.corrections == {"cupon": "coupon"}
    assert history.search("", limit=1).total == len(history.search("")) > 1
    assert results[0].snippet[start:end].lower().startswith("coupon")
    assert not history.search("zzyzzx")


def test_a_search_by_finding_computes_the_ledgers(home):
    commands = [Event("p", Kind.PROMPT, "Never push."), Event("c", Kind.COMMAND, "git push")]
    stored(commands, cwd=str(home))

    with open_history() as history:
        assert [hit.session.id for hit in history.search("has:broken-rule")] == ["s1"]


def test_logs_are_read_on_opening_and_on_refresh_only(home):
    write_log(home, "first", "Paint the fence")
    with open_history(refresh=False) as history:
        assert history.sessions() == []

    with open_history() as history:
        earlier = history.session("first")
        assert not history.search("gate")
        write_log(home, "first", "Paint the fence", "Now oil the gate")
        assert history.session("first").steps == 1

        history.refresh()

        assert history.ledger(earlier).step == 2
        assert history.search("gate")[0].step == 2


def test_opening_looks_for_agents_from_other_packages(monkeypatch):
    scans = []
    monkeypatch.setattr(plugins, "refresh", lambda: scans.append("scanned"))

    open_history(refresh=False).close()

    assert scans == ["scanned"]


def test_a_script_without_a_main_guard_runs_once_through_a_backlog(home):
    count = 500
    for number in range(count):
        write_log(home, f"session-{number}", "Paint the fence")
    assert count * workers._SOURCE_COST_BYTES > workers.SMALL_BYTES
    script = home / "count.py"
    script.write_text("from sessions import open_history\nprint(len(open_history().sessions()))\n")

    assert json.loads(run_python(script)) == count


def test_a_prefix_of_two_ids_names_both():
    for session_id in ("abc-1", "abc-2"):
        stored([Event("p", Kind.PROMPT, "Hello")], session_id)

    with open_history() as history, pytest.raises(AmbiguousError) as raised:
        history.session("abc")

    assert sorted(ids(raised.value.candidates)) == ["abc-1", "abc-2"]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda history: history.events("nothing"), SessionsError, "No session matches"),
        (lambda history: history.ledger("s1", at=2), SessionsError, "no step 2"),
        (lambda history: history.ledger("s1", at=0), SessionsError, "no step 0"),
        (lambda history: history.events("s1", kinds="shell"), ValueError, "shell"),
        (lambda history: history.sessions(since="soon"), ValueError, "no time"),
        (lambda history: history.sessions(limit=-1), ValueError, "at least 1"),
        (lambda history: history.close() or history.sessions(), ValueError, "closed"),
    ],
)
def test_a_mistake_is_explained(call, error, message):
    stored([Event("p", Kind.PROMPT, "Hello")])

    with open_history() as history, pytest.raises(error, match=message):
        call(history)
