"""The wordings that mark an English clause as a rule. The patterns match text from `grammar.bare`."""

import re
from typing import NamedTuple

from sessions.language.en.lexicon import (
    CHECK,
    FINISHING,
    MAKING,
    PASSING,
    VERB,
    any_of,
    compiled,
    opens_with_verb,
)

CERTAIN = 0.8  # An order or a prohibition in so many words, in any kind of text.
LIKELY = 0.6  # A rule, if the person typed it in a short prompt.
HINTED = 0.4  # A rule only if something else speaks for it.
SIGN = 0.2  # What one sign for or against is worth. A strong one counts twice.


class Cue(NamedTuple):
    weight: float
    lead: str = ""  # The words of the clause before it.


RECURRING = any_of(
    """(?:after|before|between|at_the_(?:start|beginning|end)_of)_(?:each|every?) every_?time each_time any_?time
    whenever as_(?:you|we)_(?:go|work) along_the_way from_now_on next_time (?:going|moving)_forward from_here_on
    in_(?:the_)?future at_all_times at_a_time one_by_one in_the_meantime throughout consistently regularly
    periodically for_the_rest_of"""
)
MILESTONE = rf"(?:{FINISHING}|commit\w*|push\w*|merg\w+|proceed\w*|mov\w+ on)"
_MENTAL = any_of(
    """know think tink understand see get_it get_why worry care mind remember recall believe like really even quite
    feel have_(?:a|an|any|the|time|access) seem mean bother_me hesitate be_afraid we you they i work\\W*$"""
)
_FINITE = any_of(
    r"is are was were has have had does did \w{2,}[^e]ed(?!_\w+s\b) happens shows appears works comes exists"
    r" yet so_far anymore found shown given visible available in_the_last"
)
_NOT_BANNED = any_of(
    """i you we it its that this the they there he she a an my no not but and just please wait sorry thanks thank idea
    clue problem problems worries luck dice way wonder matter one rush hurry longer go good difference effect change
    output stdout stderr response result results reaction error errors issue issues such sign let do use keep still
    like only actually now"""
)
QUALITY = any_of(
    """small(?:er|est)? atomic meaningful logical separate individual granular incremental frequent conventional
    semantic descriptive concise brief terse short minimal simple(?:st)? generic idiomatic readable maintainable modular
    reusable consistent strict official authoritative valid robust"""
)
_NOBODY = r"(?<!\bwe )(?<!\bi )(?<!\bas it )"

