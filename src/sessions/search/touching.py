"""Whether a step that names a file really changed it, for `file:`."""

from sessions.effects.step import effects_of
from sessions.model.events import Event, Kind
from sessions.rewind.change_index import current_index
from sessions.search import layout
from sessions.search.words import composed
from sessions.store import listing
from sessions.store.database import Database
from sessions.store.history import History


def changes_file(history: Database, index: Database, document: int, wanted: str) -> bool:
    """`wanted` is any run of whole parts of a path: a name, a folder, or all of it."""
    text = index.value("SELECT text FROM texts WHERE id = ?", document) or ""
    root = listing.folder_of(history, document >> layout.SESSION_SHIFT)
    if layout.role_of(document) == layout.EDIT:
        paths = text.splitlines()
    else:
        paths = [
            change.path
            for change in effects_of(Event("", Kind.COMMAND, text, exit_code=0), root).changes
        ]
    wholes = (path if path.startswith("/") else f"{root}/{path}" for path in paths)
    return any(_has_part(path, wanted) for path in wholes)


def changed_by_checkpoints(history: Database, wanted: str) -> set[int]:
    """The sessions whose checkpoints show such a change, whether or not a step names the file."""
    changed = current_index(History(history)).paths_by_session()
    return {session for session, path in changed if _has_part(path, wanted)}


def _has_part(path: str, wanted: str) -> bool:
    parts = composed(wanted).lower().lstrip("/")
    whole = composed(path).lower().replace("\\", "/")
    return f"/{parts}/" in f"/{whole}/"
