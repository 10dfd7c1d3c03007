"""Events are stored in compressed blocks, with a few bytes each outside to find them by."""

import hashlib
import struct
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import msgspec

from sessions.model.events import Event, Kind, Status
from sessions.store.compression import compressor, decompressed

BLOCK_BYTES = 96 << 10
BLOCK_EVENTS = 128
KEY_BYTES = 8

KINDS = tuple(Kind)
KIND_BITS = 31
FAILED = 32
UNDONE = 64
INHERITED = 128
_CODES = {kind: code for code, kind in enumerate(KINDS)}
_DECODER = msgspec.msgpack.Decoder(list[Event])


class Block(NamedTuple):
    first: int
    keys: bytes
    marks: bytes
    contexts: bytes
    events: bytes


class Outline(NamedTuple):
    """A whole session at a glance, without its text. Item 0 is step 1."""

    marks: bytes  # The kind's place in KINDS, with the flags FAILED, UNDONE and INHERITED.
    contexts: Sequence[int]  # Tokens in the model's context; 0 where not logged.

    def kind(self, step: int) -> Kind:
        return KINDS[self.marks[step - 1] & KIND_BITS]

    def steps(self, *kinds: Kind) -> list[int]:
        codes = {_CODES[kind] for kind in kinds}
        return self._where(bytes(mark & KIND_BITS in codes for mark in range(256)))

    def failures(self) -> list[int]:
        return self._where(bytes(bool(mark & FAILED) for mark in range(256)))

    def _where(self, wanted: bytes) -> list[int]:
        return list(compress(range(1, len(self.marks) + 1), self.marks.translate(wanted)))


def key_digest(key: str) -> bytes:
    return hashlib.blake2b(key.encode(), digest_size=KEY_BYTES).digest()


def digest_set(digests: bytes) -> set[bytes]:
    return {digests[at : at + KEY_BYTES] for at in range(0, len(digests), KEY_BYTES)}


def find_key(digests: bytes, key: str) -> int | None:
    """The step of `key`, given the digests of a whole session."""
    digest = key_digest(key)
    at = len(digests)
    while (at := digests.rfind(digest, 0, at + KEY_BYTES - 1)) >= 0:
        if at % KEY_BYTES == 0:
            return at // KEY_BYTES + 1
    return None


def pack(first: int, events: Sequence[Event]) -> Iterator[Block]:
    """Blocks for consecutive events, of which the first is step `first`."""
    compress_block = compressor().compress
    for run in _runs(events):
        marks = bytes(_mark(event) for event in run)
        contexts = struct.pack(
            f"<{len(run)}I", *[min(max(event.context, 0), 0xFFFFFFFF) for event in run]
        )
        keys = b"".join([key_digest(event.key) for event in run])
        yield Block(
            first=first,
            keys=keys,
            marks=marks,
            contexts=contexts,
            events=compress_block(msgspec.msgpack.encode(run)),
        )
        first += len(run)


def unpack(first: int, packed: bytes) -> list[Event]:
    events = _DECODER.decode(decompressed(packed))
    for step, event in enumerate(events, first):
        event.step = step
    return events


def outline(marks: bytes, contexts: bytes) -> Outline:
    return Outline(marks, struct.unpack(f"<{len(marks)}I", contexts))


def count(marks: bytes, kind: Kind) -> int:
    """How many events of `kind` are not undone."""
    return marks.count(_CODES[kind]) + marks.count(_CODES[kind] | INHERITED)


def _mark(event: Event) -> int:
    failed = event.status is Status.ERROR
    return (
        _CODES[event.kind] | FAILED * failed | UNDONE * event.undone | INHERITED * event.inherited
    )


def _runs(events: Sequence[Event]) -> Iterator[Sequence[Event]]:
    start = size = 0
    for end, event in enumerate(events, 1):
        size += len(event.text) + len(event.output)
        for change in event.changes:
            size += len(change.diff)
        if size >= BLOCK_BYTES or end - start == BLOCK_EVENTS or end == len(events):
            yield events[start:end]
            start = end
            size = 0