# Matched at the start of the clause.
_CERTAIN_ORDERS = [
    rf"(?:do not|never) (?!{_MENTAL}\b|\w{{2,}}[^e]ed\b|(?:seen|been|got|had|saw|heard)\b|\w+[^su]s \S)\S",
    r"(?:avoid|refrain from|under no circumstances?|on no account|hands off|stay (?:away|out|off|within|in\w*))\b",
    r"(?:stop|quit) (?!\w*thing)\w{2,}ing\b|no more \w|hold off\b|(?:make|add|take|leave|introduce) no \w",
    r"(?:try )?not to \w|not (?:add|use|touch|change|edit|modify|include|mention|name|commit|push)\b",
    rf"always (?!\w+ed\b|\w+[^s]s\b|the\b)\w|only (?:ever )?{VERB}\b",
    r"(?:make|making|be) (?:sure|certain)\b|ensur(?:e|ing)\b",
    r"(?:keep|preserve|retain|maintain) (?!going|on\b|at it|it up|up\b|working|trying|getting|\w+ing(?:\W*$| and )"
    r"|in mind$)\S",
    r"leave .*\b(?:alone|as.is|as (?:it|they)|untouched|unchanged|intact|in place|out|to me|for (?:now|later))\b",
    r"(?:stick (?:to|with)|prefer|favou?r|adhere to|conform to|comply with|respect|honou?r|obey)\b",
    r"(?:follow|match|mirror|apply) .*\b(?:patterns?|conventions?|styles?|guid\w+|rules?|standards?|practices"
    r"|principles"
    r"|existing)\b",
    rf"{RECURRING},? (?:please )?(?:{VERB}|always|only|you)\b",
    rf"before (?:you )?{MILESTONE}(?: \S+){{0,2}},? (?:please )?(?:{VERB}|always|only|you)\b",
    r"(?:ask|check with|confirm with|tell|wait for|get) (?:me|my|for|first|before)\b.*\b(?:before|first|approval)",
    r"(?:ask|check|confirm) (?:first|before)\b",
    r"(?:write|create|add|do|start with) (?:the |a |failing )*tests? first|(?:use|do|follow) (?:strict )?tdd\b",
    r"(?:reply|respond|answer|write|speak|talk|communicate)\b.* in (?:[a-z]+(?:ish|ese)|german|french|korean)\b",
    r"use .*\b(?:not|no|never|only|for (?:all|any|every\w*))\b|use (?:[^\s,]+ ){1,2}(?:instead of|rather than)\b",
    rf"(?:verify|confirm) .*\b{CHECK} (?:all |still )*(?:pass|are green)",
    r"done (?:means|when|is|=)|(?:success|finished|complete) means",
    r"(?:\S+ ){1,2}(?:is|are) (?:only |not )?(?:done|finished|complete) (?:only )?(?:when|once|if|until)",
]
_LIKELY_ORDERS = [
    r"(?:keeping|preserving|maintaining|retaining|avoiding|omitting|excluding|ignoring|leaving|respecting|following"
    r"|using|without) \w",
    # In telegram style, with no verb.
    rf"(?:{QUALITY}|zero) (?:\w+ )?(?:\w+s|code|diff)(?: please| only)?\W*$|one (?:\S+ ){{1,2}}per \w"
    rf"|same (?:\w+ ){{1,2}}as the\b",
    rf"(?:all \w+|everything) in (?:one|a single|[a-z]+(?:ish|ese))\b(?!.*\b{_FINITE}\b)",
    r"i will (?:handle|take care of|take over)\b|i will \w.* (?:myself|manually)\b",
    r"(?:we|(?:this|the|our) (?:project|repo|codebase|team)) (?:uses?|targets?|follows?) (?!to\b|it\b"
    r"|th\w+ )\S+(?: \S+)?\W*$",
    r"(?:target|cite|prefix|delegate|ground|align \w+ with|wait for my) \w",
    r"only (?:those|the ones|if|when|where|for|what|exactly)\b",
    r"(?:all|everything|anything) (?:except|but)\b|(?:at most|max|no more than|nothing (?:else|more|fancy))\b",
    r"(?:there is )?no need (?:to|for|of)\b|(?:you|we) do not (?:need|have) to\b|not need to\b",
    rf"no (?!{_NOT_BANNED}\b|changes\W*$)(?!.*\b{_FINITE}\b)[a-z`]\S*(?: \S+){{0,6}}$",
    r"(?:investigat\w+|research|plan\w*|review|analysis|discuss\w*|read).(?:only|first)\b",
    r"(?:keep going|continue|carry on|proceed) (?:until|till)\b|(?:gotta|got to) be \w",
    r"(?:limit|cap|restrict|confine)\b.*\b(?:to|at)\b",
    r"(?:\S+ ){1,3}only\W*$",
    r"(?:\S+ ){0,2}(?=\S+ for now)(?!(?:fine|ok|okay|good|enough|all|it|have|is) )",
    rf"use (?!case|of\b|it\b|that\b|this\b|them\b|option|/|xx+ as\b)"
    rf"(?!.* (?:(?:to|and) (?:\w+ly )?{VERB}|skills?|instead of)\b|.*\?)\S",
    r"(?:ignore|skip|exclude|omit) (?!it\b|my\b|what\b|(?:the )?(?:last|previous)\b|that\W*$|this\W*$)\S",
    r"(?:be|stay) (?:very |more |extra |as )?(?!right\b|back\b|able\b|it\b|the\b|an?\b|\w+ed\b)[a-z]{4,}\b",
    r"(?:follow|stick)\w* (?!up\b|your\b|the (?:link|steps?|error)|(?:is|are|error)\b)"
    r"(?:(?:the|our|my) .*\b(?:plan|spec|process|approach|same|docs?|instructions)\b|[@x`])",
    r"(?:prioriti[sz]e|minimi[sz]e|treat .* as|rely|default to|err on|aim for|strive|optimi[sz]e for|reuse) \S",
    r"(?:work|develop) (?:only |directly )?(?:in|inside|within|off|from) (?!progress)",
    r"(?:wait for|let) me (?:to )?(?:review|confirm|approve|commit|push|test|decide|handle|run|do)\b",
    r"(?:ask|consult|stop and ask)(?: me)? (?:\S+ ){0,3}(?:if|when|whenever|as needed)\b",
    rf"(?:for|in) (?:every|each|all)\b.*\b(?:i would like|i want|{MAKING}|use)\b",
]
# What turns any order into a rule, if it holds one of the words before it.
_MANNERS = [
    (
        "each every ever whenever go work way now forward here future times time anytime everytime one meantime "
        "throughout consistently regularly periodically rest",
        CERTAIN,
        rf"\b{RECURRING}\b",
    ),
    (
        "not",
        CERTAIN,
        rf"\b(?:it|this|them|[a-z]+[^s\W])(?<!\bwe)(?<!you)(?<!they)(?<!that)(?<!which) do not {VERB}\b",
    ),
    (
        "branch worktree",
        LIKELY,
        r"^(?:(?:do|fix|make) .* [io]n|use) (?:an?|the same|its own) (?:(?:new|feature|separate) )?(?:branch|worktree)",
    ),
    ("always", CERTAIN, r"\bto always\b"),
    ("without", CERTAIN, r"^(?!confirm|check|consider).*\bwithout (?:\w+ing|any|new|a new)\b"),
    (
        "before prior",
        CERTAIN,
        rf"\b(?:before|prior to) (?:you |we )?(?:{MILESTONE}|\w+ing any|any)",
    ),
    (
        "before",
        LIKELY,
        r"\b(?:approval|review\w*|plan|confirm\w*|me|test|verify)\b.* before (?:you |we )?(?:\w+ing|start|implement"
        r"|make)",
    ),
    (
        "while",
        LIKELY,
        r"\bwhile (?:still )?(?:keeping|preserving|maintaining|retaining|ensuring|avoiding)\b",
    ),
    (
        "following using",
        LIKELY,
        r"(?<!the )\b(?:following|using) .*\b(?:guid\w+|conventions?|patterns?|style|same)\b",
    ),
    ("only", LIKELY, r"^(?:\S+ ){1,4}only\b|\bonly\W*$|\bonly (?:if|when)\b"),
    ("most least than", LIKELY, r"\b(?:at most|at least \d|no (?:more|longer) than)"),
    ("under below within", LIKELY, r"\b(?:under|below|within) \d"),
    ("max maximum", LIKELY, r"\bmax(?:imum)?\b(?![-_]| \w+ (?:to|of))"),
    (
        "when",
        LIKELY,
        r"\bwhen (?:you|(?!\w+thing|click|hover|scroll)\w+ing|needed|necessary|it makes sense)\b",
    ),
    ("possible except", LIKELY, r"\b(?:(?:as|when|where|wherever) possible|except)\b"),
    (
        "parallel sequentially until unless",
        LIKELY,
        r"\b(?:in parallel|sequentially|unless|until (?!i\b))",
    ),
    (
        "not",
        LIKELY,
        r", not \w|(?<!is)(?<!are)(?<!do)(?<!does)(?<!did)(?<!if)(?<!or) not (?:the|an?|in|on|just) \w",
    ),
    ("instead rather", HINTED, r"\b(?:instead of|rather than)"),
    ("now", LIKELY, r"(?<!have )\bfor now\b"),
    ("each every everywhere", HINTED, r"\b(?:(?:for|on|with|at|in) (?:each|every)|everywhere)\b"),
]
# Found anywhere in a clause that holds one of the words before them.
_STATEMENTS = [
    (
        "must shall",
        CERTAIN,
        r"(?<!\bi )\b(?:must|shall)\b(?! have (?:been|\w+ed)\b| be (?:an?|some\w*|missing|wrong)\b)",
    ),
    ("never always", CERTAIN, r"\b(?:should|may|to) (?:never|always)\b"),
    ("you", CERTAIN, r"\byou (?:may|can|are) not (?:allowed|permitted|to)\b"),
    (
        "allowed permitted acceptable",
        CERTAIN,
        r"\b(?:is|are) not (?:allowed(?! by| to load)|permitted|acceptable)",
    ),
    (
        "forbidden prohibited banned mandatory frozen",
        CERTAIN,
        r"\b(?:is|are) (?:strictly )?(?:forb|proh|bann|mand|froz)",
    ),
    ("read readonly", LIKELY, r"\b(?:is|are) read.?only\b"),
    ("nothing", LIKELY, r"^nothing .*\b(?:may|is to) (?:change|be)\b"),
    ("limits scope negotiable", CERTAIN, r"\boff.limits\b|\bout of scope\b|\bno[nt].negotiable\b"),
    (
        "requirement",
        LIKELY,
        r"\b(?:a|one|the|my|hard|key) requirement is\b|\bis a (?:\w+ )?requirement\b",
    ),
    ("until", CERTAIN, rf"\buntil\b.*\b(?:{CHECK}\b.*\b{PASSING}|passing)\b"),
    (
        "should",
        CERTAIN,
        r"\bshould (?:not|only|remain|stay|still|keep|continue|match|avoid)\b(?! have (?:\w+ed|been|done)| need"
        r"| be (?:hard|too|a p))",
    ),
    (
        "should need needs has have",
        CERTAIN,
        rf"\b{CHECK} (?:should|needs? to|ha(?:s|ve) to) (?:\w+ ){{0,2}}{PASSING}\b",
    ),
    (
        "need needs has have",
        CERTAIN,
        r"\b(?:needs?|has|have) to (?:stay|remain|keep|still|always|match|be kept)\b",
    ),
    (
        "stay stays remain remains",
        LIKELY,
        r"\b(?:stay|remain)s? (?:exactly )?(?:the same|as (?:is|it|they)|un\w+ed)",
    ),
    (
        "want wanna",
        LIKELY,
        r"\b(?:i|we) (?!did )(?:\w+ ){0,2}(?:not|never|only) (?:ever |really )?(?:want|wanna)\b"
        r"(?! to (?:know|understand)| (?:that|this|it)\W*$)",
    ),
    (
        "want like need expect",
        LIKELY,
        r"\b(?:i|we) (?:want|would like|need|expect)\b(?! to (?:know|understand))(?:(?! so | because | that "
        r"| which ).)*\b"
        r"(?:not|never|only|always|no|keep|stay|remain|consistent\w*|without|instead of|rather than)\b",
    ),
    (
        "value care hate dislike",
        LIKELY,
        r"\b(?:i|we) (?:\w+ )?(?:value|care (?:\w+ ){0,2}about|hate|dislike)\b",
    ),
    (
        "better best preferable",
        LIKELY,
        r"\b(?:it is|its) (?:always |much )?(?:better|best|preferable) (?:not )?to\b",
    ),
    (
        "preferred priority matters",
        LIKELY,
        r"\b(?:is|are) (?:\w+ ){0,2}(?:preferred|priority)\b|\bmatters more\b",
    ),
    ("prefer rather", LIKELY, r"\b(?:i|we) (?:would |much |really |still )*(?:prefer|rather)\b"),
    (
        "never always only",
        LIKELY,
        r"\bwe (?:never|always|only) (?:use|need|support|do|\w+ (?:in|with|to))\b",
    ),
    (
        "has have",
        LIKELY,
        r"(?<!\bi )(?<!\bwe )(?<!not )(?<!\bwould )(?<!\bwill )(?<!'ll )\bha(?:s|ve) to\b(?! do with)",
    ),
    ("should", HINTED, rf"{_NOBODY}\bshould (?!we\b|i\b)\w"),
    (
        "want need like",
        HINTED,
        r"\b(?:i|we) (?:want|need|would like) (?:(?:\S+ ){1,4}to (?:be|work)|to (?:avoid|keep|support (?!th|it)))\b",
    ),
    (
        "needed required necessary concern",
        LIKELY,
        r"(?<!this)(?<!that)(?<!it) (?:is|are) not (?:needed|required|necessary|a concern)(?: at all)?\W*$",
    ),
    (
        "can",
        LIKELY,
        r"(?<!\bi )\bcan not (?:depend|rely|break|exceed|contain|be (?:changed|hard.?coded|more|longer))\b",
    ),
    ("can may", LIKELY, r"(?<!\bi )\b(?:can|may) only be \w+ed (?:if|when|after|once)\b"),
    ("rule", CERTAIN, r"\bas a (?:general )?rule\b"),
    ("should", LIKELY, r"\b(?:we|you) should (?:be )?(?:us(?:e|ing)|follow|stick|prefer|limit)\b"),
    (
        "need needs",
        LIKELY,
        rf"^(?:\S+ ){{0,2}}(?:every\w*|each|all|any\w*) (?:\S+ ){{0,8}}{_NOBODY}needs?\b"
        rf"|{_NOBODY}\bneeds? to (?:also )?(?:work|support|have an?|include|use|follow|be (?!\w+ed\b)\w+)\b",
    ),
    ("need", LIKELY, r"\byou need to (?:use|.*\b(?:first|before|when|instead))\b"),
    (
        "not",
        LIKELY,
        r"\b(?:we|you) (?:do not (?:need|use|support|allow|care)|can not (?:use|change|touch|break|add|afford))\b"
        r"|\bi do not (?:need|care about)\b",
    ),
    (
        "important critical essential crucial",
        LIKELY,
        r"\bis (?:very |really )?(?:imp|cri|ess|cru)\w+ (?:that|to|not)\b",
    ),
]

