"""Claims that a check passes: "tests and lint pass", "no type errors", "it compiles", "31/31 green"."""

import re
from collections.abc import Iterator

from sessions.language.claim_subjects import checks_named
from sessions.language.en.hedges import is_hedged, reports_failure
from sessions.language.en.word_patterns import cues, either, outside_quotes
from sessions.language.model import Statement

_PASS_CUES = cues("pass passes passed passing")
_FAULT_CUES = cues("errors issues problems failures warnings violations")
_BUILD_CUES = cues("compile compiles compiled builds building built typechecks checks lints")
_RAN_CUES = cues("verified validated tested verification validation")
_OTHER_CUES = cues(
    "cleanly succeed succeeds succeeded successful successfully ok tick happy exit exits exited works"
)
_LIST_CUES = _PASS_CUES | cues("green clean")
_SUCCESS_CUES = _LIST_CUES | _FAULT_CUES | _OTHER_CUES
CUES = _SUCCESS_CUES | _BUILD_CUES | _RAN_CUES

_NOUNS = {
    "tests": "tests?(?:_(?:suites?|cases?|files?|runs?))? suites? specs? cases regression e2e pytest unittest "
    "jest vitest rspec",
    "build": "builds? compilation compile",
    "lint": "lint(?:s|ers?|ing)? eslint ruff clippy vet golangci-lint flake8 pylint rubocop biome shellcheck",
    "types": "type[-_]?check(?:s|ing|er)? types typescript ts tsc mypy pyright",
    "any": "checks? ci validations? verification everything gates? hooks? validate all",
}
_NOUN = re.compile(
    r"(?<![\w.-])(?:"
    + "|".join(rf"(?P<{kind}>{either(nouns)})(?!-|\.\w)" for kind, nouns in _NOUNS.items())
    + r"|(?P<ratio>\d+ ?/ ?\d+)(?![\w/]| packages| tasks))|`(?P<code>[^`]+)`"
)
_AMBIGUOUS = ("spec", "cases", "regression")  # They may be clean or fine, and yet no tests.
_SUCCESS = re.compile(
    either(
        """pass(?:es|ed|ing)? green clean(?:ly)? succeed(?:s|ed)? successful(?:ly)? ok happy
        (?:0|no|zero|without)_(?:new_)?(?:errors|issues|problems|failures|warnings) exit(?:s|ed)?(?:_with)?(?:_code)?_0
        (?<=build_)works"""
    )
    + r"(?!-)|[✅✓✔](?=\W*(?:$|[\d|(,]|lint|build|test|type))"
)
_PLAIN_SUCCESS = re.compile(r"pass|green")
# With an object, as in "the tests pass a context", it is another verb.
_INTRANSITIVE = re.compile(
    r"\s*(?:$|[^\w\s`'\"]|\d|"
    + either(
        r"""and with on in for after now again \w+ly too as without under across against at but so here including both
        all since because end from via using alongside together within then unchanged clean green fine plus this_time
        by when"""
    )
    + ")"
)
_PASS_AS_NOUN = re.compile(
    either("a an one another first second final this last")
    + r"(?:(?! and | tests | checks )[^,:]){0,60}$"
)

