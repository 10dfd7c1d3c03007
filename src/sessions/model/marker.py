"""Marks our own words, so that they are not mistaken for the person's when they return in a log."""

import re

OPENING = "<sessions-packet"
CLOSING = "</sessions-packet>"
# The id on a prompt that we copied into a new session. Its reply is a copy too.
QUOTED_TURN = "earlier-turn"
# Our reply to our packet.
ACKNOWLEDGED = "I have read this, and will look at the workspace before I rely on it."
# The body stops at any other mark, so a quoted opening cannot swallow a packet after it.
MARKED = re.compile(
    rf'{OPENING} id="(?P<id>[\w-]+)"> *(?:\r\n?|\n)'
    rf"(?P<body>(?:(?!{OPENING}).)*?)"
    rf"(?:\r?\n?(?P<closing>{CLOSING})|\Z)",
    re.DOTALL,
)


def wrap(packet_id: str, text: str) -> str:
    return f'{OPENING} id="{packet_id}">\n{inert(text)}\n{CLOSING}'


def inert(text: str) -> str:
    """`text` with no mark that could open or close a packet."""
    return text.replace(OPENING, "&lt;" + OPENING[1:]).replace(CLOSING, "&lt;" + CLOSING[1:])


def split(text: str) -> tuple[str, list[tuple[str, str]]]:
    """The text outside the marks, and the id and body of each marked part, whoever issued it."""
    parts = [(marked["id"], marked["body"]) for marked in MARKED.finditer(text)]
    return MARKED.sub("", text).strip(), parts
