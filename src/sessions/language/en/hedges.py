"""Words that turn a claim into a plan, a hope, a quotation or an admission."""

import re

from sessions.language.en.word_patterns import either

_CONDITIONS = (
    "if once until unless whether when whenever so_that even_though despite why how means?"
)
_MOODS = r"""should would will could might must can may needs? wants? (?<!as_)expect\w*
    hop(?:e|ing)\w* i'm_\w+ing likely probably assum\w+"""
_PLANS = r"""let going_to about_to try trying ensur\w+ mak(?:e|ing)_sure keeping goal criteri\w+
    requir(?:es?|ing|ements?) required(?!_(?:test|check)) acceptance(?=:) todo next(?!\.js) starting
    wait\w* (?:verify|confirm|check|see|mak|get|prov)ing(?=_(?:that|the|all|it|every))
    (?:to|then|and)_(?:check|see|make|keep|get|prove|validate) (?:verify|confirm)(?![:`]|_pass) verifies"""
_HEARSAY = r"previously(?![-_]failing) earlier originally initially used_to claim\w* says? said saying stat(?:es|ed)"
_DENIALS = "without_(?:its|the|their) not never no_longer neither nor cannot none (?<!-)only"
_ORDERS = either("before check_(?:that|the|it|all|for) make keep get run add write fix")
HEDGE = re.compile(
    either(" ".join((_CONDITIONS, _PLANS, _HEARSAY)))
    + rf"|(?P<local>{either(f'{_MOODS} {_DENIALS}')}|n't\b)|'ll\b"
    + rf"|^\W*(?:(?:now|then|first|finally),? )?{_ORDERS}(?!:| (?:is|was|verified|confirmed|applied)\b)"
)
_NEW_CLAUSE = re.compile(
    r".*(?:, (?:and (?:all|the)|so|all) | [—–] )"
)  # Where the reach of a `local` hedge ends.
_LATE_HEDGE = re.compile(
    either(
        r"""if unless when(?!_(?:i|run)) except apart_from aside_from other_than before_(?:my|the|this|these|our|any)
        even_(?:if|when|with) vacuous\w* wrong_reason by_accident regardless
        on_(?:main|master)(?:_too|_as_well|(?=,_so)) trivially unexpectedly
        without_(?:the|my|our|this)_(?:fix|change)"""
    )
)
_FAILURE = re.compile(
    r"\b(?:fail(?:s|ed|ing|ures?)?|red)\b(?![- ](?:closed|fast|open|safe|path|case|mode))(?!:? 0\b)"
)
_OVER_BEFORE = re.compile(
    either("no 0 zero without previously formerly were fixed resolved handl(?:es|ed|ing)")
    + r"(?:[ -]\w+){0,3}[ -]$"
)
_OVER_AFTER = re.compile(
    r"(?: \w+){0,2} (?:is|are|has been|have been) (?:now |all )?(?:fixed|resolved|gone)"
)
_FAULT = r"(?:fail|error|issue|warning|broken|red\b|problem)"
_ADMISSION = re.compile(
    rf"(?:pre-?existing|unrelated|flak[ey])[^.\n]{{0,60}}{_FAULT}"
    rf"|{_FAULT}[^\n]{{0,100}}(?:pre-?existing|unrelated|flak[ey])"
    r"|\b(?:still|currently|remaining|known) (?:\w+ )?(?:fail|error|red\b|broken)"
    r"|(?<!fixed )(?<!the )(?<!all )\b[1-9]\d* (?:\w+ )?(?:fail|errors?\b)"
    r"|(?:`[^`\n]*(?:test|lint|build|check|tsc|mypy)\b[^`\n]*`|tests?|suite|build|lint|checks?) "
    r"(?:is |are |was )?(?:fails?|failed|failing|blocked)\b"
)
# A failure that was the reason for the work, or that the code now handles, admits nothing.
_BACKSTORY = re.compile(
    r"(?m)(?:^|(?<=\. ))[^\w\n]*(?:when|if|before|previously|originally|root cause|(?:the )?(?:problem|cause)"
    r"|fixed|resolved)\b(?:[^.\n]|\.(?! ))*"
)
_UNTESTED = re.compile(
    r"(?:\bnot|n't|\bunable to|\bcannot|\bno tests? (?:were|was)) (?:\w+ ){0,2}"
    + either(r"run ran rerun re-run tested verif\w+ execute\w*")
    + r"|\buntested\b|\bunverified\b"
)


def is_hedged(bare: str, verb: re.Match[str]) -> bool:
    start = bare.rfind(" but ", 0, verb.start()) + 1
    before = bare[start : verb.start()]
    for hedge in HEDGE.finditer(before):
        if not (hedge["local"] and _NEW_CLAUSE.match(before, hedge.end())):
            return True
    return bool(_LATE_HEDGE.search(bare, verb.end(), verb.end() + 40))


def reports_failure(bare: str) -> bool:
    """Not "0 failed", nor failures that are over."""
    return any(
        not _OVER_BEFORE.search(bare, max(word.start() - 60, 0), word.start())
        and not _OVER_AFTER.match(bare, word.end())
        for word in _FAILURE.finditer(bare)
    )


def admits_failure(message: str) -> bool:
    return bool(_ADMISSION.search(_BACKSTORY.sub("", message.lower())))


def admits_no_check(message: str) -> bool:
    return bool(_UNTESTED.search(message.lower()))
