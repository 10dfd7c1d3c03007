"""Making text from a log fit to be shown."""

import os
import re
import time

_ESCAPE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[()][0-~]|[@-~])?"
_CONTROL = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_AGES = ((31_536_000, "y"), (2_592_000, "mo"), (86_400, "d"), (3600, "h"), (60, "m"))


def printable(text: str) -> str:
    """`text` without escapes, controls or direction overrides. Newlines and tabs stay."""
    return text if text.isprintable() else re.sub(f"{_ESCAPE}|{_CONTROL}", "", text)


def one_line(text: str, limit: int = 200) -> str:
    line = " ".join(printable(text.lstrip()[: limit * 8]).split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def ticks(text: str, least: int = 3) -> str:
    """Backticks that fence `text` in Markdown, whatever it holds."""
    return "`" * max(least, *(len(run) + 1 for run in re.findall("`*", text)))


def age(moment: float) -> str:
    """How long ago, such as "3h"."""
    passed = time.time() - moment
    return next(
        (f"{int(passed // length)}{unit}" for length, unit in _AGES if passed >= length), "now"
    )


def clock(moment: float) -> str:
    """A local time, such as "17:30", with its day if that is not today."""
    then = time.localtime(moment)
    is_today = then[:3] == time.localtime()[:3]
    return time.strftime("%H:%M" if is_today else "%a %d %b %H:%M", then)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def rounded(number: int) -> str:
    """A large number in brief, such as "142k"."""
    if number >= 1_000_000_000:
        return f"{number / 1_000_000_000:.1f}B"
    if number >= 999_500:
        return f"{number / 1_000_000:.1f}M"
    return f"{round(number / 1000)}k" if number >= 1000 else str(number)


def from_home(path: str) -> str:
    """`path` with ~ for the home folder."""
    home = os.path.expanduser("~")
    return "~" + path.removeprefix(home) if path.startswith(home + os.sep) else path


def folder_name(path: str) -> str:
    """The last part of a path from any system."""
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]
