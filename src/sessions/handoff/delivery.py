"""Gets a packet to another agent. The caller runs the `Start`, once it has the terminal."""

import os
from pathlib import Path
from typing import NamedTuple

from sessions import debug
from sessions.checkpoints import snapshot
from sessions.checkpoints.store import Store
from sessions.errors import SessionsError
from sessions.executables import find_program, is_batch_file, past_launcher
from sessions.handoff import saved
from sessions.handoff.cautions import maybe_running, taken_over
from sessions.handoff.native import NewSession, write_session
from sessions.handoff.packet import Packet
from sessions.handoff.start import Start, command
from sessions.handoff.targets import program_of, title_of
from sessions.indexers import registry
from sessions.indexers.base.agent import LaunchForms
from sessions.model.session import Session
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
    """Save the packet, take a checkpoint, and work out how to start the target.

    `arguments` are the person's own. Without `launch`, the target and the folder need not be here.
    """
    path = saved.save(history, packet)
    warnings = maybe_running(packet.session) + taken_over(history, packet.session)
    try:
        _require_target(packet.target, installed=launch)
        found = _workspace(history, packet.session, workspace, launch=launch, warnings=warnings)
        folder = found.folder if found else packet.session.cwd
        checkpoint = _checkpoint(found, packet, warnings) if found else ""
        how = registry.agent(packet.target).launch
        has_sessions = registry.native(packet.target)
        if how is None or native or (has_sessions and not carries(how, packet)):
            session = write_session(history, packet, folder, arguments=arguments)
            return Delivery(session.start, path, session, checkpoint=checkpoint, warnings=warnings)
        start = Start(
            _argv(how, packet, path, arguments=arguments), folder, str(path) if how.stdin else ""
        )
        return Delivery(start, path, session=None, checkpoint=checkpoint, warnings=warnings)
    except SessionsError as error:
        raise SessionsError(f"{error} The packet is saved in {path}") from error


def carries(how: LaunchForms, packet: Packet) -> bool:
    """Whether the packet would arrive whole."""
    if not any("{prompt}" in word for word in how.argv):
        return True
    program = find_program(how.argv[0])
    through_shell = program and is_batch_file(past_launcher(program)[0])
    return len(packet.text.encode()) <= _LONGEST_ARGUMENT and not through_shell


def _require_target(target: str, installed: bool) -> None:
    program = program_of(target)
    if not program:
        raise SessionsError(f"We do not know how to start {title_of(target)} with a prompt.")
    if installed and not find_program(program):
        raise SessionsError(
            f"{title_of(target)} is not installed: there is no `{program}` on PATH."
        )


def _argv(
    how: LaunchForms, packet: Packet, path: Path, arguments: tuple[str, ...]
) -> tuple[str, ...]:
    """A packet that no argument can carry is named instead."""
    prompt = packet.text if carries(how, packet) else f"Read {path} and take over the work in it."
    named = {argument.partition("=")[0] for argument in arguments}
    if how.asking and how.asking[0] not in named:
        arguments = (*how.asking, *arguments)
    return command(how.argv, arguments, prompt=prompt, file=str(path), packet=packet.id)


def _workspace(
    history: History, session: Session, chosen: str | None, *, launch: bool, warnings: list[str]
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
        store = Store.holding(workspace.root)
        checkpoint, _ = snapshot.take(store, "manual", session=packet.session.id, message=message)
        return checkpoint.id
    except (SessionsError, OSError) as error:
        debug.log_error()
        warnings.append(f"No checkpoint was taken: {error}")
        return ""
