"""Events in a few words, and the ledger that they fold into."""

from itertools import count

from sessions.ledger.load import load_ledger
from sessions.model.events import Compaction, Event, FileChange, Kind, Todo
from tests.support import stored

ROOT = "/code/app"
_keys = count()


def event(kind, text="", **fields):
    return Event(f"k{next(_keys)}", kind, text, **fields)


def prompt(text, **fields):
    return event(Kind.PROMPT, text, **fields)


def reply(text="That is in place.", **fields):
    return event(Kind.REPLY, text, **fields)


def shell(line, output="", exit_code=0, **fields):
    return event(Kind.COMMAND, line, output=output, exit_code=exit_code, **fields)


def passing(line="pytest", **fields):
    return shell(line, "===== 4 passed in 0.12s =====", **fields)


def edit(path, diff="-a\n+b", action="update", **fields):
    return event(Kind.EDIT, path, changes=[FileChange(path, action, diff)], **fields)


def todos(*items, **fields):
    """Each item starts with "x " when completed, or "> " when in progress."""
    states = {"x ": "completed", "> ": "in_progress"}
    listed = [
        Todo(item[2:], states[item[:2]]) if item[:2] in states else Todo(item) for item in items
    ]
    return event(Kind.TODOS, todos=listed, **fields)


def compaction(summary, **details):
    return event(Kind.COMPACTION, summary, compaction=Compaction(**details))


def ledger_of(*events, at=None, **info):
    return load_ledger(*stored(events, **{"cwd": ROOT} | info), at)


def the(ledger, words, kind=None):
    [found] = [
        obligation
        for obligation in ledger.obligations
        if words in obligation.text
        and (obligation.kind == kind if kind else obligation.kind != "goal")
    ]
    return found


def in_force(ledger, kind):
    return [
        obligation.text
        for obligation in ledger.obligations
        if obligation.kind == kind and obligation.in_force
    ]
