"""What makes a clause a rule. The patterns match text from `spelling.own_words`, and each has a weight."""

import re
from functools import lru_cache

from sessions.ledger.prose.grammar import MAKING, VERB, any_of, bare
from sessions.ledger.prose.spelling import own_words

_CHECK = any_of(r"tests? specs? suite build builds lint\w* ci checks? typecheck\w* coverage pipeline xx+")
_PASSING = any_of(r"pass(?:es|ing|ed)? green succeeds? clean(?:ly)? compiles? works? working exits?_0")
_FINISHING = any_of(r"finish\w* done complet\w+ consider\w* declar\w+ claim\w* call\w* say\w* report\w* hand\w+")
_MENTAL = any_of(
    """know think tink understand see get_it get_why worry care mind remember recall believe like really even quite
    feel have_(?:a|an|any|the|time|access) seem mean bother_me hesitate be_afraid we you they i"""
)
_FINITE = any_of(r"is are was were has have had does did \w+ed happens shows appears works comes yet so_far anymore")
_NOT_BANNED = any_of(
    """i you we it its that this the they there he she a an my no not but and just please wait sorry thanks thank idea
    clue problem problems worries luck dice way wonder matter one rush hurry longer go good difference effect change
    output response result results reaction error errors issue issues such sign let do use keep"""
)
_RECURRING = any_of(
    """(?:after|before|between|for|on|with|at|in)_(?:each|every) every_time each_time whenever as_you_go along_the_way
    as_we_go from_now_on going_forward from_here_on in_(?:the_)?future at_all_times at_a_time one_by_one in_the_meantime
    throughout by_default everywhere consistently regularly step_by_step"""
)
_OWED = r"(?<!\bwe )(?<!\bi )(?<!\bas it )\b(?:should|needs?(?! to be (?:done|fixed)))\b"

