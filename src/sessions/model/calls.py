"""What hooks and the readers of logs must agree on about a call."""

import zlib

STOPPED = "The sessions guard stopped this step:"  # How the guard's reason begins.


def nickname(subject: str) -> str:
    """A name for a call whose id hooks are not told. `subject` is its line or its paths."""
    return f"~{zlib.crc32(subject.encode(errors='replace')):08x}"
