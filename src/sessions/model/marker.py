"""The mark on our own words, so that they are never mistaken for the person's when they return in a log."""

import re

OPENING = "<sessions-packet"
CLOSING = "</sessions-packet>"
QUOTED_TURN = (
    "earlier-turn"  # The id on a prompt that we copied into a new session. Its reply is a copy too.
)
ACKNOWLEDGED = "I have read this, and will look at the workspace before I rely on it."  # Our reply to our packet.
_MARKED = re.compile(rf'{OPENING} id="([\w-]+)">\n?(.*?)(?:\n?{CLOSING}|\Z)', re.DOTALL)


def wrap(packet_id: str, text: str) -> str:
    return f'{OPENING} id="{packet_id}">\n{inert(text)}\n{CLOSING}'


def inert(text: str) -> str:
    """`text` with no mark that could open or close a packet."""
    return text.replace(OPENING, "&lt;" + OPENING[1:]).replace(CLOSING, "&lt;" + CLOSING[1:])


def split(text: str) -> tuple[str, list[tuple[str, str]]]:
    """The text that is not ours, and the id and body of each packet in it."""
    return _MARKED.sub("", text).strip(), _MARKED.findall(text)
