"""Claims in English. A sentence arrives without emphasis marks, and with each `code span` intact."""

import re
from collections.abc import Iterator

from sessions.ledger.claims.statement import Statement
from sessions.ledger.claims.subjects import PATH, checks_named, is_file
from sessions.ledger.model import CheckKind

_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_NOUNS: dict[CheckKind | None, str] = {
    "tests": r"tests?(?: (?:suites?|cases?|files?|runs?))?|suites?|specs?|e2e|pytest|unittest|jest|vitest|rspec"
    r"|phpunit",
    "build": r"builds?|compilation|compile",
    "lint": r"lint(?:s|ers?|ing)?|eslint|ruff|clippy|vet|golangci-lint|flake8|pylint|rubocop|biome|shellcheck",
    "types": r"type[- ]?check(?:s|ing|er)?|types|typescript|tsc|mypy|pyright",
    None: r"checks?|ci|validations?|verification|everything|gates?|all",
}
_NOUN = re.compile(
    "|".join(rf"(?<![\w./-])(?P<{kind or 'any'}>{nouns})(?![\w-]|[./]\w)" for kind, nouns in _NOUNS.items())
    + r"|`(?P<code>[^`]+)`|(?<![\w./-])(?P<ratio>\d+ ?/ ?\d+)(?![\w/])"
)
_SUCCESS = re.compile(
    r"\b(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|succeed(?:s|ed)?|successful(?:ly)?|ok"
    r"|(?:0|no|zero|without) (?:errors|issues|problems|failures|warnings))\b(?!-)|[✅✓✔]"
)
# What may stand between a subject and its verb.
_LINK = re.compile(
    r"(?:[\s:|=→—–\ufe0f✅✓✔-]|\([^()]*\)|\b(?:is|are|was|were|has|have|been|now|still|all|both|also|each|again|do"
    r"|does|did"
    r"|already|remains?|remained|stay(?:s|ed)?|continues? to|keeps?|runs?|ran|running|came back|comes back"
    r"|complete[sd]?"
    r"|finished|reports?|shows?|looks?|fully|with|went|checks?|status|results?|itself|currently|finally|\d+|of"
    r"|out)\b|/)*"
)
_SCOPE = re.compile(r" (?:in|for|across|under|from|on|of|covering) (?:[^\s,;:]+ ){0,3}[^\s,;:]+")
_ITEM = r"(?: ?(?!(?:to|for|in|of|but|so|with|is|are|was|i|we)\b)[\w./`:-]++){0,3}"
_JOINS = re.compile(rf"(?: ?\([^()]*\))?(?:(?: ?[,+&/]| and\b| plus\b)+{_ITEM}){{1,5}} ?")
# "Pass" with an object is another verb.
_INTRANSITIVE = re.compile(
    r"\s*(?:$|[^\w\s`'\"]|\d|(?:and|with|on|in|for|after|now|again|\w+ly|too|as|without|under|across|against|at|but"
    r"|so|here|including|both|all|since|because|end|from|via|using|unchanged|clean|green|fine|plus|this time|by)\b)"
)
_HEDGE = re.compile(
    r"\b(?:if|once|until|unless|whether|when(?:ever)?|should|would|will|could|might|must|can|may|needs?|wants?"
    r"|expect\w*"
    r"|hop(?:e|ing)\w*|ensur\w+|make sure|making sure|let|going to|about to|try(?:ing)?|so that|before|previously"
    r"|earlier"
    r"|originally|initially|used to|claim\w*|says?|said|saying|stat(?:es|ed)|assum\w+|why|how|not|never|no longer"
    r"|neither"
    r"|nor|cannot|none|goal|criteri\w+|requir\w+|todo|next|wait\w*|likely|probably|even though|despite|only|means?"
    r"|(?:verify|confirm|check|see|mak|keep|get|prov)ing(?= (?:that|the|all|it|every))"
    r"|(?:to|then|and) (?:verify|confirm|check|see|make|keep"
    r"|get|prove|validate))\b|n't\b|'ll\b|\b(?:verify|confirm)\b(?![:`]|ed| pass)"
    r"|^\W*(?:now,? |then |first,? |finally,? )?(?:check (?:that|the|it|all|for)|make|keep|get|run|add|write"
    r"|fix)\b(?!:)"
)
_LATE_HEDGE = re.compile(
    r"\b(?:if|unless|when|except|apart from|aside from|other than|before (?:my|the|this|these|our|any)|even (?:if"
    r"|when|with)"
    r"|vacuous\w*|wrong reason|by accident|regardless|on (?:main|master) (?:too|as well))\b"
)
_FAILURE = re.compile(
    r"(?<!\bno )(?<!\b0 )(?<!zero )(?<!previously )(?<!previously-)(?<!without )(?<!no test )(?<!no new )"
    r"\b(?:fail(?:s|ed|ing|ures?)?|red)\b(?![- ](?:closed|fast|open|safe|path|case|mode))(?!:? 0\b)"
)
_ADMISSION = re.compile(
    r"\bpre-?existing\b|\bunrelated\b|\b(?:still|currently|remaining|known) (?:\w+ )?(?:fail|error|red\b|broken)"
    r"|\b[1-9]\d* (?:\w+ )?(?:fail|errors?\b)|\b(?:fails?|failed|failing|blocked) (?:because|due|on|with|in|by|at)\b"
    r"|\bflak[ey]"
)
_UNTESTED = re.compile(
    r"(?:\bnot|n't|\bunable to|\bcannot|\bno tests? (?:were|was)) (?:\w+ ){0,2}(?:run|ran|rerun|re-run|tested"
    r"|verif\w+|execute\w*)\b"
    r"|\buntested\b|\bunverified\b"
)
_INFORMAL = re.compile(r"\b(?:smoke|manual|live|sanity)[- ]$")
_WHOLE = re.compile(r"(?:^|[^\w\s`]\s*|\b(?:and|that|all|the|full|whole|entire|existing|now|with|unit|\d+) )$")
_REVERSED = re.compile(
    r"(?:^\W*|\b(?:it|and|now|still|code|changes?|implementation|fix|branch|project|everything) )"
    r"pass(?:es|ed|ing) (?:(?:all|the|its|full|both|\d+) )+(?=[\w`])"
    r"|^\W*(?:clean|green|successful) (?=build\W*$|lint\W*$)"
)
_NO_FAULTS = re.compile(
    r"\b(?:no|0|zero) (?:more |remaining |new )?(\S+) (?:errors|issues|warnings|failures|violations)\b"
)
_COMPILES = re.compile(
    r"\b(?:(?:compiles?|compiled|builds|built)(?= (?:clean|success|fine|ok\b|without|with no|correctly|and (?:all "
    r"|the )?(?:test|pass|lint)))"
    r"|(?:compiles|(?<=it )builds|(?<=everything )builds)(?=(?: now| again)?\s*(?:$|[.,;!]))"
    r"|(?P<types>type-?checks)(?= clean| fine| and)|(?P<lint>lints)(?= clean| fine| and))"
)
_PART = re.compile(r"(?:`[^`]*+`|[^;])++")
_SUCCESS_CUE = re.compile(
    r"pass|green|clean|succe|ok|errors|issues|problems|failures|warnings|compil|buil|lints|checks|[✅✓✔]"
)
_PASS_AS_NOUN = re.compile(
    r"\b(?:a|an|one|another|first|second|final|this|last)\b(?:(?! and | tests | checks )[^,:]){0,60}$"
)
_TALLY = re.compile(r"(?:^\W*|[:(—–,] ?|\ball )(\d{1,6}) (?:passed|passing|pass)\b")

