"""The paths and commands that a sentence names."""

import re

_EXTENSIONS = (
    "py pyi ipynb js jsx mjs cjs ts tsx vue svelte go mod sum rs java kt kts scala cs csproj rb php swift c h cc cpp "
    "hpp "
    "sh ps1 sql proto html css scss md mdx rst txt json jsonl yaml yml toml ini cfg conf xml csv tsv lock env log db "
    "sqlite gradle tf lua dart ex exs pdf png svg xlsx docx"
)
_PART = r"[A-Za-z0-9_.*@+~-]"
PATH = (
    rf"(?:(?:[A-Za-z]:)?(?:{_PART}*[/\\])+{_PART}*(?<!\.)|{_PART}*\.(?:{'|'.join(_EXTENSIONS.split())})(?:\.\w+)?"
    r"(?![A-Za-z0-9(])"
    r"|\.[a-z][\w.-]+(?<!\.)|(?i:makefile|dockerfile))"
)
_PATH = re.compile(rf"(?<![A-Za-z0-9_.*@+~/\\:-]){PATH}")
_MAY_NAME_PATH = re.compile(r"[/\\]|\.\w|file")
_FILE = re.compile(r"[\w-]\.[A-Za-z]\w{0,6}$|(?i:makefile|dockerfile)$")
_PRODUCT = re.compile(r"(?i)(?:node|next|nuxt|vue|react|three|d3|chart|express|nest|p5)\.js$")
_CODE_SPAN = re.compile(r"`([^`\n]+)`")


def paths_in(text: str) -> list[str]:
    if not _MAY_NAME_PATH.search(text):
        return []
    return [
        path.lstrip("@")
        for path in _PATH.findall(text)
        if len(path) > 1 and not _PRODUCT.match(path)
    ]


def files_in(text: str) -> list[str]:
    """Those paths that name one file."""
    return [
        path.removeprefix("./") for path in paths_in(text) if _FILE.search(path) and "*" not in path
    ]


def code_spans(text: str) -> list[str]:
    return _CODE_SPAN.findall(text)
