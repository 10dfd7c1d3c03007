"""The folder of a chat in Cursor's IDE, which each version notes in another place."""

import os
import re
from contextlib import closing

import apsw

from sessions import debug
from sessions.indexers.base.database import ForeignDatabase
from sessions.indexers.base.editors import folder_in
from sessions.indexers.base.records import Json, load_file
from sessions.indexers.base.scan import Scan
from sessions.indexers.base.tools import text_of

_LAYOUT_ROOT = re.compile(rb'directoryTreeRoot\\*":\{\\*"absPath\\*":\\*"([^"\\]+)')
_CHATS = """SELECT chat.value ->> 'composerId'
    FROM ItemTable, json_each(CAST(ItemTable.value AS TEXT), '$.allComposers') AS chat
    WHERE ItemTable.key = 'composer.composerData'"""


def named_by_chat(composer: Json, bubbles: list[Json]) -> str:
    folders = [text_of(bubble.get("workspaceProjectDir")) for bubble in bubbles]
    for bubble in bubbles:
        if isinstance(bubble.get("workspaceUris"), list):
            folders += map(_folder, bubble["workspaceUris"])
    if isinstance(composer.get("workspaceIdentifier"), dict):
        folders.append(_folder(composer["workspaceIdentifier"].get("uri")))
    return next(filter(None, folders), "")


def named_by_layout(request_context: bytes) -> str:
    """The folder whose layout was sent with a prompt."""
    root = _LAYOUT_ROOT.search(request_context)
    return root[1].decode(errors="replace") if root else ""


def by_chat(user_folder: str) -> dict[str, str]:
    """The folder of each chat that a workspace's own database lists."""
    folders: dict[str, str] = {}
    for path in Scan().glob(user_folder, "workspaceStorage/*/workspace.json"):
        workspace = load_file(path)
        folder = _folder(workspace.get("folder")) if isinstance(workspace, dict) else ""
        store = os.path.join(os.path.dirname(path), "state.vscdb")
        with debug.suppress(OSError, apsw.Error), closing(ForeignDatabase(store)) as database:
            folders |= {chat: folder for (chat,) in database.rows(_CHATS) if folder}
    return folders


def _folder(uri: object) -> str:
    """An address is a string, or the object that the editor parses it into."""
    if isinstance(uri, dict):
        return folder_in(uri.get("external")) or text_of(uri.get("fsPath") or uri.get("path"))
    return folder_in(uri)
