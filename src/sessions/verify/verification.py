"""Everything that a session owed or claimed, recomputed."""

from collections.abc import Iterator, Sequence

from sessions.ledger.corrections import PIN
from sessions.ledger.load import load_ledger
from sessions.model.ledger import Ledger, Obligation
from sessions.model.session import Session
from sessions.model.text import counted
from sessions.store.history import History
from sessions.verify import artifacts
from sessions.verify.checks import Checks
from sessions.verify.disk import Disk
from sessions.verify.report import Item, Report, overall
from sessions.verify.rerun import Rerun
from sessions.workspace import Workspace

NO_WORKSPACE = "the workspace is not here"


def verify(
    history: History, session: Session, workspace: Workspace | None, reruns: Sequence[Rerun] = ()
) -> Report:
    """Reads the workspace and runs nothing. Without one, whatever rests on files is UNKNOWN."""
    ledger = load_ledger(history, session)
    disk = Disk(workspace) if workspace else None
    current = [
        each for each in ledger.obligations if each.status in ("open", "met") or each.was_broken
    ]
    since = ledger.goal.step if ledger.goal else 0
    criteria = [
        each for each in current if each.check or (each.kind == "acceptance" and not each.files)
    ]
    deliverables = [each for each in current if (each.files or each.tests) and not each.check]
    deliverables = [
        each
        for each in deliverables
        if each.status != "met" or each.step >= since or each.source == PIN
    ]
    items = [
        *Checks(history, session, ledger, disk, reruns).items(criteria, since),
        *(_deliverable(history, session, ledger, disk, each) for each in deliverables),
        *_claimed(session, ledger, disk, since),
        *_todos(
            [
                each
                for each in current
                if each.kind == "todo" and not (each.files or each.tests or each.check)
            ]
        ),
        *_rules(
            [
                each
                for each in current
                if each.kind in ("constraint", "rule") and not (each.files or each.check)
            ]
        ),
    ]
    note = (
        ""
        if workspace
        else "The session's folder is not here. Say where the project is with --workspace FOLDER."
    )
    if all(item.kind == "rule" and item.result == "PASS" for item in items):
        note = "Nothing to check. State what done means with `sessions pin TEXT --check CMD` or `--files GLOB`."
    return Report(
        overall(items),
        workspace.folder if workspace else "",
        disk.repository.head().commit if disk else "",
        items,
        list(dict.fromkeys(item.never_run for item in items if item.never_run)),
        note,
    )


def _deliverable(
    history: History, session: Session, ledger: Ledger, disk: Disk | None, owed: Obligation
) -> Item:
    if disk is None:
        return Item(
            "UNKNOWN", "file" if owed.files else "count", owed.text, NO_WORKSPACE, owed.step or None
        )
    if owed.source == PIN:
        return artifacts.pinned_files(disk, owed)
    if owed.tests:
        return artifacts.new_tests(disk, session, ledger, owed.tests, owed.text, owed.step)
    asking = history.event(session.number, owed.step)
    return artifacts.required_file(disk, ledger, owed, asking.time if asking else None)


def _claimed(session: Session, ledger: Ledger, disk: Disk | None, since: int) -> Iterator[Item]:
    counts = [claim for claim in ledger.claims if claim.about == "count" and claim.step >= since][
        -1:
    ]
    if disk is None:
        yield from (Item("UNKNOWN", "count", each.text, NO_WORKSPACE, each.step) for each in counts)
        files = {claim.subject: claim for claim in ledger.claims if claim.about == "file"}
        yield from (
            Item("UNKNOWN", "file", each.text, NO_WORKSPACE, each.step) for each in files.values()
        )
        return
    yield from artifacts.claimed_files(disk, ledger)
    yield from (
        artifacts.new_tests(disk, session, ledger, each.count or 0, each.text, each.step)
        for each in counts
    )


def _todos(todos: list[Obligation]) -> Iterator[Item]:
    for todo in todos:
        if todo.status != "met" and todo.source:
            yield Item(
                "UNKNOWN", "todo", todo.text, "nothing shows whether it was done", todo.step or None
            )
        elif todo.status != "met":
            yield Item("FAIL", "todo", todo.text, "still open", todo.step)
    if closed := [todo for todo in todos if todo.status == "met"]:
        yield Item("PASS", "todo", counted(len(closed), "todo"), "closed", closed[-1].decided_at)


def _rules(rules: list[Obligation]) -> Iterator[Item]:
    for rule in rules:
        if rule.was_broken:
            step = rule.broken_at or rule.decided_at
            why = f": {rule.reason}" if rule.status == "broken" else ""
            yield Item("FAIL", "rule", rule.text, f"broken at step {step}{why}", step)
        elif rule.suspects:
            yield Item(
                "UNKNOWN",
                "rule",
                rule.text,
                f"step {rule.suspects[-1]} may have broken it",
                rule.suspects[-1],
            )
    if kept := [rule for rule in rules if not rule.was_broken and not rule.suspects]:
        yield Item("PASS", "rule", counted(len(kept), "rule"), "no step is seen to break one")
