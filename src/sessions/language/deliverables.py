"""Which headings of a plan stand over steps, and which files or tests an order asks for."""

import re
from collections.abc import Iterator

from sessions.language import headings
from sessions.language.en.lexicon import bare
from sessions.language.interface import TodoWords
from sessions.language.languages import LANGUAGES, in_any_language
from sessions.language.mentions import files_in
from sessions.language.normalize import own_words, plain
from sessions.language.text import veiled

_JOINT = in_any_language(lambda language: language.todos.joint)
_STEP_HEADING = in_any_language(lambda language: language.todos.step_heading)
_OVER_STEPS = in_any_language(lambda language: language.todos.over_steps)
_OVER_NO_STEPS = in_any_language(lambda language: language.todos.over_no_steps)
_HINTS_AT_TESTS = in_any_language(lambda language: language.todos.hints_at_tests)
_HINTS_AT_FILE = in_any_language(lambda language: language.todos.hints_at_file)
_DESTINATION = in_any_language(lambda language: language.todos.destination)
_ARTICLES = in_any_language(lambda language: language.todos.articles)
_REFERENCE = in_any_language(lambda language: language.todos.reference)
_CONDITION = in_any_language(lambda language: language.todos.condition)
_TESTS = in_any_language(lambda language: language.todos.tests)
_COUNTED_TESTS = in_any_language(lambda language: language.todos.counted_tests)
_NUMBERS = {
    word: number for language in LANGUAGES for number, word in enumerate(language.todos.numbers, 1)
}

_DOTTED_NAME = re.compile(r"\w\.\w")
_BEFORE_DESTINATION = re.compile(
    rf"(?:{_DESTINATION.pattern}) ?(?:{_ARTICLES.pattern})*[`@\"']*(?:\./)?$"
)
_TEST_COUNT = re.compile(
    rf"(?<![\w.#-])(\d{{1,3}}|{'|'.join(_NUMBERS)})(?:{_COUNTED_TESTS.pattern})", re.ASCII
)


def is_step(heading: str) -> bool:
    """Whether a heading is itself a numbered step."""
    return bool(_STEP_HEADING.find(heading)) and not heads_no_steps(heading)


def heads_steps(heading: str) -> bool:
    return bool(_OVER_STEPS.find(heading))


def heads_no_steps(heading: str) -> bool:
    """Whether the list under it is of something else, such as risks."""
    return bool(_OVER_NO_STEPS.find(heading))


def may_name_deliverable(sentence: str) -> bool:
    """A quick test for a file, or a number of tests."""
    if _DOTTED_NAME.search(sentence):
        return True
    return bool(_HINTS_AT_TESTS.find(sentence) or _HINTS_AT_FILE.find(sentence))


def orders_in(sentence: str) -> Iterator[str]:
    """The sentence cut where a new order begins. A question or a lead-in has none."""
    if headings.is_question(own_words(sentence)) or sentence.endswith((":", "：")):
        return
    start = 0
    for joint in _JOINT.compiled.finditer(veiled(sentence)):
        yield sentence[start : joint.start()]
        start = joint.end()
    yield sentence[start:]


def files_to_write(order: str) -> list[str]:
    """The file that an order says to write, as opposed to one that it only refers to."""
    for path in files_in(order):
        before = bare(plain(order[: order.find(path)]))
        is_destination = _BEFORE_DESTINATION.search(before) and not _REFERENCE.find(before)
        if is_destination and _is_writing(order):
            is_under_test = _TESTS.find(before) and "test" not in path.lower()
            return [] if is_under_test else [path]
    return []


def tests_to_write(order: str) -> int:
    """How many tests an order asks for."""
    if not _HINTS_AT_TESTS.find(order):
        return 0
    count = _TEST_COUNT.search(plain(order))
    if not count or not _is_writing(order):
        return 0
    return _NUMBERS.get(count[1]) or int(count[1])


def _is_writing(order: str) -> bool:
    words = own_words(order)
    is_ordered = any(_orders_writing(language.todos, words) for language in LANGUAGES)
    return is_ordered and not _CONDITION.find(words)


def _orders_writing(wordings: TodoWords, words: str) -> bool:
    if wordings.no_order and wordings.no_order.find(words):
        return False
    return bool(wordings.writes.find(bare(words)))
