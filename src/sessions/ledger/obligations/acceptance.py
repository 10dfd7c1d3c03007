"""Which checks decide an acceptance criterion, and whether they hold."""

import re
from collections.abc import Iterable

from sessions.effects.check_tools import kinds_of
from sessions.language.mentions import code_spans
from sessions.language.normalize import own_words
from sessions.ledger.evidence.check_verdicts import Judgement
from sessions.ledger.evidence.state import EvidenceState
from sessions.ledger.obligations.state import TrackedObligation
from sessions.model.ledger import CheckKind

_KINDS: dict[CheckKind, re.Pattern[str]] = {
    "tests": re.compile(r"\b(?:tests?|specs?|suite|pytest|unittest)\b|测试|单测"),
    "build": re.compile(r"\b(?:builds?|compiles?)\b|编译|构建"),
    "lint": re.compile(r"\b(?:lint\w*|clippy|ruff|eslint)\b"),
    "types": re.compile(r"\b(?:type.?check\w*|mypy|tsc|pyright)\b|类型检查"),
}
_SUCCESS = re.compile(
    r"\b(?:pass\w*|green|succe\w+|clean\w*|compiles?|builds|exits? 0|run)\b|通过|成功|跑通"
)
_COMMAND = re.compile(r"(?:\./[\w./-]+|[a-z][\w.-]*(?= ))(?: [^\s=(){}<>]\S*)*$")
_BARE_COMMAND = re.compile(
    r"\b(?:python3? -m [\w.]+|(?:npm|pnpm|yarn|bun)(?: run)? (?:test|build|lint|check|typecheck)[\w:-]*"
    r"|(?:cargo|go|dotnet|mvn|gradle) (?:test|build|check|clippy|vet|verify)(?: \./\S*\.\.\.)?|make "
    r"(?:test|check|lint)s?)",
    re.ASCII,
)


def specify(entry: TrackedObligation, proof: EvidenceState) -> None:
    """Read the command, or else the kinds of check, from its words. A pin may have stated them."""
    if not entry.check and not entry.files:
        words = own_words(entry.text)
        commands = [
            span for span in code_spans(entry.text) if _is_command(span)
        ] or _BARE_COMMAND.findall(entry.text)
        if commands and (_SUCCESS.search(words) or len(words) < len(commands[0]) + 8):
            entry.check = " && ".join(commands)
        elif _SUCCESS.search(words):
            entry.about = [kind for kind, pattern in _KINDS.items() if pattern.search(words)]
    if entry.check:
        proof.expect(entry.check)


def settle(criteria: Iterable[TrackedObligation], proof: EvidenceState) -> None:
    """A criterion is met while its evidence is fresh, and opens again when that goes stale."""
    for entry in criteria:
        if judgements := _judgements(entry, proof):
            worst = next((each for each in judgements if each.verdict != "supported"), None)
            decisive = worst or max(judgements, key=lambda each: each.step or 0)
            entry.status = "open" if worst else "met"
            entry.reason = decisive.reason
            entry.decided_at = None if worst else decisive.step


def _judgements(entry: TrackedObligation, proof: EvidenceState) -> list[Judgement]:
    since = 0 if entry.inherited_from else entry.step
    if entry.check:
        return [proof.judge_command(entry.check, since)]
    return [proof.judge_kind(kind, since) for kind in entry.about]


def _is_command(span: str) -> bool:
    return bool(kinds_of(span) or (span.startswith("./") and _COMMAND.match(span)))
