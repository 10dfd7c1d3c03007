"""The compression of stored blocks. Its checksum finds damage that SQLite cannot see."""

import zstandard

from sessions.errors import DAMAGED, SessionsError


class DamagedError(SessionsError):
    """A block of the history is not as it was written."""


def compressor() -> zstandard.ZstdCompressor:
    return zstandard.ZstdCompressor(level=1, write_checksum=True)


def decompressed(packed: bytes) -> bytes:
    try:
        return zstandard.decompress(packed)
    except (zstandard.ZstdError, MemoryError) as error:  # A damaged header may ask for any size.
        raise DamagedError(DAMAGED) from error
