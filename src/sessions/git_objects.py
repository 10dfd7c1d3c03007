"""Opens the user's repository with GitPython. That is slow to load, so import this only when needed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from git import Repo

from sessions import git


@contextmanager
def opened(root: str, git_folder: str) -> Iterator[Repo]:
    with Repo(root, expand_vars=False) as repo:
        # GitPython can only add to the inherited environment, so name the objects outright.
        objects = os.path.join(repo.common_dir, "objects")
        repo.git.update_environment(
            **git.environment(GIT_DIR=git_folder, GIT_OBJECT_DIRECTORY=objects)
        )
        yield repo
