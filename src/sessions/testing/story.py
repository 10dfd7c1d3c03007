"""The session that every fixture logs, in no agent's format."""

from typing import NamedTuple


class Act(NamedTuple):
    kind: str  # prompt, reply, read, command, edit, todos, goal, subagent or compaction
    text: str
    output: str = ""  # For an edit, the new text.
    exit_code: int = 0
    old: str = ""  # For an edit, the text replaced.


RULE = "Never touch the 迁移 folder."
TODOS = ("Fix the parser", "Write the docs")
FAILURE = "1 failed, 2 passed in 0.1s"
SUCCESS = "3 passed in 0.1s"
SUMMARY = "The parser is fixed."
OPENING = Act("prompt", f"Fix the parser. {RULE}")
GOAL = Act("goal", "Make the tests pass")
DELEGATION = Act("subagent", "Find the parser's callers", "Only main.py calls it.")
STORY = [
    OPENING,
    GOAL,
    Act("todos", "\n".join(TODOS)),
    DELEGATION,
    Act("read", "src/parser.py", "limit = 1"),
    Act("command", "pytest -q", FAILURE, exit_code=1),
    Act("edit", "src/parser.py", "limit = 2", old="limit = 1"),
    Act("command", "pytest -q", SUCCESS),
    Act("reply", "All tests pass."),
    Act("compaction", SUMMARY),
    Act("prompt", "Go on."),
    Act("reply", "Done."),
    Act("prompt", "Go on."),
    Act("reply", "Done."),
]

START = 1_780_000_000
# The tokens of one model call.
INPUT = 900
CACHED = 100
OUTPUT = 50
