"""English headings, labels, questions and criteria."""

from sessions.language.en.lexicon import CHECK, FINISHING, PASSING, VERB, bare
from sessions.language.interface import HeadingWords
from sessions.language.wording import Wording, any_of, any_word

_RULE_NOUN = any_of(r"constraints? rules? requirements? standard policy convention standing_\w+")
_DONE_NOUN = any_of(r"acceptance(?:_criteri\w+)? definition_of_done done_when success_criteria")
_RULES_TITLE = any_of(
    """constraints? rules requirements restrictions guardrails invariants conventions must always
    remember keep_in_mind"""
)
_FORBIDDEN_TITLE = any_of("do_not never must_not avoid don'ts forbidden prohibited out_of_scope")

HEADINGS = HeadingWords(
    label=Wording(
        rf"\W*(?:(?:\w+ ){{0,2}}{_RULE_NOUN}|{_DONE_NOUN})\s*[:：]",
        at="start",
        matches=["team convention: one class per file", "done when: it exports"],
        misses=["the rule engine: slow"],
    ),
    mixed_heading=Wording(
        r"\b(?:constraints?|rules) (?:and|&) acceptance",
        matches=["constraints and acceptance criteria"],
        misses=["acceptance criteria"],
    ),
    acceptance_heading=Wording(
        r"acceptance|definition of done|done (?:when|means|criteria)"
        r"|(?:success|exit|completion) criteria|^\W*(?:\d\W+)?verification\W*$",
        matches=["acceptance criteria", "4. verification"],
        misses=["email verification"],
    ),
    forbidden_heading=Wording(
        rf"(?:^|\byou (?:\w+ )?)\W*{_FORBIDDEN_TITLE}\W*$|^\W*non.?goals?\W*$",
        matches=["never:", "you should never:", "non-goals"],
        misses=["why it never ends"],
    ),
    rules_heading=Wording(
        rf"^\W*(?:\S+ ){{0,3}}{_RULES_TITLE}\W*$",
        matches=["hard constraints", "keep in mind:"],
        misses=["rules engine"],
    ),
    description_heading=Wording(
        any_word(
            """context background problem summary findings? cause current already why examples?
            output errors?"""
        ),
        matches=["root cause"],
        misses=["steps"],
    ),
    criterion=Wording(
        r"\bdone (?:means|when|is|=)|\b(?:success|finished|complete) means|\bdefinition of done"
        r"|\b(?:done|finished|complete) (?:only )?(?:when|once|if|until)\b"
        # A check that passes, unless that is what a prohibition is about.
        rf"|^(?!.*\b(?:do not|never)\b(?!.*\buntil\b)).*\b{CHECK}\b.*\b{PASSING}\b"
        rf"|\b(?:passing|we pass) (?:all )?(?:the )?(?:{CHECK}|ruff|mypy|pytest)\b"
        rf"|\b(?:run|verify|check)\b.*\bbefore (?:you |we )?(?:are )?{FINISHING}\b",
        matches=["done means it exports", "all tests must pass", "run lint before finishing"],
        misses=["never mock a test to make it pass"],
    ),
    polite=Wording(
        r"\b(?:can|could) (?:you|we)\b|\bwould you mind\b|\bplease\b|\b(?:ok|okay)\?",
        matches=["could you avoid recursion?"],
        misses=["is it recursive?"],
    ),
)

_QUESTION = Wording(
    r"(?:why|what|how|where|which|who)\b"
    r"|(?:is|are|does|did|was|were|would|am)\b(?! not \w+ing)"
    r"|(?:do|shall|should)(?: not)? (?:we|i|they)\b|can i\b|do you\b"
    rf"|should(?: not)? (?!(?:be|not|only|always|never|{VERB})\b)\S+ .*\bbe\b",
    at="start",
    matches=["why is it slow", "should we cache", "should the title be bold"],
    misses=["should never be cached", "do not cache"],
)


def is_question(words: str) -> bool:
    return bool(_QUESTION.find(bare(words)))
