"""The brief of a branch: every session that worked on it, taken together."""

import re
from pathlib import Path

from msgspec.structs import replace

from sessions.brief.build import brief_of, by_gravity
from sessions.brief.files import combined
from sessions.brief.model import Brief
from sessions.costs.model import Cost, summed
from sessions.effects.arguments import option
from sessions.effects.file_kinds import is_code
from sessions.effects.programs import read_runs
from sessions.effects.writes import git_verb
from sessions.errors import SessionsError
from sessions.model.events import Kind, Status
from sessions.model.ledger import Evidence
from sessions.model.session import Session
from sessions.progress.checks import final_checks
from sessions.progress.commits import published_by
from sessions.project_groups import ProjectGroups
from sessions.projects import is_local, top_of
from sessions.repository import Repository
from sessions.store.history import History

_MOST_READ = 40  # Sessions that name another branch, and may have moved to this one.
_CHECKOUT = re.compile(r"> (?P<time>\d+) \S+\tcheckout: moving from (?P<left>\S+) to ")


def branch_brief(history: History, project: str, branch: str) -> Brief:
    sessions = sessions_on(history, project, branch)
    if not sessions:
        raise SessionsError(
            f"No session has worked on the branch {branch}. `sessions list` shows their branches."
        )
    briefs = [brief_of(history, session) for session in sessions]
    first = briefs[0]
    last = max(briefs, key=lambda brief: brief.updated)
    costs = (Cost(dollars=brief.dollars, unpriced=brief.unpriced) for brief in briefs)
    cost = summed(branch, costs)
    commits = [commit for brief in briefs for commit in brief.commits]
    return replace(
        last,
        goal=first.goal or last.goal,
        proposal=first.proposal if first.goal else last.proposal,
        task=first.task if first.goal else last.task,
        open=list(dict.fromkeys(item for brief in briefs for item in brief.open)),
        files=combined(brief.files for brief in briefs),
        commits=[commit for commit in commits if commit.branch in ("", branch)],
        pull_requests=list(dict.fromkeys(url for brief in briefs for url in brief.pull_requests)),
        checks=_checks(briefs),
        findings=by_gravity([found for brief in briefs for found in reversed(brief.findings)]),
        started=first.started,
        seconds=sum(brief.seconds for brief in briefs),
        tokens=sum(brief.tokens for brief in briefs),
        dollars=cost.dollars,
        unpriced=cost.unpriced,
        branch=branch,
        sessions=[line for brief in briefs for line in brief.sessions],
    )


def sessions_on(history: History, project: str, branch: str) -> list[Session]:
    """Oldest first, from all the project's worktrees and clones."""
    sessions = ProjectGroups.stored(history).sessions_of(history, project)
    others = [session for session in sessions if session.branch != branch][:_MOST_READ]
    chosen = [session for session in sessions if session.branch == branch]
    chosen += [session for session in others if _came_to(history, session, branch)]
    return sorted(chosen, key=lambda session: session.started)


def _came_to(history: History, session: Session, branch: str) -> bool:
    """A log names one branch at most. The session may have made another, or committed to it."""
    if not session.branch and _checked_out_during(session) == branch:
        return True
    steps = history.outline(session.number).steps(Kind.COMMAND)
    commands = history.events_at(session.number, steps)
    naming = [event for event in commands if branch in event.text or branch in event.output]
    if any(commit.branch == branch for commit in published_by(naming).commits):
        return True
    return any(_creates(event.text, branch) for event in naming if event.status is Status.OK)


def _checked_out_during(session: Session) -> str:
    """The branch at the session's end by git's log of checkouts, for an agent that logs none."""
    repository = Repository(top_of(session.cwd)) if is_local(session.cwd) else None
    if not repository:
        return ""
    reflog = Path(repository.folder, "logs", "HEAD")
    text = reflog.read_text("utf-8", "replace") if reflog.is_file() else ""
    for checkout in _CHECKOUT.finditer(text):
        if int(checkout["time"]) > session.updated:
            return checkout["left"]
    return repository.head().branch


def _creates(command: str, branch: str) -> bool:
    for run in read_runs(command):
        is_switch = git_verb(run) in ("checkout", "switch", "worktree")
        if is_switch and option(run.arguments, "-b", "-B", "-c") == branch:
            return True
    return False


def _checks(briefs: list[Brief]) -> list[Evidence]:
    """A later session's change to the code makes an earlier one's checks stale."""
    runs: list[Evidence] = []
    for brief in sorted(briefs, key=lambda brief: brief.updated):
        if any(is_code(file.path) for file in brief.files):
            runs = [replace(run, stale_at=run.stale_at or run.step) for run in runs]
        runs += reversed(brief.checks)
    return final_checks(runs)