# Matched at the start of the clause, once its polite opening is off.
_ORDERS = [
    (0.9, rf"(?:do not|never) (?!{_MENTAL}\b|\w+ed\b|seen\b|been\b)\S"),
    (
        0.9,
        r"(?:avoid|refrain from|under no circumstances?|on no account|hands off|stay (?:away|out|off|within|inside))\b",
    ),
    (0.9, r"(?:stop|quit) (?!\w*thing)\w{2,}ing\b|no more \w"),
    (0.9, rf"always (?!\w+ed\b|\w+[^s]s\b|the\b)\w|only (?:ever )?{VERB}\b"),
    (0.8, r"(?:make|be) (?:sure|certain)\b|ensure\b|not to \w"),
    (0.8, r"(?:keep|preserve|retain|maintain) (?!going|on\b|at it|it up|up\b|working|trying|getting|in mind$)\S"),
    (
        0.8,
        r"leave .*\b(?:alone|as.is|as (?:it|they) \w+|untouched|unchanged|intact|in place|out|to me|for (?:now|later))",
    ),
    (0.8, r"(?:stick (?:to|with)|prefer|favou?r|adhere to|conform to|comply with|respect|honou?r|obey)\b"),
    (0.8, r"(?:follow|match|mirror) .*\b(?:patterns?|conventions?|styles?|guide\w*|rules?|standards?|existing|same)\b"),
    (0.8, rf"(?:\w+ )?{VERB}\b.*\b{_RECURRING}\b"),
    (0.8, rf"{VERB}\b.*\bwithout (?:\w+ing|any|new|a new)\b"),
    (0.8, rf"{VERB}\b.*\b(?:before|prior to) (?:you |we )?(?:{_FINISHING}|commit\w*|push\w*|merg\w+|\w+ing any|any)\b"),
    (
        0.8,
        r"(?:ask|check with|confirm with|tell|wait for|get) (?:me|my|for|first|before)\b.*\b(?:before|first|approval)",
    ),
    (
        0.8,
        r"(?:write|create|add|do|start with) (?:the |a |failing )*tests? first|.*\b(?:use|do|follow|using|with) tdd\b",
    ),
    (
        0.8,
        r"(?:reply|respond|answer|write|speak|talk|communicate)\b.* in "
        r"(?:english|chinese|[a-z]+(?:ish|ese)|german|french)\b",
    ),
    (0.8, r"use .*\b(?:not|no|never|only|instead of|rather than|for (?:all|any|every\w*))\b"),
    (0.7, r"(?:investigat\w+|research|plan\w*|review|analysis|discuss\w*|read).(?:only|first)\b"),
    (0.7, r"(?:there is )?no need (?:to|for)\b|(?:you|we) do not (?:need|have) to\b"),
    (0.7, rf"no (?!{_NOT_BANNED}\b)(?!.*\b{_FINITE}\b)\S+(?: \S+){{0,6}}$"),
    (0.7, r"(?:limit|cap|restrict|confine)\b.*\b(?:to|at)\b"),
    (
        0.7,
        rf"{VERB}\b.*\b(?:at most|at least \d|no (?:more|longer|larger) than|(?:under|below|within|max\w*(?: of)?) \d)",
    ),
    (0.7, rf"{VERB} (?:\S+ ){{0,3}}only\b|(?:\S+ ){{1,3}}only\W*$"),
    (
        0.7,
        r"(?:do|make|use|create|write|with|commit in) (?:\w+,? ){1,3}commits\b|commit (?:often|frequently|separately)",
    ),
    (
        0.6,
        rf"(?!.*\b(?:fine|ok|okay|good|enough|all|it) for now)(?:{VERB}\b|(?:\S+ ){{1,3}}for now).*"
        r"(?:for now|(?<=for now))",
    ),
    (0.6, r"use (?!case|of\b|it\b|that\b|this\b|them\b|option)(?!.*\b(?:tool|skill|agent|subagents?) to\b)\S"),
    (0.6, rf"{VERB}\b(?!.*\?).*\b(?:in parallel|sequentially|until (?!i\b))"),
    (0.6, r"(?:ignore|skip|exclude) (?!it\b|my\b|what\b|(?:the )?(?:last|previous)\b|that\W*$|this\W*$)\S"),
    (0.6, r"be (?:\w+ )?(?:brief|concise|careful|thorough|consistent|explicit|conservative|terse|strict)\b"),
    (0.6, rf"(?:for|in) (?:every|each|all)\b.*\b(?:i would like|i want|{MAKING}|use)\b"),
]
# Found anywhere in the clause.
_STATEMENTS = [
    (
        0.9,
        r"(?<!\bi )\b(?:must|shall)\b(?! have (?:been|\w+ed)\b| be "
        r"(?:a|an|some\w*|missing|wrong|why|because|the reason)\b)",
    ),
    (0.9, r"\b(?:should|may|will|to) (?:never|always)\b|\byou (?:may|can|are) not (?:allowed|permitted|to)\b"),
    (
        0.9,
        r"\b(?:is|are) (?:strictly )?(?:not (?:allowed(?! by| to load)|permitted|acceptable|negotiable|to be)|forbidden"
        r"|prohibited"
        r"|banned)",
    ),
    (0.9, r"\boff.limits\b|\bout of scope\b|\bnon.negotiable\b|\b(?:is|are) (?:mandatory|frozen|a hard requirement)\b"),
    (
        0.9,
        r"^(?:done (?:means|when|is|=)|(?:it|this|you|we|the \w+) (?:is|are) (?:only |not )?(?:done|finished|complete) "
        r"(?:only )?(?:when|once|if|until))",
    ),
    (0.8, rf"\buntil\b.*\b(?:{_CHECK}\b.*\b{_PASSING}|passing)\b"),
    (0.8, r"\bshould (?:not|only|remain|stay|still|keep|continue to|match)\b(?! (?:have|be (?:hard|too|a problem)))"),
    (0.8, rf"\b{_CHECK} (?:should|needs? to|ha(?:s|ve) to) (?:\w+ ){{0,2}}{_PASSING}\b"),
    (0.8, r"\b(?:needs?|ha(?:s|ve)) to (?:stay|remain|keep|still|always|match|be kept)\b"),
    (
        0.7,
        r"\b(?:i|we) (?:\w+ )?(?:do not|never|would not|only) (?:ever |really )?want\b"
        r"(?! to (?:know|understand|see (?:if|what)))",
    ),
    (
        0.7,
        r"\b(?:i|we) (?:want|would like|need|expect)\b(?! to (?:know|understand)).*\b"
        r"(?:not|never|only|always|every|no)\b",
    ),
    (0.7, r"\b(?:i|we) (?:would )?(?:prefer|rather)\b|\bwe (?:never|always|only) (?:use|\w+ (?:in|with|to))\b"),
    (0.6, r"(?<!\bi )(?<!not )(?<!\bwould )(?<!\bwill )\bha(?:s|ve) to\b(?! do with)"),
    (0.6, rf"^(?:\S+ ){{0,2}}(?:every\w*|each|all|any\w*|no|none|nothing|only) (?:\S+ ){{0,8}}{_OWED}"),
    (0.6, rf"{_OWED} (?:\S+ ){{0,4}}(?:only|always|never|not|no|(?:the )?same|exactly|at most|consistent)\b"),
    (
        0.6,
        r"\b(?:we|you) (?:do not (?:need|use|support|allow|care about)|can not "
        r"(?:use|change|touch|break|add|afford))\b",
    ),
    (0.6, r"\b(?:it is|is) (?:very |really )?(?:important|critical|essential|crucial) (?:that|to|not)\b"),
    (
        0.6,
        r"\byou (?:should|need to|are to) (?!be\b|have\b|see\b|now\b|know\b)"
        r"(?:.*\b(?:first|before|when|instead)\b|use)",
    ),
    (0.6, r"\bmake (?:it so|sure)(?: that)? (?:we|you|it|they) (?:keep|never|always|only|do not)\b"),
    (
        0.5,
        r"^(?!.*\b(?:i|we|you|it|this|that|there|they|what|which|how|why|where|if|whether)\b.* should)"
        r"(?!(?:i|we|you|it|this|that|there|they) )(?:\S+ ){1,6}should "
        r"(?!be\b|have\b|work\b|now\b)\w",
    ),
    (
        0.9,
        r"(?<![要需])不要(?!紧|了)|请勿|切勿|禁止|严禁|不许|不准(?![确备])|(?<![怪舍记觉晓懂见])不得(?![不已了])|不允许"
        r"|必须|务必|一定要",
    ),
    (0.9, r"(?:^|[请先也就但都你万可])别(?![的人处名])|^勿|千万|绝不|绝对不|永远不|一律|不可(?![能用见以])"),
    (
        0.8,
        r"不(?:能|可以|应该?)(?:再|直接|随意|随便|擅自)?"
        r"(?:改|修改|删|动|变|超过|影响|使用|引入|破坏|妥协|依赖|有|出现|少于|低于|提交|包含)",
    ),
    (
        0.8,
        r"确保|保证|(?<!无法)避免|保持|维持|保留|保有|遵循|遵守|沿用|统一(?:使?用|采用|放)|才行|才可以|才算|才能提交"
        r"|记住|记得(?!吗)",
    ),
    (
        0.8,
        r"只(?:能|准|许|允许|可以?)?(?:修改|改|动|用|使用|在|做|写|给|读)|仅(?:限|修改|使用)|"
        r"(?:以后|今后|每次|始终|从现在).*(?:都(?![会是有没])|都?要(?! ?[a-z])|请|先(?!把))",
    ),
    (0.8, r"(?:用|使用|以)(?:简体|繁体)?(?:中文|英文)|(?:之?前)(?:请|要|都要|需要)?先"),
    (
        0.6,
        r"不用(?!了|谢)|不需要|无需|不必|即可|就好|就行|只需|尽量|优先|最多|至少|不超过|不改|不动|不使用|不引入|应该要"
        r"|都要|都应|需要一致",
    ),
    (0.5, r"^(?:请)?(?:使用|采用|改用)(?!者|时|的)"),
]
_ORDER_PATTERNS = [(weight, re.compile(pattern)) for weight, pattern in _ORDERS]
_STATEMENT_PATTERNS = [(weight, re.compile(pattern)) for weight, pattern in _STATEMENTS]
_HEDGE = re.compile(
    r"\b(?:i (?:do not think|think|thought|guess|wonder|assume|suspect|believe|feel)|maybe|perhaps|probably|might"
    r"|in theory|not sure"
    r"|seems?|looks like|says?|said|would have|supposed to)\b|可能|也许|好像|似乎|我以为|报错|提示"
)
_QUESTION = re.compile(
    r"(?:why|what|how|where|which|who)\b(?!ever)|(?:is|are|does|did|was|were|would|am)\b(?! not \w+ing)"
    r"|(?:do|shall|should)(?: not)? (?:we|i|they)\b|can i\b|do you\b|should(?: not)? "
    r"(?!be\b|not\b|only\b|always\b|never\b)\S+ .*\bbe\b"
)
_QUESTION_ZH = re.compile(r"[吗呢]\W*$|是不是|要不要|能不能|可不可以|需不需要|为什么|怎么|如何|什么(?!都|也)|哪")
_POLITE = re.compile(r"\b(?:can|could|would|will) (?:you|we)\b|\bplease\b|\b(?:ok|okay)\?")
_STANDING_SCENE = re.compile(
    rf"\b{_RECURRING}\b|\bbefore (?:you )?(?:{_FINISHING}|commit|push)|^when you|每次|以后|今后"
)
_IMPERATIVE = re.compile(rf"{VERB}\b|请|先|都|要")
_ACCEPTANCE = re.compile(
    rf"\bdone (?:means|when|is|=)|\b(?:done|finished|complete) (?:only )?(?:when|once|if|until)\b|\bdefinition of done"
    rf"|^(?!.*\b(?:do not|never)\b(?!.*\buntil\b)).*\b{_CHECK}\b.*\b{_PASSING}\b|\bpassing (?:all )?(?:the )?{_CHECK}\b"
    rf"|\b(?:run|verify|check)\b.*\bbefore (?:you |we )?(?:are )?{_FINISHING}\b|验收|才算|完成标准|"
    r"(?:测试|编译|构建|检查|xx).*通过|通过.*测试"
)
_SECTIONS = [
    (
        "acceptance",
        r"acceptance|definition of done|done (?:when|means|criteria)|(?:success|exit|completion) criteria|^\W*"
        r"(?:\d\W+)?verification\W*$|验收|完成标准|^验证\W*$",
    ),
    (
        "forbidden",
        r"(?:^|\byou (?:\w+ )?)\W*(?:do not|never|must not|avoid|don'ts|forbidden|prohibited|out of scope"
        r"|non.?goals?)\W*$|^(?:禁止|不要|严禁)\S{0,4}$",
    ),
    (
        "rules",
        r"^\W*(?:\S+ ){0,3}(?:constraints?|rules|requirements|restrictions|guardrails|invariants|conventions|must"
        r"|always|remember|keep in mind)\W*$|(?:约束|要求|规则|限制|规范|记住|记忆|原则)(?:如下)?\W*$",
    ),
    (
        "description",
        r"\b(?:context|background|problem|summary|findings?|cause|current|already|why|examples?|output|errors?)\b|背景"
        r"|现状",
    ),
]
_SECTION_PATTERNS = [(name, re.compile(pattern)) for name, pattern in _SECTIONS]
LABELLED = re.compile(
    r"\W*(?:(?:hard |one |new |ground )?(?:constraints?|rules?|requirements?)|acceptance(?: criteri\w+)?"
    r"|definition of done|done when|success criteria|约束|要求|规则|限制|注意|验收标准|完成标准)\s*[:：]"
)
_BACKWARD = re.compile(
    r"^(?:\S+ ){1,3}(?:it|them|that|that one|those|this|there)\b(?: \S+)?\W*$|^(?:这|那)|它|^[^不别]{0,4}[也都]|^must\b"
    r"|^should\b"
)


