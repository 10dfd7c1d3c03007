"""Mends what a power cut or a bad disk left of a store's git data, where that can be derived."""

import glob
import os
import re
import zlib

from sessions import debug
from sessions.checkpoints import files
from sessions.checkpoints.store import Store

_REF = re.compile(rb"[0-9a-f]{40}\n")
_PACKED_REFS = re.compile(rb"(?:#[^\n\0]*\n|[0-9a-f]{40} [^\n\0]+\n)*")


def repair(store: Store) -> None:
    """The next snapshot reads every file again, and so writes any lost object that is on disk."""
    with store.locked():
        store.lay_out()
        # Refs matter only to pruning, which first makes them all anew.
        if not _PACKED_REFS.fullmatch(files.read(store.path("packed-refs"))):
            files.remove(store.path("packed-refs"))
        for path in _matching(store, "refs/kept/*"):
            if not _REF.fullmatch(files.read(path)):
                files.remove(path)
        # git takes a file's presence for the object's, and would never write it again.
        for path in _matching(store, "objects/??/*"):
            if not _inflates(path):
                files.remove(path)
        for path in _matching(store, "objects/pack/pack-*.pack"):
            _index_again(store, path)


def _matching(store: Store, pattern: str) -> list[str]:
    return glob.glob(os.path.join(glob.escape(store.folder), pattern))


def _inflates(path: str) -> bool:
    try:
        zlib.decompress(files.read(path))
    except zlib.error:
        debug.log_error()
        return False
    return True


def _index_again(store: Store, pack: str) -> None:
    """A pack that is damaged itself keeps its index, so that its other objects can be read."""
    fresh = store.path("scratch", "pack.idx")
    if not store.git("index-pack", "-o", fresh, pack, accept=range(256)).returncode:
        index = pack.removesuffix(".pack") + ".idx"
        files.remove(index)
        os.replace(fresh, index)
