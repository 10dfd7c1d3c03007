"""Titles that say what a session is about."""

import pytest

from sessions.model.events import Event, Kind
from sessions.model.titles import title_from
from tests.support import stored


@pytest.mark.parametrize(
    ("prompt", "title"),
    [
        ("Implement the following plan:\n\n# Plan: Round prices\n\n## Context\nx", "Round prices"),
        ("PLEASE IMPLEMENT THIS PLAN:\n# Plan\n## Summary\nRound prices.", "Round prices."),
        ("Fix https://github.com/acme/shop/issues/12, please", "Fix shop#12, please"),
        ("See [https://github.com/a/shop/pull/3](https://github.com/a/shop/pull/3)", "See shop#3"),
        ("Why did https://github.com/a/shop/actions/runs/9 fail?", "Why did shop actions fail?"),
        ("Read [the guide](https://example.org/a) first", "Read the guide first"),
        ("看看https://www.example.org/a?b=1为什么打不开", "看看example.org为什么打不开"),
        ("**Urgent**: fix `total()`\n- now\n- well", "Urgent: fix total() now well"),
        ("Why?\n```\nTraceback\n```\nIt worked", "Why? It worked"),
        ("[Image #1] The button is off", "The button is off"),
        ("Run /home/someone/projects/shop/docs/plans/rounding.md", "Run rounding.md"),
        (
            "Lint src/*.py and tests/*.py, as 2 * 3 * 4",
            "Lint src/*.py and tests/*.py, as 2 * 3 * 4",
        ),
        ("Fix __init__.py for #12", "Fix __init__.py for #12"),
        ("```\nls -l\n```", "ls -l"),
    ],
)
def test_a_title_is_plain_words(prompt, title):
    assert title_from(prompt) == title


def test_a_greeting_serves_only_until_a_prompt_says_more():
    def title_after(text):
        return stored([Event(text, Kind.PROMPT, text)])[1].title

    assert title_after("hi") == "hi"
    assert title_after("/model small") == "hi"
    assert title_after("Fix the cart") == "Fix the cart"
    assert title_after("And the docs") == "Fix the cart"


def test_a_session_of_one_skill_is_named_after_it_and_not_after_an_answer():
    events = [
        Event("a", Kind.PROMPT, "/review"),
        Event("b", Kind.SKILL, "Read the diff.", name="review"),
        Event("c", Kind.PROMPT, "Y"),
    ]
    assert stored(events)[1].title == "/review"
