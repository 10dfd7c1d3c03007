"""A stored block's texts, for a snippet.

Importing the event model would slow a search by a third.
"""

from typing import Any

import msgpack

from sessions.store.compression import decompressed


class _Glanced:
    """Stands for an event, a file change or a todo. A field at its default is not stored."""

    text = output = diff = ""
    changes = todos = ()

    def __init__(self, fields: dict[str, Any]) -> None:
        self.__dict__ = fields


def glance(packed: bytes) -> list[Any]:
    return list(msgpack.unpackb(decompressed(packed), object_hook=_Glanced))
