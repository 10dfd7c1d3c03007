"""The files that each call really changed, as the checkpoints around it show."""

from dataclasses import dataclass, replace

from sessions.checkpoints import diffs
from sessions.checkpoints.diffs import Changed
from sessions.checkpoints.model import IGNORED, Checkpoint, Unknown
from sessions.checkpoints.objects import Known
from sessions.checkpoints.store import Store
from sessions.rewind.alignment import Alignment
from sessions.rewind.attribution import moves_in
from sessions.rewind.calls import Call


@dataclass(frozen=True)
class ChangedFile:
    call: Call
    path: str
    old: Known
    new: Known
    time: float  # When the change was over.
    certain: bool  # Nothing else can have made it.


def changes_between(store: Store, old: Checkpoint, new: Checkpoint) -> list[Changed]:
    changes = diffs.compare(store, old, new)
    return [change for change in changes if is_real(change.old, change.new)]


def is_real(old: Known, new: Known) -> bool:
    """False where an ignored file only comes or goes, being saved just for a step that names it."""
    return Unknown(IGNORED) not in (old, new)


def changed_files(alignment: Alignment) -> list[ChangedFile]:
    """Oldest first. It takes no snapshot, so a call that has no later checkpoint is left out."""
    count = len(alignment.checkpoints)
    spans = [span for span in alignment.spans if span.step and span.last < count]
    calls = {span.call: span.step for span in spans if span.step}
    found: dict[tuple[str, str], ChangedFile] = {}
    for move in moves_in(alignment, spans):
        if move.doubt:
            continue
        certain = len(move.calls) == 1 and (move.grade == "exact" or not move.unnamed)
        for key in move.calls:
            change = ChangedFile(
                call=calls[key],
                path=move.path,
                old=move.before,
                new=move.after,
                time=move.time,
                certain=certain,
            )
            earlier = found.get((key, move.path))
            if earlier:
                change = replace(change, old=earlier.old, certain=certain and earlier.certain)
            found[key, move.path] = change
    return [change for change in found.values() if change.old != change.new]
