"""The different contents that the workspace went through, which are what a bisection tests."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

from sessions.checkpoints import objects
from sessions.checkpoints.model import Checkpoint
from sessions.rewind.alignment import Alignment
from sessions.rewind.changed_files import is_real


@dataclass
class Stage:
    """Consecutive checkpoints with the same files. Places count in `Alignment.checkpoints`."""

    checkpoint: Checkpoint
    first: int
    last: int
    label: str  # Such as "after step 14".


def stages_between(alignment: Alignment, start: int, end: int) -> list[Stage]:
    """The stages from the checkpoint at `start` to that at `end`, both included."""
    checkpoints = alignment.checkpoints
    # An earlier bisection in place left "safety" checkpoints behind, with old files in them.
    places = [
        place
        for place in range(start, end + 1)
        if checkpoints[place].kind != "safety" or place in (start, end)
    ]
    states = objects.states(alignment.store, (checkpoints[place].commit for place in places))
    pairs = list(pairwise(states[checkpoints[place].commit] for place in places))
    calls = (span for span in alignment.spans if not span.background)
    begun = sorted((span.first, span.step.top.step) for span in calls if span.step)

    def stage_at(place: int) -> Stage:
        label = _label(begun, place)
        return Stage(checkpoints[place], first=place, last=place, label=label)

    stages = [stage_at(start)]
    differences = objects.differences(alignment.store, pairs)
    for place, difference in zip(places[1:], differences, strict=True):
        if any(is_real(old, new) for old, new in difference.values()):
            stages.append(stage_at(place))
        else:
            stages[-1].last = place
    return stages


def _label(begun: list[tuple[int, int]], place: int) -> str:
    """`begun` has the place at which each call began, with its step."""
    earlier = bisect_left(begun, (place, 0))
    if not earlier:
        return "at the start"
    return f"after step {begun[earlier - 1][1]}"
