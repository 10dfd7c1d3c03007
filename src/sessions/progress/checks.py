"""The runs that still say something about the checks."""

from collections import Counter
from collections.abc import Sequence

from sessions.model.ledger import Evidence

_PARTIAL_RUNS = 2  # Of one kind of check in one place, since the last run of all of it.


def final_checks(evidence: Sequence[Evidence], pushed_at: int = 0) -> list[Evidence]:
    """Newest first, without the runs that a later one has superseded.

    What CI said before the push at step `pushed_at` is about another commit.
    """
    final = []
    commands: set[tuple[str, str]] = set()
    settled: set[tuple[str, str]] = set()
    partial: Counter[tuple[str, str]] = Counter()
    for run in reversed(evidence):
        kinds: Sequence[str] = run.about or ["any"]
        subjects = {(kind, run.where) for kind in kinds}
        is_decided = run.outcome in ("passed", "failed")
        # Every commit sets off the same hooks, whatever its message.
        command = "git commit" if run.command.startswith("git commit") else run.command
        if run.retired_at or subjects <= settled or (command, run.where) in commands:
            continue
        if (run.stale_at and run.outcome == "unknown") or (
            run.where == "CI" and run.step < pushed_at
        ):
            continue
        if run.stale_at and run.outcome != "failed" and set(kinds) <= {kind for kind, _ in settled}:
            continue  # An old pass in one folder adds nothing to a newer run in another.
        if is_decided:
            commands.add((command, run.where))
        if is_decided and not run.subset:
            settled |= subjects
            final.append(run)
        elif run.outcome == "failed" or _has_room(partial, subjects, is_decided):
            partial.update(subjects)
            final.append(run)
    return final


def _has_room(
    partial: Counter[tuple[str, str]], subjects: set[tuple[str, str]], is_decided: bool
) -> bool:
    """A run without an outcome is of interest only as the very last."""
    most = _PARTIAL_RUNS if is_decided else 1
    return any(partial[subject] < most for subject in subjects)
