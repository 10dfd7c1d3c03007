"""Times as a person types them after `since`."""

import re
import time

EXAMPLES = ("today", "yesterday", "1d", "1w", "1m", "1y")
_DAYS_AGO = {"today": 0, "yesterday": 1}
_UNITS = {"h": 3600, "d": 86_400, "w": 604_800, "m": 2_592_000, "y": 31_536_000}


def period(value: str) -> tuple[float, float] | None:
    """The start and end of a day, or twice the moment that an age names. None if it is neither."""
    age = re.fullmatch(r"([0-9]{1,6})([hdwmy])[a-z]*", value)
    if age:
        moment = time.time() - int(age[1]) * _UNITS[age[2]]
        return moment, moment

    from datetime import date, timedelta

    try:
        if value in _DAYS_AGO:
            day = date.today() - timedelta(_DAYS_AGO[value])
        else:
            day = date.fromisoformat(value)
        return time.mktime(day.timetuple()), time.mktime((day + timedelta(1)).timetuple())
    except (ValueError, OverflowError):
        return None
