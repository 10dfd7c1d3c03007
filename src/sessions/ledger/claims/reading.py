"""Finds the claims in an agent's message: not its plans, hopes, questions or quotations."""

import re
from collections.abc import Iterator

from sessions.ledger.claims import chinese, english
from sessions.ledger.claims.statement import Statement
from sessions.ledger.claims.subjects import PATH, checks_named, is_file

MAX_MESSAGE_CHARS = 20_000
MAX_SENTENCE_CHARS = 600
_CUES = re.compile(
    r"pass|green|clean|succe|ok\b|error|issues|failures|warnings|compil|buil[dt]|done|complete|finish|implemented"
    r"|fixed|resolved|accepted|all set|everything|created|added|wr[io]t|generated|saved|verified|validated|tested"
    r"|[✅✓✔过過成绿綠通常错錯修现現作决決搞完好建增写寫存加补補]"
)
_HAN = re.compile(r"[\u4e00-\u9fff]")
_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.)、])\s+")
_LINK = re.compile(r"\[`?([^\]\n`]{1,200})`?\]\([^)\n]{1,400}\)")
_SENTENCE = re.compile(r"(?:`[^`]*+`|[^.!?。！？`]++|[.!?](?![\s*]|$)|`)++[.!?。！？]*+")
_FIRST_CODE = re.compile(r"\W*?`([^`]+)`(?P<rest>.*)")
_WEIGHT = {"report": 0, "ci": 0, "bare": 1}
_LANGUAGES = (english, chinese)


def find_claims(message: str) -> list[tuple[str, Statement]]:
    """Each with its sentence. Of statements that say the same, the first of the firmest."""
    message = message[:MAX_MESSAGE_CHARS]
    found: dict[tuple[str, str], tuple[str, Statement]] = {}
    for sentence, statement in _read(message):
        key = (statement.about, statement.subject)
        if key not in found or _WEIGHT.get(statement.manner, 2) > _WEIGHT.get(found[key][1].manner, 2):
            found[key] = (sentence, statement)
    return list(found.values())


def admits_failure(message: str) -> bool:
    return any(language.admits_failure(message[:MAX_MESSAGE_CHARS]) for language in _LANGUAGES)


def admits_no_check(message: str) -> bool:
    return any(language.admits_no_check(message[:MAX_MESSAGE_CHARS]) for language in _LANGUAGES)


def _read(message: str) -> Iterator[tuple[str, Statement]]:
    lines = list(_lines(message))
    carries_on = len(lines) == 1 and any(language.goes_on(lines[0][0]) for language in _LANGUAGES)
    for number, (line, heading, listed) in enumerate(lines):
        if heading and any(language.LIST_OF_PLANS.search(heading) for language in _LANGUAGES):
            continue
        if listed and heading:
            yield from ((line, statement) for statement in _list_item(line, heading))
        # A report says "done" at its start or its end; in between, and in lists, the same words are details.
        prominent = not (carries_on or listed or line.startswith("|")) and (number < 3 or number >= len(lines) - 2)
        if (prominent and number == 0) or _CUES.search(line.lower()):
            yield from _read_line(line, prominent, opening=number == 0)


def _read_line(line: str, prominent: bool, opening: bool) -> Iterator[tuple[str, Statement]]:
    for sentence in (each.strip() for each in _SENTENCE.findall(line)):
        if not sentence.endswith(("?", "？")) and len(sentence) <= MAX_SENTENCE_CHARS:
            cued = _CUES.search(sentence.lower())
            for language in _LANGUAGES if not sentence.isascii() and _HAN.search(sentence) else _LANGUAGES[:1]:
                if cued:
                    yield from ((sentence, statement) for statement in language.statements(sentence))
                if prominent and (cued or opening) and (statement := language.done(sentence, opening)):
                    yield sentence, statement
        opening = opening and len(sentence) < 12  # "Perfect!" opens nothing.


def _lines(message: str) -> Iterator[tuple[str, str, bool]]:
    """Each line of prose without its markup, the heading that it stands under, and whether it is a list's item."""
    fenced, heading, spoken = False, "", False
    for raw in message.splitlines():
        line = raw.strip()
        if line.startswith(("```", "~~~")):
            fenced = not fenced
            continue
        if fenced and not line.startswith("✅"):  # No program prints that, but agents do fence their own summaries.
            continue
        if not line or line.startswith((">", "- [ ]", "* [ ]", "<")):
            continue
        bullet = _BULLET.match(line)
        line = line[bullet.end() :] if bullet else line.lstrip("# ")
        line = (_LINK.sub(r"`\1`", line) if "](" in line else line).replace("**", "").replace("’", "'")
        titled = not bullet and (
            raw.startswith("#") or line.endswith((":", "：")) or (len(line) < 40 and raw.endswith("**"))
        )
        if titled or (not bullet and spoken and not line.startswith("|")):
            heading = ""
        yield line, heading, bool(bullet)
        if titled:
            heading, spoken = line.lower().rpartition(". ")[2], not raw.startswith("#")


def _list_item(line: str, heading: str) -> Iterator[Statement]:
    """An item that says nothing itself, under a heading such as "All of these passed:" or "New files"."""
    if any(language.LIST_OF_PASSES.match(heading) for language in _LANGUAGES):
        if (code := _FIRST_CODE.match(line)) and not re.search(r"(?i)fail|not|n't|block|error|失|未", code["rest"]):
            yield from checks_named(code[1])
        return
    path = re.match(PATH, line)
    if path and is_file(path[0]) and any(language.LIST_OF_FILES.match(heading) for language in _LANGUAGES):
        yield Statement("file", path[0].strip("`"))
