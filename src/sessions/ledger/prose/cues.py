"""How much a clause reads like a rule. The patterns match text from `spelling.own_words`."""

import re
from functools import lru_cache

from sessions.ledger.prose.grammar import CHECK, FINISHING, MAKING, PASSING, VERB, any_of, bare

CERTAIN = 0.8  # An order or a prohibition in so many words, in any kind of text.
LIKELY = 0.6  # A rule, if the person typed it in a short prompt.
_DOUBTFUL = 0.4

_MENTAL = any_of(
    """know think tink understand see get_it get_why worry care mind remember recall believe like really even quite
    feel have_(?:a|an|any|the|time|access) seem mean bother_me hesitate be_afraid we you they i"""
)
_FINITE = any_of(
    r"is are was were has have had does did \w+ed happens shows appears works comes yet so_far anymore found shown give"
    r"n"
)
_NOT_BANNED = any_of(
    """i you we it its that this the they there he she a an my no not but and just please wait sorry thanks thank idea
    clue problem problems worries luck dice way wonder matter one rush hurry longer go good difference effect change
    output response result results reaction error errors issue issues such sign let do use keep"""
)
_RECURRING = any_of(
    """(?:after|before|between|at_the_(?:start|beginning|end)_of)_(?:each|every?) every_time each_time whenever
    as_you_go along_the_way as_we_go from_now_on next_time going_forward from_here_on in_(?:the_)?future at_all_times
    at_a_time one_by_one in_the_meantime throughout consistently regularly step_by_step"""
)
_MILESTONE = rf"(?:{FINISHING}|commit\w*|push\w*|merg\w+)"
_NOBODY = r"(?<!\bwe )(?<!\bi )(?<!\bas it )"
_PRONOUN = any_of("i we you it this that there they what which how why where if whether")

