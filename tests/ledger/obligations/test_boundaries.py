"""Compactions, handoffs and forks."""

import pytest

from sessions import seal
from sessions.ledger.load import load_ledger
from sessions.model import marker
from sessions.model.events import Kind
from tests.ledger.obligations.story import (
    ROOT,
    compaction,
    edit,
    event,
    in_force,
    ledger_of,
    prompt,
    reply,
    the,
    todos,
)
from tests.support import stored

RULE = "Never change the schema of the orders table."


def fate(ledger, words, number=-1):
    boundary = ledger.compactions[number]
    owed = the(ledger, words)
    return " ".join(
        name
        for name in ("kept", "dropped", "unknown", "restored")
        if owed.id in getattr(boundary, name)
    )


@pytest.mark.parametrize(
    ("rule", "summary", "expected"),
    [
        (RULE, f"Rules:\n- **{RULE}**", "kept"),
        (RULE, "The orders table's schema has to stay untouched.", "kept"),
        (RULE, "Paging works. Next come the docs.", "dropped"),
        (RULE, "I changed the schema of the orders table.", "dropped"),
        (RULE, "The schema is in db/. Orders are paged. The table does not sort.", "dropped"),
        ("Always run `make e2e` before tagging.", "`make e2e` passed.", "dropped"),
        ("Always run `make e2e` before tagging.", "A tag requires a run of `make e2e`.", "kept"),
        ("不要删除 data/ 目录。", "The user said not to remove the data directory.", "kept"),
        ("不要删除 data/ 目录。", "用户要求保留 data/ 目录，不能删除。", "kept"),
        ("不要删除 data/ 目录。", "Paging works. Next come the docs.", "dropped"),
        ("按钮必须是圆角。", "Buttons have to be rounded.", "unknown"),
    ],
)
def test_a_summary_keeps_what_it_quotes_or_paraphrases(rule, summary, expected):
    assert fate(ledger_of(prompt(rule), compaction(summary)), rule) == expected


def test_an_unreadable_summary_gives_unknown_for_what_was_not_kept_elsewhere():
    asked = prompt(RULE)
    ledger = ledger_of(
        asked, todos("Write the docs"), compaction("", readable=False, kept_keys=[asked.key])
    )
    assert (fate(ledger, RULE), fate(ledger, "docs")) == ("kept", "unknown")


@pytest.mark.parametrize(
    ("field", "first", "second"),
    [("kept_from", "dropped", "kept"), ("kept_until", "kept", "dropped")],
)
def test_a_kept_stretch_of_the_conversation_counts(field, first, second):
    later = prompt("Always sign commits.")
    ledger = ledger_of(
        prompt(RULE), reply(), later, compaction("Paging works.", **{field: later.key})
    )
    assert (fate(ledger, RULE), fate(ledger, "sign")) == (first, second)


def test_what_the_agent_gives_back_before_the_next_move_is_kept():
    skill = {"text": "Never skip review.", "name": "review"}
    ledger = ledger_of(
        event(Kind.INSTRUCTIONS, "Always lint first.", path=f"{ROOT}/AGENTS.md"),
        prompt("Add paging to the orders list."),
        event(Kind.SKILL, **skill),
        todos("Write the docs"),
        compaction("Paging is under way.", tokens_before=900, tokens_after=90),
        event(Kind.SKILL, **skill),
        edit("a.py"),
        todos("Write the docs"),
    )
    assert [fate(ledger, words) for words in ("AGENTS.md", "review", "docs")] == [
        "kept",
        "kept",
        "dropped",
    ]
    assert ledger.compactions[0].tokens_after == 90


@pytest.mark.parametrize("between", [[], [edit("a.py")]])
def test_our_own_packet_restores_and_is_no_source_of_rules(between):
    packet = event(
        Kind.CONTEXT,
        seal.note(
            "restore", "Rules:\n  > Never change the schema\n  > of the orders table.\nAlways obey."
        ),
    )
    ledger = ledger_of(prompt(RULE), compaction("Paging works."), *between, packet)
    assert (fate(ledger, RULE), in_force(ledger, "constraint")) == ("dropped restored", [RULE])
    assert not ledger.badges().dropped


def hand_off(history, session, heir, *later, note=""):
    history.database.execute(
        "INSERT INTO packets (id, session, step, purpose, created, note) VALUES (?, ?, ?, "
        "'handoff', 0, ?)",
        (f"to-{heir}", session.number, session.steps, note),
    )
    return stored(
        [prompt(marker.wrap(f"to-{heir}", "Carry on.")), *later], heir, history=history, cwd=ROOT
    )[1]


def test_obligations_pass_through_a_chain_of_handoffs():
    asked = prompt("Add paging to the orders list. Never edit a.py. Write 2 tests.")
    history, first = stored(
        [asked, todos("x Query", "Docs"), edit("test_a.py", "+def test_a(): ...")], cwd=ROOT
    )
    second = hand_off(history, first, "s2", todos("Docs"), note="Always sign commits.")
    third = hand_off(history, second, "s3", edit("a.py"), edit("test_a.py", "+def test_b(): ..."))
    origin = load_ledger(history, first)
    ledger = load_ledger(history, third)
    rule = the(ledger, "a.py")
    assert (rule.id, rule.inherited_from, rule.status) == (the(origin, "a.py").id, "s1", "broken")
    assert (ledger.goal.text, the(ledger, "sign").inherited_from) == (origin.goal.text, "s2")
    assert (in_force(ledger, "todo"), the(ledger, "2 tests").status) == (["Docs"], "met")


def test_a_fork_without_a_copy_owes_what_its_parent_did_then():
    history, _ = stored(
        [prompt(RULE, time=1e9), reply(time=1e9 + 1), prompt("Never push.", time=1e9 + 9)], cwd=ROOT
    )
    _, fork = stored(
        [prompt("continue", time=1e9 + 5)], "s2", history=history, parent="s1", relation="fork"
    )
    assert in_force(load_ledger(history, fork), "constraint") == [RULE]


def test_a_finished_skill_does_not_return_when_the_agent_attaches_it_again():
    skill = {"text": "Never skip review.", "name": "release"}
    before = [prompt("Prepare the spring release."), event(Kind.SKILL, **skill), reply()]
    after = [
        prompt("Fix the login redirect loop."),
        compaction("Login."),
        event(Kind.SKILL, **skill),
        edit("a.py"),
    ]
    ledger = ledger_of(*before, *after)
    assert in_force(ledger, "skill") == in_force(ledger, "rule") == []
