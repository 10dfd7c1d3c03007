"""A log that is read again from its start takes nothing away from what we hold."""

import pytest

from sessions.model.events import Event, Kind, Rewound, Status
from sessions.store import packets, reread, writer
from sessions.store.origins import origin_of
from tests.indexers.support import events_of, indexed
from tests.indexers.transcripts import Transcript


def upgrade(history):
    history.database.execute("UPDATE sources SET version = version - 1, stamp = ''")


@pytest.mark.parametrize("cause", ["rewritten", "upgraded"])
def test_our_rewinds_stay_in_their_place(home, cause):
    log = Transcript("s1").turn("One")
    log.save(home)
    history = indexed()
    rewind = Event("r", Kind.REWIND, rewound=Rewound(keys=[log.rows[1]["uuid"]]))
    writer.add_event(history, history.find("s1"), rewind)
    if cause == "rewritten":
        log.rows[0]["slug"] = "another-first-line"
    else:
        upgrade(history)
    log.turn("Two").save(home)

    events = events_of(indexed(), "s1")

    assert [event.kind for event in events] == ["prompt", "reply", "rewind", "prompt", "reply"]
    assert events[2].rewound == rewind.rewound


def test_an_upgrade_keeps_what_a_replaced_log_has_lost(home):
    log = Transcript("s1").turn("One").turn("Two")
    log.save(home)
    upgrade(indexed())
    del log.rows[:2]
    log.turn("Three").turn("Four").save(home)

    texts = [event.text for event in events_of(indexed(), "s1") if event.kind == "prompt"]

    assert texts == ["One", "Two", "Three", "Four"]


def test_only_a_new_reader_replaces_what_was_made_of_a_record():
    old = Event("a", Kind.PROMPT, "<reply>No</reply>", line=3, time=5.0)
    new = Event("b", Kind.ANSWER, "No", line=3, time=5.0)

    assert reread.merge([old], [new], new_reader=True) == [new]
    assert reread.merge([old], [new]) == [old, new]


def test_a_result_outlives_a_log_that_was_cut_after_the_call():
    ended = Event("c", Kind.COMMAND, "ls", output="a.py")
    running = Event("c", Kind.COMMAND, "ls", status=Status.RUNNING)

    assert reread.merge([ended], [running]) == [ended]


def test_a_packet_stays_at_its_event_when_an_upgrade_finds_steps_before_it(home):
    log = Transcript("s1").turn("One").turn("Two")
    found_later = log.rows.pop(1)
    log.save(home)
    history = indexed()
    session = history.find("s1")
    packets.add(history.database, "p", session=session.number, step=2, purpose="handoff", note="")
    log.rows.insert(1, found_later)
    log.save(home)
    upgrade(history)

    origin = origin_of(indexed(), Event("h", Kind.HANDOFF, name="p", by_user=True))

    assert history.event(session.number, origin.step).text == "Two"
