"""Claims that something was made: "created docs/usage.md", "added 3 tests"."""

import re
from collections.abc import Iterator

from sessions.language.claim_subjects import PATH, files_named
from sessions.language.en.hedges import HEDGE
from sessions.language.en.word_patterns import cues, either, outside_quotes
from sessions.language.model import Statement

_VERBS = "created added wrote written generated saved documented"
CUES = cues(_VERBS)

_SPELLED = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: number for number, word in enumerate(_SPELLED.split(), 1)}
_LEAD_IN = (
    rf":|(?: {either('a an the new file files module script test doc page')})*"
    r"|[^.;`]{0,40}? (?:at|as)|(?:(?<=saved)|(?<=written)|(?<=wrote))[^.;`]{0,30}? to|(?<=documented)[^.;`]{0,30}? in"
)
_MADE = re.compile(
    rf"(?:^\W*|\b(?:i|we|i've|we've|have|and|also|then|successfully) |, ){either(_VERBS)}(?:{_LEAD_IN}) "
    rf"(?P<paths>{PATH}(?:(?:,| and|, and) {PATH})*)"
    rf"(?!`| {either('to as in into from support import entry reference handling check')}|'s)",
    re.IGNORECASE,
)
_WAS_MADE = re.compile(
    rf"(?P<paths>{PATH}) (?:was|has been|is now) (?:created|written|generated)\W*$", re.IGNORECASE
)
_ADDED_TESTS = re.compile(
    rf"\b(?:added|wrote|written|created) (\d{{1,4}}|{either(_SPELLED)}) "
    rf"(?:(?!{either('and to for in')})[a-z0-9-]+ ){{0,3}}?test(?:s| cases)\b"
    r"|\b(\d{1,4}) new (?:[a-z-]+ )?tests (?:were |have been )?(?:added|written)"
)


def statements(low: str, sentence: str) -> Iterator[Statement]:
    for made in (
        (*_MADE.finditer(sentence), *_WAS_MADE.finditer(sentence)) if "." in sentence[:-1] else ()
    ):
        if not HEDGE.search(outside_quotes(low), 0, made.start("paths")):
            yield from files_named(made["paths"])
    if (
        "test" in low
        and (added := _ADDED_TESTS.search(outside_quotes(low)))
        and not HEDGE.search(low, 0, added.start())
    ):
        number = added[1] or added[2]
        yield Statement("count", count=_NUMBERS.get(number) or int(number))