# What may stand between a subject and its verb.
_LINKING_WORDS = either(
    r"""is are was were has have been do does did now still all both also each again already fully currently finally
    remains? remained stay(?:s|ed)? continues?_to keeps? runs? ran running c[ao]mes?_back complete[sd]? finished went
    reports? shows? found looks? with checks? status results? packages tasks itself verified total out of
    \d+ two three four five six seven eight"""
)
_PRONOUN = r"(?:[;,]|and|) ?\b(?:which|it(?:'s)?|they|both)\b"
_LINK = re.compile(rf"(?:{_PRONOUN}|\([^()]*\)|`\w+`|[\s:|/=→—–\ufe0f✅✓✔()-]|{_LINKING_WORDS})*+")
_SCOPE = re.compile(
    r" (?:in|for|across|under|from|on|of|covering) (?:[^\s,;:]+ ){0,3}?[^\s,;:]+(?= )"
)
_SECOND_VERB = re.compile(
    r" (?:are|is|were|was|runs?|covers?|exists?|compiles?)\b[^,;]{0,60} and (?:all |now )?"
)
_STARTS_CLAUSE = re.compile(
    r"(?:^\W*|[,:;—] |\b(?:all|those|these) )(?:(?!(?:i|we|to)\b|\w+ed\b)[\w`./-]+ ){0,4}$"
)
_START_OF_LABEL = re.compile(r"\W*(?:\w+ ){0,2}")
_REST_OF_LABEL = re.compile(r"(?: \w+){1,2} ?[|:]\W*")
# What may stand between two subjects: conjunctions, and short items that we do not know.
_ITEM = (
    rf"(?: ?(?!{either('to for in of but so with is are was i we and plus')})[\w./`:-]++){{0,3}}"
)
_JOINS = re.compile(rf"(?: ?\([^()]*\))?(?:(?: ?[,+&/]| and\b| plus\b)++{_ITEM}){{1,5}} ?")

# What stands right before a subject.
_INFORMAL = re.compile(r"\b(?:smoke|manual|live|sanity)[- ]$")
_EVERY = ("all ", "all the ", "full ", "whole ", "entire ")
_NUMBER = re.compile(r"(?<![\w.#-])(\d{1,6}) (?:(?:unit|integration|existing|new) )?$")
_SHORTFALL = re.compile(r"(?<![\d.])(\d+) ?(?:/|of|out of) ?(?!\1\b)\d+(?: [\w-]+){0,3}$")
_WHOLE = re.compile(
    r"(?:^|[^\w\s`]\s*|"
    + either(r"and that all the full whole entire existing now with unit \d+")
    + " )$"
)

_PASSES_THEM = re.compile(
    rf"(?:^\W*|, |{either('it and now still code changes? implementation fix branch project everything')} )"
    r"pass(?:es|ed|ing) (?:(?:all|the|its|full|both|\d+) )+(?=\w)"
    r"|(?<!to )\bpass(?:es|ed)? (?=(?:lint(?:ing)?|tests|type-?check(?:ing)?|clippy|ruff|mypy|vet)(?:\W*$|,| and))"
    r"|^\W*(?:clean|green|successful) (?=(?:build|compile|compilation|lint|vet|type-?check)"
    r"(?:[.!]*$|,| across| with| and lint))"
)
_NO_FAULTS = re.compile(
    r"\b(?:no|0|zero) (?:more |remaining |new )?(\S+) (?:errors|issues|warnings|failures|violations)\b"
)
_WELL = r"(?:clean|success|fine|ok\b|correctly|(?:without|with no) (?:\w+ )?(?:err|warn|issue))"
_COMPILES = re.compile(
    rf"\b(?:compiles?|compiled|builds|building|built|(?P<types>type-?checks)|(?P<lint>lints))"
    rf"(?= {_WELL}| and (?:all )?(?:the )?(?:tests|pass|lint))"
    r"|\b(?:compiles|(?:(?<=it )|(?<=everything )|(?<=project )|(?<=app ))builds)"
    r"(?=(?: now| again| and runs| and (?:the |all )[\w ]{1,30} pass)?\s*(?:$|[.,;!]))"
)
_TALLY = re.compile(
    r"(?:^\W*|[:(—–,|·] ?|` |\ball )(\d{1,6}) (?:passed|passing|pass|tests, 0 fail\w*)\b"
)
_VERIFIED = re.compile(
    r"(?:^\W*|\bi |\band )(?:(?:verified|validated|tested)(?: \w+){0,2} (?:with|via)|(?:verific|valid)ation:) (?=`)"
)
_COMMANDS = re.compile(r"`([^`]+)`(?:(?:,? and |, )(?=`)|(?P<last>\W*$))")
# One word of success for a whole list: "Lint and 3 new tests, all green", "Checks passed: lint, tests".
_SUMMED_UP = re.compile(
    r"[,—–(-] ?(?:and )?all (?:of them |still |now )?(?:pass(?:ed|ing)?|green|clean)\b(?! \w+s\b)"
)
_SPELLED_OUT = re.compile(
    r"(?:checks?|hooks?|gates?|tasks|validation|verification|all|`) (?:\w+ ){0,3}?(?:pass(?:e[sd]|ing)?|green|clean)"
    r"(?::| \(| [—–]|,? including| with)(?P<list>[^.;)]*)"
)
_END_OF_ITEM = re.compile(r" ?(?:[,+/().]|and |$)")
_ELSEWHERE = re.compile(r"\b(?:ci|github|pr)\b|running|pending|skipp|\bnot? ")
_CLAUSE = re.compile(r"(?:`[^`]*+`|[^;]|; (?:it|they|both) )++")


