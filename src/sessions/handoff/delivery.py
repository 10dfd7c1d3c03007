"""Gets a packet to another agent. Nothing here starts it: the caller runs the `Start` once it has the terminal."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

from sessions.checkpoints import snapshot
from sessions.checkpoints.store import Store
from sessions.errors import SessionsError
from sessions.handoff import saved
from sessions.handoff.native import NewSession, write_session
from sessions.handoff.packet import Packet
from sessions.handoff.start import Start, command
from sessions.handoff.targets import program_of, title_of
from sessions.indexers import registry
from sessions.indexers.base.agent import Launch
from sessions.model.session import Session
from sessions.running.find import Running
from sessions.store.history import History
from sessions.workspace import Workspace, WorkspaceError, workspace_of

_LONGEST_ARGUMENT = 30_000 if os.name == "nt" else 120_000


class Delivery(NamedTuple):
    start: Start
    saved: Path  # The packet's file.
    session: NewSession | None  # If one was written.
    checkpoint: str  # Its id, if one was taken.
    warnings: list[str]


def deliver(
    history: History,
    packet: Packet,
    *,
    native: bool = False,
    launch: bool = True,
    workspace: str | None = None,
    arguments: tuple[str, ...] = (),
) -> Delivery:
    """Save the packet, take a checkpoint, and work out how to start the target with the person's `arguments`.

    Without `launch` the target need not be installed, nor the folder be here.
    """
    path = saved.save(history, packet)
    warnings = still_running(packet.session)
    try:
        program = program_of(packet.target)
        if not program:
            raise SessionsError(
                f"We do not know how to start {title_of(packet.target)} with a prompt."
            )
        if launch and not shutil.which(program):
            raise SessionsError(
                f"{title_of(packet.target)} is not installed: there is no `{program}` on PATH."
            )
        found = _workspace(history, packet.session, workspace, launch, warnings)
        folder = found.folder if found else packet.session.cwd
        checkpoint = _checkpoint(found, packet, warnings) if found else ""
        how = registry.agent(packet.target).launch
        if how and not native and _carries(how, packet):
            argv = command(how.argv, arguments, prompt=packet.text, file=str(path))
            return Delivery(
                Start(argv, folder, str(path) if how.stdin else ""),
                path,
                None,
                checkpoint,
                warnings,
            )
        session = write_session(history, packet, folder, arguments)
        return Delivery(session.start, path, session, checkpoint, warnings)
    except SessionsError as error:
        raise SessionsError(f"{error} The packet is saved in {path}") from error


def still_running(session: Session) -> list[str]:
    running = Running()
    agent = title_of(session.agent)
    if running.sign(session):
        return [f"{agent} is still running this session. Close it first, or both will work here."]
    if running.includes(session):
        return [f"{agent} wrote to this session a moment ago. If it is still running, stop it."]
    return []


def _workspace(
    history: History, session: Session, chosen: str | None, launch: bool, warnings: list[str]
) -> Workspace | None:
    try:
        return workspace_of(history, session, chosen)
    except WorkspaceError as error:
        if launch or chosen is not None or not os.path.isabs(session.cwd):
            raise
        warnings.append(str(error))
        return None


def _checkpoint(workspace: Workspace, packet: Packet, warnings: list[str]) -> str:
    try:
        message = f"Before the handoff to {title_of(packet.target)}"
        return snapshot.take(
            Store.holding(workspace.root), "manual", session=packet.session.id, message=message
        )[0].id
    except (SessionsError, OSError) as error:
        warnings.append(f"No checkpoint was taken: {error}")
        return ""


def _carries(how: Launch, packet: Packet) -> bool:
    """Whether the packet would arrive whole. A batch file's arguments pass through a shell, which cuts them."""
    if not any("{prompt}" in word for word in how.argv):
        return True
    through_shell = (shutil.which(how.argv[0]) or "").lower().endswith((".cmd", ".bat"))
    return len(packet.text.encode()) <= _LONGEST_ARGUMENT and not through_shell
