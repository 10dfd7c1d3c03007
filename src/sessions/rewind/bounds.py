"""Which calls can write only where they say, and which can write unseen."""

import re
from collections.abc import Sequence

from sessions.effects import program_kinds as kinds
from sessions.effects.arguments import UNKNOWN, has_flag
from sessions.effects.parser import parse
from sessions.effects.programs import Invocation
from sessions.effects.writes import git_verb, may_write

_FILE_TOOLS = (
    kinds.TAKERS
    | kinds.COPIERS
    | kinds.FILLERS
    | kinds.CONVERTERS
    | kinds.COMPRESSORS
    | {"", "sed", "gsed", "sort", "uniq", "yq", "mkdir", "chmod", "chown", "kill", "ping", "wait"}
)
_COMPUTED = re.compile(r"[$`{\\]")  # The shell works out some word, and we may do it otherwise.
_RUN_SCRIPTS = frozenset({"source", ".", "awk", "gawk"})
_QUIET_GIT_VERBS = frozenset({"push", "branch", "tag", "remote", "config", "ls-remote", "mv", "rm"})
_FETCHING_GH_VERBS = frozenset({"checkout", "clone", "download", "merge", "sync", "develop"})
_DETACHERS = frozenset({"nohup", "setsid", "disown", "start-process", "start-job", "tmux", "pm2"})
_SERVER_TOOL = re.compile(r"(?i)^mcp|\w(?:__|[.:/])\w")
_WORD = re.compile(r"[A-Z]?[a-z]+")
_READING_VERB = re.compile(
    "get|list|read|search|find|fetch|query|describe|view|show|lookup|resolve|grep|glob|info|status"
)
_WRITING_VERB = re.compile(
    "write|edit|create|delete|remove|move|rename|patch|replace|insert|update"
)


def is_bounded(line: str, runs: Sequence[Invocation]) -> bool:
    """Whether a line can write only at or under the paths among its words."""
    writers = list(filter(may_write, runs))
    if writers and _COMPUTED.search(line):
        return False
    return all(_keeps_to_its_words(run) for run in runs)


def _keeps_to_its_words(run: Invocation) -> bool:
    if run.program in _RUN_SCRIPTS or run.path.startswith("."):
        return False
    if prints_only(run):
        return True
    if any(UNKNOWN in word for word in run.arguments) or "-" in run.program:  # xargs, PowerShell.
        return False
    if run.program == "git":
        return git_verb(run) in _QUIET_GIT_VERBS and "-C" not in run.arguments
    if run.program == "gh":
        return _FETCHING_GH_VERBS.isdisjoint(run.arguments)
    if run.program == "curl":
        return not has_flag(run.arguments, "O", "--remote-name", "--remote-name-all")
    return run.program in _FILE_TOOLS


def prints_only(run: Invocation) -> bool:
    """Whether it writes nothing but its output, wherever that is sent."""
    return not may_write(Invocation(run.program, run.arguments))


def is_file_tool(run: Invocation) -> bool:
    """Whether it does only what it is told, though the line may not spell out to which files."""
    return run.program in _FILE_TOOLS or run.program in kinds.FINDERS or _keeps_to_its_words(run)


def leaves_something_running(line: str) -> bool:
    commands = parse(line)
    commands += [inner for command in commands for inner in command.group or ()]
    programs = {command.words[0].lower() for command in commands if command.words}
    if "wait" in programs:
        return False
    return any(command.ending == "&" for command in commands) or bool(programs & _DETACHERS)


def tool_may_write(name: str) -> bool:
    """An MCP tool can do anything, so only its name can clear it."""
    if not _SERVER_TOOL.search(name):
        return False
    words = {word.lower() for word in _WORD.findall(re.split(r"__|[.:/]", name)[-1])}
    return any(map(_WRITING_VERB.fullmatch, words)) or not any(map(_READING_VERB.fullmatch, words))
