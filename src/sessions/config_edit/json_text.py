"""Edits JSON, with or without comments, as text. Removing what was added restores every byte."""

import json
import re
from typing import Any, NamedTuple

from sessions.config_edit import Path

_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[\]}}])")
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_COMMA = re.compile(r"\s*,")
_COMMENTS_ON_THIS_LINE = re.compile(r"(?:[ \t]*(?://[^\r\n]*|/\*.*?\*/))*[ \t]*(?=\r?\n)")
_LEADING_SPACE = re.compile(r"(?:\r?\n)?[ \t]*\Z")
_FIRST_INDENT = re.compile(r'\n([ \t]+)"')
_DECODER = json.JSONDecoder()


class _Span(NamedTuple):
    """Where a member of an object, or an item of an array, lies in the text."""

    key: str | int
    start: int
    value_start: int
    end: int


def parse(text: str) -> Any:
    return json.loads(_strict(text))


def is_blank(text: str) -> bool:
    return not _without_comments(text).strip()


def put(text: str, path: Path, value: Any, newline: str) -> str:
    """Replace the value at `path`, or add it at the end of the object or array that holds it."""
    strict = _strict(text)
    holder = _find(strict, path[:-1])
    siblings = _children(strict, holder)
    old = _named(siblings, path[-1])
    if old:
        written = _written(text, value, _margin(text, old.start), newline)
        return text[: old.value_start] + written + text[old.end :]
    label = f"{json.dumps(path[-1])}: " if isinstance(path[-1], str) else ""
    if siblings:
        return _add_after(text, siblings[-1], label, value=value, newline=newline)
    margin = _margin(text, holder.start)
    if margin is None:
        member = label + _written(text, value, None, newline)
    else:
        inner = margin + _indent(text)
        member = newline + inner + label + _written(text, value, inner, newline) + newline + margin
    inside = holder.value_start + 1
    return text[:inside] + member + text[inside:]


def remove(text: str, path: Path) -> str:
    """Take out the value at `path`, with its comma and the space before it."""
    strict = _strict(text)
    holder = _find(strict, path[:-1])
    siblings = _children(strict, holder)
    gone = _find(strict, path)
    place = siblings.index(gone)
    uncommented = _without_comments(text)
    comma = _COMMA.match(uncommented, gone.end)
    before = text[: gone.start]
    after = text[gone.end :]
    if comma:
        after = text[gone.end : comma.end() - 1] + text[comma.end() :]
    elif place:
        at = uncommented.index(",", siblings[place - 1].end)
        before = before[:at] + before[at + 1 :]

    line_start = max(before.rfind("\n") - 1, 0)
    trimmed = before[:line_start] + _LEADING_SPACE.sub("", before[line_start:], count=1)
    ended_a_line = "\n" in before[len(trimmed) :]
    if len(siblings) == 1 and ended_a_line and len(trimmed) == holder.value_start + 1:
        return trimmed + re.sub(rf"\A\r?\n{_margin(text, holder.start) or ''}", "", after)
    if ended_a_line and not after.startswith(("\r", "\n")):
        return before + after.lstrip(" \t")  # The line above may end in a comment.
    return trimmed + after


def is_bare(text: str, path: Path) -> bool:
    """Whether the object or array at `path` holds nothing, not even a comment."""
    span = _find(_strict(text), path)
    return not text[span.value_start + 1 : span.end - 1].strip()


def _add_after(text: str, last: _Span, label: str, value: Any, newline: str) -> str:
    comma = _COMMA.match(_without_comments(text), last.end)
    head = text[: comma.end()] if comma else text[: last.end] + ","
    rest = text[comma.end() if comma else last.end :]
    ending = "," if comma else ""
    comments = _COMMENTS_ON_THIS_LINE.match(rest)
    margin = _margin(text, last.start)
    if margin is None or comments is None:
        return f"{head} {label}{_written(text, value, None, newline)}{ending}{rest}"
    member = label + _written(text, value, margin, newline) + ending
    return head + comments[0] + newline + margin + member + rest[comments.end() :]


def _written(text: str, value: Any, margin: str | None, newline: str) -> str:
    """`value` in the manner of `text`. Without a margin, on one line."""
    if margin is None:
        return json.dumps(value, ensure_ascii=False)
    lines = json.dumps(value, ensure_ascii=False, indent=_indent(text))
    return lines.replace("\n", newline + margin)


def _margin(text: str, at: int) -> str | None:
    """The indentation before `at`. None if something else comes first on that line."""
    before = text[text.rfind("\n", 0, at) + 1 : at]
    return None if before.strip() else before


def _indent(text: str) -> str:
    first = _FIRST_INDENT.search(text)
    return first[1] if first else "  "


def _find(strict: str, path: Path) -> _Span:
    start = len(strict) - len(strict.lstrip())
    span = _Span("", start, start, len(strict.rstrip()))
    for key in path:
        child = _named(_children(strict, span), key)
        if child is None:
            raise KeyError(key)
        span = child
    return span


def _named(spans: list[_Span], key: str | int) -> _Span | None:
    """Of two equal keys the later counts, as in every agent."""
    return next((span for span in reversed(spans) if span.key == key), None)


def _children(strict: str, holder: _Span) -> list[_Span]:
    spans: list[_Span] = []
    start = _next_value(strict, holder.value_start + 1)
    while start < holder.end - 1:
        key: str | int = len(spans)
        value_start = start
        if strict[holder.value_start] == "{":
            key, key_end = _DECODER.raw_decode(strict, start)
            value_start = _next_value(strict, key_end)
        _, end = _DECODER.raw_decode(strict, value_start)
        spans.append(_Span(key, start, value_start, end))
        start = _next_value(strict, end)
    return spans


def _next_value(strict: str, at: int) -> int:
    gap = _BETWEEN_VALUES.match(strict, at)
    return gap.end() if gap else at


def _strict(text: str) -> str:
    """Plain JSON in which every value lies where it does in `text`."""
    return _TRAILING_COMMA.sub(_blanked, _without_comments(text))


def _without_comments(text: str) -> str:
    return _COMMENT.sub(_blanked, text)


def _blanked(found: re.Match[str]) -> str:
    """Strings match only so that they are passed over. Line ends stay, for errors to count."""
    return re.sub(r"[^\n]", " ", found[0]) if found[1] else found[0]
