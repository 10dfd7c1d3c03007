"""Works out one file's past contents from logged edits.

A replay counts once it meets a second known state.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sessions.checkpoints.model import Unknown
from sessions.indexers.base.backups import Backup, LoggedEdit, with_crlf
from sessions.rewind.model import Grade

Content = bytes | None  # None is an absent file.
NOT_KNOWN = Unknown("")


class Guess(NamedTuple):
    content: Content
    source: str
    true_endings: bool = True


@dataclass
class LoggedChange:
    """One call's change to the file. `rebuild` fills in the last four."""

    edit: LoggedEdit | None  # None where the log does not say what became of the bytes.
    backup: Backup | None = None
    guesses: Sequence[Guess] = ()
    saved_later: bytes | None = None  # In the next checkpoint, such as that of an earlier rewind.
    before: Content | Unknown = NOT_KNOWN
    after: Content | Unknown = NOT_KNOWN
    grade: Grade = "partial"
    source: str = ""


@dataclass(eq=False)
class _Replay:
    content: Content
    guess: Guess
    # With the content before each.
    passed: list[tuple[LoggedChange, Content]] = field(default_factory=list)

    def confirm(self) -> None:
        for touch, content in self.passed:
            if touch.grade == "partial":
                touch.before = content
                touch.grade = "verified"
        self.passed.clear()


def rebuild(
    touches: list[LoggedChange], now: Content | Unknown, read: Callable[[str], Content | Unknown]
) -> None:
    """`read` gives the present content of another logged path, for a file that was moved there."""
    replays: list[_Replay] = []
    for touch in touches:
        replays = _observe(touch, replays)
        if touch.grade == "partial" and replays:
            touch.before = replays[0].content
            touch.source = replays[0].guess.source
        replays = _advance(touch, replays, read)
        if touch.saved_later is not None:
            _meet(replays, touch.saved_later)
    _meet(replays, now)
    _walk_back(touches, now)


def _meet(replays: list[_Replay], known: Content | Unknown) -> None:
    for replay in replays:
        if replay.content == known:
            replay.confirm()


def _observe(touch: LoggedChange, carried: list[_Replay]) -> list[_Replay]:
    """The contents that the file may have had before `touch`, likeliest first."""
    backup = touch.backup
    seen = touch.edit.seen if touch.edit else None
    guesses = [
        *([] if seen is None else [Guess(seen, "as the log shows it", False)]),
        *touch.guesses,
    ]
    guesses += [
        guess._replace(content=with_crlf(guess.content)) for guess in guesses if guess.content
    ]
    replays = carried + [_Replay(guess.content, guess) for guess in guesses]
    if backup and backup.sha256 and backup.content is None:
        hashed = (replay.content for replay in replays if replay.content is not None)
        found = next(
            (content for content in hashed if hashlib.sha256(content).hexdigest() == backup.sha256),
            None,
        )
        backup = None if found is None else backup._replace(content=found)
    if backup:
        _meet(replays, backup.content)
        touch.before = backup.content
        touch.grade = "exact"
        return [_Replay(backup.content, Guess(backup.content, "replayed from the agent's backup"))]
    if seen is None:
        return replays
    agreeing = [
        replay
        for replay in replays
        if replay.content is not None and with_crlf(replay.content) == with_crlf(seen)
    ]
    # A fresh guess may be wrong in just what the log hides, so it has yet to meet true bytes.
    if witness := next(
        (replay for replay in agreeing if replay in carried and replay.guess.true_endings), None
    ):
        witness.confirm()
        touch.before = witness.content
        touch.grade = "verified"
    return agreeing


def _advance(
    touch: LoggedChange, replays: list[_Replay], read: Callable[[str], Content | Unknown]
) -> list[_Replay]:
    edit = touch.edit
    if edit is None:
        return []
    if edit.forward is None:  # The result says nothing of what was there before.
        touch.after = edit.result
        return [_Replay(edit.result, Guess(edit.result, "as the session had written it"))]
    going = []
    for replay in replays:
        if replay.content is not None and (result := edit.forward(replay.content)) is not None:
            replay.passed.append((touch, replay.content))
            replay.content = result
            going.append(replay)
    if not edit.moved_to:
        return going
    touch.after = None
    _meet(going, read(edit.moved_to))
    return [_Replay(None, Guess(None, ""))]


def _walk_back(touches: list[LoggedChange], now: Content | Unknown) -> None:
    """Fill in results, and improve on guesses: undoing an edit keeps all that the log never saw."""
    later = now
    for touch in reversed(touches):
        edit = touch.edit
        if touch.grade != "partial":
            if edit and edit.forward and not edit.moved_to and isinstance(touch.before, bytes):
                result = edit.forward(touch.before)
                touch.after = NOT_KNOWN if result is None else result
        elif (
            edit
            and edit.backward
            and isinstance(later, bytes)
            and (undone := edit.backward(later)) is not None
        ):
            touch.before = undone
            touch.source = "with the logged edit reversed"
        later = touch.before
