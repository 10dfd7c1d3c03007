import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sessions.model.batch import Amend, Retract
from sessions.model.events import Event, FileChange, Kind
from sessions.search.engine import Searcher
from sessions.search.filters import Selector
from sessions.store.history import History
from sessions.store.writer import rename
from tests.search.support import found, ran, results, said
from tests.support import stored

DAY = 86_400


@pytest.fixture
def corpus():
    edit = Event(
        "e",
        Kind.EDIT,
        "/code/shop/cart.py",
        changes=[FileChange("/code/shop/cart.py", diff="+rebate = 1")],
    )
    shop = [
        said("Never change the signature of getUserName, see PROJ-1432"),
        ran("rm -r debug.log", "zygote gone"),
        edit,
    ]
    stored(shop, "shop", cwd="/code/shop", branch="feature/discount")
    old = time.time() - 40 * DAY
    web = [
        said("重构登录流程，顺便清理调试日志", time=old),
        said("ログイン画面 로그인을 café load_user_profile", "q", time=old),
    ]
    stored(web, "web", agent="claude", cwd="/code/web", branch="main")


@pytest.mark.parametrize(
    ("query", "session"),
    [
        ("signature", "shop"),
        ("SIGNAT", "shop"),
        ("signatrue", "shop"),
        ("isgnature", "shop"),
        ("zignatrue", "shop"),
        ("changing signatures", "shop"),
        ("username", "shop"),
        ("get_user_name", "shop"),
        ("proj-1432", "shop"),
        ("1432", "shop"),
        ("rm -r", "shop"),
        ("debug.log", "shop"),
        ("zygote", "shop"),
        ("zygoet", "shop"),
        ("rebate", "shop"),
        ("signature zygote cart", "shop"),
        ('"change the signature"', "shop"),
        ("调试", "web"),
        ("清理日志", "web"),
        ("ログイン", "web"),
        ("로그인", "web"),
        ("cafe", "web"),
        ("userProfile", "web"),
        ("agent:claude", "web"),
        ("-agent:claude", "shop"),
        ("project:shop", "shop"),
        ("branch:discount", "shop"),
        ("since:1w", "shop"),
        ("until:1w", "web"),
        ("user -signature", "web"),
        ("in:output zygote", "shop"),
        ("file:cart.py", "shop"),
        ("file:shop/cart.py", "shop"),
        ("file:debug.log", "shop"),
    ],
)
def test_finds(corpus, query, session):
    assert found(query) == [session]


@pytest.mark.parametrize(
    "query",
    [
        "xylophone",
        '"signature the change"',
        '"gone rebate"',
        "in:prompts zygote",
        "file:web/cart.py",
        "PROJ-1433x",
    ],
)
def test_finds_nothing(corpus, query):
    assert found(query) == []


def test_says_which_spelling_it_used_and_highlights_it(corpus):
    answer = results("signatrue")
    [hit] = answer.hits
    assert answer.corrections == {"signatrue": "signature"}
    assert [hit.snippet[start:end] for start, end in hit.spans] == ["signature"]


def test_a_hit_in_tool_output_opens_at_its_own_step(corpus):
    assert [(hit.step, hit.snippet) for hit in results("zygote").hits] == [(2, "zygote gone")]


def test_a_typo_in_the_logs_does_not_hide_the_word_that_was_meant():
    stored([ran("make", "recieve")], "typo")
    stored([said("receive the webhook"), said("receive it twice", "q")], "meant")
    assert found("recieve") == ["meant", "typo"]


def test_the_persons_words_outrank_replays_subagents_and_output():
    stored([ran("make", "flaky websocket")], "output")
    stored([said("flaky websocket")], "own")
    stored([said("flaky websocket", inherited=True)], "fork", parent="own", relation="fork")
    stored([Event("t", Kind.TASK, "flaky websocket")], "child", parent="own", relation="subagent")
    order = found("flaky websocket")
    assert (order[0], len(order)) == ("own", 4)


def test_words_together_outrank_words_apart():
    stored([said("retry the upload")], "together")
    stored([said("retry it"), said("the upload", "q")], "apart")
    assert found("retry upload") == ["together", "apart"]


def test_one_wrong_word_among_several_is_forgiven_and_named(corpus):
    answer = results("never change signature xylophone")
    assert len(answer.hits) == 1
    assert "xylophone" in answer.notes[0]


def test_a_filter_value_that_means_nothing_is_explained(corpus):
    answer = results("since:whenever")
    assert not answer.hits
    assert "3d" in answer.notes[0]


def test_a_finding_is_not_taken_for_a_longer_one_that_begins_alike(corpus, monkeypatch):
    asked = []
    monkeypatch.setattr(Selector, "_having", lambda _, finding: asked.append(finding) or set())
    results("has:unchecked has:unchecked-c has:loops")
    assert asked == ["unchecked", "unchecked-commit", "loop"]


def test_the_index_follows_amendments_retractions_and_renames():
    history, session = stored([said("alpha"), ran("make"), said("gamma", "g")])
    assert found("gamma") == ["s1"]
    stored([Amend("c", {"output": "omega"}), Retract("g")])
    rename(history, session, "Walrus")
    assert (found("gamma"), found("omega"), found("walrus")) == ([], ["s1"], ["s1"])


def test_completes_filters(corpus):
    searcher = Searcher(History())
    assert searcher.completions("x pro") == ["x project:"]
    assert searcher.completions("x project:s") == ["x project:shop"]
    assert searcher.completions("has:fa") == ["has:false-claim", "has:failing-check"]


SYNTAX = [
    '"',
    "*",
    "-",
    "(",
    ")",
    " OR ",
    " NEAR ",
    ":",
    "in:",
    "since:",
    "file:",
    "project:",
    "agent:",
    "\\",
    "'",
]


@settings(
    derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(
    st.lists(
        st.sampled_from([*SYNTAX, " ", "signature", "调", "\ud800", "\0"]) | st.text(max_size=5),
        max_size=8,
    )
)
def test_no_query_is_an_error(corpus, pieces):
    assert set(found("".join(pieces))) <= {"shop", "web"}


def test_the_command_takes_exclusions_and_prints_json(corpus, cli):
    [hit] = cli("search", "user", "-signature", "--limit", "5", "--json").json
    assert (hit["id"], hit["agent"], hit["step"]) == ("web", "claude", 2)
