"""The person reports the same trouble again, after two tries at fixing it."""

from collections.abc import Iterator

from msgspec import Struct

from sessions.language import dialogue
from sessions.language.similarity import share, terms
from sessions.ledger.evidence.state import EvidenceState
from sessions.ledger.findings.context import Place, Talk, make_finding, quoted
from sessions.model.events import Event
from sessions.model.ledger import Finding

_OPENING_CHARS = 160
_GAP_PROMPTS = 6  # With more prompts between them, two complaints are about different things.
_FAILED_FIXES = 2
_LEAST_TERMS = 3
_SAME_WORDS = 0.8


class Complaint(Struct):
    place: Place
    text: str
    prompt_number: int
    files: set[str]  # Those that the fix before it changed.


class ComplaintWatch(Struct):
    series: list[list[Complaint]] = []

    def take_prompt(self, prompt: Event, evidence: EvidenceState, talk: Talk) -> None:
        """`talk` does not hold this prompt yet."""
        latest = self.series[-1][-1] if self.series else None
        recent = talk.prompt_steps[-2:]
        if not recent:
            return
        tried = evidence.work.rewritten_since(max(recent[0], latest.place.step if latest else 0))
        if not tried:
            return
        opening = prompt.text.strip().partition("\n")[0][:_OPENING_CHARS]
        if not dialogue.says("still_wrong", opening) and not _repeats(
            prompt.text, talk.prompts[-1]
        ):
            return
        complaint = Complaint(Place.of(prompt), opening, len(talk.prompt_steps), set(tried))
        if latest and _is_same_trouble(latest, complaint):
            self.series[-1].append(complaint)
        else:
            self.series.append([complaint])

    def findings(self) -> Iterator[Finding]:
        for complaints in self.series:
            if len(complaints) < _FAILED_FIXES:
                continue
            last = complaints[-1]
            place = Place(complaints[0].place.key, last.place.step, last.place.line)
            text = f"{len(complaints)} fixes in a row did not help. After the last, the person said {quoted(last.text)}."
            steps = [complaint.place.step for complaint in complaints]
            yield make_finding("loop", "warning", place, text=text, related=steps)


def _is_same_trouble(earlier: Complaint, later: Complaint) -> bool:
    """Whether they follow each other at once, or soon after fixes in the same file."""
    gap = later.prompt_number - earlier.prompt_number
    return gap == 1 or (gap <= _GAP_PROMPTS and not earlier.files.isdisjoint(later.files))


def _repeats(prompt: str, earlier: str) -> bool:
    """Whether a prompt shows the same error as the one before. That holds in every language."""
    if not dialogue.says("failure", prompt) and "Error" not in prompt:
        return False
    words = terms(prompt[:2000])
    earlier_words = terms(earlier[:2000])
    least = min(share(words, earlier_words), share(earlier_words, words))
    return len(words) >= _LEAST_TERMS and least >= _SAME_WORDS
