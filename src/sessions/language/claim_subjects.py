"""The commands and files that a sentence names."""

import re
from collections.abc import Iterator

from sessions.effects.check_tools import KINDS, kind_of_tool, kinds_of
from sessions.effects.file_kinds import language_of
from sessions.language.model import Statement

PATH = (
    r"(?:`[^`\s]{1,200}\.[A-Za-z]\w{0,7}`"
    r"|(?<![A-Za-z0-9_./~-])[A-Za-z0-9_./~-]{1,200}\.[A-Za-z][A-Za-z0-9]{0,7}(?![A-Za-z0-9_(/]))"
)
_SUFFIXES = frozenset(
    [
        "md",
        "mdx",
        "rst",
        "txt",
        "json",
        "jsonl",
        "yaml",
        "yml",
        "toml",
        "ini",
        "cfg",
        "xml",
        "html",
        "csv",
        "sql",
        "ipynb",
        "pdf",
        "png",
        "svg",
        "proto",
        "tf",
    ]
)
_TASK = re.compile(
    r"[a-z]+(?::[a-z][\w-]*)+|lint|test|build|type-?check"
)  # Named without its runner.
_PRODUCTS = re.compile(r"[A-Z][a-z0-9]+\.js")  # Node.js, Next.js


def checks_named(command: str) -> Iterator[Statement]:
    kinds = kinds_of(f"npm run {command}" if _TASK.fullmatch(command) else command)
    if not kinds and (kind := kind_of_tool(command)):
        yield Statement(kind, partial=True)
    elif len(kinds) == len(KINDS):
        yield Statement("done", command)
    else:
        yield from (Statement(kind, command, partial=True) for kind in kinds)


def files_named(text: str) -> Iterator[Statement]:
    paths = (written.strip("`") for written in re.findall(PATH, text))
    return (Statement("file", path) for path in paths if _is_file(path))


def _is_file(path: str) -> bool:
    """False for what only looks like one, such as `os.path` and `v1.x`."""
    if re.search(r"[*<>{}$()=:]|\.\.\.", path[2:]) or _PRODUCTS.fullmatch(path):
        return False
    return bool(language_of(path)) or path.rpartition(".")[2].lower() in _SUFFIXES