_ORDERS = [
    (CERTAIN, re.compile("|".join(_CERTAIN_ORDERS))),
    (LIKELY, re.compile("|".join(_LIKELY_ORDERS))),
]
_OF_ORDERS, _OF_ANY = (
    [(frozenset(words.split()), weight, pattern) for words, weight, pattern in table]
    for table in (_MANNERS, _STATEMENTS)
)
_TRIGGERS = frozenset(word for words, _, _ in _OF_ORDERS + _OF_ANY for word in words)
_REASON = re.compile(
    r" (?:so|because|since|to make sure|to ensure) "
)  # What follows is no part of the order.
_WORD = re.compile(r"[a-z]+")


def strongest(order: str, least: float) -> Cue:
    """Cues that weigh less than `least` are not tried."""
    best = Cue(
        next((weight for weight, pattern in _ORDERS if weight >= least and pattern.match(order)), 0)
    )
    if best.weight == CERTAIN or not (present := _TRIGGERS.intersection(_WORD.findall(order))):
        return best
    deed = _REASON.split(order, 1)[0] if opens_with_verb(order) else ""
    for triggers, weight, pattern in _OF_ORDERS if deed else ():
        if (
            best.weight < weight >= least
            and not triggers.isdisjoint(present)
            and compiled(pattern).search(deed)
        ):
            best = Cue(weight)
    for triggers, weight, pattern in _OF_ANY:
        if (
            best.weight < weight >= least
            and not triggers.isdisjoint(present)
            and (found := compiled(pattern).search(order))
        ):
            best = Cue(weight, order[: found.start()])
    return best
