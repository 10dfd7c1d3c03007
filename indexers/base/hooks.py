"""How an agent runs hooks. The defaults are Claude Code's protocol, which most agents have copied.

A hook loads this before every command that an agent runs, so it imports little.
"""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from sessions.indexers.base.questions import QUESTION_TOOLS
from sessions.indexers.base.scan import Home
from sessions.model.calls import nickname

Moment = Literal[
    "start",
    "prompt",
    "before",  # A call is about to run.
    "after",
    "asking",  # The agent waits for the person's permission or answer.
    "compacting",
    "stop",  # A turn has ended.
    "end",
]
Payload = Mapping[str, Any]
Config = Mapping[str, Any]

MOMENTS: Mapping[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before",
    "PostToolUse": "after",
    "PostToolUseFailure": "after",
    "PermissionRequest": "asking",
    "Notification": "asking",
    "PreCompact": "compacting",
    "Stop": "stop",
    "SessionEnd": "end",
}
TIMEOUT_SECONDS = 20
REFUSED = 2  # The exit status with which a hook says no. The reason goes to standard error.
_PROMPTING = ("permission_prompt", "ToolPermission")  # The notifications that wait for the person.
_PATH_ARGUMENTS = ("file_path", "path", "notebook_path", "absolute_path")
_FOLDER_ARGUMENTS = ("workdir", "cwd", "dir_path", "directory")
_PATCH_ARGUMENTS = ("command", "input", "patch")
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)


class HookEvent(NamedTuple):
    """What an agent told a hook."""

    moment: Moment
    session: str  # The id that the agent's indexer gives it.
    cwd: str
    log: str = ""
    root: str = ""  # In a subagent, the session at the top.
    call: str = ""  # Only for a call that can change files.
    paths: tuple[str, ...] = ()  # The files that an edit names.
    command: str = ""
    folder: str = ""  # Where the command runs, if the call says.
    read: str = ""  # The file that a reading tool is given.
    answered: bool = False  # The call is a question to the person.
    compacted: bool = False  # A compaction has just ended, whether or not the log shows it yet.
    resumed: bool = False
    forked: bool = False
    reply: str = ""  # The turn's last message.
    sent_back: bool = False  # A hook has refused this turn's end already.
    paused: bool = False  # The turn has stopped with background work still running.
    prompt: str = ""


class Answer(NamedTuple):
    stdout: str = ""
    stderr: str = ""
    status: int = 0


class HookCommand(NamedTuple):
    line: str  # A shell line, or else the program that takes `arguments`.
    arguments: tuple[str, ...] = ()


class Wired(NamedTuple):
    """A hook in an agent's config."""

    event: str
    command: HookCommand
    matcher: str
    path: tuple[str | int, ...]  # The keys that lead to the largest part that holds no other hook.


def objects_in(items: Any) -> list[tuple[int, Config]]:
    """The objects in a list, with their places. Anything else there is no hook of ours."""
    if not isinstance(items, list):
        return []
    return [(place, item) for place, item in enumerate(items) if isinstance(item, dict)]


def command_in(handler: Config) -> HookCommand:
    return HookCommand(str(handler.get("command", "")), tuple(map(str, handler.get("args") or ())))


def permission(reason: str, asking: bool) -> dict[str, str]:
    return {"permissionDecision": "ask" if asking else "deny", "permissionDecisionReason": reason}


def moments_without(*events: str) -> Mapping[str, Moment]:
    return {event: moment for event, moment in MOMENTS.items() if event not in events}


