"""Where the extensions of Cline's family keep their tasks."""

import os
from collections.abc import Iterator

from sessions.config_edit import json_text
from sessions.indexers.base.editors import user_folders
from sessions.indexers.base.records import read_text
from sessions.indexers.base.scan import Home, Scan, Source

CONVERSATION = "api_conversation_history.json"


def storage(home: Home, *extensions: str) -> list[str]:
    """The folders where each editor lets these extensions keep their data."""
    folders = []
    for user in user_folders(home):
        for profile in (user, *home.subfolders(os.path.join(user, "profiles"))):
            folders += [os.path.join(profile, "globalStorage", name) for name in extensions]
    return [folder for folder in folders if home.has(folder)] or folders[:1]


def chosen_storage(home: Home, *prefixes: str) -> Iterator[str]:
    """The folders that the person chose instead, in the settings with these prefixes."""
    for user in user_folders(home):
        remote = os.path.join(os.path.dirname(user), "Machine")
        for folder in (user, remote, *home.subfolders(os.path.join(user, "profiles"))):
            settings = _settings(home, os.path.join(folder, "settings.json"))
            for prefix in prefixes:
                chosen = settings.get(f"{prefix}.customStoragePath")
                if isinstance(chosen, str) and os.path.isabs(chosen):
                    yield chosen


def find(root: str, scan: Scan) -> Iterator[Source]:
    for path in scan.glob(root, f"tasks/*/{CONVERSATION}"):
        task = os.path.dirname(path)
        companions = ("history_item.json", "ui_messages.json")
        paths = tuple(os.path.join(task, name) for name in companions)
        yield Source(os.path.basename(task), path, paths)


def _settings(home: Home, path: str) -> dict[str, object]:
    if home.scan:
        home.scan.watch(path)
    text = read_text(path)
    try:
        settings = json_text.parse(text) if "customStoragePath" in text else None
    except ValueError:  # The editor cannot read it either.
        return {}
    return settings if isinstance(settings, dict) else {}
