"""Some agents tell a hook what a call does, but not its id."""

import zlib


def nickname(subject: str) -> str:
    """What such a call is known by instead. `subject` is its command line, or the path that it edits."""
    return f"~{zlib.crc32(subject.encode(errors='replace')):08x}"
