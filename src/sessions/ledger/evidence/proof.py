"""The part of the ledger's fold that weighs words against deeds."""

from typing import NamedTuple

from msgspec import Struct

from sessions.ledger.evidence.effects import Effects
from sessions.ledger.model import CheckKind, Claim, Evidence, Risk, Touch, Verdict
from sessions.model.events import Event


class Judgement(NamedTuple):
    verdict: Verdict
    step: int | None
    reason: str


class Proof(Struct):
    root: str
    patterns: list[tuple[str, CheckKind]] = []
    evidence: list[Evidence] = []
    claims: list[Claim] = []
    risks: list[Risk] = []
    files: dict[str, Touch] = {}

    def take(self, event: Event, effects: Effects, via: Event | None = None) -> bool:
        self.risks += effects.risks
        return False

    def expect(self, command: str) -> None:
        pass

    def judge_command(self, command: str, since: int = 0) -> Judgement:
        return Judgement("unsupported", None, "never ran")

    def judge_kind(self, about: CheckKind, since: int = 0) -> Judgement:
        return Judgement("unsupported", None, "never ran")
