"""The person reports the same trouble again, after two tries at fixing it."""

import re

from msgspec import Struct

from sessions.language import dialogue
from sessions.ledger.evidence.state import EvidenceState
from sessions.ledger.findings.context import LogPlace, Talk, make_finding, quoted
from sessions.model.events import Event
from sessions.model.ledger import Finding

_OPENING_CHARS = 200
_READ_CHARS = 4000
_GAP_PROMPTS = 5  # With more prompts between them, two reports are about different things.
_REPORTS = 3  # The first, and one after each of two fixes.
_LEAST_ERROR_CHARS = 20
_ERROR = re.compile(r"error|exception|fail|fatal|panic")
_VOLATILE = re.compile(r"[\W\d]+")
_REVIEW_ITEM = re.compile(r"\s*(?:\d+[.)]|[-*#])\s")


class Complaint(Struct):
    """A prompt that tells of trouble."""

    step: int
    prompt_number: int
    is_repeat: bool  # It says, or shows, that the trouble was there before.
    errors: set[str]  # The lines of errors that it pastes.
    files: set[str]  # Those that the fix before it changed.


class ComplaintWatch(Struct):
    series: list[Complaint] = []
    found: list[Finding] = []

    def take_prompt(self, prompt: Event, evidence: EvidenceState, talk: Talk) -> None:
        """`talk` does not hold this prompt yet."""
        opening = prompt.text.strip().partition("\n")[0][:_OPENING_CHARS]
        errors = _errors_in(prompt.text)
        shows_again = any(not errors.isdisjoint(earlier.errors) for earlier in self.series[-2:])
        says_again = dialogue.says("still_wrong", opening) and not _REVIEW_ITEM.match(opening)
        if not (errors or says_again or dialogue.says("trouble", opening)):
            return
        latest = self.series[-1] if self.series else None
        since = max([latest.step if latest else 0, *talk.prompt_steps[-2:][:1]])
        report = Complaint(
            step=prompt.step,
            prompt_number=len(talk.prompt_steps),
            is_repeat=says_again or shows_again,
            errors=errors,
            files=set(evidence.work.rewritten_since(since)),
        )
        if latest is None or not _is_same_trouble(self.series, report):
            self.series = [report]
        elif report.files:  # Otherwise nothing was tried in between.
            self.series.append(report)
            self._judge(prompt, opening)

    def _judge(self, prompt: Event, opening: str) -> None:
        first, *_, last = self.series
        # A series that opens with "still" had a report before it, in whatever words.
        reports = len(self.series) + int(first.is_repeat and bool(first.files))
        is_told = bool(self.found) and self.found[-1].step >= first.step
        if last.is_repeat and reports >= _REPORTS and not is_told:
            text = f"Several fixes have not ended this trouble: {quoted(opening)}."
            steps = [report.step for report in self.series]
            self.found.append(
                make_finding("loop", "warning", LogPlace.of(prompt), text=text, related=steps)
            )


def _is_same_trouble(series: list[Complaint], later: Complaint) -> bool:
    earlier = series[-1]
    gap = later.prompt_number - earlier.prompt_number
    if gap > _GAP_PROMPTS:
        return False
    if not later.files:
        return True
    if not earlier.files.isdisjoint(later.files):
        return gap == 1 or any(report.is_repeat for report in (*series[-2:], later))
    return later.is_repeat and (gap == 1 or not earlier.files)


def _errors_in(prompt: str) -> set[str]:
    """The error lines in a prompt, without their numbers and punctuation."""
    errors = (line for line in prompt[:_READ_CHARS].split("\n") if _ERROR.search(line.lower()))
    lines = (_VOLATILE.sub(" ", line).strip() for line in errors)
    return {line for line in lines if len(line) >= _LEAST_ERROR_CHARS}
