"""What every batch passes before it is stored: types are checked, secrets masked, our own words set apart."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, TypeVar

import msgspec
from msgspec import msgpack

from sessions.indexers.base.records import pack
from sessions.masking import mask_all, may_hold_secret
from sessions.model import marker
from sessions.model.batch import Amend, Batch, Change, Problem, Update
from sessions.model.events import Event, Kind
from sessions.model.session import SessionInfo

MAX_TEXT_CHARS = 1 << 20
_MARKER = marker.OPENING.encode()
_CARRIERS = {Kind.PROMPT, Kind.CONTEXT, Kind.NOTICE, Kind.TASK, Kind.INSTRUCTIONS}
_EVENT = msgpack.Decoder(Event)

T = TypeVar("T", Event, SessionInfo)


def screen(batch: Batch) -> Batch:
    problems = batch.problems
    updates = [
        Update(
            _checked(update.info, problems),
            _quoted_replies(screen_changes(update.changes, problems)),
            update.anew,
        )
        for update in batch.updates
    ]
    return Batch(updates, _masked(batch.cursor), problems, batch.restarted)


def screen_changes(changes: list[Change], problems: dict[str, Problem]) -> Iterator[Change]:
    for change in changes:
        if isinstance(change, Event):
            yield from _screen_event(change, problems)
        elif isinstance(change, Amend):
            amended = _checked(Event(change.key, Kind.TOOL, **_content(change)), problems)
            event, *packets = _set_apart(_clipped(amended))
            yield Amend(
                change.key,
                change.fields | {name: getattr(event, name) for name in _content(change)},
            )
            yield from packets
        else:
            yield change


def _quoted_replies(changes: Iterator[Change]) -> list[Change]:
    """A reply that we wrote into a new session bears no mark, lest the model imitate it. Its prompt does."""
    screened = list(changes)
    for before, event in pairwise(change for change in screened if isinstance(change, Event)):
        prompted = event.kind is Kind.REPLY and before.kind is Kind.HANDOFF and before.by_user
        if prompted and (before.name == marker.QUOTED_TURN or event.text == marker.ACKNOWLEDGED):
            event.kind = Kind.HANDOFF
            event.name = marker.QUOTED_TURN
    return screened


def _content(amend: Amend) -> dict[str, Any]:
    return {name: value for name, value in amend.fields.items() if name not in ("key", "kind")}


def _screen_event(event: Event, problems: dict[str, Problem]) -> list[Event]:
    packed = pack(event)
    try:
        event = _EVENT.decode(_masked(packed))
    except msgspec.ValidationError:
        event = _checked(event, problems)
    if len(packed) > MAX_TEXT_CHARS:
        event = _clipped(event)
    return _set_apart(event) if _MARKER in packed else [event]


def _masked(packed: bytes) -> bytes:
    return msgpack.encode(mask_all(msgpack.decode(packed))) if may_hold_secret(packed) else packed


def _checked(value: T, problems: dict[str, Problem]) -> T:
    """A masked copy. A field into which a log's odd value has leaked goes back to its default."""
    fields = msgpack.decode(_masked(pack(value)))
    required = {name: str(fields[name]) for name in ("id", "key", "kind") if name in fields}
    while True:
        try:
            return msgspec.convert(fields | required, type(value))
        except msgspec.ValidationError as error:
            name = str(error).rpartition("`$.")[2].replace("[", ".").replace("`", ".").split(".")[0]
            if fields.pop(name) is not None:
                problems.setdefault("a field of an unexpected type", Problem(0)).count += 1


def _clipped(event: Event) -> Event:
    event.text = _clip(event.text)
    event.output = _clip(event.output)
    for change in event.changes:
        change.diff = _clip(change.diff)
    return event


def _clip(text: str) -> str:
    if len(text) <= MAX_TEXT_CHARS:
        return text
    half = MAX_TEXT_CHARS // 2
    return (
        f"{text[:half]}\n[{len(text) - 2 * half:,} characters are only in the log]\n{text[-half:]}"
    )


def _set_apart(event: Event) -> list[Event]:
    """The event without our packets, then each packet as an event of its own."""
    event.output, packets = (
        marker.split(event.output) if marker.OPENING in event.output else (event.output, [])
    )
    carried: list[tuple[str, str]] = []
    if event.kind in _CARRIERS and marker.OPENING in event.text:
        event.text, carried = marker.split(event.text)
    ours = [
        Event(
            f"{event.key}+{packet_id}",
            Kind.HANDOFF,
            body,
            line=event.line,
            time=event.time,
            name=packet_id,
            by_user=event.kind is Kind.PROMPT,
            undone=event.undone,
            inherited=event.inherited,
        )
        for packet_id, body in carried + packets
    ]
    if carried and not event.text:
        ours[0].key = event.key
        return ours
    return [event, *ours]
