"""A command that only reads one session checks no more old logs than it needs."""

import time

import pytest

from sessions.store.history import History
from tests.indexers.transcripts import Transcript

YEAR = 365 * 86_400


@pytest.fixture
def logged(home):
    """Writes a session of one turn, so many seconds ago."""

    def write(session_id, ago=YEAR):
        log = Transcript(session_id)
        log.clock = time.time() - ago
        log.turn("One").save(home)
        return log

    return write


def prompts_held():
    return {session.id: session.prompts for session in History().sessions()}


def test_the_named_recent_and_new_logs_are_read_and_a_list_reads_the_rest(cli, home, logged):
    logs = [logged("named"), logged("dormant"), logged("recent", ago=3600)]
    cli("list")
    for log in logs:
        log.turn("Two").save(home)
    logged("unseen")

    assert "Two" in cli("show", "nam").out
    assert prompts_held() == {"named": 2, "dormant": 1, "recent": 2, "unseen": 1}
    cli("list")
    assert prompts_held()["dormant"] == 2


def test_an_old_relative_is_read_too(cli, home, logged):
    fork = logged("original").copy("fork").turn("Two")
    fork.save(home)
    cli("list")
    fork.turn("Three").save(home)

    cli("ledger", "original")

    assert History().find("fork").prompts == 3


def test_a_prefix_that_a_new_log_shares_is_ambiguous(cli, logged):
    logged("abc1")
    cli("list")
    logged("abc2")

    assert "2 sessions begin with" in cli("show", "abc").err