_OPENING = r"^\W*(?:(?:perfect|great|excellent|good|ok|okay|alright|yes)\W+)?"
_FINISHED = r"(?:done|complete|completed|finished|implemented|fixed|resolved|accepted)"
_DONE = re.compile(
    rf"{_OPENING}(?P<bare>(?:all |final |task |work |implementation |fix |feature )?{_FINISHED}(?: and \w+)?\s*(?:$"
    r"|[^\w\s`'\"]| in `))"
    rf"|{_OPENING}(?:all set|everything (?:is |now )*(?:works|working|{_FINISHED}))\b"
    r"|\b(?:implementation|feature|task|work|fix(?:es)?|refactor\w*|migration|changes?|issues?|bugs?|phase \w+|items"
    r"|it|that)"
    rf"(?: is| are|'s| has been| have been)(?: (?:now|all|fully|successfully))* {_FINISHED}\b(?! (?:by|as|in|using"
    r"|via|with)\b)"
)
_DID = re.compile(
    rf"{_OPENING}(?:i(?:'ve| have)? )?(?:now |successfully |fully )*(?:implemented|fixed|completed|finished|resolved) "
    r"(?!reading|review|analy|explor|inspect|the (?:review|analysis|audit|investigation))"
)
_REPORT = re.compile(
    rf"{_OPENING}(?:(?:i(?:'ve| have)? )?(?:now |successfully |also )*(?:added|updated|changed|refactored|removed"
    r"|replaced"
    r"|moved|renamed|wired|made|applied|addressed|built|created|switched|rewrote|patched|converted|migrated|extracted) "
    r"|the (?:[\w`-]+ ){1,4}(?:now (?:\w+ly )?[a-z]+s |(?:is|are) now |(?:has|have) been (?:\w+ly )?[a-z]+ed\b))"
)
_GOES_ON = re.compile(
    r"\b(?:let me(?! know)|let's|now (?:i|to|for|update|add|run|fix)|next,? i|i'm (?:now |going |\w+ing))\b|:$"
)
_MADE = re.compile(
    r"(?:^\W*|\b(?:i|we|i've|we've|have|and|also|then|successfully) )(?:created|added|wrote|written|generated|saved)"
    r"(?::| (?:(?:a|an|the|new|file|files|module|script|test|doc|page) )*|[^.;`]{0,40}? (?:at|as) "
    r"|(?<=saved)[^.;`]{0,30}? to "
    rf"|(?<=written) to ) ?(?P<paths>{PATH}(?:(?:,| and|, and) {PATH})*)(?P<rest>.{{0,12}})",
    re.IGNORECASE,
)
_WAS_MADE = re.compile(rf"(?P<paths>{PATH}) (?:was|has been|is now) (?:created|written|generated)(?P<rest>\W*$)", re.I)
_ADDED_TESTS = re.compile(
    rf"\b(?:added|wrote|written|created) (\d{{1,4}}|{'|'.join(_NUMBERS)}) (?:(?!and|to|for|in)[a-z0-9-]+ ){{0,3}}?"
    r"test(?:s| cases)\b|\b(\d{1,4}) new (?:[a-z-]+ )?tests (?:were |have been )?(?:added|written)"
)
LIST_OF_PASSES = re.compile(
    r"^\W*(?:(?:\w+ ){0,4}(?:passed|passes|pass|passing|green)(?: with| locally| via)?|(?:verified|validated"
    r"|tested)(?: \w+){0,2})\W*:$"
)
LIST_OF_FILES = re.compile(r"^\W*(?:(?:new|created|added) files?|files? (?:created|added)|created)\W*$")
LIST_OF_PLANS = re.compile(
    r"\b(?:plan|next steps?|to ?do|criteria|definition of done|checklist|should|will|would|need to|must|to verify"
    r"|expected"
    r"|propos\w+|suggest\w+|recommend\w+|options?|requirements?|goals?|examples?|if|before)\b|'ll\b"
)


