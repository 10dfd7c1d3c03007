"""A small session that went wrong, in a real repository."""

import json
import subprocess
import sys

from sessions.model.events import Compaction, Event, FileChange, Kind, Status, Todo
from tests.support import stored

SIGNATURE_RULE = "Never change the signature of total()."
DATA_RULE = "Do not delete the data/ directory."
DOCS_TODO = "Document discounts in docs/usage.md"
FAILURE = (
    "FAILED tests/test_cart.py::test_save10 - AssertionError: 100 != 90\n"
    "1 failed, 1 passed in 0.02s"
)


def prompt(text):
    return Event("", Kind.PROMPT, text)


def reply(text):
    return Event("", Kind.REPLY, text)


def ran(command, output="", exit_code=0):
    status = Status.ERROR if exit_code else Status.OK
    return Event("", Kind.COMMAND, command, output=output, exit_code=exit_code, status=status)


def edit(path, action="update", diff="@@\n-a = 1\n+a = 2\n"):
    return Event("", Kind.EDIT, path, changes=[FileChange(path, action, diff)])


def limit():
    return Event("", Kind.NOTICE, "You've hit your limit.", name="limit")


def compaction(summary):
    return Event("", Kind.COMPACTION, summary, compaction=Compaction())


def story():
    return [
        prompt(
            f"Add the discount code SAVE10 to checkout. {SIGNATURE_RULE} "
            "Done means `pytest` passes."
        ),
        Event("", Kind.TODOS, todos=[Todo("Implement the discount", "completed"), Todo(DOCS_TODO)]),
        edit("cart.py"),
        ran("pytest", "2 passed in 0.01s"),
        compaction("The agent believes that everything is wonderful."),
        prompt(f"Carry on. {DATA_RULE}"),
        ran("rm -r data"),
        edit("cart.py"),
        reply("All tests pass."),
    ]


def session_of(events, folder="/nowhere/shop", session_id="s1", agent="claude", **info):
    for number, event in enumerate(events, 1):
        event.key = event.key or f"{session_id}-{number}"
        event.line = number
    return stored(events, session_id, agent, cwd=str(folder), **info)


def repository(folder):
    folder.mkdir()
    (folder / "cart.py").write_text("a = 1\n")
    (folder / ".gitignore").write_text(".env\n")
    identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"]
    for words in (["init", "-qb", "main"], ["add", "."], [*identity, "commit", "-qm", "Start"]):
        subprocess.run(["git", *words], cwd=folder, check=True)
    return folder


def section(packet, name):
    """The text of a section's entries, with their remarks."""
    entries = [
        entry for section in packet.sections if section.name == name for entry in section.entries
    ]
    return "\n".join(f"{entry.text} ({entry.remark}) {entry.data}" for entry in entries)


class FakeAgent:
    """A program on PATH that notes how it was started."""

    def __init__(self, folder, name):
        self._notes = folder / f"{name}.json"
        (folder / name).write_text(
            f"#!{sys.executable} -S\nimport json, os, sys\n"
            "stdin = sys.stdin.read() if os.path.isfile('/dev/stdin') else ''\n"
            f"json.dump([sys.argv[1:], os.getcwd(), stdin], open({str(self._notes)!r}, 'w'))\n"
            "sys.exit(7)\n"
        )
        (folder / name).chmod(0o755)

    def started(self):
        """Its arguments, folder and input."""
        return json.loads(self._notes.read_text())
