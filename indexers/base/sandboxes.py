"""The homes that Flatpak, Snap and Windows's packaged apps give a program inside the person's own.

An agent that runs in a sandboxed editor, or in its terminal, keeps its history there.
"""

import os
from collections.abc import Iterator

from sessions.indexers.base.scan import Home, Scan

_EDITOR_WORDS = ("code", "codium", "cursor", "windsurf", "zed", "jetbrains", "kiro", "antigravity")


def sandboxed_homes(home: Home, agent: str, scan: Scan) -> Iterator[Home]:
    """The homes of sandboxed editors and of the agent. Each one slows every search a little."""

    def apps(folder: str) -> list[str]:
        words = (*_EDITOR_WORDS, agent)
        # With the separator it is no log's parent, so the live watcher leaves the apps alone.
        entries = scan.entries(folder + os.sep)
        return [app.path for app in entries if any(word in app.name.lower() for word in words)]

    for app in apps(os.path.join(home.path, ".var", "app")):
        variables = {
            "XDG_CONFIG_HOME": os.path.join(app, "config"),
            "XDG_DATA_HOME": os.path.join(app, "data"),
        }
        yield Home(app, variables, scan)
    for app in apps(os.path.join(home.path, "snap")):
        yield Home(os.path.join(app, "current"), {}, scan)
        yield Home(os.path.join(app, "common"), {}, scan)
    for app in apps(os.path.join(home.folder("LOCALAPPDATA", "AppData", "Local"), "Packages")):
        variables = {
            "APPDATA": os.path.join(app, "LocalCache", "Roaming"),
            "LOCALAPPDATA": os.path.join(app, "LocalCache", "Local"),
        }
        yield Home(app, variables, scan)
