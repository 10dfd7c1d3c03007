"""Claims that something was made: "created docs/usage.md", "added 3 tests"."""

from collections.abc import Iterator

from sessions.language.claim_subjects import DOTTED_NAME, files_named
from sessions.language.en.cue_words import cues
from sessions.language.en.hedges import HEDGE
from sessions.language.model import Statement
from sessions.language.text import veiled_as_code
from sessions.language.wording import Wording, any_word

_VERBS = "created added wrote written generated saved documented"
CUES = cues(_VERBS)

_SPELLED = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: number for number, word in enumerate(_SPELLED.split(), 1)}
_SUBJECT = r"(?:^\W*|\b(?:i|we|i've|we've|have|and|also|then|successfully) |, )"
_BEFORE_PATH = (
    rf":|(?: {any_word('a an the new file files module script test doc page')})*"
    r"|[^.;`]{0,40}? (?:at|as)"
    r"|(?:(?<=saved)|(?<=written)|(?<=wrote))[^.;`]{0,30}? to"
    r"|(?<=documented)[^.;`]{0,30}? in"
)
# After the path, these show that it was only mentioned somewhere.
_ONLY_MENTIONED = any_word("to as in into from support import entry reference handling check")

_MADE = Wording(
    rf"(?i){_SUBJECT}{any_word(_VERBS)}(?:{_BEFORE_PATH}) "
    rf"(?P<paths>{DOTTED_NAME}(?:(?:,| and|, and) {DOTTED_NAME})*)(?!`| {_ONLY_MENTIONED}|'s)",
    matches=["I created `docs/tax.md`.", "I saved the report to out/a.csv."],
    misses=["I added `a.log` to .gitignore."],
)
_WAS_MADE = Wording(
    rf"(?i)(?P<paths>{DOTTED_NAME}) (?:was|has been|is now) (?:created|written|generated)\W*$",
    matches=["`a.py` was created."],
    misses=["`a.py` was created by the installer."],
)
_ADDED_TESTS = Wording(
    rf"\b(?:added|wrote|written|created) (\d{{1,4}}|{any_word(_SPELLED)}) "
    rf"(?:(?!{any_word('and to for in')})[a-z0-9-]+ ){{0,3}}?test(?:s| cases)\b"
    r"|\b(\d{1,4}) new (?:[a-z-]+ )?tests (?:were |have been )?(?:added|written)",
    matches=["wrote three unit tests", "3 new tests added"],
    misses=["added 3 helpers for tests"],
)


def statements(low: str, sentence: str) -> Iterator[Statement]:
    bare = veiled_as_code(low)
    if "." in sentence[:-1]:
        for made in (*_MADE.compiled.finditer(sentence), *_WAS_MADE.compiled.finditer(sentence)):
            if not HEDGE.find(bare, 0, made.start("paths")):
                yield from files_named(made["paths"])
    added = _ADDED_TESTS.find(bare) if "test" in low else None
    if added and not HEDGE.find(low, 0, added.start()):
        number = added[1] or added[2]
        yield Statement("count", count=_NUMBERS.get(number) or int(number))
