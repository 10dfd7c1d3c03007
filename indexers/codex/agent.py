"""Where Codex keeps its history, and how it is started."""

from sessions.indexers.base.agent import Agent, LaunchForms, Profile
from sessions.indexers.codex import root
from sessions.indexers.families.rollout.files import find
from sessions.indexers.families.rollout.reader import RolloutReader

AGENT = Agent(
    "codex",
    "Codex",
    roots=lambda home: [root(home)],
    find=find,
    read=RolloutReader.read,
    tested="program",
    launch=LaunchForms(("codex", "--", "{prompt}")),
    resume=("codex", "resume", "{id}"),
    resumes_anywhere=True,
    resume_with=LaunchForms(("codex", "resume", "{id}", "{prompt}")),
    unarchive=("codex", "unarchive", "{id}"),
    profile=Profile("CODEX_HOME", ("sessions", "archived_sessions"), archive="archived_sessions"),
    session_variable="CODEX_THREAD_ID",
)
