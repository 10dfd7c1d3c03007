"""Finds other programs, so that they can be started with no shell in between."""

import os
import re
import sys

_BATCH_SUFFIXES = (".cmd", ".bat")
# The last line of a launcher that npm, pnpm or Yarn wrote, as in: "%dp0%\lib\cli.js" %*
_LAUNCHED = r'"%(?:~dp0|dp0%)\\?([^"]+)"\s+%\*'


def find_program(name: str, suffixes: tuple[str, ...] = (".exe", *_BATCH_SUFFIXES)) -> str | None:
    """Only absolute PATH entries count: a project's own `git` or `claude.bat` must never run.

    `shutil.which` would try the current folder first on Windows, where `suffixes` apply.
    """
    names = [name + suffix for suffix in suffixes] if sys.platform == "win32" else [name]
    for folder in filter(os.path.isabs, os.get_exec_path()):
        for path in (os.path.join(folder, candidate) for candidate in names):
            if os.access(path, os.X_OK) and os.path.isfile(path):
                return path
    return None


def is_batch_file(path: str) -> bool:
    """Whether it runs through cmd.exe, which cuts arguments at a line break and acts on `&`."""
    return path.lower().endswith(_BATCH_SUFFIXES)


def past_launcher(path: str) -> list[str]:
    """The command that npm's batch launcher would run. For any other program, itself."""
    if not is_batch_file(path):
        return [path]
    with open(path, encoding="utf-8", errors="replace") as launcher:
        launched = re.search(_LAUNCHED, launcher.read())
    if not launched:
        return [path]
    folder = os.path.dirname(path)
    target = os.path.normpath(os.path.join(folder, *launched[1].split("\\")))
    if not os.path.isfile(target):
        return [path]
    if target.lower().endswith(".exe"):
        return [target]
    beside = os.path.join(folder, "node.exe")
    node = beside if os.path.isfile(beside) else find_program("node", (".exe",))
    return [node, target] if node else [path]
