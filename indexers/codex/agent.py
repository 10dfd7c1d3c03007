"""Where Codex keeps its history, and how it is started."""

from sessions.indexers.base.agent import Agent, Launch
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
    launch=Launch(("codex", "--", "{prompt}")),
    resume=("codex", "resume", "{id}"),
    session_variable="CODEX_THREAD_ID",
)
