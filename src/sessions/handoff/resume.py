"""Carrying on a session in its own agent."""

import os
from typing import NamedTuple

from msgspec.structs import replace

from sessions.errors import SessionsError
from sessions.handoff import saved
from sessions.handoff.build import build_packet
from sessions.handoff.cautions import before_resume, maybe_running
from sessions.handoff.delivery import Delivery, carries, deliver
from sessions.handoff.returning import returning_packet, untold_heir
from sessions.handoff.start import Start, command
from sessions.handoff.targets import title_of
from sessions.indexers import registry
from sessions.indexers.base.agent import Agent
from sessions.indexers.base.scan import own_home
from sessions.model.session import Session
from sessions.projects import contains
from sessions.store.history import History
from sessions.workspace import workspace_of


class ArchivedError(SessionsError):
    """The agent no longer has the log, but `rebuild` can write it a new session."""


class Resumption(NamedTuple):
    start: Start
    notices: list[str]
    cautions: list[str]  # Reasons to ask the person before the agent is started.


def resume(
    history: History,
    session: Session,
    workspace: str | None = None,
    arguments: tuple[str, ...] = (),
    launch: bool = True,
) -> Resumption:
    """How to open the session again. If it was handed on, its agent is told what happened.

    Without `launch`, the command may never be run, so our hooks do not count the agent as told.
    """
    agent = _resuming_agent(session)
    blanks = {"id": session.resume_id or session.id, "path": session.path}
    found = workspace_of(history, session, workspace)
    must_go_back = found.origin and workspace is None and not agent.resumes_anywhere
    start = Start(
        command(agent.resume, arguments, **blanks),
        os.path.realpath(found.origin) if must_go_back else found.folder,
        environment=_home_of(agent, session),
        before=command(agent.unarchive, **blanks) if _is_put_away(agent, session) else (),
    )
    notices = maybe_running(session)
    if must_go_back:
        notices.append(f"{agent.title} resumes only where it began. Its work is in {found.folder}")
    heir = untold_heir(history, session, trust_since=None)
    if heir:
        packet = returning_packet(history, session, heir)
        meanwhile = f"{title_of(heir.agent)} has worked on this since it was handed on."
        how = agent.resume_with
        if how and carries(how, packet):
            path = str(saved.save(history, packet if launch else replace(packet, reader="")))
            argv = command(how.argv, arguments, prompt=packet.text, **blanks)
            start = start._replace(argv=argv, stdin=path if how.stdin else "")
            notices.append(f"{meanwhile} {agent.title} is told what happened.")
        else:
            path = str(saved.write(packet))
            notices.append(f"{meanwhile} Unless our hooks tell {agent.title}, have it read {path}")
    return Resumption(start, notices, before_resume(history, session))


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


def _resuming_agent(session: Session) -> Agent:
    """The session's agent. Raises an error that says why, if it cannot resume the session."""
    title = title_of(session.agent)
    advice = f"`sessions handoff {session.id} --to AGENT` carries on its work."
    if session.relation == "subagent":
        raise SessionsError(f"This is a subagent. Resume its parent, {session.parent}; or {advice}")
    if session.agent not in registry.names() or not registry.agent(session.agent).resume:
        raise SessionsError(f"{title} has no command that resumes a session. {advice}")
    kept_by_editor = registry.agent(session.agent).kept_by_editor
    if kept_by_editor and kept_by_editor(session.path):
        raise SessionsError(f"Only the editor can open this session of {title} again. {advice}")
    if session.archived or not os.path.exists(session.path):
        gone = f"{title} no longer has this session's log."
        if registry.native(session.agent):
            raise ArchivedError(f"{gone} A new session can be built from our copy.")
        raise SessionsError(f"{gone} {advice}")
    if (session.resume_id or session.id).startswith("-"):
        raise SessionsError(f"{title} would take this session's id for an option. {advice}")
    return registry.agent(session.agent)


def _home_of(agent: Agent, session: Session) -> dict[str, str]:
    """The variable that points the agent to the log, where this shell would point it elsewhere."""
    log = os.path.realpath(session.path)
    roots = map(os.path.realpath, agent.roots(own_home()))
    if not agent.profile:
        return {}
    nested = agent.profile.nested
    for root in roots:
        if contains(root, log) and not (nested and contains(os.path.join(root, nested), log)):
            return {}
    if not agent.profile.folders:
        return {agent.profile.variable: log}
    folder = log
    while folder != os.path.dirname(folder):
        folder, name = os.path.split(folder)
        if name in agent.profile.folders:
            return {agent.profile.variable: folder}
    return {}


def _is_put_away(agent: Agent, session: Session) -> bool:
    folder = os.path.basename(os.path.dirname(session.path))
    return bool(agent.unarchive and agent.profile and folder == agent.profile.archive)
