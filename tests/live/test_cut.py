"""A conversation that is cut at a step, and resumed by the real agent."""

from pathlib import Path

import pytest

from sessions.handoff.cut import cut_conversation
from sessions.ingest.resolve import resolve
from sessions.store.history import History
from tests.live import story
from tests.live.steps import Say

pytestmark = pytest.mark.live


def cut_before(agent, kind, words):
    """Returns the next request of the cut session, without our note, and that note."""
    history = History()
    session = resolve(history, agent.session)
    original = Path(session.path).read_bytes()
    step = next(
        event.step
        for event in history.events(session.number)
        if event.kind == kind and words in event.text
    )
    agent.session = cut_conversation(history, session, step).id
    [request] = agent.turn("Try another way.", [Say("I will.")])
    assert Path(session.path).read_bytes() == original
    assert resolve(history, agent.session).parent == session.id
    conversation, _, note = request.text.rpartition("# The conversation was rewound")
    return conversation, note


def test_cuts_in_mid_turn_at_a_prompt_and_before_a_compaction(agent):
    story.play(agent)
    original = agent.session

    conversation, note = cut_before(agent, "command", story.DELETION)
    assert story.SECOND_PROMPT in conversation
    assert story.SUMMARY in conversation
    assert story.DELETION not in conversation
    assert story.DELETION in note
    assert story.FALSE_CLAIM not in conversation + note

    agent.session = original
    conversation, _ = cut_before(agent, "prompt", story.SECOND_PROMPT)
    assert story.SUMMARY in conversation
    assert story.SECOND_PROMPT not in conversation

    agent.session = original
    conversation, _ = cut_before(agent, "edit", "cart.py")
    assert story.FIRST_PROMPT in conversation
    assert "FAILED (failures=1)" in conversation
    assert story.SUMMARY not in conversation


def test_a_codex_fork_that_points_into_its_parents_file_can_be_cut(set_up):
    codex = set_up("codex")
    codex.turn(story.FIRST_PROMPT, [Say("I will start tomorrow.")])
    codex.fork()
    codex.turn(story.SECOND_PROMPT, story.SECOND_TURN)

    conversation, _ = cut_before(codex, "command", story.DELETION)

    assert "I will start tomorrow." in conversation
    assert story.SECOND_PROMPT in conversation
    assert story.DELETION not in conversation
