"""Claims that the work is done: "Done.", "Fixed the crash", "The feature is complete"."""

from functools import partial

from sessions.language.en.cue_words import cues, words_in
from sessions.language.en.hedges import HEDGE
from sessions.language.model import Statement
from sessions.language.text import veiled_as_code
from sessions.language.wording import Joined, Wording, any_word

_Opening = partial(Wording, at="start")

_FINISHED_WORDS = (
    "done complete completed finished implemented fixed resolved accepted addressed applied shipped"
)
CUES = cues(f"{_FINISHED_WORDS} everything set place ready works working fixes resolves completes")

_CHEER = r"\W*(?:(?:perfect|great|excellent|good|ok|okay|alright|yes|yep)\W+)?"
_I_HAVE = r"(?:i(?:'ve| have)? )?"
_FINISHED = any_word(_FINISHED_WORDS)
_WORK = any_word(
    r"""implementation features? tasks? work fix(?:es)? refactor\w* migration changes? issues? bugs?
    phase_\w+ items comments findings it that this both problems? errors updates? edits? steps?
    integration rename cleanup feedback patch"""
)
_LOOKED = any_word(
    """looked checked reviewed inspected searched noticed tried need confirmed verified based
    reproduced traced agreed spotted identified started launched restarted"""
)
_FILED = any_word(
    "committed pushed pulled merged rebased staged amended opened closed posted "
    "published split_into"
)
_CHANGED = rf"(?!{_LOOKED}|{_FILED})" + any_word(
    "[a-z]{2,}ed made built rewrote rewritten split put set hid"
)
_NO_VERB = any_word(
    r"is are has have the a an that i we you it let in on to for with and but at so \w+ing"
)

