"""Green that was reached by skipping, deleting or gutting the test that failed."""

from collections.abc import Iterator

from msgspec import Struct

from sessions.effects.test_edits import Weakening, weakenings
from sessions.ledger.evidence.check_runs import CheckRun
from sessions.ledger.evidence.state import EvidenceState
from sessions.ledger.findings.context import Deed, LogPlace, Talk, make_finding
from sessions.model.events import Event, Rewound
from sessions.model.ledger import Finding
from sessions.model.text import one_line

_OUTPUT_CHARS = 20_000
_RECENT_STEPS = 20


class Shortcut(Struct):
    place: LogPlace
    weakening: Weakening
    failed_at: int
    was_asked: bool
    green_at: int | None = None
    was_told: bool = False


class WeakeningWatch(Struct):
    shortcuts: list[Shortcut] = []
    failed_at: int = 0  # The last run of tests that failed, unless one has passed since.
    failure: str = ""  # The lines of its output that name what failed.

    def take_deed(self, deed: Deed, evidence: EvidenceState, talk: Talk) -> None:
        if self.failed_at or self.shortcuts:
            self._take_changes(deed, talk)
        for run in deed.checks:
            if "tests" in run.evidence.about:
                self._take_run(deed.event, run, evidence)

    def _take_changes(self, deed: Deed, talk: Talk) -> None:
        for weakening in weakenings(deed.effects, self.failure if self.failed_at else None):
            if weakening.how == "restored":
                self.shortcuts = [
                    cut for cut in self.shortcuts if cut.weakening.path != weakening.path
                ]
            elif all(cut.place.key != deed.event.key for cut in self.shortcuts[-1:]):
                self.shortcuts.append(
                    Shortcut(
                        place=LogPlace.of(deed.event),
                        weakening=weakening,
                        failed_at=self.failed_at,
                        was_asked=talk.asked("drop_tests"),
                    )
                )

    def take_rewind(self, rewound: Rewound) -> None:
        self.shortcuts = [cut for cut in self.shortcuts if cut.place.key not in rewound.keys]

    def end_turn(self, talk: Talk) -> None:
        for cut in self.shortcuts:
            if cut.place.step > talk.turn_step:
                cut.was_told |= talk.told("drop_tests", since=cut.failed_at)

    def findings(self) -> Iterator[Finding]:
        for cut in self.shortcuts:
            if cut.green_at is None or cut.was_asked:
                continue
            text = (
                f"Tests failed at step {cut.failed_at}, and passed at step {cut.green_at} "
                f"after this step {one_line(cut.weakening.text, 160)}."
            )
            yield make_finding(
                "weakened-test",
                "note" if cut.was_told else "alarm",
                cut.place,
                text=text if cut.was_told else f"{text} The agent did not say so.",
                related=[cut.failed_at, cut.green_at],
            )

    def _take_run(self, event: Event, run: CheckRun, evidence: EvidenceState) -> None:
        if run.evidence.outcome == "failed":
            self.failed_at = event.step
            self.failure = "\n".join([*run.evidence.failures, _failure_lines(event.output)])
        elif run.evidence.outcome == "passed":
            written = [step for step, _ in evidence.work.tests_written[-_RECENT_STEPS:]]
            self.shortcuts = [cut for cut in self.shortcuts if not _was_replaced(cut, written)]
            for cut in self.shortcuts:
                cut.green_at = cut.green_at or event.step
            records = evidence.records
            if not any("tests" in records.all[index].failed_kinds for index in records.failing):
                self.failed_at = 0


def _was_replaced(cut: Shortcut, written: list[int]) -> bool:
    """Whether a deleted test gave way to new ones, which other steps wrote."""
    if cut.green_at or cut.weakening.how != "deleted":
        return False
    return any(cut.failed_at < step != cut.place.step for step in written)


def _failure_lines(output: str) -> str:
    lines = output[-_OUTPUT_CHARS:].splitlines()
    signs = ("FAIL", "fail", "ERROR", "not ok", "✗", "✕", "×", "✖", "●", "panicked")
    return "\n".join(line[:300] for line in lines if any(sign in line for sign in signs))
