"""Cuts a message into passages that add up to it, so that a part of it can be quoted exactly."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sessions.language.sentences import sentences

_PASSAGE_CHARS = 500
_LONGEST_LINE = 1200
_STRETCH = re.compile(
    rf"""\s*(?:
        .{{1,{_PASSAGE_CHARS}}}(?:\n\s*|\Z)     # Whole lines where they fit,
      | [^\n]{{1,{_LONGEST_LINE}}}(?:\n\s*|\Z)  # else one long line,
      | .{{1,{_PASSAGE_CHARS}}}\s+              # else whole words,
      | .{{1,{_PASSAGE_CHARS}}}                 # else what there is.
    )""",
    re.DOTALL | re.VERBOSE,
)
_PARAGRAPH_END = re.compile(r"(?<=\n\n)(?=[^\n])")
_LEAD_IN = re.compile(r"(?:#.*|\*\*.*\*\*|[-=_*]{3,}|.*[:：]\**)\s*")
_FENCE = re.compile(r"^\s*```", re.MULTILINE)


class Passage(NamedTuple):
    text: str  # With the white space that follows it.
    is_prose: bool  # Else it is code or output.


def by_sentence(text: str) -> list[Passage]:
    """The author's sentences, each with its bullet, and between them what was pasted."""
    passages: list[Passage] = []
    start = 0
    for sentence in sentences(text):
        found = text.find(sentence.text, start)
        if found < 0:
            continue
        line_start = max(text.rfind("\n", start, found) + 1, start)
        _add_pasted(passages, text[start:line_start])
        end = found + len(sentence.text)
        while text[end : end + 1].isspace():
            end += 1
        passages.append(Passage(text[line_start:end], True))
        start = end
    _add_pasted(passages, text[start:])
    return passages


def by_paragraph(text: str) -> list[Passage]:
    """Paragraphs, each with its heading or lead-in. Long ones are cut between lines."""
    passages: list[Passage] = []
    lead_in = ""
    in_fence = False
    for paragraph in _PARAGRAPH_END.split(text):
        is_prose = not in_fence and not _FENCE.match(paragraph)
        in_fence ^= len(_FENCE.findall(paragraph)) % 2 == 1
        for stretch in _stretches(paragraph):
            if len(lead_in) < _PASSAGE_CHARS and _LEAD_IN.fullmatch(stretch):
                lead_in += stretch
            else:
                passages.append(Passage(lead_in + stretch, is_prose))
                lead_in = ""
    return [*passages, Passage(lead_in, True)] if lead_in else passages


def _add_pasted(passages: list[Passage], text: str) -> None:
    """The end of a line, such as a closing `**`, stays with its sentence."""
    if passages and not passages[-1].text.rstrip(" \t").endswith("\n"):
        rest, newline, text = text.partition("\n")
        if len(rest) > _PASSAGE_CHARS:
            text = rest + newline + text
        else:
            blank = text[: len(text) - len(text.lstrip())]
            passages[-1] = Passage(passages[-1].text + rest + newline + blank, True)
            text = text.lstrip()
    passages += [Passage(stretch, False) for stretch in _stretches(text)]


def _stretches(text: str) -> Iterator[str]:
    return (stretch[0] for stretch in _STRETCH.finditer(text))
