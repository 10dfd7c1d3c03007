"""The shared reading of lines and of the messages in them."""

from datetime import UTC, datetime

import pytest

from sessions.indexers.base.limits import name_failure
from sessions.indexers.base.records import Log, Position
from sessions.model.events import Event, Kind

NOON = datetime(2026, 7, 1, 12, tzinfo=UTC).timestamp()
HOUR = 3600


@pytest.mark.parametrize(
    ("text", "numbers", "torn"),
    [
        ('{"n":1}{"n":2}\n', [1, 2], 0),
        ('{"n":1} {"n":2}\r{"n":3}', [1, 2, 3], 0),
        ('{"skipped":0}{"n":2}\n', [None, 2], 0),
        ('{"skipped":0}\r{"n":2}\r', [None, 2], 0),
        ('{"n":1}{"n":2,"te\n{"n":3}\n', [1, 3], 1),
        ('{"n":1}{"n":2,"te{"n":3}\n', [1, 3], 1),
        ('\0\0\0{"n":1}\n', [1], 1),
        ('{"n":9},{"m":8}]}\n', [], 1),
        ('{"n":1}{"n":', [], 0),
    ],
)
def test_every_whole_record_on_a_line_is_read(home, text, numbers, torn):
    path = home / "log.jsonl"
    path.write_bytes(text.encode())
    problems = []

    records = Log(str(path), Position(), problems.append).records(skip=(b'{"skipped"',))

    assert [record.get("n") for record in records] == numbers
    assert len(problems) == torn


@pytest.mark.parametrize(
    ("text", "name", "wait"),
    [
        ("You've hit your limit · resets 4pm (Europe/London)", "limit", 3 * HOUR),
        ("5-hour limit reached, resets 1:30am (Asia/Tokyo)", "limit", 4.5 * HOUR),
        ("Weekly limit reached, resets Jul 3 at 12pm (UTC)", "limit", 48 * HOUR),
        ("You've hit your limit · resets 4pm (Nowhere/Else)", "limit", None),
        (f"Usage limit reached|{NOON + 60:.0f}", "limit", 60),
        (
            "You've hit your usage limit. Try again in 1 day 2 hours 30 minutes.",
            "limit",
            26.5 * HOUR,
        ),
        ("Quota exceeded. Please retry in 7.5s", "limit", 7.5),
        ("The model has reached its context window limit.", "error", None),
    ],
)
def test_a_limit_is_told_from_an_error_with_its_end(text, name, wait):
    notice = name_failure(Event("n", Kind.NOTICE, text, time=NOON))

    assert (notice.name, notice.resets) == (name, wait and NOON + wait)
