"""Finding a session from what a person remembers of it."""

import pytest

from sessions.search.inflection import inflections
from tests.search.support import found, highlighted, ran, replied, results, said
from tests.support import stored


@pytest.fixture
def corpus():
    stored([said("The invoice export hangs on large accounts"), replied("Fixed the file.")], "hang")
    stored([said("Fix the file that the tests read, when it is large")], "plain")
    stored([said("Fix the login file"), replied("That was where we broke the tests.")], "login")


def test_a_sentence_finds_the_session_with_its_rare_words(corpus):
    assert found("that time when we were exporting invoices and it hung") == ["hang"]


def test_words_that_are_nowhere_cost_nothing_and_are_named(corpus):
    answer = results("invoice export zeppelin quagmire xylophone")
    assert len(answer.hits) == 1
    assert answer.notes == ("Not found: zeppelin quagmire xylophone",)


def test_a_session_with_every_word_far_apart_follows_one_with_most_together():
    words = ["rotate", "signing", "keys", "problem"]
    stored([ran("make", word, key=word) for word in words], "apart")
    stored([said("rotate the signing keys")], "together")
    assert found(" ".join(words)) == ["together", "apart"]
    assert results(" ".join(words)).notes == ("The first lacks: problem",)


def test_two_words_are_both_needed(corpus):
    assert found("fix login") == ["login"]
    answer = results("login xylophone")
    assert (answer.hits, answer.notes) == ([], ("Not found: xylophone",))


def test_weak_matches_are_cut_off_and_not_counted(corpus):
    answer = results("fix file invoice export accounts")
    assert (len(answer.hits), answer.total) == (1, 1)


def test_a_session_about_the_words_outranks_a_long_one_that_mentions_them():
    filler = [ran("make", key=f"c{step}") for step in range(600)]
    stored([said("the parser"), said("its cache", "q"), *filler], "long")
    stored([said("the parser"), said("its cache", "q"), replied("parser again")], "about")
    assert found("parser cache") == ["about", "long"]


def test_phrases_and_exclusions_stay_strict(corpus):
    assert found('invoice export accounts "small accounts"') == []
    assert found('"invoice exports"') == []
    assert found("invoice export accounts -large") == []
    assert found("invoice export accounts -hanging") == ["hang"]


def test_function_words_alone_are_still_searched_for(corpus):
    assert found("that was where")[0] == "login"


def test_a_chinese_sentence_needs_only_some_of_its_words():
    stored([said("请重构登录流程，顺便清理调试日志")], "login")
    stored([said("把那个页面的颜色改了")], "colour")
    assert found("那次把登录流程重构了的会话") == ["login"]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("invo", ["invoice"]),
        ("hanging", ["hangs"]),
        ("the export on accounts", ["export", "accounts"]),
        ("user", ["User"]),
        ('"port"', ["port"]),
    ],
)
def test_whole_words_are_highlighted(query, words):
    stored([said("The invoice export hangs on accounts: getUserName, port portal")])
    assert highlighted(query) == words


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("stopped", "stopping"),
        ("queries", "query"),
        ("caching", "caches"),
        ("migration", "migrated"),
        ("deployment", "deploying"),
        ("hung", "hangs"),
        ("committed", "commits"),
    ],
)
def test_a_word_finds_its_other_forms(one, other):
    assert other in inflections(one)


@pytest.mark.parametrize(
    ("one", "other"), [("state", "station"), ("not", "notes"), ("hop", "hoping")]
)
def test_unrelated_words_do_not(one, other):
    assert other not in inflections(one)
    assert one not in inflections(other)
