"""Chooses what a snapshot saves. Whatever exists and is not saved gets a reason in the manifest."""

import os
import stat
from collections.abc import Collection
from fnmatch import fnmatchcase
from typing import NamedTuple

from sessions import debug, settings
from sessions.checkpoints import companions, files, model
from sessions.checkpoints.git_status import GitStatus, ignored_among
from sessions.checkpoints.ignore import GENERATED
from sessions.checkpoints.model import Manifest, Wanted, folders_above
from sessions.checkpoints.store import Store
from sessions.projects import is_excluded

FILE_BYTES = 10 << 20
IGNORED_FILE_BYTES = 1 << 20
IGNORED_FILES_PER_FOLDER = 200
TOTAL_BYTES = 1 << 30  # Of what one snapshot adds.
TOTAL_FILES = 200_000
NAMED_FOLDER_FILES = 1000
NAMED_FOLDER_BYTES = 50 << 20
MENTIONED_FOLDER_FILES = 200
MENTIONED_FOLDER_BYTES = 10 << 20
NAMED_BYTES = 200 << 20  # Of all the ignored files that one step names.
SWAP_PREFIX = ".sessions-swap-"  # A rewind's temporary files.
_ANY_SIZE = 1 << 62
_SEARCHED_ENTRIES = 50_000
_NO_SCAN = GitStatus(changed=[], ignored=[], dropped=[], unreadable=[], repositories=[])


class _Limit(NamedTuple):
    files: int
    size: int


