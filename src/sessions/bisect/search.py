"""The bisection itself: confirm both ends, then halve."""

import math
import os
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from sessions import debug
from sessions.bisect import checks
from sessions.bisect.culprit import among_skipped, culprit
from sessions.bisect.in_place import InPlace, signals_as_interrupts
from sessions.bisect.model import BisectRequest, BisectResult, Outcome, Run, Verdict
from sessions.bisect.scratch import Scratch, scratch_folder
from sessions.bisect.stages import Stage, stages_between
from sessions.checkpoints import snapshot
from sessions.checkpoints.model import Checkpoint
from sessions.errors import SessionsError
from sessions.execution import execute
from sessions.ledger.load import load_ledger
from sessions.rewind import moments
from sessions.rewind.alignment import Alignment
from sessions.rewind.changed_files import changes_between
from sessions.rewind.steps import event_at
from sessions.store.prompts import prompt_behind

SKIP = 125  # As in `git bisect run`.
# Bytecode would be written through the links, and `uv run` would point .venv at the scratch folder.
_SAFE_ENVIRONMENT = {"PYTHONDONTWRITEBYTECODE": "1", "UV_NO_SYNC": "1"}
_SCRATCH_ADVICE = (
    "If it did pass then, the scratch copy may lack something (--with PATH brings it), "
    "or may be testing the real tree, as with an editable install (use --in-place)."
)

Progress = Callable[[str, int, list[Run]], object]  # What is tested now, runs left, runs done.


class CancelledError(SessionsError):
    """The caller no longer wants the result."""


def bisect(
    alignment: Alignment,
    request: BisectRequest,
    progress: Progress = lambda *_: None,
    cancelled: Callable[[], bool] = bool,
) -> BisectResult:
    _check(alignment, request)
    end = moments.last_place(alignment)
    if request.bad:
        end = moments.place_after(alignment, request.bad)
    starts = _starts(alignment, request, end)
    stages = stages_between(alignment, starts[-1], end)
    with signals_as_interrupts(), _site(alignment, request, stages[-1].checkpoint) as site:
        search = _Search(
            alignment, request, site, stages=stages, progress=progress, cancelled=cancelled
        )
        verdict = search.verdict(starts)
    step = verdict.step
    return BisectResult(
        session=alignment.session,
        store=alignment.store,
        verdict=verdict,
        prompt=prompt_behind(alignment.history, alignment.session, step.step) if step else None,
        runs=list(search.runs.values()),
        warnings=list(dict.fromkeys(site.warnings)),
    )


def _check(alignment: Alignment, request: BisectRequest) -> None:
    if not request.command.strip():
        raise SessionsError("The command to run is empty.")
    if not os.path.isdir(alignment.store.root) and request.in_place:
        raise SessionsError(f"{alignment.store.root} is gone, so nothing can be run in place.")
    for step in filter(None, (request.good, request.bad)):
        event_at(alignment, step)
    if request.good and request.bad and request.good >= request.bad:
        raise SessionsError(f"The good step, {request.good}, must come before the bad one.")
    for path in request.borrowed:
        if not os.path.exists(os.path.join(alignment.store.root, path)):
            raise SessionsError(f"There is no {path} in {alignment.store.root} to bring along.")


def _starts(alignment: Alignment, request: BisectRequest, end: int) -> list[int]:
    """The places at which the command may pass, latest first."""
    if request.good:
        return [min(moments.place_after(alignment, request.good), end)]
    starts = [min(moments.first_place(alignment), end)]
    green = checks.last_green_step(load_ledger(alignment.history, alignment.session), request)
    if green:
        with debug.suppress(SessionsError):  # That run may be from before checkpoints were taken.
            place = moments.place_after(alignment, green)
            if starts[0] < place < end:
                starts.insert(0, place)
    return starts


def _site(
    alignment: Alignment, request: BisectRequest, final: Checkpoint
) -> AbstractContextManager[Scratch | InPlace]:
    if request.in_place:
        return nullcontext(InPlace(alignment.store, request.borrowed))
    return scratch_folder(alignment.store, request.borrowed, final)


