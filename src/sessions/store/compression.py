"""The compression of stored blocks. Its checksum finds damage that SQLite cannot see."""

from _thread import get_ident  # `threading` takes a search longer to load.
from functools import lru_cache

import zstandard

from sessions.errors import DAMAGED, SessionsError

_THREADS = 4


class DamagedError(SessionsError):
    """A block of the history is not as it was written."""


def compressor() -> zstandard.ZstdCompressor:
    return _compressor_of(get_ident())


def decompressor() -> zstandard.ZstdDecompressor:
    return _decompressor_of(get_ident())


def decompressed(packed: bytes) -> bytes:
    try:
        return decompressor().decompress(packed)
    except (zstandard.ZstdError, MemoryError) as error:  # A damaged header may ask for any size.
        raise DamagedError(DAMAGED) from error


# Making one takes longer than a small block does, and threads cannot share one.
@lru_cache(maxsize=_THREADS)
def _compressor_of(thread: int) -> zstandard.ZstdCompressor:
    return zstandard.ZstdCompressor(level=1, write_checksum=True)


@lru_cache(maxsize=_THREADS)
def _decompressor_of(thread: int) -> zstandard.ZstdDecompressor:
    return zstandard.ZstdDecompressor()
