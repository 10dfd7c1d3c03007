"""Takes back a path's changes, newest first, and keeps others' changes by three-way merge."""

import os
from dataclasses import dataclass, replace

from sessions import debug
from sessions.checkpoints import objects
from sessions.checkpoints.model import LINK, Unknown, Version
from sessions.checkpoints.objects import Known
from sessions.checkpoints.store import Store
from sessions.rewind.model import Action, FilePlan, Grade, worst

_CLOCK_SLACK_SECONDS = 0.05


@dataclass(frozen=True)
class Move:
    """One change to one path."""

    path: str
    before: Known
    after: Known
    time: float = 0  # When it was over, at the latest.
    grade: Grade = "exact"
    remark: str = ""  # Why the grade is no better.
    calls: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    unnamed: bool = False
    # Why it may be someone else's. Then it is taken back only if the path is asked for.
    doubt: str = ""
    permissions: int | None = None  # Of `before`.
    taken_back: bool = False  # By an earlier rewind.
    origin: str = ""  # The commit of the checkpoint that holds `before`, if one does.
    cloned: bool = False  # The path appeared along with the repository that it is in.


def reverse(store: Store, moves: list[Move], now: Version | None) -> FilePlan | None:
    """What to do with a path that went through `moves`, oldest first. None for nothing."""
    path = moves[0].path
    current = now
    merged = False
    used: list[Move] = []
    for move in reversed(_joined(moves)):
        if move.taken_back and current != move.after:
            continue
        used.append(move)
        if isinstance(move.before, Unknown):
            if current is None:
                return FilePlan(path, "gone", reason=move.before.reason)
            return FilePlan(path, "leave", now, reason=move.before.reason)
        if move.grade == "partial":
            return _set_aside(move, now, move.remark)
        if current in (move.after, move.before) or _still_as_left(store, move, current, now):
            current = move.before
        elif isinstance(move.after, Unknown):
            return _set_aside(
                move, now, "it may have been edited since, and there is nothing to merge by"
            )
        elif result := _merge(store, current, move.after, move.before):
            current = result
            merged = True
        else:
            return FilePlan(
                path, "leave", old=now, new=move.before, reason=_conflict(current, move)
            )
    if current == now:
        return None
    action: Action = "merge" if merged else "restore"
    return FilePlan(
        path,
        action if current else "remove",
        now,
        current,
        grade=worst(*(move.grade for move in used)),
        unnamed=all(move.unnamed for move in used),
        permissions=None if now and now.mode != LINK else used[-1].permissions,
        origin=used[-1].origin,
        calls=tuple(dict.fromkeys(call for move in used for call in move.calls)),
        steps=tuple(dict.fromkeys(step for move in reversed(used) for step in move.steps)),
    )


def _joined(moves: list[Move]) -> list[Move]:
    """Moves with no other change between them count as one, so that they cannot conflict."""
    joined = [moves[0]]
    for move in moves[1:]:
        last = joined[-1]
        unsure = (
            isinstance(last.after, Unknown)
            or isinstance(move.before, Unknown)
            or move.grade == "partial"
        )
        if last.taken_back != move.taken_back or not (last.after == move.before or unsure):
            joined.append(move)
            continue
        after = move.after
        if unsure and last.after != move.before:
            # Only the file's time can then show that nobody came later.
            after = after and Unknown("")
        joined[-1] = replace(
            last,
            after=after,
            time=move.time,
            calls=last.calls + move.calls,
            steps=last.steps + move.steps,
            unnamed=last.unnamed and move.unnamed,
        )
    return joined


def _still_as_left(store: Store, move: Move, current: Version | None, now: Version | None) -> bool:
    """Whether a file whose new content was not saved is gone, or was not written since."""
    if not isinstance(move.after, Unknown):
        return False
    if current is None:
        return True
    try:
        modified = os.lstat(store.in_workspace(move.path)).st_mtime
    except OSError:
        debug.log_unless_missing()
        return False
    return current == now and modified <= move.time + _CLOCK_SLACK_SECONDS


def _set_aside(move: Move, now: Version | None, reason: str) -> FilePlan | None:
    if move.before == now:
        return None
    if isinstance(move.before, Version):
        return FilePlan(move.path, "side", old=now, new=move.before, reason=reason, grade="partial")
    return FilePlan(move.path, "leave", old=now, reason=reason, grade="partial")


def _merge(
    store: Store, ours: Version | None, base: Version | None, theirs: Version | None
) -> Version | None:
    if not (ours and base and theirs) or LINK in (ours.mode, base.mode, theirs.mode):
        return None
    mode = theirs.mode if ours.mode == base.mode else ours.mode
    if base.blob in (ours.blob, theirs.blob):
        return Version(mode, theirs.blob if base.blob == ours.blob else ours.blob)
    content = objects.merge(store, *objects.read_all(store, (ours.blob, base.blob, theirs.blob)))
    return None if content is None else Version(mode, objects.write(store, content))


def _conflict(current: Version | None, move: Move) -> str:
    if current is None:
        return "it was deleted since"
    if move.after is None:
        return "a new file has taken its place"
    return (
        "it was edited since"
        if move.before is None
        else "it was edited since, and the edits conflict"
    )
