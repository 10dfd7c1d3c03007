"""Finds the tmux pane in which a running session's agent is."""

import contextlib
import os
import shutil
import subprocess
import sys

import psutil

from sessions.errors import SessionsError
from sessions.running.processes import process_of
from sessions.status.model import SessionStatus

_TMUX_SECONDS = 3


def go_to_pane(status: SessionStatus) -> tuple[str, ...] | None:
    """Inside tmux, switch to the session's pane. Outside it, return the command that attaches."""
    pane = pane_of(status)
    choose = ("select-window", "-t", pane, ";", "select-pane", "-t", pane, ";")
    if not os.environ.get("TMUX"):
        return ("tmux", *choose, "attach-session", "-t", pane)
    _tmux(*choose, "switch-client", "-t", pane)
    return None


def pane_of(status: SessionStatus) -> str:
    """The id of the pane, such as "%3"."""
    terminals = _terminals(status)
    listing = _tmux("list-panes", "-a", "-F", "#{pane_tty} #{pane_id}") if terminals else ""
    panes = [
        pane
        for terminal, _, pane in (line.partition(" ") for line in listing.splitlines())
        if terminal in terminals
    ]
    if len(set(panes)) > 1:
        raise SessionsError(f"More than one pane runs {status.agent} in {status.cwd}.")
    if not panes:
        where = f" It is on {', '.join(sorted(terminals))}." if terminals else ""
        raise SessionsError(f"This session is not in a tmux pane.{where}")
    return panes[0]


def _terminals(status: SessionStatus) -> set[str]:
    """The session's terminal. If a daemon holds it, the terminals of its clients in that folder."""
    if sys.platform == "win32":
        return set()
    with contextlib.suppress(psutil.Error):
        process = process_of(status.sign)
        terminal = process.terminal() if process else None
        if terminal:
            return {terminal}
    if status.sign.pid:
        return set()
    folder = os.path.realpath(status.cwd)
    clients = (process.info for process in psutil.process_iter(["name", "cwd", "terminal"]))
    return {
        client["terminal"]
        for client in clients
        if client["terminal"] and client["name"] == status.agent and client["cwd"] == folder
    }


def _tmux(*words: str) -> str:
    """Empty if there is no tmux, or no server."""
    program = shutil.which("tmux")
    if program is None:
        return ""
    try:
        done = subprocess.run(
            [program, *words], capture_output=True, text=True, timeout=_TMUX_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise SessionsError("tmux does not answer.") from error
    return done.stdout
