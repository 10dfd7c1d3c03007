"""How an agent runs hooks. The defaults are Claude Code's protocol, which most agents have copied.

A hook loads this before every command that an agent runs, so it imports little.
"""

import json
import re
from collections.abc import Callable, Mapping, MutableMapping
from typing import Any, Literal, NamedTuple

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
Config = MutableMapping[str, Any]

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
    compacted: bool = False  # A compaction has just ended, whether or not the log shows it yet.
    resumed: bool = False
    reply: str = ""  # The turn's last message.
    sent_back: bool = False  # A hook has refused this turn's end already.
    paused: bool = False  # The turn has stopped with background work still running.
    prompt: str = ""


class Answer(NamedTuple):
    stdout: str = ""
    stderr: str = ""
    status: int = 0


def moments_without(*events: str) -> Mapping[str, Moment]:
    return {event: moment for event, moment in MOMENTS.items() if event not in events}


class Hooks:
    # The start after a compaction does the work of PreCompact.
    events = moments_without("PreCompact", "PermissionRequest", "Notification")
    changing_tools: tuple[str, ...] = (
        "Bash",
        "PowerShell",
        "Monitor",
        "Edit",
        "MultiEdit",
        "Write",
        "NotebookEdit",
    )
    filtered: tuple[Moment, ...] = (
        "before",
        "after",
    )  # When only those tools need to run the hook.
    advice = ""  # What the user must still do after the install.
    limit = 9_800  # The most bytes of context that arrive whole.

    def config(self, home: Home) -> str:
        """The user's JSON or TOML file that lists hooks."""
        raise NotImplementedError

    def wire(self, config: Config, command_for: Callable[[Moment], str]) -> None:
        """Append our hooks. Agents may know a hook by its place, so others must not move."""
        for event, moment in self.events.items():
            group: dict[str, Any] = (
                {"matcher": "|".join(self.changing_tools)} if moment in self.filtered else {}
            )
            group["hooks"] = [self.entry(command_for(moment))]
            config.setdefault("hooks", {}).setdefault(event, []).append(group)

    def entry(self, command: str) -> dict[str, Any]:
        return {"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}

    def wired(self, config: Config) -> list[tuple[str, str]]:
        """The event and command of every hook in the file, whoever's it is."""
        events = (
            (event, groups)
            for event, groups in config.get("hooks", {}).items()
            if isinstance(groups, list)
        )
        hooks = (
            (event, hook)
            for event, groups in events
            for group in groups
            for hook in group.get("hooks", ())
        )
        return [(event, hook.get("command", "")) for event, hook in hooks]

    def unwire(self, config: Config, is_ours: Callable[[str], bool]) -> None:
        """Remove our hooks, and whatever held nothing else."""
        for event in {event for event, command in self.wired(config) if is_ours(command)}:
            groups = config["hooks"][event]
            for group in [each for each in groups if each.get("hooks")]:
                group["hooks"] = [
                    hook for hook in group["hooks"] if not is_ours(hook.get("command", ""))
                ]
                if not group["hooks"]:
                    groups.remove(group)
            if not groups:
                del config["hooks"][event]
            if not config["hooks"]:
                del config["hooks"]

    def read_event(self, payload: Payload) -> HookEvent | None:
        moment = self.events.get(payload.get("hook_event_name", ""))
        if moment is None or payload.get("notification_type") not in (None, *_PROMPTING):
            return None
        changing = payload.get("tool_name") in self.changing_tools
        arguments = (
            payload["tool_input"]
            if changing and isinstance(payload.get("tool_input"), dict)
            else {}
        )
        session = self.session(payload)
        paths = _named_paths(payload.get("tool_name"), arguments)
        command = "" if paths else str(arguments.get("command", ""))
        call = (
            payload.get("tool_use_id")
            or payload.get("tool_call_id")
            or nickname(command or "\n".join(paths))
        )
        return HookEvent(
            moment,
            session,
            cwd=payload.get("cwd") or "",
            log=payload.get("transcript_path") or "",
            root=payload["session_id"] if session != payload["session_id"] else "",
            call=call if changing else "",
            paths=paths,
            command=command,
            compacted=payload.get("source") == "compact",
            resumed=payload.get("source") == "resume",
            reply=payload.get("last_assistant_message") or payload.get("response_text") or "",
            sent_back=bool(payload.get("stop_hook_active")),
            paused=bool(payload.get("background_tasks") or payload.get("session_crons")),
            prompt=_prompt(payload.get("prompt")) if moment == "prompt" else "",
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

    def send_back(self, reason: str) -> Answer:
        """Refuse the end of a turn."""
        return Answer(json.dumps({"decision": "block", "reason": reason}))


def _prompt(prompt: Any) -> str:
    if isinstance(prompt, list):
        return "\n".join(part["text"] for part in prompt if "text" in part)
    return str(prompt or "")


def _named_paths(tool: str | None, arguments: Payload) -> tuple[str, ...]:
    if tool == "apply_patch":
        return tuple(path.strip() for path in _PATCHED.findall(str(arguments.get("command"))))
    named = (arguments.get(name) for name in ("file_path", "path", "notebook_path"))
    return tuple(path for path in named if isinstance(path, str))
