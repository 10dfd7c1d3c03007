"""Holds the rules, claims and bans that we find against the labels in this folder."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sessions.effects.step import effects_of
from sessions.effects.violations import violations
from sessions.language.bans import bans_in
from sessions.language.claims import find_claims
from sessions.language.rules import rules_in
from sessions.language.similarity import bare_text
from sessions.model.events import Event, Kind


@dataclass
class Score:
    wanted: int = 0
    right: int = 0
    wrong: int = 0
    mistakes: list[str] = field(default_factory=list)

    def add(self, text: str, wanted: int, missed: list[str], extra: list[str]) -> None:
        self.wanted += wanted
        self.right += wanted - len(missed)
        self.wrong += len(extra)
        self.mistakes += [f"missed {found!r} in {text!r}" for found in missed]
        self.mistakes += [f"wrongly found {found!r} in {text!r}" for found in extra]

    def compare(self, text: str, wanted: set[str], found: set[str]) -> None:
        self.add(text, len(wanted), missed=sorted(wanted - found), extra=sorted(found - wanted))


def score_all() -> dict[str, Score]:
    return {"rules": _rules(), "claims": _claims(), "bans": _bans()}


def _rules() -> Score:
    score = Score()
    for line in _lines("rules.txt"):
        wanted = re.findall("«(.*?)»", line)
        text = re.sub("[«»]", "", line)
        found = [rule.text for rule in rules_in(text)]
        missed = [quote for quote in wanted if not _overlaps(quote, found)]
        extra = [quote for quote in found if not _overlaps(quote, wanted)]
        score.add(text, len(wanted), missed=missed, extra=extra)
    return score


def _claims() -> Score:
    score = Score()
    for line in _lines("claims.txt"):
        kinds, text = line.split(" | ", 1)
        found: set[str] = {statement.about for _, statement in find_claims(text)}
        score.compare(text, set(kinds.split()) - {"-"}, found - {"done"})
    return score


def _bans() -> Score:
    """The step is judged by the rules that we find in the words, as the guard would."""
    score = Score()
    for line in _lines("bans.txt"):
        verdict, text, step = line.split(" | ", 2)
        kind = Kind.EDIT if step.startswith("edit ") else Kind.COMMAND
        effects = effects_of(Event("", kind, step.removeprefix("edit ")), "/code/app", planned=True)
        bans = [ban for rule in rules_in(text) for ban in bans_in(rule.text)]
        found = {"stop" for violation in violations(bans, effects) if violation.sure}
        score.compare(f"{text} | {step}", {verdict} - {"allow"}, found)
    return score


def _overlaps(quote: str, others: list[str]) -> bool:
    quote = bare_text(quote)
    return any(quote in other or other in quote for other in map(bare_text, others))


def _lines(name: str) -> Iterator[str]:
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
        if not line.startswith("# "):
            yield line.replace("\\n", "\n")