class _Search:
    def __init__(
        self,
        alignment: Alignment,
        request: BisectRequest,
        site: Scratch | InPlace,
        *,
        stages: list[Stage],
        progress: Progress,
        cancelled: Callable[[], bool],
    ) -> None:
        self.runs: dict[str, Run] = {}  # By tree: the same files are not tested twice.
        self._alignment = alignment
        self._request = request
        self._site = site
        self._stages = stages
        self._progress = progress
        self._cancelled = cancelled

    def verdict(self, starts: list[int]) -> Verdict:
        last = len(self._stages) - 1
        expected = _halvings(last) + 2
        end = self._test(self._stages[last], expected)
        if end.outcome == "passed":
            return self._passes_at_end(end)
        if end.outcome == "skipped":
            return Verdict(
                cause="skipped",
                reason=f"The command skipped the end, {end.label}. "
                "Name an earlier one with --bad STEP.",
                output=end.output,
            )
        for place in starts:
            first = max(index for index, stage in enumerate(self._stages) if stage.first <= place)
            start = self._test(self._stages[first], expected - 1)
            if start.outcome == "passed":
                return self._halve(first, last, hangs=end.outcome == "timed out")
        return self._fails_at_start(start)

    def _halve(self, good: int, bad: int, hangs: bool) -> Verdict:
        """Bisect the stages between `good` and `bad`.

        With `hangs`, running out of time is the failure that is looked for.
        """
        untested = list(range(good + 1, bad))
        while untested:
            middle = untested.pop(len(untested) // 2)
            run = self._test(self._stages[middle], _halvings(len(untested) + 2))
            if run.outcome == "passed":
                good = middle
            elif run.outcome == "failed" or (hangs and run.outcome == "timed out"):
                bad = middle
            untested = [index for index in untested if good < index < bad]
        explain = culprit if bad == good + 1 else among_skipped
        verdict = explain(self._alignment, self._stages[good], self._stages[bad])
        return replace(verdict, output=self.runs[self._stages[bad].checkpoint.tree].output)

    def _fails_at_start(self, start: Run) -> Verdict:
        how = {"failed": "already fails", "skipped": "is skipped", "timed out": "runs out of time"}
        advice = "If it passed later on, name that step with --good STEP."
        if start.outcome == "timed out":
            advice = "Give it longer with --timeout SECONDS."
        elif not self._request.in_place:
            advice += f" {_SCRATCH_ADVICE}"
        if len(self._stages) == 1:
            reason = (
                f"It {how[start.outcome]} {start.label}, and no step changed a file after that."
            )
            return Verdict(cause="no-change", reason=reason, output=start.output)
        reason = f"The command {how[start.outcome]} {start.label}. {advice}"
        return Verdict(cause="start-fails", reason=reason, output=start.output)

    def _passes_at_end(self, end: Run) -> Verdict:
        """Then the files may have been broken since."""
        store = self._alignment.store
        final = self._stages[-1].checkpoint
        if self._request.bad is None and os.path.isdir(store.root):
            state = snapshot.capture(store)
            now = final._replace(id="now", commit=state.commit, tree=state.tree)
            run = self._test(Stage(now, 0, 0, "as the files are now"), 1)
            if run.outcome == "failed":
                return Verdict(
                    cause="between-steps",
                    reason="The break came after the session's last checkpoint: it passes there.",
                    changes=changes_between(store, final, now),
                    output=run.output,
                )
        reason = f"The command passes at the end, {end.label}, so there is no break to find."
        if not self._request.in_place:
            reason += (
                " If it fails in the workspace, the cause is in ignored files or outside them."
            )
        return Verdict(cause="end-passes", reason=reason)

    def _test(self, stage: Stage, runs_left: int) -> Run:
        tree = stage.checkpoint.tree
        if tree not in self.runs:
            self._progress(stage.label, runs_left, list(self.runs.values()))
            began = time.monotonic()
            with self._site.holding(stage.checkpoint):
                code, output = self._execute()
            if self._cancelled():
                raise CancelledError("The bisection was stopped.")
            self.runs[tree] = Run(
                label=stage.label,
                checkpoint=stage.checkpoint.id,
                outcome=_outcome(code),
                exit_code=code,
                output=output,
                seconds=time.monotonic() - began,
            )
        return self.runs[tree]

    def _execute(self) -> tuple[int | None, str]:
        workspace = self._alignment.workspace
        inside = workspace.relative(self._request.folder or ".") or "."
        folder = os.path.normpath(os.path.join(self._site.root, inside))
        if not os.path.isdir(folder):
            return SKIP, f"There is no folder {inside} at this checkpoint."
        return execute(
            self._request.command,
            folder,
            self._request.timeout,
            environment=os.environ | _SAFE_ENVIRONMENT | {"PWD": folder},
            cancelled=self._cancelled,
        )


def _outcome(code: int | None) -> Outcome:
    if code is None:
        return "timed out"
    if code == SKIP:
        return "skipped"
    return "failed" if code else "passed"


def _halvings(count: int) -> int:
    return math.ceil(math.log2(max(count, 1)))