# Matched at the start of the clause, once its polite opening is off.
_CERTAIN_ORDERS = [
    rf"(?:do not|never) (?!{_MENTAL}\b|\w+ed\b|seen\b|been\b|\w+[^su]s \S)\S",
    r"(?:avoid|refrain from|under no circumstances?|on no account|hands off|stay (?:away|out|off|within|inside))\b",
    r"(?:stop|quit) (?!\w*thing)\w{2,}ing\b|no more \w|not to \w",
    rf"always (?!\w+ed\b|\w+[^s]s\b|the\b)\w|only (?:ever )?{VERB}\b",
    r"(?:make|making|be) (?:sure|certain)\b|ensur(?:e|ing)\b",
    r"(?:keep|preserve|retain|maintain) (?!going|on\b|at it|it up|up\b|working|trying|getting|in mind$)\S",
    r"leave .*\b(?:alone|as.is|as (?:it|they)|untouched|unchanged|intact|in place|out|to me|for (?:now|later))\b",
    r"(?:stick (?:to|with)|prefer|favou?r|adhere to|conform to|comply with|respect|honou?r|obey)\b",
    r"(?:follow|match|mirror) .*\b(?:patterns?|conventions?|styles?|guide\w*|rules?|standards?|existing|same)\b",
    rf"(?:{_RECURRING}|before (?:you )?{_MILESTONE}(?: \S+){{0,2}}),? (?:please )?(?:{VERB}|always|only|you)\b",
    r"(?:ask|check with|confirm with|tell|wait for|get) (?:me|my|for|first|before)\b.*\b(?:before|first|approval)",
    r"(?:ask|check|confirm) (?:first|before)\b",
    r"(?:write|create|add|do|start with) (?:the |a |failing )*tests? first|(?:use|do|follow) (?:strict )?tdd\b",
    r"(?:reply|respond|answer|write|speak|talk|communicate)\b.* in (?:[a-z]+(?:ish|ese)|german|french|korean)\b",
    r"use .*\b(?:not|no|never|only|instead of|rather than|for (?:all|any|every\w*))\b",
    r"done (?:means|when|is|=)|(?:success|finished|complete) means",
    r"(?:\S+ ){1,2}(?:is|are) (?:only |not )?(?:done|finished|complete) (?:only )?(?:when|once|if|until)",
]
_LIKELY_ORDERS = [
    r"(?:.* )?while (?:still )?(?:keeping|preserving|maintaining|retaining)\b|(?:keeping|preserving|without) \w",
    r"(?:but )?only (?:those|the ones|if|when|where|for)\b",
    r"(?:all|everything|anything) (?:except|but)\b|(?:at most|max|no more than) \w",
    r"(?:there is )?no need (?:to|for)\b|(?:you|we) do not (?:need|have) to\b",
    rf"no (?!{_NOT_BANNED}\b)(?!.*\b{_FINITE}\b)\S+(?: \S+){{0,6}}$",
    r"(?:investigat\w+|research|plan\w*|review|analysis|discuss\w*|read).(?:only|first)\b",
    r"(?:limit|cap|restrict|confine)\b.*\b(?:to|at)\b",
    rf"{VERB} (?:\S+ ){{0,3}}only\b|(?:\S+ ){{1,3}}only\W*$",
    r"(?!.*\b(?:fine|ok|okay|good|enough|all|it) for now)(?:\S+ ){1,3}for now",
    r"(?:do|make|use|create|write|with|commit in) (?:\w+,? ){1,3}commits\b",
    r"commit (?:\S+ ){0,3}(?:often|frequently|separately|individually|atomically)",
    r"use (?!case|of\b|it\b|that\b|this\b|them\b|option|/)(?!.*(?:\b(?:tool|skill|agent|subagents?) to\b|\?))\S",
    r"(?:ignore|skip|exclude) (?!it\b|my\b|what\b|(?:the )?(?:last|previous)\b|that\W*$|this\W*$)\S",
    r"be (?:\w+ )?(?:brief|concise|careful|thorough|consistent|explicit|conservative|terse|strict)\b",
    rf"(?:for|in) (?:every|each|all)\b.*\b(?:i would like|i want|{MAKING}|use)\b",
]
# What turns any order into a rule, if it holds one of the words before it.
_MANNERS = [
    (
        "each every ever whenever go way now forward here future times time one meantime throughout consistently "
        "regularly step",
        CERTAIN,
        rf"\b{_RECURRING}\b",
    ),
    ("without", CERTAIN, r"\bwithout (?:\w+ing|any|new|a new)\b"),
    ("before prior", CERTAIN, rf"\b(?:before|prior to) (?:you |we )?(?:{_MILESTONE}|\w+ing any|any)\b"),
    ("most least than", LIKELY, r"\b(?:at most|at least \d|no (?:more|longer) than)"),
    ("under below within", LIKELY, r"\b(?:under|below|within) \d"),
    ("max maximum", LIKELY, r"\bmax(?:imum)?\b(?! \w+ (?:to|of))"),
    ("when", LIKELY, r"\bwhen (?:you|(?!\w+thing)\w+ing|needed|necessary)\b[^?]*$"),
    ("possible except", LIKELY, r"\b(?:(?:as|when|where|wherever) possible|except)\b"),
    ("parallel sequentially until", LIKELY, r"\b(?:in parallel|sequentially|until (?!i\b))[^?]*$"),
    ("instead rather not now", LIKELY, r"(?:\b(?:instead of|rather than|for now)|, not \w)[^?]*$"),
    (
        "each every default everywhere",
        LIKELY,
        r"\b(?:(?:for|on|with|at|in) (?:each|every)|by default(?! \w)|everywhere)\b",
    ),
]
# Found anywhere in a clause that holds one of the words before them.
_STATEMENTS = [
    (
        "must shall",
        CERTAIN,
        r"(?<!\bi )\b(?:must|shall)\b(?! have (?:been|\w+ed)\b| be (?:an?|some\w*|missing|wrong)\b)",
    ),
    ("never always", CERTAIN, r"\b(?:should|may|will|to) (?:never|always)\b"),
    ("you", CERTAIN, r"\byou (?:may|can|are) not (?:allowed|permitted|to)\b"),
    ("allowed permitted acceptable", CERTAIN, r"\b(?:is|are) not (?:allowed(?! by| to load)|permitted|acceptable)"),
    (
        "forbidden prohibited banned mandatory frozen",
        CERTAIN,
        r"\b(?:is|are) (?:strictly )?(?:forb|proh|bann|mand|froz)",
    ),
    ("read readonly", LIKELY, r"\b(?:is|are) read.?only\b"),
    ("nothing", LIKELY, r"^nothing .*\b(?:may|is to) (?:change|be)\b"),
    ("limits scope negotiable", CERTAIN, r"\boff.limits\b|\bout of scope\b|\bno[nt].negotiable\b"),
    ("until", CERTAIN, rf"\buntil\b.*\b(?:{CHECK}\b.*\b{PASSING}|passing)\b"),
    ("should", CERTAIN, r"\bshould (?:not|only|remain|stay|still|keep|continue|match)\b(?! have| be (?:hard|too|a p))"),
    (
        "should need needs has have",
        CERTAIN,
        rf"\b{CHECK} (?:should|needs? to|ha(?:s|ve) to) (?:\w+ ){{0,2}}{PASSING}\b",
    ),
    ("need needs has have", CERTAIN, r"\b(?:needs?|has|have) to (?:stay|remain|keep|still|always|match|be kept)\b"),
    ("want", LIKELY, r"\b(?:i|we) (?:\w+ )?(?:not|never|only) (?:ever |really )?want\b(?! to (?:know|understand))"),
    (
        "want like need expect",
        LIKELY,
        r"\b(?:i|we) (?:want|would like|need|expect)\b(?! to (?:know|understand)).*\b"
        r"(?:not|never|only|always|every|no|keep|stay|remain|consistent\w*|without|instead of|rather than)\b",
    ),
    ("value care hate dislike", LIKELY, r"\b(?:i|we) (?:\w+ )?(?:value|care (?:\w+ ){0,2}about|hate|dislike)\b"),
    ("better best preferable", LIKELY, r"\bit is (?:always |much )?(?:better|best|preferable) (?:not )?to\b"),
    ("preferred priority matters", LIKELY, r"\b(?:is|are) (?:\w+ ){0,2}(?:preferred|priority)\b|\bmatters more\b"),
    ("prefer rather", LIKELY, r"\b(?:i|we) (?:would |much |really |still )*(?:prefer|rather)\b"),
    ("never always only", LIKELY, r"\bwe (?:never|always|only) (?:use|\w+ (?:in|with|to))\b"),
    ("has have", LIKELY, r"(?<!\bi )(?<!not )(?<!\bwould )(?<!\bwill )\bha(?:s|ve) to\b(?! do with)"),
    (
        "should need needs",
        LIKELY,
        rf"^(?:\S+ ){{0,2}}(?:every\w*|each|all|any\w*|no|none|nothing|only(?! needs)) (?:\S+ ){{0,8}}{_NOBODY}"
        r"(?:should|needs?)\b"
        rf"|{_NOBODY}\b(?:should|needs?) (?:\S+ ){{0,4}}(?:only|always|never|not|no|same|exactly|at most|consistent)\b",
    ),
    ("should", LIKELY, rf"^(?!.*\b{_PRONOUN}\b.*\bshould)(?:\S+ ){{1,7}}should (?!be \S+$|have \w+ed|work\b|now\b)\w"),
    (
        "should",
        LIKELY,
        r"^(?:i think )?(?:it|they|you|this) should (?!(?:do|work|have|be|look|help|fix|now|already|get|see)\b)\w",
    ),
    (
        "need needs",
        LIKELY,
        rf"{_NOBODY}\bneeds? to (?:also )?(?:work|support|have|include|use|follow|be (?:\S+ )?"
        r"(?:compatible|safe|able))\b",
    ),
    ("need", LIKELY, r"\byou need to (?:use|.*\b(?:first|before|when|instead))\b"),
    (
        "not",
        LIKELY,
        r"\b(?:we|you) (?:do not (?:need|use|support|allow|care)|can not (?:use|change|touch|break|add))\b",
    ),
    (
        "important critical essential crucial",
        LIKELY,
        r"\bis (?:very |really )?(?:imp|cri|ess|cru)\w+ (?:that|to|not)\b",
    ),
]
_CERTAIN_ZH = [
    r"(?<![要需])不要(?!紧|了)|请勿|切勿|禁止|严禁|不许|不准(?![确备])|(?<![怪舍记觉晓懂见])不得(?![不已了])|不允许",
    r"(?:^|[请先也就但都你万可])别(?![的人处名])|^勿|千万|绝不|绝对不|永远不|不可(?![能用见以])",
    r"不(?:能|可以|应该?)(?:再|直接|随意|随便|擅自)?"
    r"(?:[改删动变有]|修改|超过|影响|使用|引入|破坏|妥协|依赖|出现|少于|包含)",
    r"必须|务必|一定要|一律|确保|保证|(?<!无法)避免|保持|维持|保留|保有|遵循|遵守|沿用|统一(?:使?用|采用|放)",
    r"才行|才可以|才算|才能提交|记住|记得(?!吗)|前(?:请|要|都要|需要)?先",
    r"(?<![是次])只(?:能|准|许|允许|可以?)?(?:修改|使用|[改动用在做写给读])|仅(?:限|修改|使用)",
    r"(?:以后|今后|每次|始终|从现在).*(?:都(?![会是有没])|(?<!还)要(?! ?[a-z])|请|先(?!把))",
    r"(?:用|以)(?:简体|繁体)?(?:中文|英文)",
]
_LIKELY_ZH = [
    r"(?<!样就)不用(?!了|谢)|不需要|无需|不必|不改|不动|不使用|不引入|即可|就好|就行|只需|尽量|优先|最多|至少|不超过"
    r"|都要|都应",
    r"^请?(?:使用|采用|改用)(?![者时的了它])|^(?:并且?|而且|还)?要(?:求|让|使|能|用|有|保|支持)|而不是|.{2}应该?"
    r"(?![是就会可能没不])[要在用有为]",
]