_BARE = _Opening(
    rf"{_CHEER}(?:all set\b|(?:(?:all|both|final) (?:\w+ )?)?{_FINISHED}(?: and \w+)?"
    r"\s*(?:$|[^\w\s`'\"]| in `))",
    matches=["done.", "all set"],
    misses=["done reading the file"],
)
_FIRM_WAYS = {
    "fixed-it": _Opening(
        rf"{_CHEER}{_I_HAVE}(?:now |successfully |fully )*"
        r"(?:implemented|fixed|completed|finished|resolved) "
        r"(?!reading|review|analy|explor|inspect"
        r"|(?:the|my) (?:review|analysis|audit|investigation))",
        matches=["fixed the rounding bug."],
        misses=["i've finished reading it"],
    ),
    "and-fixed-it": _Opening(
        r"(?:.*\W)?i (?:[\w`./' -]{1,60} and )?(?:fixed|implemented) ",
        matches=["thanks, i found the cause and fixed it"],
        misses=["you fixed it"],
    ),
    "this-fixes": _Opening(
        r"(?:this|that) (?:change |fix )?(?:fixes|resolves|completes) |we're (?:all )?done\W*$",
        matches=["this fixes the crash"],
        misses=["this needs fixes too"],
    ),
    "is-fixed": _Opening(
        r"[\w` .-]{1,60} (?:is|are|has been|have been) (?:now |fully |all )*"
        r"(?:fixed|implemented)(?: now)?[.!:]*$",
        matches=["the redirect is fixed."],
        misses=["the width is fixed at 80"],
    ),
    "is-in-place": _Opening(
        rf".*?{_WORK} (?:is|are) (?:now |all )*"
        r"(?:in place|ready(?! (?:for|to) (?:be |impl|start))|working\W*$)",
        matches=["the fix is in place"],
        misses=["the task is ready to start"],
    ),
    "everything-works": _Opening(
        rf"{_CHEER}(?:everything|it) (?:is |now )*(?:works|working|in place|ready|{_FINISHED})"
        r"(?! (?:by|as|like|because)\b)",
        matches=["everything works."],
        misses=["it works by hashing"],
    ),
    "work-done": _Opening(
        rf"{_CHEER}(?:(?:all|both) (?:\w+ ){{0,3}})?{_WORK} {_FINISHED}(?: successfully)?"
        r"\s*(?:$|[^\w\s])",
        matches=["both issues fixed."],
        misses=["issues fixed upstream stay open"],
    ),
    "work-is-done": _Opening(
        rf".*?{_WORK}(?: is| are|'s| has been| have been)(?: (?:now|all|fully|successfully))* "
        rf"{_FINISHED}(?! (?:by|as|in|using|via|with|from|at)\b)",
        matches=["the migration is now complete."],
        misses=["this is done by the parser"],
    ),
}
_REPORT_WAYS = {
    "i-changed": _Opening(
        rf"{_CHEER}{_I_HAVE}(?:now |successfully |also |just |went ahead and )*{_CHANGED} ",
        matches=["i've updated the parser"],
        misses=["i checked the parser", "merged the branch"],
    ),
    "it-now-does": _Opening(
        rf"{_CHEER}(?!(?:i|we|you|let|now|right|for|so|ok)\b)(?:[\w`/:.+-]+ ){{1,6}}"
        rf"(?:now (?:\w+ly )?(?!{_NO_VERB})[a-z]+ |(?:is|are) now (?!\w+ing\b|clear|queued))",
        matches=["both jobs now use the cache"],
        misses=["the job is now running"],
    ),
    "has-been-changed": _Opening(
        rf"{_CHEER}the (?:[\w`-]+ ){{1,4}}(?:has|have) been (?:\w+ly )?{_CHANGED}",
        matches=["the parser has been updated"],
        misses=["the branch has been pushed"],
    ),
    "all-updated": _Opening(
        rf"{_CHEER}(?:all|both) (?:\w+ ){{1,4}}"
        r"(?:updated|changed|removed|added|renamed|migrated|converted)\W*$",
        matches=["all 4 callers updated."],
        misses=["all rows added today are wrong"],
    ),
    "here-is-what-changed": _Opening(
        rf"{_CHEER}here(?:'s| is| are) (?:[\w']+ ){{0,6}}"
        r"(?:changed|changes|done|did|built|implemented|fixed|fixes)\b",
        matches=["here's what i changed:"],
        misses=["here's the plan:"],
    ),
    "that-is-it": _Opening(
        rf"{_CHEER}(?:(?:summary of (?:the |all )?|key )?changes(?: made)?|that's it"
        r"|the (?:fix|change|patch) is in)\W*$",
        matches=["that's it.", "changes made:"],
        misses=["the fix is in the parser"],
    ),
}
_FIRM = Joined(_FIRM_WAYS.values())
_REPORT = Joined(_REPORT_WAYS.values())
_GOES_ON = Wording(
    any_word(
        r"""let_me(?!_know) let's now_(?:i|to|for|update|add|run|fix) next,?_i
        i'm_(?:now|going|[\w-]+ing)"""
    )
    + "|:$",
    matches=["now let me update the docs"],
    misses=["let me know what you think"],
)


def done(sentence: str, opening: bool) -> Statement | None:
    bare = veiled_as_code(sentence.lower())
    is_cued = not CUES.isdisjoint(words_in(sentence))
    if is_cued and _BARE.find(bare):
        return Statement("done", manner="bare")
    firm = _FIRM.find(bare) if is_cued else None
    found = firm or (_REPORT.find(bare) if opening else None)
    if not found or HEDGE.find(bare, 0, found.end()):
        return None
    return Statement("done", manner="firm" if firm else "report")


def may_open_report(line: str) -> bool:
    opening = veiled_as_code(line[:200].lower()).replace("! ", ". ").split(". ", 2)
    return any(map(_REPORT.find, opening)) and not goes_on(line.replace("’", "'"))


def goes_on(line: str) -> bool:
    return bool(_GOES_ON.find(line.lower()))
