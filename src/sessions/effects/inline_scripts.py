"""The files that an inline script writes or deletes, as in `python - <<EOF` and `node -e`."""

import re
from collections.abc import Iterator

INTERPRETERS = ("python", "node", "bun", "deno", "tsx", "ruby", "perl", "php")
MAX_CALLS = 50

_SUBJECT = r"""(?:Path\()?r?(?P<subject>'[^'\n]*'|"[^"\n]*"|[\w.]+)"""
_HINTS = ("write", "open(", "remove", "unlink", "rmtree", "rmSync", "put_contents")
_FUNCTION = re.compile(
    r"(?P<name>open|writeFile(?:Sync)?|appendFile(?:Sync)?|(?:File|Bun)\.write|file_put_contents"
    rf"|os\.remove|unlink(?:Sync)?|rmtree|rmSync)\(\s*{_SUBJECT}(?P<rest>[^\n]{{0,80}})"
)
_METHOD = re.compile(r"\.(?P<name>write_text|write_bytes|unlink(?=\((?:\)|missing)))\(")
_RECEIVER = re.compile(
    r"""(?:Path\(r?(?P<literal>'[^'\n]*'|"[^"\n]*")\)|(?<![\w.])(?P<variable>\w+))$"""
)
_WRITING_MODE = re.compile(r""",\s*(?:mode\s*=\s*)?['"](?:[wax]|r\+)[bt+]*['"]""")
_DELETING = ("os.remove", "unlink", "unlinkSync", "rmtree", "rmSync")


def script_targets(source: str) -> Iterator[tuple[str, bool, bool]]:
    """Each path (empty if the script computes it), whether it is deleted, and whether that is certain."""
    if not any(hint in source for hint in _HINTS):
        return
    for _, call in zip(range(MAX_CALLS), _FUNCTION.finditer(source), strict=False):
        if call["name"] != "open" or _WRITING_MODE.search(call["rest"]):
            computed = not call["rest"].lstrip().startswith((",", ")"))
            path = "" if computed else _value(call["subject"], source, call.start())
            yield path, call["name"] in _DELETING, bool(path)
    for _, call in zip(range(MAX_CALLS), _METHOD.finditer(source), strict=False):
        receiver = _RECEIVER.search(source[max(call.start() - 300, 0) : call.start()])
        path = (
            _value(receiver["literal"] or receiver["variable"], source, call.start())
            if receiver
            else ""
        )
        yield path, call["name"] in _DELETING, bool(path)


def _value(subject: str, source: str, before: int) -> str:
    """A string literal's text, or that of the one last assigned to a variable."""
    if subject[0] in "'\"":
        return subject[1:-1]
    assigned = _ASSIGNMENT.findall(source, 0, before)
    return next((value for name, value in reversed(assigned) if name == subject), "")


_ASSIGNMENT = re.compile(
    r"""(?:^|[;\s])(\w++) *= *(?:(?:(?:pathlib\.)?Path\()?r?['"]([^'"\n]*+)['"]\)?(?= *(?:[;\r\n#]|$)))?"""
)