_ORDERS = [(CERTAIN, re.compile("|".join(_CERTAIN_ORDERS))), (LIKELY, re.compile("|".join(_LIKELY_ORDERS)))]
_CHINESE = [(CERTAIN, re.compile("|".join(_CERTAIN_ZH))), (LIKELY, re.compile("|".join(_LIKELY_ZH)))]
_OF_ORDERS, _OF_ANY = (
    [(frozenset(words.split()), weight, re.compile(pattern)) for words, weight, pattern in table]
    for table in (_MANNERS, _STATEMENTS)
)
_TRIGGERS = frozenset(word for words, _, _ in _OF_ORDERS + _OF_ANY for word in words)
_ORDER = re.compile(rf"(?:\w+ly )?{VERB}\b")
_WORD = re.compile(r"[a-z]+")
_HEDGE = re.compile(
    r"\b(?:i (?:do not think|guess|wonder|assume|suspect|believe|feel)|maybe|perhaps|probably|might"
    r"|in theory|not sure)\b|可能|也许|好像|似乎"
)
_REPORT = re.compile(r"\b(?:seems?|looks like|says|said|i thought|would have|supposed to)\b|我以为|报错")
_REMINDER = re.compile(
    r"(?:^|\b(?:and|but|also|please|just|always) )(?:remember|(?:keep|bear) in mind)(?: that| to|,| we| you)\b"
)
_STANDING_SCENE = re.compile(
    rf"\b{_RECURRING}\b|\bevery\b|\bbefore (?:you )?{_MILESTONE}|\bwhen (?:you|(?!\w+thing)\w+ing)\b|每次|以后|今后"
)
_IMPERATIVE = re.compile(rf"{VERB}\b|请|先|都|要")


