"""Finds the claims in an agent's message: not its plans, hopes, questions or quotations."""

import re
from collections.abc import Iterator
from functools import lru_cache
from types import ModuleType
from typing import NamedTuple

from sessions.effects.check_tools import KINDS
from sessions.language.claim_subjects import PATH, checks_named, files_named
from sessions.language.en import claims as english
from sessions.language.model import Statement

MAX_MESSAGE_CHARS = 20_000
MAX_SENTENCE_CHARS = 600
_OPENING_CHARS = (
    60  # "Perfect!" and "You are right, that was a bug." leave a message's opening to what follows.
)
_BULLET = re.compile(r"(?:[-*+•]|\d+[.)、])\s+")
_LINK = re.compile(r"\[`?([^\]\n`]{1,200})`?\]\([^)\n]{1,400}\)")
_SENTENCE = re.compile(r"(?:`[^`]*+`|[^.!?。！？`]++|[.!?](?![\s*]|$)|`)++[.!?。！？]*+")
# Agents fence their own summaries too. No program starts a line with this tick, and few with such a label.
_OWN_WORDS = re.compile(r"✅|(?:Build|Tests|Lint|Typecheck): +(?:[\d/]+ )?PASS")
_ONLY_CODE = re.compile(r"\W*?`([^`]+)`\W*$")
_VERIFIED_WITH = re.compile(r"(?:verified|validated|passed)[\w ]*:$")
_PAST = re.compile(r"(?i)\b(?:passed|succeeded|compiled|was|were)\b|曾|之前")
_TICKS = ("[x]", "✅", "✓")
_WEIGHT = {"report": 0, "ci": 0, "bare": 1}
_HAN = re.compile(r"[\u4e00-\u9fff]")

Languages = tuple[ModuleType, ...]


class _Line(NamedTuple):
    text: str  # Without markup.
    heading: str  # In lower case: what introduces it, if it is an item.
    item: bool  # Of a list or a table.


def find_claims(message: str) -> list[tuple[str, Statement]]:
    """Each with its sentence. Of statements that say the same, the first of the firmest."""
    found: dict[tuple[str, str], tuple[str, Statement]] = {}
    for sentence, statement in _read(message[:MAX_MESSAGE_CHARS]):
        key = (statement.about, statement.subject)
        if key not in found or _firmness(statement) > _firmness(found[key][1]):
            found[key] = (sentence, statement)
    checked = {sentence for sentence, statement in found.values() if statement.about in KINDS}
    return [
        (sentence, each)
        for sentence, each in found.values()
        if each.about != "done" or sentence not in checked
    ]


def _firmness(statement: Statement) -> tuple[int, bool]:
    return _WEIGHT.get(statement.manner, 2), not statement.partial


def admits_failure(message: str) -> bool:
    return any(
        language.admits_failure(message[:MAX_MESSAGE_CHARS]) for language in _languages(message)
    )


def admits_no_check(message: str) -> bool:
    return any(
        language.admits_no_check(message[:MAX_MESSAGE_CHARS]) for language in _languages(message)
    )


def is_past(sentence: str) -> bool:
    return bool(_PAST.search(sentence))


def _languages(message: str) -> Languages:
    """Each module has the same functions and list patterns."""
    if message.isascii() or not _HAN.search(message):
        return (english,)
    from sessions.language.zh import (
        claims as chinese,  # Its patterns are slow to compile, and hooks are in a hurry.
    )

    return (english, chinese)


def _read(message: str) -> Iterator[tuple[str, Statement]]:
    languages = _languages(message)
    if "\n" not in message and not any(_may_say_something(message, each) for each in languages):
        return
    lines = list(_lines(message))
    said = 0
    for number, line in enumerate(lines):
        if line.heading:
            if not line.text.startswith(_TICKS) and _heads_plans(line.heading, languages):
                continue
            yield from ((line.text, statement) for statement in _list_item(line, languages))
        cued_line = _has_cue(line.text, languages)
        if not cued_line and (said >= _OPENING_CHARS or line.item):
            said += len(line.text)
            continue
        # A report says "done" at its start or its end; in between, and in lists, the same words are details.
        prominent = not line.item and (number < 3 or number >= len(lines) - 2)
        for sentence in map(str.strip, _SENTENCE.findall(line.text)):
            opening = said < _OPENING_CHARS
            said = said + len(sentence.encode(errors="replace"))
            if not (opening or cued_line):
                break
            asserts = not sentence.endswith(("?", "？")) and len(sentence) <= MAX_SENTENCE_CHARS
            for language in languages if asserts else ():
                cued = cued_line and language.may_claim(sentence)
                for statement in language.statements(sentence) if cued else ():
                    yield sentence, statement
                done = prominent and (opening or cued) and language.done(sentence, opening)
                if done and not _is_progress_note(done, message, language):
                    yield sentence, done


@lru_cache(maxsize=4)  # Every item of a list asks.
def _heads_plans(heading: str, languages: Languages) -> bool:
    return any(language.LIST_OF_PLANS.search(heading) for language in languages)


def _has_cue(text: str, languages: Languages) -> bool:
    return english.may_claim(text) or (len(languages) > 1 and languages[1].may_claim(text))


def _may_say_something(line: str, language: ModuleType) -> bool:
    """A quick test for messages of one line, most of which announce the next step."""
    return bool(
        language.may_claim(line) or (not line.endswith(":") and language.may_open_report(line))
    )


def _is_progress_note(done: Statement, message: str, language: ModuleType) -> bool:
    """The message ends by announcing more work, and is too slight to be a report."""
    earlier, _, last = message.strip().rpartition("\n")
    slight = not earlier or (done.manner == "report" and not _BULLET.match(last.lstrip()))
    return slight and bool(language.goes_on(last.replace("’", "'")))


def _lines(message: str) -> Iterator[_Line]:
    fenced = False
    heading = ""
    titled = False
    for raw in filter(None, message.splitlines()):
        text = raw.strip()
        if text.startswith(("```", "~~~")):
            fenced = not fenced
            continue
        if not text or text.startswith((">", "- [ ]", "* [ ]", "<")):
            continue
        if fenced and not _OWN_WORDS.match(text):
            if _VERIFIED_WITH.search(heading) and "`" not in text:
                yield _Line(f"`{text.removeprefix('$ ')}`", heading, True)
            continue
        bullet = _BULLET.match(text)
        text = text[bullet.end() :] if bullet else text.lstrip("# ")
        text = (
            (_LINK.sub(r"`\1`", text) if "](" in text else text).replace("**", "").replace("’", "'")
        )
        if bullet or text.startswith("|"):
            yield _Line(text, heading, True)
            continue
        yield _Line(text, "", False)
        if (
            raw.startswith("#")
            or text.endswith((":", "："))
            or (len(text) < 40 and raw.endswith("**"))
        ):
            heading = text.lower().rpartition(". ")[2]
            titled = raw.startswith("#")
        elif not titled:
            heading = ""


def _list_item(line: _Line, languages: Languages) -> Iterator[Statement]:
    """An item that says nothing itself, under a heading such as "All of these passed:" or "New files"."""
    if "`" in line.text and any(
        language.LIST_OF_PASSES.match(line.heading) for language in languages
    ):
        yield from checks_named(code[1]) if (code := _ONLY_CODE.match(line.text)) else ()
    elif "." in line.text and any(
        language.LIST_OF_FILES.match(line.heading) for language in languages
    ):
        yield from files_named(path[0]) if (path := re.match(PATH, line.text)) else ()