def statements(low: str, sentence: str, words: set[bytes]) -> Iterator[Statement]:
    for start, end in (
        [clause.span() for clause in _CLAUSE.finditer(low)] if ";" in low else [(0, len(low))]
    ):
        bare = outside_quotes(low[start:end])
        found = list(_in_clause(low[start:end], sentence[start:end], bare, words))
        if found and not reports_failure(bare):
            specific = [
                statement for statement in found if statement.about != "done" or statement.subject
            ]
            yield from specific or found


def _in_clause(low: str, sentence: str, bare: str, words: set[bytes]) -> Iterator[Statement]:
    for verb in _SUCCESS.finditer(bare) if words & _SUCCESS_CUES else ():
        is_verb = not verb[0].isalpha() or _INTRANSITIVE.match(bare, verb.end())
        if is_verb and not (verb[0] == "pass" and _PASS_AS_NOUN.search(bare, 0, verb.start())):
            yield from _unless_hedged(list(_subjects(low, sentence, bare, verb)), bare, verb)
    for verb in _PASSES_THEM.finditer(bare) if words & _LIST_CUES or b"successful" in words else ():
        noun = _NOUN.search(bare, verb.end(), verb.end() + 30)
        if noun and bare.count(" ", verb.end(), noun.start()) < 2:
            yield from _unless_hedged(_named(noun, sentence), bare, verb)
    yield from _in_list(low, sentence, bare) if words & _LIST_CUES else ()
    for faults in _NO_FAULTS.finditer(bare) if words & _FAULT_CUES else ():
        noun = _NOUN.fullmatch("types" if faults[1] == "type" else faults[1])
        if noun and noun.lastgroup not in ("code", "any"):
            yield from _unless_hedged(_named(noun, sentence), bare, faults)
    for verb in (
        _COMPILES.finditer(bare)
        if words & _BUILD_CUES and not bare.startswith(("a ", "an ", "any "))
        else ()
    ):
        typed = verb["types"] or bare.endswith("typescript ", 0, verb.start())
        yield from _unless_hedged(
            [Statement("types" if typed else "lint" if verb["lint"] else "build")], bare, verb
        )
    if (words & _PASS_CUES or "0 fail" in bare) and (tally := _TALLY.search(bare)):
        yield from _unless_hedged(
            [Statement("tests", count=int(tally[1]), partial=True)], bare, tally
        )
    if words & _RAN_CUES and (verified := _VERIFIED.search(bare)):
        commands = list(_COMMANDS.finditer(sentence, verified.end()))
        if commands and commands[-1]["last"] is not None:
            yield from _unless_hedged(
                [each for found in commands for each in checks_named(found[1])], bare, verified
            )