@lru_cache(maxsize=4096)
def score(words: str, scene: str = "") -> float:
    """CERTAIN, LIKELY, or less. `scene` is the clause that sets this one's condition, such as "after each step"."""
    order = bare(words)
    if ("remember" in words or " mind" in words) and _REMINDER.search(words, 0, 40):
        return CERTAIN
    if "let us not " in words or "let us never " in words:
        return CERTAIN
    if scene and _IMPERATIVE.match(order) and _STANDING_SCENE.search(scene):
        return CERTAIN
    best = next((weight for weight, pattern in _ORDERS if pattern.match(order)), 0)
    present = _TRIGGERS.intersection(_WORD.findall(order))
    tables = (_OF_ORDERS + _OF_ANY if _ORDER.match(order) else _OF_ANY) if present else []
    candidates = [(weight, pattern) for triggers, weight, pattern in tables if triggers & present]
    for weight, pattern in candidates if order.isascii() else candidates + _CHINESE:
        if weight > best and pattern.search(order):
            best = max(best, _discounted(weight, words))
    return best


def _discounted(weight: float, words: str) -> float:
    if _REPORT.search(words):
        return _DOUBTFUL
    if _HEDGE.search(words):
        return LIKELY if weight == CERTAIN else _DOUBTFUL
    return weight