class Hooks:
    # The start after a compaction does the work of PreCompact.
    events = moments_without("PreCompact", "PermissionRequest", "Notification")
    changing_tools: tuple[str, ...] = (
        *("Bash", "PowerShell", "Monitor"),
        *("Edit", "MultiEdit", "Write", "NotebookEdit"),
    )
    reading_tools: tuple[str, ...] = ("Read",)  # A rule may forbid reading a file.
    filtered: tuple[Moment, ...] = ("before", "after")  # When only those tools need the hook.
    windows_shell: Literal["none", "bash", "cmd", "powershell"] = "none"
    blocks_on_failure = False  # It takes a hook that cannot start for a refusal.
    can_ask = True  # It can put a call before the person, and refuses it where nobody is there.
    # Whether the person's words can reach its log with no hook run: an answer, or a prompt under
    # the first release's hooks. Then `is_speech` tells the lines that hold them.
    watch_log = False
    advice = ""  # What the user must still do after the install.
    limit = 9_800  # The most bytes of context that arrive whole.

    def config(self, home: Home) -> str:
        """The user's JSON or TOML file that lists hooks."""
        raise NotImplementedError

    def matcher(self, event: str) -> str:
        """The tools for which the hook of `event` runs. Empty for all."""
        moment = self.events.get(event)
        if moment not in self.filtered:
            return ""
        reading = self.reading_tools if moment == "before" else ()
        return "|".join([*self.changing_tools, *reading])

    def list_for(self, event: str) -> tuple[str, ...]:
        """The keys in the config that lead to the list that holds this event's entries."""
        return ("hooks", event)

    def entry(self, event: str, command: HookCommand) -> dict[str, Any]:
        """Our item for that list."""
        return self.matching(event) | {"hooks": [self.handler(command)]}

    def matching(self, event: str) -> dict[str, Any]:
        matcher = self.matcher(event)
        return {"matcher": matcher} if matcher else {}

    def handler(self, command: HookCommand) -> dict[str, Any]:
        arguments = {"args": list(command.arguments)} if command.arguments else {}
        return {"type": "command", "command": command.line, **arguments, "timeout": TIMEOUT_SECONDS}

    def wired(self, config: Config) -> Iterator[Wired]:
        """Every hook in the file, whoever's it is."""
        for event, groups in (config.get("hooks") or {}).items():
            for number, group in objects_in(groups):
                for place, handler in objects_in(group.get("hooks")):
                    path: tuple[str | int, ...] = ("hooks", event, number)
                    if len(group["hooks"]) > 1:
                        path = (*path, "hooks", place)
                    yield Wired(event, command_in(handler), str(group.get("matcher", "")), path)

    def read_event(self, payload: Payload) -> HookEvent | None:
        moment = self.events.get(payload.get("hook_event_name", ""))
        if moment is None or payload.get("notification_type") not in (None, *_PROMPTING):
            return None
        session = self.session(payload)
        event = HookEvent(
            moment,
            session,
            cwd=payload.get("cwd") or "",
            log=payload.get("transcript_path") or "",
            root=payload["session_id"] if session != payload["session_id"] else "",
            compacted=payload.get("source") == "compact",
            resumed=payload.get("source") == "resume",
            forked=payload.get("source") == "fork",
            reply=payload.get("last_assistant_message") or payload.get("response_text") or "",
            sent_back=bool(payload.get("stop_hook_active")),
            paused=bool(payload.get("background_tasks") or payload.get("session_crons")),
            prompt=_prompt(payload.get("prompt")) if moment == "prompt" else "",
        )
        return self._with_call(event, payload)

    def _with_call(self, event: HookEvent, payload: Payload) -> HookEvent:
        tool = payload.get("tool_name")
        given = payload.get("tool_input")
        arguments = given if isinstance(given, dict) else {}
        if tool in self.reading_tools:
            return event._replace(read="".join(_strings(arguments, _PATH_ARGUMENTS)[:1]))
        if tool not in self.changing_tools:
            return event._replace(answered=tool in QUESTION_TOOLS)
        patched = _PATCHED.findall(patch_in(given))
        paths = tuple(path.strip() for path in patched) or _strings(arguments, _PATH_ARGUMENTS)
        command = "" if paths else str(arguments.get("command", ""))
        call = payload.get("tool_use_id") or payload.get("tool_call_id")
        return event._replace(
            call=call or nickname(command or "\n".join(paths)),
            paths=paths,
            command=command,
            folder="".join(_strings(arguments, _FOLDER_ARGUMENTS)[:1]),
        )

    def session(self, payload: Payload) -> str:
        agent = payload.get("agent_id")
        return (
            f"{payload['session_id']}:{agent}"
            if agent not in (None, "", "main")
            else payload["session_id"]
        )

    def can_inject(self, event: HookEvent, payload: Payload) -> bool:
        return event.moment in ("start", "prompt", "after")

    def inject(self, text: str, payload: Payload) -> Answer:
        output = {"hookEventName": payload["hook_event_name"], "additionalContext": text}
        return Answer(json.dumps({"hookSpecificOutput": output}))

    def has_new_words(self, lines: bytes, known_prompt: str) -> bool:
        """Whether the person speaks in these lines of the log, apart from the known prompt."""
        known = [
            json.dumps(known_prompt, ensure_ascii=escaped)[1:-1].encode(errors="replace")
            for escaped in (True, False)
        ]
        spoken = (line for line in lines.split(b"\n") if self.is_speech(line))
        return any(not (known_prompt and any(start in line for start in known)) for line in spoken)

    def is_speech(self, line: bytes) -> bool:
        return False

    def stop_call(self, reason: str, asking: bool) -> Answer:
        """Refuse a call, or put it before the person."""
        output = {"hookEventName": "PreToolUse", **permission(reason, asking)}
        return Answer(json.dumps({"hookSpecificOutput": output}))

    def send_back(self, reason: str) -> Answer:
        """Refuse the end of a turn."""
        return Answer(json.dumps({"decision": "block", "reason": reason}))


def _prompt(prompt: Any) -> str:
    if isinstance(prompt, list):
        return "\n".join(part["text"] for part in prompt if "text" in part)
    return str(prompt or "")


def patch_in(arguments: Any) -> str:
    """The `*** Begin Patch` text that a call takes, if it takes one."""
    texts = (
        _strings(arguments, _PATCH_ARGUMENTS) if isinstance(arguments, dict) else [str(arguments)]
    )
    return next((text for text in texts if text.lstrip().startswith("*** Begin Patch")), "")


def replacements(arguments: Payload) -> list[tuple[str, str]]:
    """The old and the new text of each of an edit's replacements. None for a whole file."""
    edits = arguments.get("edits") or [arguments]
    return [
        (old, "".join(_strings(edit, ("new_string", "new_str"))))
        for edit in edits
        for old in _strings(edit, ("old_string", "old_str"))
    ]


def _strings(arguments: Payload, names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(arguments[name] for name in names if isinstance(arguments.get(name), str))