class Selection:
    def __init__(self, store: Store, previous: Manifest) -> None:
        self._store = store
        self._previous = previous
        self._exclude = settings.load().exclude
        self._is_excluded: dict[str, bool] = {}
        self._real_folders: dict[str, bool] = {}
        self._usual = {
            0o644,
            0o664,
            0o755,
            0o775,
            *(mode & ~files.umask() for mode in (0o666, 0o777)),
        }
        self.save: dict[str, os.stat_result] = {}
        # Out of the index first, so that git reads it again or forgets it.
        self.drop: set[str] = set()
        self.guests: list[str] = []  # Saved out of an ignored folder, for this snapshot only.
        self.unknown: dict[str, str] = {}
        self._absent: set[str] = set()

    def choose(self, scan: GitStatus, tracked: Collection[str], wanted: Wanted) -> None:
        self.unknown |= dict.fromkeys(scan.unreadable, model.UNREADABLE)
        for path in scan.changed:
            if self._previous.unknown.get(path) == model.OVER_TOTAL and os.path.lexists(
                self._full(path)
            ):
                self.skip(path, model.OVER_TOTAL)
            else:
                self._consider(path, FILE_BYTES)
        self._choose_ignored(scan.ignored, set(tracked))
        self._cap_total()
        self._choose_wanted(wanted, set(tracked))

    def choose_only(self, wanted: Wanted) -> None:
        """Choose the wanted paths without a scan. All others stay as they were."""
        self.unknown = dict(self._previous.unknown)
        self._absent = set(self._previous.absent)
        inside: list[str] = []
        for folder in filter(self._reachable, wanted.folders):
            inside += self._walk(folder, _Limit(NAMED_FOLDER_FILES, NAMED_FOLDER_BYTES)) or []
        self._choose_wanted(wanted._replace(files=[*wanted.files, *inside]), set())

    def skip(self, path: str, reason: str) -> None:
        self.save.pop(path, None)
        self.unknown[path] = reason
        self.drop.add(path)

    def manifest(self, scan: GitStatus = _NO_SCAN) -> Manifest:
        renewed = {*scan.dropped, *self.drop, *self.save}
        permissions = {
            path: mode for path, mode in self._previous.permissions.items() if path not in renewed
        }
        for path, info in self.save.items():
            if stat.S_ISREG(info.st_mode) and stat.S_IMODE(info.st_mode) not in self._usual:
                permissions[path] = stat.S_IMODE(info.st_mode)
        folders = {*self._previous.repositories, *scan.repositories, *self._real_folders}
        repositories = sorted(
            folder for folder in folders if os.path.lexists(self._full(f"{folder}.git"))
        )
        return Manifest(self.unknown, sorted(self._absent), permissions, repositories)

    def _choose_ignored(self, ignored: list[str], tracked: set[str]) -> None:
        loose: dict[str, list[str]] = {}
        for path in ignored:
            if path.endswith("/"):
                self.unknown[path] = model.IGNORED
            elif path not in tracked:
                loose.setdefault(path[: path.rfind("/") + 1], []).append(path)
        unindexed = set(ignored)
        for path in tracked:
            if path in unindexed or not unindexed.isdisjoint(folders_above(path)):
                self._consider(path, FILE_BYTES)
        # git lists the files of an ignored folder one by one once the index has any of them.
        closed = ignored_among(self._store, filter(None, loose))
        for folder, paths in loose.items():
            if folder in closed or (folder and len(paths) > IGNORED_FILES_PER_FOLDER):
                self.unknown[folder] = model.IGNORED
            else:
                for path in paths:
                    self._consider(path, IGNORED_FILE_BYTES)

    def _cap_total(self) -> None:
        total = 0
        for count, (path, info) in enumerate(
            sorted(self.save.items(), key=lambda item: item[1].st_size), 1
        ):
            total += info.st_size
            if total > TOTAL_BYTES or count > TOTAL_FILES:
                self.skip(path, model.OVER_TOTAL)

    def _choose_wanted(self, wanted: Wanted, tracked: set[str]) -> None:
        closed = {folder for folder, reason in self.unknown.items() if reason == model.IGNORED}
        spent = 0
        for path in self._wanted_paths(wanted, closed):
            self.unknown.pop(path, None)
            self._absent -= {path, *folders_above(f"{path}/")}
            self._consider(path, _ANY_SIZE if wanted.any_size else FILE_BYTES)
            if path not in self.save:
                if path not in self.unknown and Manifest(self.unknown).lacking(path):
                    self._absent.add(path)
                    if not os.path.lexists(self._full(path)):
                        self._absent.add(f"{path}/")
                continue
            self.drop.add(path)  # git trusts size and time, which an edit can leave the same.
            if path not in tracked and not closed.isdisjoint(folders_above(path)):
                spent += self.save[path].st_size
                if spent > NAMED_BYTES and not wanted.any_size:
                    self.skip(path, model.TOO_LARGE)
                else:
                    self.guests.append(path)

    def _wanted_paths(self, wanted: Wanted, closed: set[str]) -> list[str]:
        unsaved = Manifest(dict(self.unknown)).lacking
        named = list(wanted.files)
        mentioned_folders = []
        for path in wanted.mentioned:
            if files.is_folder(self._full(path)):
                mentioned_folders.append(f"{path}/")
            elif unsaved(path):
                named.append(path)
        root = self._store.root
        paths = [member for path in named for member in companions.with_sidecars(root, path)]
        limit = _Limit(NAMED_FOLDER_FILES, NAMED_FOLDER_BYTES)
        if wanted.any_size:
            limit = _Limit(_ANY_SIZE, _ANY_SIZE)
        opened = self._to_open(wanted.folders, closed)
        for folder in opened:
            paths += self._open(folder, limit) or self._search(folder, wanted.names)
        for folder in self._to_open(mentioned_folders, closed) - opened:
            if not any(f"{part}/" in GENERATED for part in folder.split("/")):
                paths += self._open(folder, _Limit(MENTIONED_FOLDER_FILES, MENTIONED_FOLDER_BYTES))
        return [path for path in dict.fromkeys(paths) if ".git" not in path.split("/")]

    def _to_open(self, named: Collection[str], closed: set[str]) -> set[str]:
        """The ignored folders in the named ones, and the named ones in ignored folders."""
        opened = {folder for folder in named if not closed.isdisjoint(folders_above(folder))}
        opened |= {
            folder
            for folder in closed
            if folder.startswith(tuple(named)) and not folder.endswith(GENERATED)
        }
        return {folder for folder in opened if self._reachable(folder)}

    def _open(self, folder: str, limit: _Limit) -> list[str]:
        """Every file in an ignored folder, which is then known. None of them, if over the limit."""
        inside = self._walk(folder, limit)
        if inside is not None:
            self.unknown.pop(folder, None)
        elif files.is_folder(self._full(folder[:-1])):  # Listed, so that its loss is seen.
            self.unknown.setdefault(folder, model.IGNORED)
        return inside or []

    def _search(self, folder: str, names: Collection[str]) -> list[str]:
        patterns = [name.lower() for name in names if name != "*"]
        inside = self._walk(folder, _Limit(_SEARCHED_ENTRIES, _ANY_SIZE)) if patterns else None
        matching = [
            path
            for path in inside or []
            if any(fnmatchcase(os.path.basename(path).lower(), name) for name in patterns)
        ]
        return matching if len(matching) <= NAMED_FOLDER_FILES else []

    def _walk(self, folder: str, limit: _Limit) -> list[str] | None:
        """Every file in a folder, or None if they cannot all be had within the limit."""
        found = []
        size = 0
        waiting = [folder]
        try:
            for current in waiting:
                with os.scandir(self._full(current)) as entries:
                    for entry in entries:
                        if entry.name == ".git":
                            return None
                        if entry.is_dir(follow_symlinks=False):
                            waiting.append(f"{current}{entry.name}/")
                            continue
                        found.append(current + entry.name)
                        length = entry.stat(follow_symlinks=False).st_size
                        # A file over the size limit is skipped, and costs the others nothing.
                        size += length if length <= FILE_BYTES else 0
                        if len(found) > limit.files or size > limit.size:
                            return None
        except OSError:
            debug.log_unless_missing()
            return None
        return found

    def _consider(self, path: str, limit: int) -> None:
        if excluded := self._excluded(path):
            self.unknown[excluded] = model.EXCLUDED
            self.drop.add(path)
            return None
        try:
            info = os.lstat(self._full(path)) if self._reachable(path) else None
        except (FileNotFoundError, NotADirectoryError):
            info = None
        except OSError:
            debug.log_unless_missing()
            return self.skip(path, model.UNREADABLE)
        if path.endswith("/"):  # A nested repository that git would not enter.
            self.unknown[path] = model.UNSTORABLE
        elif (
            info is None
            or stat.S_ISDIR(info.st_mode)
            or path.rpartition("/")[2].startswith(SWAP_PREFIX)
        ):
            self.drop.add(path)
        elif reason := self._fault(path, info, limit):
            self.skip(path, reason)
        else:
            self.save[path] = info
        return None

    def _excluded(self, path: str) -> str | None:
        """The folder above `path` that the config excludes. Not even the names in it are saved."""
        if not self._exclude:
            return None
        for folder in folders_above(path):
            if folder not in self._is_excluded:
                self._is_excluded[folder] = is_excluded(self._full(folder), self._exclude)
            if self._is_excluded[folder]:
                return folder
        return None

    def _fault(self, path: str, info: os.stat_result, limit: int) -> str:
        parts = path.lower().split("/")
        link = stat.S_ISLNK(info.st_mode)
        if ".git" in parts or (link and ".gitmodules" in parts):
            return model.UNSTORABLE
        if link:
            return ""
        if not stat.S_ISREG(info.st_mode):
            return model.SPECIAL
        if info.st_size > limit:
            return model.TOO_LARGE
        return "" if os.access(self._full(path), os.R_OK) else model.UNREADABLE

    def _reachable(self, path: str) -> bool:
        """Whether no folder above it is a link."""
        for folder in folders_above(path):
            if folder not in self._real_folders:
                self._real_folders[folder] = not os.path.islink(self._full(folder[:-1]))
            if not self._real_folders[folder]:
                return False
        return True

    def _full(self, path: str) -> str:
        return f"{self._store.root}/{path}"
