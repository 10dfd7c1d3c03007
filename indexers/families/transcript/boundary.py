"""A compaction, spread over its own row, the summary, and what is attached again after them."""

import re

from sessions.indexers.families.transcript.stream import TranscriptStream
from sessions.model.events import Compaction, Event, Kind

_PREAMBLE = re.compile(
    r"This session is being continued[^\n]*\n+"
    r"(?:<system-reminder>.*?</system-reminder>\n)?(?:Summary:\n)?",
    re.DOTALL,
)
_TRAILER = re.compile(
    r"\n+(?:If you need specific details from before|Please continue the conversation from)"
)


def crossed(stream: TranscriptStream) -> Event:
    metadata = stream.row.compact_metadata or {}
    calls = stream.state.calls
    details = Compaction(
        metadata.get("trigger") or "", metadata.get("preTokens"), metadata.get("postTokens"), False
    )
    details.kept_keys = [
        calls.get(uuid, uuid) for uuid in (metadata.get("preservedMessages") or {}).get("uuids", ())
    ]
    if not details.kept_keys and (head := (metadata.get("preservedSegment") or {}).get("headUuid")):
        details.kept_from = calls.get(head, head)
    event = stream.note(Kind.COMPACTION, "")
    event.compaction = details
    closed(stream)
    stream.state.boundary = event.key
    # Rows that stayed are linked anew, which would look like a branch.
    stream.state.prompts.clear()
    return stream.out.begin(event)


def summarised(stream: TranscriptStream, text: str) -> None:
    event = _open(stream) or crossed(stream)  # The oldest versions log the summary alone.
    preamble = _PREAMBLE.match(text)
    event.text = _TRAILER.split(text[preamble.end() if preamble else 0 :])[0].strip()
    if event.compaction:
        event.compaction.readable = True


def restated(stream: TranscriptStream, text: str) -> None:
    """Text that came back with the summary."""
    if text and (event := _open(stream)) and event.compaction:
        event.compaction.kept_text.append(text)


def closed(stream: TranscriptStream) -> None:
    stream.out.memory.open_calls.pop(stream.state.boundary, None)
    stream.state.boundary = ""


def _open(stream: TranscriptStream) -> Event | None:
    event = stream.out.end(stream.state.boundary)
    return event and stream.out.begin(event)
