"""Claims that the work is done: "Done.", "Fixed the crash", "The feature is complete"."""

import re

from sessions.language.en.hedges import HEDGE
from sessions.language.en.word_patterns import cues, either, outside_quotes, words_in
from sessions.language.model import Statement

_FINISHED_WORDS = (
    "done complete completed finished implemented fixed resolved accepted addressed applied shipped"
)
CUES = cues(f"{_FINISHED_WORDS} everything set place ready works working fixes resolves completes")

_OPENING = r"\W*(?:(?:perfect|great|excellent|good|ok|okay|alright|yes|yep)\W+)?"
_FINISHED = either(_FINISHED_WORDS)
_WORK = either(
    r"""implementation features? tasks? work fix(?:es)? refactor\w* migration changes? issues? bugs? phase_\w+ items
    comments findings it that this both problems? errors updates? edits? steps? integration rename cleanup feedback
    patch"""
)
_BARE = re.compile(
    rf"{_OPENING}(?:(?:(?:all|both|final) (?:\w+ )?)?{_FINISHED}(?: and \w+)?\s*(?:$|[^\w\s`'\"]| in `)"
    r"|all set\b)"
)
_FIRM = re.compile(
    rf"{_OPENING}(?:i(?:'ve| have)? )?(?:now |successfully |fully )*(?:implemented|fixed|completed|finished|resolved) "
    r"(?!reading|review|analy|explor|inspect|(?:the|my) (?:review|analysis|audit|investigation))"
    rf"|(?:.*\W)?i (?:[\w`./' -]{{1,60}} and )?(?:fixed|implemented) "
    r"|(?:this|that) (?:change |fix )?(?:fixes|resolves|completes) |we're (?:all )?done\W*$"
    r"|[\w` .-]{1,60} (?:is|are|has been|have been) (?:now |fully |all )*(?:fixed|implemented)(?: now)?[.!:]*$"
    rf"|.*?{_WORK} (?:is|are) (?:now |all )*(?:in place|ready(?! (?:for|to) (?:be |impl|start))|working\W*$)"
    rf"|{_OPENING}(?:everything|it) (?:is |now )*(?:works|working|in place|ready|{_FINISHED})"
    r"(?! (?:by|as|like|because)\b)"
    rf"|{_OPENING}(?:(?:all|both) (?:\w+ ){{0,3}})?{_WORK} {_FINISHED}(?: successfully)?\s*(?:$|[^\w\s])"
    rf"|.*?{_WORK}(?: is| are|'s| has been| have been)(?: (?:now|all|fully|successfully))* {_FINISHED}"
    r"(?! (?:by|as|in|using|via|with|from|at)\b)"
)
_LOOKED = either(
    """looked checked reviewed inspected searched noticed tried need confirmed verified based reproduced traced agreed
    spotted identified started launched restarted"""
)
_FILED = either(
    "committed pushed pulled merged rebased staged amended opened closed posted published split_into"
)
_CHANGED = rf"(?!{_LOOKED}|{_FILED})" + either(
    "[a-z]{2,}ed made built rewrote rewritten split put set hid"
)
_NO_VERBS = either(
    "is are has have the a an that i we you it let in on to for with and but at so \\w+ing"
)
_REPORT = re.compile(
    rf"{_OPENING}(?:(?:i(?:'ve| have)? )?(?:now |successfully |also |just |went ahead and )*{_CHANGED} "
    r"|(?!(?:i|we|you|let|now|right|for|so|ok)\b)(?:[\w`/:.+-]+ ){1,6}"
    rf"(?:now (?:\w+ly )?(?!{_NO_VERBS})[a-z]+ |(?:is|are) now (?!\w+ing\b|clear|queued))"
    rf"|the (?:[\w`-]+ ){{1,4}}(?:has|have) been (?:\w+ly )?{_CHANGED}"
    rf"|(?:all|both) (?:\w+ ){{1,4}}(?:updated|changed|removed|added|renamed|migrated|converted)\W*$"
    r"|here(?:'s| is| are) (?:[\w']+ ){0,6}(?:changed|changes|done|did|built|implemented|fixed|fixes)\b"
    r"|(?:summary of (?:the |all )?|key )?changes(?: made)?\W*$|that's it\W*$|the (?:fix|change|patch) is in\W*$)"
)
_GOES_ON = re.compile(
    either(
        r"let_me(?!_know) let's now_(?:i|to|for|update|add|run|fix) next,?_i i'm_(?:now|going|[\w-]+ing)"
    )
    + "|:$"
)


def done(sentence: str, opening: bool) -> Statement | None:
    """`opening` is true of a message's first sentences, where saying what was changed amounts to "done"."""
    bare = outside_quotes(sentence.lower())
    cued = not CUES.isdisjoint(words_in(sentence))
    if cued and _BARE.match(bare):
        return Statement("done", manner="bare")
    found = (_FIRM.match(bare) if cued else None) or (_REPORT.match(bare) if opening else None)
    if not found or HEDGE.search(bare, 0, found.end()):
        return None
    return Statement("done", manner="report" if found.re is _REPORT else "firm")


def may_open_report(line: str) -> bool:
    opening = outside_quotes(line[:200].lower()).replace("! ", ". ").split(". ", 2)
    return any(map(_REPORT.match, opening)) and not goes_on(line.replace("’", "'"))


def goes_on(line: str) -> bool:
    return bool(_GOES_ON.search(line.lower()))
