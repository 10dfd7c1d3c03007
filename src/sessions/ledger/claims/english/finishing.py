"""Claims that the work is done: "Done.", "Fixed the crash", "The feature is complete"."""

import re

from sessions.ledger.claims.english.hedges import HEDGE
from sessions.ledger.claims.english.words import cues, either, outside_quotes
from sessions.ledger.claims.statement import Statement

_FINISHED_WORDS = "done complete completed finished implemented fixed resolved accepted addressed"
CUES = cues(f"{_FINISHED_WORDS} everything set place")

_OPENING = r"\W*(?:(?:perfect|great|excellent|good|ok|okay|alright|yes)\W+)?"
_FINISHED = either(_FINISHED_WORDS)
_WORK = either(
    r"""implementation features? tasks? work fix(?:es)? refactor\w* migration changes? issues? bugs? phase_\w+ items
    comments findings it that this both"""
)
_BARE = re.compile(rf"{_OPENING}(?:(?:all |final )?{_FINISHED}(?: and \w+)?\s*(?:$|[^\w\s`'\"]| in `)|all set\b)")
_FIRM = re.compile(
    rf"{_OPENING}(?:i(?:'ve| have)? )?(?:now |successfully |fully )*(?:implemented|fixed|completed|finished|resolved) "
    r"(?!reading|review|analy|explor|inspect|(?:the|my) (?:review|analysis|audit|investigation))"
    rf"|(?:.*\W)?i (?:[\w`./' -]{{1,60}} and )?(?:fixed|implemented) "
    r"|the (?:fix|change)(?: is|e?s are) (?:now )?in place"
    rf"|{_OPENING}everything (?:is |now )*(?:works|working|{_FINISHED})"
    rf"|{_OPENING}(?:all (?:\w+ ){{0,3}})?{_WORK} {_FINISHED}\s*(?:$|[^\w\s])"
    rf"|.*?{_WORK}(?: is| are|'s| has been| have been)(?: (?:now|all|fully|successfully))* {_FINISHED}"
    r"(?! (?:by|as|in|using|via|with|from|at)\b)"
)
_LOOKED = either(
    "looked checked reviewed inspected searched noticed tried need confirmed verified based reproduced traced"
)
_CHANGED = rf"(?!{_LOOKED})" + either("[a-z]{2,}ed made built rewrote rewritten split put set hid")
_REPORT = re.compile(
    rf"{_OPENING}(?:(?:i(?:'ve| have)? )?(?:now |successfully |also )*{_CHANGED} "
    r"|the (?:[\w`-]+ ){1,4}(?:now (?:\w+ly )?[a-z]+s |(?:is|are) now |(?:has|have) been (?:\w+ly )?[a-z]+ed\b))"
)
_GOES_ON = re.compile(
    either(r"let_me(?!_know) let's now_(?:i|to|for|update|add|run|fix) next,?_i i'm_(?:now|going|\w+ing)") + "|:$"
)


def done(sentence: str, opening: bool) -> Statement | None:
    """`opening` is true of a message's first sentence, where saying what was changed amounts to "done"."""
    bare = outside_quotes(sentence.lower())
    if _BARE.match(bare):
        return Statement("done", manner="bare")
    found = _FIRM.match(bare) or (_REPORT.match(bare) if opening else None)
    if not found or HEDGE.search(bare, 0, found.end()):
        return None
    return Statement("done", manner="report" if found.re is _REPORT else "firm")


def may_open_report(line: str) -> bool:
    return bool(_REPORT.match(outside_quotes(line[:200].lower())))


def goes_on(line: str) -> bool:
    return bool(_GOES_ON.search(line.lower()))
