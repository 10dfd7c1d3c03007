"""Where VS Code and its forks keep a person's data: on the desktop, on a server, or portably."""

import glob
import os
import re
from collections.abc import Iterator
from urllib.parse import unquote

from sessions.indexers.base.scan import Home

_DESKTOPS = (
    *("Code", "Code - Insiders", "Code - OSS", "VSCodium", "VSCodium - Insiders"),
    *("Cursor", "Windsurf", "Devin", "Trae", "Trae CN", "Kiro", "Antigravity", "Positron", "Void"),
)
# Over SSH, in WSL, in a container or in a browser.
_SERVERS = (
    *(".vscode-server", ".vscode-server-insiders", ".vscode-remote", ".openvscode-server"),
    *(".vscodium-server", ".cursor-server", ".windsurf-server", ".trae-server", ".kiro-server"),
)
_URI = re.compile(r"(?P<scheme>file|vscode-remote)://(?P<host>[^/]*)(?P<path>/.*)", re.DOTALL)
_DRIVE = re.compile(r"/[A-Za-z]:")


def user_folders(home: Home) -> list[str]:
    """The `User` folder of each editor that is there, or else where VS Code's would be."""
    known = [folder for folder in _known_user_folders(home) if home.has(folder)]
    found = dict.fromkeys([*known, *_other_user_folders(home)])
    return list(found) or home.app_folders("Code", "User")[:1]


def folder_in(uri: object) -> str:
    """The path that an editor's address of a folder names, as its own system writes it."""
    address = _URI.fullmatch(uri) if isinstance(uri, str) else None
    if address is None:
        return ""
    path = unquote(address["path"]).rstrip("/") or "/"
    if _DRIVE.match(path):
        return path[1].upper() + path[2:].replace("/", "\\")
    if address["scheme"] == "file" and address["host"] not in ("", "localhost"):
        return f"//{unquote(address['host'])}{path}".replace("/", "\\")
    return path


def _known_user_folders(home: Home) -> Iterator[str]:
    for editor in _DESKTOPS:
        yield from home.app_folders(editor, "User")
    for server in _SERVERS:
        yield os.path.join(home.path, server, "data", "User")
    yield from home.data_folders("code-server", "User")
    if server := home.named("VSCODE_AGENT_FOLDER"):
        yield os.path.join(server, "data", "User")
    if portable := home.named("VSCODE_PORTABLE"):
        yield os.path.join(portable, "user-data", "User")


def _other_user_folders(home: Home) -> Iterator[str]:
    """Forks that we have no name for. The folders that hold them change too often to be watched."""
    patterns = [(folder, "*/User") for folder in home.app_folders()]
    patterns += [(home.path, ".*-server*/data/User")]
    patterns += [(home.path, "scoop/persist/*/data/user-data/User")]
    for folder, pattern in patterns:
        storages = glob.glob(
            os.path.join(glob.escape(folder), *pattern.split("/"), "globalStorage")
        )
        yield from sorted(map(os.path.dirname, storages))
