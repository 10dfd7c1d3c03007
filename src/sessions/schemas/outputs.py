"""Which command prints which model."""

from functools import cache, reduce
from operator import or_
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from sessions.schemas import corrections, figures, files, handoff, history, installation, ledger

_DIALECT = "https://json-schema.org/draft/2020-12/schema"


class Output(NamedTuple):
    """One shape that a command prints with --json."""

    shape: Any
    remark: str = ""  # When it has this shape, or how it is ordered.


OUTPUTS: dict[str, list[Output]] = {
    "index": [Output(history.IndexTotals)],
    "status": [Output(list[history.RunningSession], "asking, limited, idle, then working")],
    "list": [Output(list[history.ListedSession], "newest first")],
    "search": [Output(list[history.SearchMatch], "best first, one for each session")],
    "brief": [Output(ledger.BriefDocument)],
    "show": [Output(history.Timeline)],
    "ledger": [Output(ledger.SessionLedger)],
    "export": [Output(ledger.Export)],
    "pin": [Output(corrections.Pinned)],
    "rules": [Output(corrections.Rules)],
    "dismiss": [
        Output(corrections.Dismissal, "for one id"),
        Output(list[corrections.Dismissal], "for several ids, or with `--kind`"),
    ],
    "tick": [Output(list[corrections.Tick])],
    "goal": [Output(corrections.Goal)],
    "close": [Output(corrections.Closed)],
    "verify": [Output(ledger.Verification)],
    "usage": [Output(list[figures.UsageRow], "days in order, anything else dearest first")],
    "audit": [Output(figures.Audit)],
    "checkpoint": [Output(files.NewCheckpoint)],
    "checkpoints": [
        Output(
            list[files.ListedCheckpoint | files.ListedCommit],
            "newest first; commits only with a `REF`",
        ),
        Output(files.Pruning, "with `--prune`"),
    ],
    "diff": [Output(list[files.FileDiff])],
    "rewind": [Output(files.Rewind)],
    "undo": [Output(files.Rewind)],
    "bisect": [Output(files.Bisection)],
    "blame": [Output(list[files.LineAuthor])],
    "fork": [Output(handoff.Fork), Output(handoff.ForkPreview, "with `--dry-run`")],
    "handoff": [
        Output(handoff.PacketDocument),
        Output(handoff.PacketLaunch, "with `--native` or `--no-launch`, and no `--print`"),
    ],
    "resume": [
        Output(handoff.Launch),
        Output(handoff.PacketLaunch, "where the log is gone, and a session is built anew"),
    ],
    "hooks": [Output(list[installation.AgentHooks])],
    "watch": [Output(files.WatchedCheckpoint, "one to a line, as they are taken")],
    "mcp": [Output(list[installation.McpRegistration], "for `install` and `uninstall`")],
    "doctor": [Output(installation.DoctorReport)],
    "rename": [Output(history.SessionDocument)],
    "forget": [Output(history.Forgotten)],
}


def parse(command: str, text: str | bytes) -> Any:
    """What `sessions COMMAND --json` printed, as models. Raises `pydantic.ValidationError`."""
    return _adapter(command).validate_json(text, strict=True)


def json_schema(command: str) -> dict[str, Any]:
    """The JSON Schema of what `sessions COMMAND --json` prints."""
    return {"$schema": _DIALECT, **_adapter(command).json_schema()}


@cache
def _adapter(command: str) -> TypeAdapter[Any]:
    if command not in OUTPUTS:
        raise ValueError(f"{command!r} is no command that prints JSON.")
    any_shape = reduce(or_, (output.shape for output in OUTPUTS[command]))
    return TypeAdapter(any_shape)
