"""The different contents that the workspace went through, which are what a bisection tests."""

from bisect import bisect_right
from dataclasses import dataclass

from sessions.checkpoints.model import Checkpoint
from sessions.rewind.alignment import Alignment


@dataclass
class Stage:
    """Consecutive checkpoints with the same files. Places count in `Alignment.checkpoints`."""

    checkpoint: Checkpoint
    first: int
    last: int
    label: str  # Such as "after step 14".


def stages_between(alignment: Alignment, start: int, end: int) -> list[Stage]:
    """From the checkpoint at one place to that at another, both included."""
    calls = (span for span in alignment.spans if not span.background)
    begun = sorted((span.first, span.step.top.step) for span in calls if span.step)
    stages: list[Stage] = []
    for place in range(start, end + 1):
        checkpoint = alignment.checkpoints[place]
        # An earlier bisection in place left these behind, with old files in them.
        if checkpoint.kind == "safety" and start < place < end:
            continue
        if stages and stages[-1].checkpoint.tree == checkpoint.tree:
            stages[-1].last = place
            continue
        before = bisect_right(begun, (place, 0))
        label = f"after step {begun[before - 1][1]}" if before else "at the start"
        stages.append(Stage(checkpoint, place, place, label))
    return stages
