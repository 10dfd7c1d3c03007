"""The person's answers to an agent's question, which come back as the result of its call."""

import re
from typing import Any

from sessions.indexers.base.events import EventWriter
from sessions.indexers.base.records import loads
from sessions.indexers.base.tools import text_of
from sessions.model.events import Event, Kind, Status

_ANSWER_FIELDS = ("answer", "user_response", "selected", "custom")
_QUOTED = re.compile(r'"(?P<question>.*?)"="(?P<answer>.*?)"(?=, "|\. You can|\.?\s*\Z)', re.DOTALL)
_HEADED = re.compile(
    r"^\*\*(?P<question>.+?)\*\*: (?P<answer>(?s:.*?))(?=\n\*\*.+?\*\*: |\Z)", re.M
)
_ARROWED = re.compile(r"^ *· (?P<question>.+?) → (?P<answer>.+)", re.MULTILINE)


def record_answers(writer: EventWriter, call: Event, result: Any = None) -> None:
    """Add an event for each answer that a finished question got, in `result` or else its output.

    A result of no known shape stays the call's output, since it may be the program's own words.
    """
    if call.kind is not Kind.QUESTION or call.status is not Status.OK:
        return
    asked = [line for line in call.text.splitlines() if not line.startswith("  - ")]
    for index, (question, answer) in enumerate(_answers(result or call.output)):
        if not question or question.isdecimal():  # It is known only by its place.
            place = int(question or index)
            question = asked[min(place, len(asked) - 1)]
        writer.say(Kind.ANSWER, f"{call.key}.answer{index}", answer, name=question)


def _answers(result: Any) -> list[tuple[str, str]]:
    """Each answer with its question, where the result names that."""
    if isinstance(result, str):
        decoded = loads(result)
        return _answers(decoded) if isinstance(decoded, dict) else _answers_in_prose(result)
    if not isinstance(result, dict):
        return []
    answers = result.get("answers", [result])
    if isinstance(answers, dict):
        return [(question, _words(answer)) for question, answer in answers.items()]
    return [
        (text_of(answer.get("question")) if isinstance(answer, dict) else "", _words(answer))
        for answer in answers or ()
    ]


def _words(answer: Any) -> str:
    if isinstance(answer, dict):
        return text_of([answer.get(name) for name in _ANSWER_FIELDS])
    return text_of(answer)


def _answers_in_prose(text: str) -> list[tuple[str, str]]:
    for pattern in (_HEADED, _QUOTED, _ARROWED):
        if pairs := pattern.findall(text):
            return pairs
    return []
