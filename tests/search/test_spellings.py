"""The same thing, written another way or in another place."""

import unicodedata

import pytest

from sessions.model.events import Event, FileChange, Kind
from tests.search.support import found, highlighted, ran, results, said
from tests.support import stored

HASH = "4be91c07d2aa63f05e8d41b7c9a0f3e2d6578c1b"
FORMS = ("NFC", "NFD")


def edited(path, diff=""):
    return Event("e", Kind.EDIT, path, changes=[FileChange(path, diff=diff)])


@pytest.mark.parametrize("logged", FORMS)
@pytest.mark.parametrize("typed", FORMS)
@pytest.mark.parametrize("word", ["réservé", "nghiệm", "ダウンロード", "로그인", "новый", "ọ̀rọ̀"])
def test_composed_and_decomposed_text_are_alike(word, logged, typed):
    written = unicodedata.normalize(logged, word)
    stored([said(f"Déjà: {written} ok")])
    assert highlighted(unicodedata.normalize(typed, word)) == [written]


def test_a_word_typed_without_its_accents_is_highlighted():
    stored([said("un café noir")])
    assert highlighted("cafe") == ["café"]


@pytest.mark.parametrize("query", ["project:crèche", "branch:été", "file:reçu.txt"])
@pytest.mark.parametrize(("logged", "typed"), [FORMS, FORMS[::-1]])
def test_filters_take_either_form(query, logged, typed):
    folder, branch, name = unicodedata.normalize(logged, "/code/crèche été reçu.txt").split()
    stored([said("go"), edited(f"{folder}/{name}")], cwd=folder, branch=branch)
    assert found(unicodedata.normalize(typed, query)) == ["s1"]


@pytest.mark.parametrize("printed", [7, 12, 40])
@pytest.mark.parametrize("typed", [4, 7, 9, 40])
def test_a_commit_is_found_by_a_hash_of_any_length(printed, typed):
    stored([said("go"), ran("git commit", f"[main {HASH[:printed]}] Split")])
    assert highlighted(HASH[:typed]) == [HASH[:printed]]


def test_another_hash_or_a_longer_number_is_not_that_commit():
    stored([said("go"), ran("git log", f"{HASH[:12]} 1234567")])
    assert found(HASH[:8] + "0" * 32) == []
    assert found("123456789") == []


def test_a_diff_is_in_edits_and_not_in_output():
    stored([said("go"), ran("make", "zygote"), edited("/code/a.py", "+rebate = 1")])
    assert [(hit.step, hit.snippet) for hit in results("rebate in:edits").hits] == [
        (3, "+rebate = 1")
    ]
    assert found("rebate in:output") == []
    assert found("rebate -in:edits") == []
    assert found("zygote in:edits") == []
