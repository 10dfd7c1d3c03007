"""Where Claude Code keeps its history, and how it is started."""

import os

from sessions.indexers.base.agent import Agent, Launch
from sessions.indexers.claude import root
from sessions.indexers.families.transcript.files import find
from sessions.indexers.families.transcript.reader import TranscriptReader

AGENT = Agent(
    "claude",
    "Claude Code",
    roots=lambda home: [os.path.join(root(home), "projects")],
    find=find,
    read=TranscriptReader.read,
    tested="program",
    launch=Launch(("claude",), stdin=True),
    resume=("claude", "--resume", "{id}"),
    session_variable="CLAUDE_CODE_SESSION_ID",
    rule_files=("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"),
)