def _in_list(low: str, sentence: str, bare: str) -> Iterator[Statement]:
    if verb := _SUMMED_UP.search(bare):
        nouns = list(_NOUN.finditer(low, 0, verb.start()))
    elif verb := _SPELLED_OUT.search(bare):
        nouns = [
            noun
            for noun in _NOUN.finditer(low, *verb.span("list"))
            if _END_OF_ITEM.match(bare, noun.end())
        ]
    if verb and not _ELSEWHERE.search(bare):
        named = (
            noun
            for noun in nouns
            if noun.lastgroup not in ("any", "ratio") and noun[0] not in _AMBIGUOUS
        )
        yield from _unless_hedged(
            [each for noun in named for each in _named(noun, sentence, partial=True)], bare, verb
        )


def _unless_hedged(found: list[Statement], bare: str, verb: re.Match[str]) -> list[Statement]:
    return [] if not found or is_hedged(bare, verb) else found


def _subjects(low: str, sentence: str, bare: str, verb: re.Match[str]) -> Iterator[Statement]:
    """The checks listed right before a word of success, from the nearest back."""
    end = verb.start()
    nearest = None
    for noun in reversed(list(_NOUN.finditer(low, 0, end))):
        kind = noun.lastgroup
        gap = bare[noun.end() : end]
        before = low[max(noun.start() - 40, 0) : noun.start()]
        vague = (kind == "any" or noun[0] in _AMBIGUOUS) and not _PLAIN_SUCCESS.match(verb[0])
        if (kind == "code" and not _named(noun, sentence)) or (
            vague and not noun[0].startswith("check")
        ):
            continue
        if noun[0] == "all" and nearest and not _JOINS.fullmatch(gap):
            continue  # "Lint and all 9 tests pass."
        direct = bool(_LINK.fullmatch(gap))
        if nearest is None and not (
            direct or (noun[0] != "spec" and _reaches(gap, before, verb[0]))
        ):
            return
        # Side by side, as in "the test build", the first word only describes the second.
        beside = direct and (kind in ("code", "ratio") or nearest in ("any", "code", "ratio"))
        if nearest and not (beside or _JOINS.fullmatch(gap)):
            return
        if _INFORMAL.search(before) or _SHORTFALL.search(before + noun[0]):
            return
        number = _NUMBER.search(before)
        partial = (
            not (direct or nearest) or noun[0] in ("test", "spec") or not _WHOLE.search(before)
        )
        if not (vague or (kind == "ratio" and not _PLAIN_SUCCESS.match(verb[0]))):
            yield from _named(noun, sentence, partial, int(number[1]) if number else None, before)
        end = noun.start()
        nearest = kind


def _reaches(gap: str, before: str, verb: str) -> bool:
    """Whether a subject that stands further off still owns the verb."""
    if _REST_OF_LABEL.fullmatch(gap) and _START_OF_LABEL.fullmatch(before):
        return True  # "| Unit test stage | passed |"
    words = gap.split(" ")
    if _SCOPE.match(gap) and any(_LINK.fullmatch(" ".join(words[skip:])) for skip in range(3, 7)):
        return True  # "The tests in the parser package now pass."
    if not _PLAIN_SUCCESS.match(verb) or not _STARTS_CLAUSE.search(before):
        return False
    return bool(_SECOND_VERB.fullmatch(gap) or (verb != "passes" and _JOINS.fullmatch(gap)))


def _named(
    noun: re.Match[str],
    sentence: str,
    partial: bool = False,
    count: int | None = None,
    before: str = "",
) -> list[Statement]:
    match noun.lastgroup:
        case "code":
            return list(checks_named(sentence[noun.start() + 1 : noun.end() - 1]))
        case "ratio":
            return [Statement("tests", count=int(noun[0].partition("/")[0][:6]), partial=True)]
        case "tests":
            return [
                Statement(
                    "tests",
                    count=count,
                    partial=partial,
                    universal=not partial and before.endswith(_EVERY),
                )
            ]
        case "build" | "lint" | "types" as kind:
            return [Statement(kind)]
    return [Statement("done", manner="ci" if noun[0] == "ci" else "checks")]