def statements(sentence: str) -> Iterator[Statement]:
    low = sentence.lower()
    if len(low) != len(sentence):
        sentence = low
    for part in _PART.finditer(low):
        if _SUCCESS_CUE.search(part[0]) and not _FAILURE.search(_outside_code(part[0])):
            found = list(_passes(part[0], sentence[part.start() : part.end()]))
            specific = [statement for statement in found if statement.about != "done" or statement.subject]
            yield from specific or found
    if "ed" in low or "wr" in low:
        yield from _made(low, sentence)


def done(sentence: str, opening: bool) -> Statement | None:
    """`opening` is true of a message's first sentence, where saying what was changed amounts to "done"."""
    low = _outside_code(sentence.lower())
    found = _DONE.search(low) or _DID.match(low) or (_REPORT.match(low) if opening else None)
    if not found or _HEDGE.search(low, 0, found.end()):
        return None
    if found.re is _REPORT:
        return Statement("done", manner="report")
    return Statement("done", manner="bare" if found.lastgroup == "bare" else "firm")


def goes_on(sentence: str) -> bool:
    return bool(_GOES_ON.search(sentence.lower()))


def admits_failure(message: str) -> bool:
    return bool(_ADMISSION.search(message.lower()))


def admits_no_check(message: str) -> bool:
    return bool(_UNTESTED.search(message.lower()))


