"""The repository's side of blame: a file's committed versions, and what a commit changed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from sessions import git
from sessions.blame.model import decoded_lines
from sessions.errors import SessionsError
from sessions.repository import Commit, Repository

if TYPE_CHECKING:
    from git import Commit as GitCommit
    from git import Repo

_MOST_VERSIONS = 500
_SHA1_DIGITS = 40
_LOG_OPTIONS = ("--follow", "--raw", "--no-abbrev", "-z", "--format=%x01%at", "--no-show-signature")


class CommittedVersion(NamedTuple):
    time: int
    blob: str
    renamed_from: str


class CommittedFile(NamedTuple):
    path: str
    before: bytes
    after: bytes


class Commits:
    """Where there is no repository, or no commit in it, every answer is empty."""

    def __init__(self, repo: "Repo | None", revision: str) -> None:
        self._repo = repo
        self._revision = revision

    def commit(self) -> Commit | None:
        return commit_of(self._repo.commit(self._revision)) if self._repo else None

    def parent_time(self) -> float:
        parents = self._repo.commit(self._revision).parents if self._repo else ()
        return parents[0].authored_date if parents else 0

    def versions(self, path: str) -> list[CommittedVersion]:
        """Oldest first, under earlier names too."""
        if self._repo is None:
            return []
        log = self._repo.git.log(
            *_LOG_OPTIONS, f"-{_MOST_VERSIONS}", self._revision, "--", f":(literal){path}"
        )
        versions = []
        for entry in log.split("\x01")[1:]:
            moment, *fields = entry.rstrip("\0").split("\0")
            if len(fields) >= 2:
                *_, blob, status = fields[0].split()
                earlier_name = fields[1] if status.startswith("R") else ""
                versions.append(
                    CommittedVersion(time=int(moment), blob=blob, renamed_from=earlier_name)
                )
                if status.startswith("C"):  # What came before is the history of another file.
                    break
        return versions[::-1]

    def lines_in(self, version: CommittedVersion) -> list[str]:
        if self._repo is None or not version.blob.strip("0"):
            return []
        return decoded_lines(self._repo.odb.stream(bytes.fromhex(version.blob)).read())

    def committed_lines(self, path: str) -> list[tuple[str, Commit]]:
        """Each line of the file, with the commit that `git blame` gives it."""
        if self._repo is None:
            return []
        try:
            blob = self._repo.commit(self._revision).tree / path
        except KeyError:
            return []
        if blob.type != "blob":
            return []
        found: dict[int, Commit] = {}
        for entry in self._repo.blame_incremental(self._revision, path, no_textconv=True):
            found |= dict.fromkeys(entry.linenos, commit_of(entry.commit))
        lines = decoded_lines(blob.data_stream.read())
        return [(line, found[number]) for number, line in enumerate(lines, 1) if number in found]

    def changed_files(self) -> Iterator[CommittedFile]:
        """What the commit changed against its first parent."""
        if self._repo is None:
            return
        from git import Blob

        commit = self._repo.commit(self._revision)
        if not commit.parents:
            for item in commit.tree.traverse():
                if isinstance(item, Blob):
                    yield CommittedFile(os.fspath(item.path), b"", item.data_stream.read())
            return
        for change in commit.parents[0].diff(commit, ignore_submodules=True):
            before = change.a_blob.data_stream.read() if change.a_blob else b""
            after = change.b_blob.data_stream.read() if change.b_blob else b""
            yield CommittedFile(change.b_path or change.a_path or "", before, after)


@contextmanager
def commits_of(repository: Repository, revision: str) -> Iterator[Commits]:
    """`revision` is a whole id, or empty where there is no commit."""
    if len(revision) != _SHA1_DIGITS:  # GitPython does not read SHA-256 repositories.
        yield Commits(None, revision)
        return
    from git import GitError, Repo  # Slow to load, so only for a project that has commits.

    try:
        with Repo(repository.root, expand_vars=False) as repo:
            # GitPython can only add to the inherited environment, so name the objects outright.
            objects = os.path.join(repo.common_dir, "objects")
            repo.git.update_environment(
                **git.environment(GIT_DIR=repository.folder, GIT_OBJECT_DIRECTORY=objects)
            )
            yield Commits(repo, revision)
    except GitError as error:
        raise SessionsError(f"git could not read {repository.root}: {error}") from error


def commit_of(commit: "GitCommit") -> Commit:
    return Commit(
        commit.hexsha, commit.committed_date, commit.author.name or "", os.fsdecode(commit.summary)
    )
