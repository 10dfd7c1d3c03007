"""The result of a bisection, in words and as JSON."""

from collections.abc import Iterator
from typing import Any

from sessions.bisect.model import BisectResult, Run
from sessions.checkpoints import diffs
from sessions.model.text import one_line
from sessions.views.lines import Line
from sessions.views.step_notes import Tone
from sessions.views.steps import DIFF_TONES, step_row

_SIGNS: dict[str, tuple[str, Tone]] = {
    "passed": ("✓", "good"),
    "failed": ("✗", "bad"),
    "skipped": ("–", "muted"),
    "timed out": ("⊘", "accent"),
}
_OUTPUT_LINES = 8
_DIFFED_FILES = 20
_DIFF_LINES = 80


def run_line(run: Run) -> Line:
    sign, tone = _SIGNS[run.outcome]
    return Line(f"{sign} {run.outcome} {run.label} ({run.seconds:.1f}s)", tone)


def report(result: BisectResult) -> Iterator[Line]:
    verdict = result.verdict
    yield Line(verdict.reason, "bold" if verdict.step else "accent")
    if verdict.suspects:
        yield Line(f"It may be step {' or '.join(map(str, verdict.suspects))}.")
    if verdict.step:
        row = step_row(verdict.step, result.session.cwd)
        yield Line(f"  {row.step} {row.sign} {row.headline}", "info")
    if result.prompt:
        yield Line(f"  asked for by: {one_line(result.prompt.text, 300)}", "muted")
    yield from _diff(result)
    if verdict.output.strip():
        yield Line()
        yield Line("The command printed:", "bold")
        for line in verdict.output.strip().splitlines()[-_OUTPUT_LINES:]:
            yield Line(f"  {line}", "muted")


def rewind_command(result: BisectResult) -> str | None:
    step = result.verdict.step
    return f"sessions rewind {result.session.id} --before {step.step}" if step else None


def document(result: BisectResult) -> dict[str, Any]:
    verdict = result.verdict
    return {
        "step": verdict.step.step if verdict.step else None,
        "files": [change.path for change in verdict.changes],
        "session": result.session.id,
        "cause": verdict.cause,
        "reason": verdict.reason,
        "suspects": list(verdict.suspects),
        "text": verdict.step.text if verdict.step else None,
        "prompt": result.prompt.text if result.prompt else None,
        "diff": "\n".join(line.text for line in _diff(result)).strip("\n"),
        "rewind": rewind_command(result),
        "runs": [run._asdict() for run in result.runs],
        "warnings": result.warnings,
    }


def _diff(result: BisectResult) -> Iterator[Line]:
    for place, change in enumerate(result.verdict.changes):
        if place >= _DIFFED_FILES:
            yield Line(f"{change.action} {change.path}", "bold")
            continue
        yield Line()
        yield Line(f"{change.action} {change.path}", "bold")
        lines = diffs.hunks(result.store, *change).splitlines()
        for line in lines[:_DIFF_LINES]:
            yield Line(line, DIFF_TONES.get(line[:1], ""))
        if len(lines) > _DIFF_LINES:
            yield Line(f"… and {len(lines) - _DIFF_LINES:,} more lines", "faint")