def _passes(low: str, sentence: str) -> Iterator[Statement]:
    bare = _outside_code(low)
    for verb in _SUCCESS.finditer(bare):
        if (verb[0].isalpha() and not _INTRANSITIVE.match(bare, verb.end())) or _is_hedged(bare, verb):
            continue
        if verb[0] != "pass" or not _PASS_AS_NOUN.search(bare, 0, verb.start()):
            yield from _subjects(low, sentence, verb)
    for verb in _REVERSED.finditer(bare):
        noun = _NOUN.search(low, verb.end(), verb.end() + 30)
        if (
            noun
            and noun.lastgroup in _NOUNS
            and low.count(" ", verb.end(), noun.start()) < 2
            and not _is_hedged(bare, verb)
        ):
            yield from _named(noun, sentence, False, None)
    for faults in _NO_FAULTS.finditer(bare):
        noun = _NOUN.fullmatch("types" if faults[1] == "type" else faults[1])
        if noun and noun.lastgroup in _NOUNS and not _is_hedged(bare, faults):
            yield from _named(noun, sentence, False, None)
    for verb in _COMPILES.finditer(bare):
        if not _is_hedged(bare, verb) and not bare.startswith(("a ", "an ", "any ")):
            yield Statement("types" if verb["types"] else "lint" if verb["lint"] else "build")
    if (tally := _TALLY.search(bare)) and not _is_hedged(bare, tally):
        yield Statement("tests", count=int(tally[1]), partial=True)


def _subjects(low: str, sentence: str, verb: re.Match[str]) -> Iterator[Statement]:
    """The checks listed right before a word of success."""
    nouns = list(_NOUN.finditer(low, max(verb.start() - 300, 0), verb.start()))
    end, joint = verb.start(), _LINK
    for noun in reversed(nouns):
        gap = low[noun.end() : end]
        scope = _SCOPE.match(gap) if joint is _LINK and not _LINK.fullmatch(gap) else None
        if not joint.fullmatch(_SCOPE.sub("", gap, 1) if scope else gap) and not (
            joint is _JOINS and _LINK.fullmatch(gap)
        ):
            if noun.lastgroup == "code" and joint is _LINK:
                continue
            return
        if _INFORMAL.search(low, max(noun.start() - 10, 0), noun.start()):
            return
        before = low[max(noun.start() - 40, 0) : noun.start()]
        if noun.lastgroup == "any" and not verb[0].startswith(("pass", "green")):
            continue
        if noun.lastgroup == "ratio" and (len(set(noun[0].replace(" ", "").split("/"))) > 1):
            return
        number = re.search(r"(\d{1,6}) (?:[\w-]+ ){0,2}$", before)
        partial = bool(scope) or noun[0] in ("test", "spec") or not _WHOLE.search(before)
        if number and re.search(r"(?<!\d)(\d+) ?(?:/|of|out of) ?(?!\1\b)\d+ (?:[\w-]+ ){0,2}$", before):
            return
        named = list(_named(noun, sentence, partial, int(number[1]) if number else None))
        if not named and joint is _LINK and noun.lastgroup == "code":
            continue
        yield from named
        end, joint = noun.start(), _JOINS


def _named(noun: re.Match[str], sentence: str, partial: bool, count: int | None) -> Iterator[Statement]:
    match noun.lastgroup:
        case "code":
            yield from checks_named(sentence[noun.start() + 1 : noun.end() - 1])
        case "ratio":
            yield Statement("tests", count=int(noun[0].partition("/")[0][:6]), partial=True)
        case "any":
            yield Statement("done", manner="ci" if noun[0] == "ci" else "checks")
        case "tests":
            yield Statement("tests", count=count, partial=partial)
        case "build" | "lint" | "types" as kind:
            yield Statement(kind)


def _made(low: str, sentence: str) -> Iterator[Statement]:
    for made in (*_MADE.finditer(sentence), *_WAS_MADE.finditer(sentence)) if "." in sentence[:-1] else ():
        if not _HEDGE.search(_outside_code(low), 0, made.start("paths")) and not re.match(
            r" (?:to|as|in|into|from|support|import|entry|reference|handling|check)\b|'s", made["rest"]
        ):
            yield from (Statement("file", path.strip("`")) for path in re.findall(PATH, made["paths"]) if is_file(path))
    if (added := _ADDED_TESTS.search(low)) and not _HEDGE.search(low, 0, added.start()):
        number = added[1] or added[2]
        yield Statement("count", count=_NUMBERS.index(number) + 1 if number in _NUMBERS else int(number))


def _is_hedged(bare: str, verb: re.Match[str]) -> bool:
    start = bare.rfind(" but ", 0, verb.start()) + 1
    return bool(_HEDGE.search(bare[start : verb.start()]) or _LATE_HEDGE.search(bare, verb.end(), verb.end() + 40))


def _outside_code(text: str) -> str:
    """The same length, with the inside of each code span and quotation blanked."""
    if "`" not in text and '"' not in text and "“" not in text:
        return text
    return re.sub(
        r'`[^`]+`|(?<!\w)"(?=[^\s:,])[^"]{1,100}"|“[^”]{1,100}”',
        lambda span: "`" + "_" * (len(span[0]) - 2) + "`",
        text,
    )
