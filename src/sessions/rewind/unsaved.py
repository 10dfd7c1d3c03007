"""Finds the damage that no checkpoint holds, so that a preview can name it."""

import os
from collections.abc import Callable, Collection, Iterator

from sessions import debug
from sessions.checkpoints import selection
from sessions.checkpoints.ignore import GENERATED, INSTALLED, is_cache
from sessions.checkpoints.model import IGNORED, TOO_LARGE, Manifest, folders_above
from sessions.effects.arguments import UNKNOWN
from sessions.model.events import Kind
from sessions.projects import is_temporary
from sessions.rewind.alignment import Alignment
from sessions.rewind.calls import Call
from sessions.rewind.model import FilePlan
from sessions.visits import local_path

_NAMED_PER_FOLDER = 5
_SEARCHED_PER_FOLDER = 50_000


def changed_since(
    root: str,
    moment: float,
    now: Manifest,
    listed: Collection[str],
    could_be: Callable[[str], bool] = lambda path: True,
    listed_explain_folders: bool = False,
) -> list[FilePlan]:
    """What is not saved and changed after `moment`, by the times on the disk.

    Paths in `listed` are told of elsewhere. `could_be` says whether a path can be of concern.
    """
    explained = set()
    if listed_explain_folders:
        explained = {folder for path in listed for folder in folders_above(path)}
    found = {}
    for path, reason in now.unknown.items():
        if path in listed or not could_be(path):
            continue
        if not path.endswith("/") or path.endswith(INSTALLED):
            changed = [path] if has_changed(os.path.join(root, path), moment) else []
        elif path.endswith(GENERATED):
            continue
        else:
            inside = _changed_in(root, path, moment, listed=listed, explained=explained)
            changed = [name for name in inside if name not in listed and could_be(name)]
        if len(changed) > _NAMED_PER_FOLDER:
            changed = [path]
        for name in changed:
            what = "it changed"
            if name.endswith("/"):
                what = "something in it may have changed"
            found[name] = FilePlan(name, "leave", reason=f"{what}, and was not saved: {reason}")
    return list(found.values())


def out_of_reach(alignment: Alignment, steps: list[Call]) -> list[FilePlan]:
    """What the steps say they changed outside every workspace, or in git's own folder."""
    found = {}
    for step in (step for step in steps if not step.idle):
        for change in step.effects.changes:
            path = local_path(step.session.cwd, change.path) or change.path
            inside = step.workspace.relative(change.path, step.session.cwd)
            if UNKNOWN in path or change.cosmetic:
                continue
            if inside is not None and ".git" in inside.split("/")[:-1]:
                found[inside] = FilePlan(inside, "leave", reason="git's own files are not saved")
            elif _is_scratch_file(step, path):
                continue
            elif alignment.place_of(change.path, step.session.cwd) is None:
                is_gone = change.action == "delete" and not os.path.lexists(path)
                reason = (
                    f"step {step.top.step} changed it outside the workspace, so it was not saved"
                )
                found[path] = FilePlan(path, "gone" if is_gone else "leave", reason=reason)
    return list(found.values())


def too_large_edits(root: str, steps: list[Call], listed: Collection[str]) -> list[FilePlan]:
    edits = (step for step in steps if step.event.kind is Kind.EDIT and not step.idle)
    paths = {path for step in edits for path in step.targets if path not in listed}
    existing = (path for path in sorted(paths) if os.path.isfile(os.path.join(root, path)))
    return [
        FilePlan(path, "leave", reason=f"it changed, and was not saved: {TOO_LARGE}")
        for path in existing
        if os.path.getsize(os.path.join(root, path)) > selection.FILE_BYTES
    ]


def lost_since(root: str, then: Manifest, now: Manifest) -> list[FilePlan]:
    """What a checkpoint could not save. Ignored folders are mentioned only once they are gone."""
    entries = []
    for path, reason in then.unsaved().items():
        told = f"it was not saved then: {reason}"
        if is_cache(path):
            continue
        if not os.path.lexists(os.path.join(root, path)):
            entries.append(FilePlan(path, "gone", reason=told))
        elif reason != IGNORED and path in now.unknown:
            entries.append(FilePlan(path, "leave", reason=told))
    return entries


def _is_scratch_file(step: Call, path: str) -> bool:
    """Such as `> /tmp/test.log`. A temporary folder may hold someone's work."""
    is_loose = not is_temporary(os.path.dirname(os.path.dirname(path)))
    return step.event.kind is Kind.COMMAND and is_temporary(path) and is_loose


def _changed_in(
    root: str, top: str, moment: float, listed: Collection[str], explained: set[str]
) -> Iterator[str]:
    """Changed files, and folders whose own change no such file explains: they lost something."""
    waiting = [top]
    searched = 0
    for folder in waiting:
        try:
            with os.scandir(os.path.join(root, folder)) as listing:
                entries = [(entry.name, entry.is_dir(follow_symlinks=False)) for entry in listing]
        except OSError:
            debug.log_unless_missing()
            continue
        files = [folder + name for name, is_folder in entries if not is_folder]
        changed = [path for path in files if has_changed(os.path.join(root, path), moment)]
        yield from changed
        is_explained = bool(changed) or folder in explained
        if not is_explained and has_changed(os.path.join(root, folder), moment):
            yield folder
        skipped = (*GENERATED, ".git/")
        subfolders = (f"{name}/" for name, is_folder in entries if is_folder)
        below = (folder + name for name in subfolders if name not in skipped)
        waiting += (path for path in below if path not in listed)
        searched += len(entries)
        if searched > _SEARCHED_PER_FOLDER:
            return


def has_changed(path: str, moment: float) -> bool:
    try:
        info = os.lstat(path)
    except OSError:
        debug.log_unless_missing()
        return False
    return max(info.st_mtime, info.st_ctime) >= moment
