"""The paths that a run changes, as far as its words tell."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from sessions.effects.arguments import UNKNOWN, after_options, has_flag, operands, option
from sessions.effects.inline_scripts import INTERPRETERS, script_targets
from sessions.effects.programs import Invocation

Action = Literal["add", "update", "delete"]


class WrittenPath(NamedTuple):
    path: str  # Relative to the run's folder, or absolute. It may be a folder or a glob.
    action: Action = "update"
    certain: bool = (
        True  # False if the run may have left it alone, or changed only something under it.
    )
    cosmetic: bool = False  # A formatter's work.


GIT_VALUED = ("-C", "-c", "--git-dir", "--work-tree")
_NOWHERE = ("/dev/", "$null", "NUL", "nul")
_PATCHED = re.compile(
    r"^(?:\*\*\* (Add|Update|Delete) File: |\+\+\+ (?!/dev/null)(?:b/)?)([^\t\r\n]+)", re.MULTILINE
)
_PATCH_ACTIONS: dict[str, Action] = {"Add": "add", "Delete": "delete"}
_POWERSHELL_VALUED = (
    "-Value",
    "-Encoding",
    "-ItemType",
    "-ErrorAction",
    "-Filter",
    "-Include",
    "-Exclude",
)
_WRITE_FLAGS = frozenset(
    {"-w", "--write", "--fix", "-i", "--in-place", "--apply", "-a", "-A", "--autocorrect"}
)
_CHECK_FLAGS = frozenset(
    {"--check", "--diff", "--dry-run", "--verify-no-changes", "--check-only", "--version"}
)
_FORMAT_VERBS = frozenset({"fmt", "format"})


def targets_of(run: Invocation) -> list[WrittenPath]:
    found = [
        WrittenPath(path, "update" if ">>" in operator else "add")
        for operator, path in run.outputs
        if path and not path.startswith(_NOWHERE)
    ]
    if reader := _READERS.get(run.program):
        found += (
            target for target in reader(run) if target.path and not target.path.startswith(_NOWHERE)
        )
    return found


def only_reads(run: Invocation) -> bool:
    """A quick test that settles most runs."""
    if run.outputs:
        return False
    if run.program == "git":
        return bool(run.arguments) and run.arguments[0] in _GIT_READING
    return run.program in _READING or (
        run.program == "sed" and run.arguments[:1] == ["-n"] and "-i" not in run.arguments
    )


def git_verb(run: Invocation) -> str:
    return "".join(after_options(run.arguments, GIT_VALUED)[:1]) if run.program == "git" else ""


def is_understood(run: Invocation) -> bool:
    """False if it may write files that `targets_of` cannot name."""
    if run.program in ("go", "cargo"):
        return run.arguments[:1] in (
            ["env"],
            ["list"],
            ["doc"],
            ["version"],
            ["fmt"],
            ["tree"],
            ["metadata"],
        )
    return run.program in _UNDERSTOOD or bool(_POWERSHELL_READING.match(run.program))


def _remove(run: Invocation) -> Iterator[WrittenPath]:
    if "-WhatIf" not in run.arguments:
        for paths in operands(run.arguments, _POWERSHELL_VALUED):
            yield from (
                WrittenPath(path, "delete")
                for path in paths.split(",")
                if not re.fullmatch("/[a-zA-Z]", path)
            )


def _write(run: Invocation) -> Iterator[WrittenPath]:
    appends = run.program in ("add-content", "truncate") or has_flag(
        run.arguments, "a", "--append", "-Append"
    )
    paths = operands(run.arguments, ("-s", "-t", "-d", "-r", *_POWERSHELL_VALUED))
    if "-" in run.program:  # PowerShell takes one path, and then the content.
        paths = paths[:1] if option(run.arguments, "-ItemType").lower() != "directory" else []
    yield from (
        WrittenPath(path, "update" if appends else "add", run.program != "touch") for path in paths
    )


def _copy(run: Invocation) -> Iterator[WrittenPath]:
    paths = operands(run.arguments, ("-t", "-m", "-e", "--exclude", *_POWERSHELL_VALUED))
    folder = option(run.arguments, "-t", "--target-directory")
    destination = folder or (paths.pop() if len(paths) > 1 else "")
    if not destination or ":" in destination[2:] or "--dry-run" in run.arguments:
        return
    for source in paths:
        if run.program in ("mv", "move-item", "move", "git"):
            yield WrittenPath(source, "delete")
        name = source.rstrip("/").rpartition("/")[2]
        into = (
            folder
            or len(paths) > 1
            or destination.endswith(("/", "."))
            or _is_file(name) > _is_file(destination)
        )
        yield WrittenPath(f"{destination}/{name}" if into else destination, "add")


def _is_file(path: str) -> bool:
    return "." in path.rpartition("/")[2]


def _in_place(run: Invocation) -> Iterator[WrittenPath]:
    switches = [word for word in run.arguments if not word.startswith(("-M", "-I"))]
    if has_flag(switches, "i", "--in-place"):
        scripted = [word for word in switches if re.fullmatch(r"-\w*[ef]|--expression", word)]
        paths = [word for word in operands(run.arguments, scripted) if word not in ("", ".bak")]
        yield from map(WrittenPath, paths if scripted else paths[1:])


def _download(run: Invocation) -> Iterator[WrittenPath]:
    names = ("-o", "--output") if run.program == "curl" else ("-O", "--output-document", "of")
    if (path := option(run.arguments, *names)) != "-":
        yield WrittenPath(path, "add")


def _find(run: Invocation) -> Iterator[WrittenPath]:
    words = run.arguments
    started = "".join(words[words.index("-exec") + 1 :][:1]) if "-exec" in words else ""
    deletes = "-delete" in words or started in ("rm", "unlink")
    if deletes or (started in ("sed", "perl") and has_flag(words[words.index("-exec") + 1 :], "i")):
        folder = words[0] if not words[0].startswith("-") else "."
        yield WrittenPath(
            f"{folder}/**/{option(words, '-name', '-iname') or '*'}",
            "delete" if deletes else "update",
            False,
        )


def _patch(run: Invocation) -> Iterator[WrittenPath]:
    if not _CHECK_FLAGS.isdisjoint(run.arguments) or "--cached" in run.arguments:
        return
    patched = _PATCHED.findall(run.stdin or "\n".join(run.arguments))
    yield from (
        WrittenPath(path.strip(), _PATCH_ACTIONS.get(verb, "update")) for verb, path in patched
    )
    if not patched:
        yield WrittenPath(".", certain=False)


def _git(run: Invocation) -> Iterator[WrittenPath]:
    verb, *rest = after_options(run.arguments, GIT_VALUED) or [""]
    folder = option(run.arguments[: -len(rest) - 1], "-C")
    for target in _git_targets(verb, Invocation("git", rest, stdin=run.stdin)):
        yield (
            target._replace(path=f"{folder}/{target.path}")
            if folder and target.path[:1] != "/"
            else target
        )


def _git_targets(verb: str, run: Invocation) -> Iterator[WrittenPath]:
    words = run.arguments
    if verb == "rm" and "--cached" not in words:
        yield from _remove(run)
    elif verb == "mv":
        yield from _copy(run)
    elif verb == "apply" and "--stat" not in words:
        yield from _patch(run)
    elif verb == "clean" and not has_flag(words, "n", "--dry-run"):
        yield from (
            WrittenPath(path, "delete", False) for path in operands(words, ("-e",)) or ["."]
        )
    elif verb == "restore" and ("--staged" not in words or "--worktree" in words):
        yield from (
            WrittenPath(path, certain=_is_file(path.strip(".")))
            for path in operands(words, ("-s", "--source"))
        )
    elif verb == "checkout" and "--" in words:
        yield from (
            WrittenPath(path, certain=_is_file(path.strip(".")))
            for path in words[words.index("--") + 1 :]
        )
    elif _moves_tree(verb, words):
        yield WrittenPath(".", certain=False)


def _moves_tree(verb: str, words: list[str]) -> bool:
    if verb in ("checkout", "switch"):
        return len(operands(words, ("-b", "-B", "-c", "-C"))) > 0
    if verb == "stash":
        return words[:1] not in (["list"], ["show"], ["drop"], ["clear"])
    return verb in ("pull", "merge", "rebase", "cherry-pick", "revert", "am") or (
        verb == "reset" and "--hard" in words
    )


def _script(run: Invocation) -> Iterator[WrittenPath]:
    if run.program in ("perl", "ruby"):
        yield from _in_place(run)
    source = run.stdin or option(run.arguments, "-c", "-e", "--eval")
    for path, deletes, certain in script_targets(source):
        yield WrittenPath(path or UNKNOWN, "delete" if deletes else "update", certain)


def _format(run: Invocation) -> Iterator[WrittenPath]:
    paths = operands(
        run.arguments, ("--config", "--select", "-l" if run.program == "black" else "--ext")
    )
    verb = (
        paths.pop(0)
        if paths and paths[0] in ("fmt", "format", "check", "lint", "run", "clippy")
        else ""
    )
    asked = not _WRITE_FLAGS.isdisjoint(run.arguments) and (
        verb or run.program in _ASKED_FORMATTERS
    )
    if (asked or verb in _FORMAT_VERBS or run.program in _FORMATTERS) and _CHECK_FLAGS.isdisjoint(
        run.arguments
    ):
        yield from (
            WrittenPath(path.removesuffix("..."), certain=False, cosmetic=True)
            for path in paths or ["."]
        )


_FORMATTERS = ("black", "isort", "rustfmt", "swiftformat", "pint")
_ASKED_FORMATTERS = (
    "gofmt",
    "goimports",
    "gofumpt",
    "prettier",
    "eslint",
    "clang-format",
    "rubocop",
    "shfmt",
)
_FORMATTING_TOOLS = (
    "ruff",
    "biome",
    "go",
    "cargo",
    "golangci-lint",
    "dotnet",
    "dart",
    "mix",
    "terraform",
    "zig",
)
_READERS: dict[str, Callable[[Invocation], Iterator[WrittenPath]]] = {
    **dict.fromkeys(
        ("rm", "rmdir", "unlink", "trash", "shred", "rimraf", "remove-item", "del", "rd"), _remove
    ),
    **dict.fromkeys(
        ("tee", "touch", "truncate", "set-content", "add-content", "out-file", "new-item"), _write
    ),
    **dict.fromkeys(("cp", "mv", "ln", "rsync", "copy-item", "move-item", "copy", "move"), _copy),
    **dict.fromkeys(("sed", "gsed"), _in_place),
    **dict.fromkeys(("curl", "wget", "dd"), _download),
    **dict.fromkeys(("patch", "apply_patch", "applypatch"), _patch),
    **dict.fromkeys(INTERPRETERS, _script),
    **dict.fromkeys(_FORMATTERS + _ASKED_FORMATTERS + _FORMATTING_TOOLS, _format),
    "find": _find,
    "git": _git,
}
_READING_WORDS = """ls cat head tail grep rg egrep ag fd wc echo printf pwd which type file stat du df tree diff cmp
cut tr nl awk jq yq test [ [[ true false sleep date ps kill mkdir chmod basename dirname realpath readlink source .
exit dir sort uniq"""
_READING = frozenset(_READING_WORDS.split())
_GIT_READING = frozenset(
    {"status", "diff", "log", "show", "add", "rev-parse", "grep", "ls-files", "blame", "fetch"}
)
_POWERSHELL_READING = re.compile(
    r"(?:get|select|where|sort|format|measure|convert\w+|out|test|write|join|split|resolve)-"
)
_UNDERSTOOD = frozenset(
    {"", "gh", *_READING, *_READERS} - {*INTERPRETERS, *_FORMATTING_TOOLS, "curl", "wget", "rsync"}
)
