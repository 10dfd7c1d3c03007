"""Saves a few files over an earlier state, without a scan of the workspace or the index."""

import os
import stat

from sessions.checkpoints import files
from sessions.checkpoints.model import LINK, Wanted, WorkspaceState, mode_of
from sessions.checkpoints.selection import Selection
from sessions.checkpoints.store import AUTHOR, Store

_BRANCH = b"refs/kept/overlay"  # fast-import needs one, and is told to forget it.


def capture(store: Store, base: WorkspaceState, wanted: Wanted) -> WorkspaceState:
    """`base`, with the wanted paths as they are now."""
    selection = Selection(store, base.manifest)
    selection.choose_only(wanted)
    manifest = selection.manifest()
    script = [
        b"commit %s\nmark :1\ncommitter %s\n" % (_BRANCH, AUTHOR.encode()),
        _data(files.encode(manifest._asdict())),
        b'M 040000 %s ""\n' % base.tree.encode(),
    ]
    for path in selection.drop - selection.save.keys():
        if not files.is_folder(store.in_workspace(path)):
            script.append(b"D %s\n" % _quoted(path))
    for path, info in selection.save.items():
        script.append(_file(store.root, path, info))
    script.append(b'\nget-mark :1\nls :1 ""\nreset %s\n' % _BRANCH)
    commit, _, _, tree = store.text("fast-import", "--quiet", stdin=b"".join(script)).split()[:4]
    store.keep(commit)
    return WorkspaceState(commit, tree, manifest)


def _file(root: str, path: str, info: os.stat_result) -> bytes:
    full = os.path.join(root, path)
    if stat.S_ISLNK(info.st_mode):
        mode = LINK
        content = os.fsencode(os.readlink(full))
    else:
        mode = mode_of(info.st_mode)
        with open(full, "rb") as file:
            content = file.read()
    return b"M %s inline %s\n%s" % (mode.encode(), _quoted(path), _data(content))


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)


def _quoted(path: str) -> bytes:
    return b'"%s"' % b"".join(b"\\%03o" % byte for byte in os.fsencode(path))
