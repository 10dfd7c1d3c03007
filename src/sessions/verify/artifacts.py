"""Files that were claimed or required, and tests that were counted."""

from sessions.ledger.evidence.counting import count_tests, has_generated_tests, may_hold_tests
from sessions.ledger.evidence.file_activity import same_file
from sessions.model.ledger import Claim, Ledger, Obligation
from sessions.model.session import Session
from sessions.model.text import counted
from sessions.verify.disk import Disk
from sessions.verify.report import Item

OUTSIDE = "it lies outside the workspace"


def pinned_files(disk: Disk, pin: Obligation) -> Item:
    found = disk.matching(pin.files)
    if found is None:
        return Item("UNKNOWN", "file", pin.text, f"{pin.files}: {OUTSIDE}")
    empty = [path for path in found if not disk.has_content(path)]
    reason = f"{pin.files} matches {counted(len(found), 'file')}"
    right = bool(found) if pin.count is None else len(found) == pin.count
    reason += "" if right or pin.count is None else f", not {pin.count}"
    reason += f"; empty: {', '.join(empty[:5])}" if empty else ""
    return Item(
        "PASS" if right and not empty else "FAIL",
        "file",
        pin.text,
        reason,
        hashes=disk.hashes(found),
    )


def named_file(disk: Disk, ledger: Ledger, path: str, text: str, step: int) -> Item:
    touched = [
        touch.path
        for touch in ledger.files
        if touch.action != "delete" and same_file(touch.path, path)
    ]
    candidates = [disk.matching(each) for each in touched or [path]]
    if all(each is None for each in candidates):
        return Item("UNKNOWN", "file", text, f"{path}: {OUTSIDE}", step)
    found = [each for paths in candidates for each in paths or ()] or (
        [] if touched else disk.ending_in(path)
    )
    if not found:
        return Item("FAIL", "file", text, f"{path} does not exist", step)
    filled = [each for each in found if disk.has_content(each)]
    if not filled:
        return Item("FAIL", "file", text, f"{found[0]} is empty", step, disk.hashes(found))
    return Item("PASS", "file", text, f"{filled[0]} exists", step, disk.hashes(filled))


def required_file(disk: Disk, ledger: Ledger, todo: Obligation, asked_at: float | None) -> Item:
    """A file that was already there must also have changed since it was asked for."""
    item = named_file(disk, ledger, todo.files, todo.text, todo.step)
    if item.result == "PASS" and todo.status != "met":
        if asked_at is None or (disk.tree("HEAD") and not disk.repository.commit_at(asked_at)):
            item.result = "UNKNOWN"
            item.reason = f"{item.reason}, but no step wrote it"
        elif not disk.newer_than(asked_at, list(item.hashes)):
            item.result = "FAIL"
            item.reason = f"{item.reason}, but has not changed since it was asked for"
    return item


def claimed_files(disk: Disk, ledger: Ledger) -> list[Item]:
    """The latest claim for each file, unless the session went on to remove that file."""
    latest: dict[str, Claim] = {
        claim.subject: claim for claim in ledger.claims if claim.about == "file"
    }
    deletions = [touch for touch in ledger.files if touch.action == "delete"]
    return [
        named_file(disk, ledger, path, claim.text, claim.step)
        for path, claim in latest.items()
        if not any(touch.step > claim.step and same_file(touch.path, path) for touch in deletions)
    ]


def new_tests(
    disk: Disk, session: Session, ledger: Ledger, wanted: int, text: str, step: int
) -> Item:
    """Tests defined now, less those in the commit that the session began from."""
    base = disk.repository.resolve(session.commit) if session.commit else ""
    base = base or disk.repository.commit_at(session.started)
    touches = {disk.workspace.relative(touch.path): touch.action for touch in ledger.files}
    recent = [
        path
        for path, moment in disk.modified.items()
        if moment >= session.started or path in touches
    ]
    paths = sorted(filter(may_hold_tests, recent))
    sure = unsure = 0
    holding = []
    generated = False
    for path in sorted({*paths} - disk.repository.ignored(paths)):
        source = disk.read(path).decode(errors="replace")
        gained = count_tests(source) - count_tests(
            (disk.committed(base, path) or b"").decode(errors="replace")
        )
        if gained:
            holding.append(path)
        generated |= has_generated_tests(source) and (bool(gained) or path in touches)
        if base or touches.get(path) == "add":
            sure += gained
        else:
            unsure += gained  # With no commit to compare, these may have been there before.
    found = f"{counted(max(sure, 0), 'new test')} found"
    if sure >= wanted:
        return Item("PASS", "count", text, found, step, disk.hashes(holding))
    if generated or sure + unsure >= wanted:
        why = "some are parametrised" if generated else f"{unsure} more may be old"
        return Item("UNKNOWN", "count", text, f"{found}, and {why}", step, disk.hashes(holding))
    return Item("FAIL", "count", text, f"{found}, not {wanted}", step, disk.hashes(holding))
