"""Times commands and hooks as whole processes, and MCP tools as calls to a running server."""

import json
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import blame
from benchmarks.measuring import SESSIONS, Home, Run, median, row, shown
from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.store.history import History

RUNS = 5
BLAMED_EDITS = 100
COMMANDS = (
    "--version",
    "list --limit 20",
    "list",
    "list --json",
    "show REF --steps 1-20",
    "ledger REF",
    "handoff REF --to codex --print",
    "verify REF",
    "audit REF",
    "export REF --html",
    "doctor",
    "brief REF",
    "status",
    "usage",
    "rules",
)


class Install(NamedTuple):
    program: str
    home: Home

    def run(self, *words: str, stdin: str = "") -> Run:
        """Its output is dropped, since our own peak memory would count as the next child's."""
        return self.home.run(self.program, *words, stdin=stdin, on_line=len)


def time_commands(installs: Sequence[Install], history: History, session: Session) -> None:
    """A column for each install. They take turns, so that all meet the same load."""
    largest = [0.0] * len(installs)

    def compare(label: str, words: list[str], stdin: str = "") -> None:
        rounds = [[install.run(*words, stdin=stdin) for install in installs] for _ in range(RUNS)]
        cells = []
        for place, runs in enumerate(zip(*rounds, strict=True)):
            largest[place] = max(largest[place], *(run.megabytes for run in runs))
            cells.append("fails" if runs[0].status == 2 else shown(median(runs)))
        row(label, *cells)

    for command in COMMANDS:
        compare(f"`{command}`", command.replace("REF", session.id).split())

    last_replies = history.outline(session.number).steps(Kind.REPLY)[-1:]
    [reply] = history.events_at(session.number, last_replies)
    compaction = {"hook_event_name": "SessionStart", "source": "compact"}
    ending = {"hook_event_name": "Stop", "last_assistant_message": reply.text}
    for label, flags, fields in (
        ("Hook that restores obligations", [], compaction),
        ("Hook with the gate", ["--gate"], ending),
    ):
        payload = json.dumps({"session_id": session.id} | fields)
        compare(label, ["hook", session.agent, *flags], payload)
    row("Memory of the largest of these", *(f"{megabytes:.0f} MB" for megabytes in largest))


def time_blame(home: Home) -> Path:
    """Adds a project with logs of its own to the home, and returns its folder."""
    logs = home.folder / "more"
    logs.mkdir()
    config = home.folder / ".config/sessions/config.toml"
    config.parent.mkdir(parents=True, exist_ok=True)
    config.write_text('homes = ["~/more"]\n')
    project = blame.Project(home.folder, logs)
    project.fill(BLAMED_EDITS)
    runs = [project.timed("cart.py")[0] / 1000 for _ in range(RUNS)]
    row("`blame FILE`", shown(statistics.median(runs)))
    return project.root


def time_tools(home: Home, folder: Path, session: Session, query: str) -> None:
    started = time.perf_counter()
    pipe = subprocess.PIPE
    argv = [SESSIONS, "mcp", "--all-projects"]
    with subprocess.Popen(argv, cwd=folder, env=home.env, stdin=pipe, stdout=pipe) as server:
        client = {"name": "benchmark", "version": "1"}
        _ask(server, "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        row("MCP: start", shown(time.perf_counter() - started))
        _send(server, {"method": "notifications/initialized"})
        named = {"session": session.id}
        for name, arguments in (
            ("search", {"query": query}),
            ("brief", named),
            ("timeline", named),
            ("ledger", named),
            ("packet", named),
            ("blame", {"target": "cart.py"}),
        ):
            first, *later = (
                _ask(server, "tools/call", name=name, arguments=arguments) for _ in range(RUNS + 1)
            )
            row(f"MCP `{name}`: first, later", f"{shown(first)}, {shown(statistics.median(later))}")


def _ask(server: subprocess.Popen[bytes], method: str, **params: Any) -> float:
    """Seconds until the answer."""
    assert server.stdout
    started = time.perf_counter()
    _send(server, {"id": time.monotonic_ns(), "method": method, "params": params})
    answer = json.loads(server.stdout.readline())
    assert not answer["result"].get("isError"), answer
    return time.perf_counter() - started


def _send(server: subprocess.Popen[bytes], message: dict[str, Any]) -> None:
    assert server.stdin
    server.stdin.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")
    server.stdin.flush()
