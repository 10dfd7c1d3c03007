"""The oldest transcripts: plain text, with a line for each speaker and a marker for each call."""

import re
from collections.abc import Iterator

from sessions.indexers.base.records import Json

_SPEAKER = re.compile(r"^(user|assistant):[ \t]*$", re.MULTILINE)
_MARKED = re.compile(r"^\[(Thinking|Tool call|Tool result)\] ?(.*)((?:\n[ \t].*)*)", re.MULTILINE)
_ARGUMENT = re.compile(r"^  (\w+)(?:=|: ?)(.*(?:\n(?!  \w+[=:]).*)*)", re.MULTILINE)


def records_of(text: str) -> Iterator[tuple[int, Json]]:
    """Each message as a later transcript would hold it, with its line."""
    preamble, *pieces = _SPEAKER.split(text)
    line = 1 + preamble.count("\n")
    for role, body in zip(pieces[::2], pieces[1::2], strict=True):
        content = body if role == "user" else list(_blocks(body))
        yield line, {"role": role, "message": {"content": content}}
        line += body.count("\n")


def _blocks(body: str) -> Iterator[Json]:
    position = 0
    for marked in _MARKED.finditer(body):
        yield {"type": "text", "text": body[position : marked.start()]}
        position = marked.end()
        marker, heading, indented = marked.groups()
        if marker == "Thinking":
            yield {"type": "thinking", "thinking": heading + indented}
        elif marker == "Tool call":
            arguments = dict(_ARGUMENT.findall(indented))
            yield {"type": "tool_use", "name": heading.strip(), "input": arguments}
    yield {"type": "text", "text": body[position:]}
