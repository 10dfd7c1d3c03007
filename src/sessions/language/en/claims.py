"""Claims in English. A sentence arrives without emphasis marks, and with each `code span` intact."""

import re
from collections.abc import Iterator

from sessions.language.en import check_claims, done_claims, file_claims
from sessions.language.en.done_claims import done, goes_on, may_open_report
from sessions.language.en.hedges import admits_failure, admits_no_check
from sessions.language.en.word_patterns import either, words_in
from sessions.language.model import Statement

__all__ = ["admits_failure", "admits_no_check", "done", "goes_on", "may_open_report"]

_CUES = check_claims.CUES | file_claims.CUES | done_claims.CUES
_CHECKING = either("verification validations? checks tests testing verified validated tested")

LIST_OF_PASSES = re.compile(
    r"\W*(?:\w+ ){0,4}(?:passed|passes|pass|passing|green)(?: with| locally| via)?\W*:$"
    rf"|\W*(?:i |local |final )?{_CHECKING}(?: (?:run|with|locally|it|this|via|using|performed))*\W*$"
)
LIST_OF_FILES = re.compile(
    r"\W*(?:(?:new|created|added) files?|files? (?:created|added)|created)\W*$"
)
LIST_OF_PLANS = re.compile(
    either(
        r"""plan next_steps? to_?do criteria definition_of_done checklist should will would need_to must to_verify
        expected propos\w+ suggest\w+ recommend\w+ options? requirements? goals? examples? if remaining"""
    )
    + r"|'ll\b"
)


def may_claim(text: str) -> bool:
    return not _CUES.isdisjoint(words_in(text))


def statements(sentence: str) -> Iterator[Statement]:
    low = sentence.lower()
    words = set(words_in(sentence))
    sentence = sentence if len(low) == len(sentence) else low  # Positions must fit both.
    if words & check_claims.CUES:
        yield from check_claims.statements(low, sentence, words)
    if words & file_claims.CUES:
        yield from file_claims.statements(low, sentence)
