"""Carrying on a session in its own agent."""

import os

from sessions.errors import SessionsError
from sessions.handoff.build import build_packet
from sessions.handoff.delivery import Delivery, deliver
from sessions.handoff.start import Start, command
from sessions.handoff.targets import title_of
from sessions.indexers import registry
from sessions.model.session import Session
from sessions.store.history import History
from sessions.workspace import workspace_of


class ArchivedError(SessionsError):
    """The agent no longer has the log, but `rebuild` can write it a new session."""


def resume(
    history: History,
    session: Session,
    workspace: str | None = None,
    arguments: tuple[str, ...] = (),
) -> Start:
    title = title_of(session.agent)
    advice = f"`sessions handoff {session.id} --to AGENT` carries on its work."
    if session.relation == "subagent":
        raise SessionsError(f"This is a subagent. Resume its parent, {session.parent}; or {advice}")
    if session.agent not in registry.names() or not (
        template := registry.agent(session.agent).resume
    ):
        raise SessionsError(f"{title} has no command that resumes a session. {advice}")
    if session.archived or not os.path.exists(session.path):
        gone = f"{title} no longer has this session's log."
        if registry.part(session.agent, "NATIVE"):
            raise ArchivedError(f"{gone} A new session can be built from our copy.")
        raise SessionsError(f"{gone} {advice}")
    if (known_as := session.resume_id or session.id).startswith("-"):
        raise SessionsError(f"{title} would take this session's id for an option. {advice}")
    return Start(
        command(template, arguments, id=known_as, path=session.path),
        workspace_of(history, session, workspace).folder,
    )


def rebuild(
    history: History,
    session: Session,
    workspace: str | None = None,
    arguments: tuple[str, ...] = (),
    launch: bool = True,
) -> Delivery:
    """A native handoff from an archived session to its own agent."""
    packet = build_packet(history, session, session.agent, workspace=workspace)
    return deliver(
        history, packet, native=True, launch=launch, workspace=workspace, arguments=arguments
    )