def score(words: str, scene: str = "") -> float:
    """`scene` is the clause that sets this one's condition, such as "after each step"."""
    order = bare(words)
    best = next((weight for weight, pattern in _ORDER_PATTERNS if pattern.match(order)), 0)
    if best < 0.8 and scene and _STANDING_SCENE.search(bare(scene) + scene) and _IMPERATIVE.match(order):
        return 0.8
    for weight, pattern in _STATEMENT_PATTERNS:
        if weight > best and pattern.search(order):
            best = weight - 0.3 if _HEDGE.search(words) else weight
    return best


def is_question(words: str) -> bool:
    """A polite order is none."""
    if words.rstrip("!)").endswith(("?", "？")):
        return not _POLITE.search(words)
    return bool(
        _QUESTION.match(bare(words))
        or (_QUESTION_ZH.search(words) and not re.search("不要|必须|别", words.replace("要不要", "")))
    )


def is_acceptance(words: str) -> bool:
    return bool(_ACCEPTANCE.search(words))


@lru_cache(maxsize=256)
def section(heading: str) -> str:
    """What the items under a heading are: "acceptance", "forbidden", "rules", "description", or anything."""
    words = own_words(heading)
    return next((name for name, pattern in _SECTION_PATTERNS if pattern.search(words)), "")


def points_back(order: str) -> bool:
    return bool(_BACKWARD.search(order))
