"""The workspace as it is on the disk now. Files are only ever named: none is opened."""

import os
from itertools import islice

from sessions import git
from sessions.handoff.chain import Chain, Leg
from sessions.handoff.content import PacketItem, Section, Worth, entry, fading
from sessions.handoff.markdown import code
from sessions.handoff.targets import rule_files
from sessions.model.events import Kind
from sessions.model.ledger import Touch
from sessions.model.summary import relative
from sessions.model.text import counted, folder_name
from sessions.repository import Repository
from sessions.workspace import Workspace

_MEMORY_FILES = ("MEMORY.md", "checkpoint.md")
_DONE = {"add": "added", "update": "edited", "delete": "deleted"}
_CLOCK_SLACK_SECONDS = 60
_FILES_CHECKED = 1000
_FILE_WORTH = (Worth.BEARINGS - 2, 5)


def artifacts(chain: Chain, workspace: Workspace | None) -> Section:
    last = chain.last
    touches: dict[str, Touch] = {}  # Newest first.
    for leg in chain.legs:
        for touch in sorted(leg.ledger.files, key=lambda each: -each.step):
            touches.setdefault(relative(touch.path, leg.session.cwd), touch)
    older = len(touches) - _FILES_CHECKED
    touches = dict(islice(touches.items(), _FILES_CHECKED))
    if workspace:
        entries = _on_disk(last, workspace, touches)
    else:
        branch = f", on branch {code(last.session.branch)}" if last.session.branch else ""
        where = code(last.session.cwd, 400) if last.session.cwd else "an unknown folder"
        entries = [
            entry(
                f"The session ran in {where}{branch}. It is not here, so no file was checked.",
                Worth.BEARINGS + 8,
            )
        ]
        entries += [
            entry(f"{code(path)}: {_DONE[touch.action]}", worth)
            for (path, touch), worth in fading(touches.items(), *_FILE_WORTH)
        ]
    if older > 0:
        entries.append(
            entry(f"Touched earlier, and not listed: {counted(older, 'file')}.", Worth.USEFUL)
        )
    return Section("artifacts", "Workspace", entries)


def unread_files(chain: Chain, workspace: Workspace | None, target: str) -> Section:
    """Rule and memory files that the earlier agents had, and that `target` will not load by itself."""
    loaded = rule_files(target)
    paths: dict[str, str] = {}
    for leg in chain.legs:
        session = leg.session
        logged = [event.path for event in leg.events(Kind.INSTRUCTIONS) if event.path]
        logged += [
            touch.path for touch in leg.ledger.files if folder_name(touch.path) in _MEMORY_FILES
        ]
        likely = [
            os.path.join(os.path.dirname(session.path), "memory", name) for name in _MEMORY_FILES
        ]
        if workspace:
            names = (*rule_files(session.agent), *_MEMORY_FILES)
            likely += [
                os.path.join(folder, name)
                for folder in (workspace.root, workspace.folder)
                for name in names
            ]
        for path in (*logged, *filter(os.path.isfile, likely)):
            local = workspace.locate(path) if workspace else None
            in_project = (
                local is not None or relative(path, session.cwd) != path or not os.path.isabs(path)
            )
            if session.agent != target and not (in_project and folder_name(path) in loaded):
                paths[local or path] = "" if os.path.isfile(local or path) else "not on this disk"
    entries = [
        entry(code(path, 400), worth - 25 * bool(paths[path]), paths[path])
        for path, worth in fading(paths, Worth.BEARINGS + 3, 2)
    ]
    return Section(
        "rule files", "Rule and memory files", entries, "The last agent had these. Read them."
    )


def _on_disk(last: Leg, workspace: Workspace, touches: dict[str, Touch]) -> list[PacketItem]:
    repository = workspace.repository if git.installed() else None
    changes = {each.path: each.state for each in repository.uncommitted()} if repository else {}
    inside = {path: workspace.relative(path) for path in touches}
    ignored = repository.ignored(filter(None, inside.values())) if repository else set()
    state = (
        f"{_head(repository, last.session.commit)}; {counted(len(changes), 'uncommitted change')}"
        if repository
        else ""
    )
    entries = [entry(f"Root {code(workspace.root, 400)}{state}", Worth.BEARINGS + 8)]
    if last.step < last.session.steps:
        entries.append(
            entry(
                f"The disk is shown as it is now, which is later than step {last.step}.", Worth.RULE
            )
        )
    for (logged, touch), worth in fading(touches.items(), *_FILE_WORTH):
        name = inside[logged]
        path = workspace.locate(logged) or os.path.join(
            workspace.folder, os.path.expanduser(logged)
        )
        surprise = _surprise(touch, path, last.session.updated)
        found = surprise or ("gone" if touch.action == "delete" else "on disk")
        in_git = "ignored by git" if name in ignored else changes.pop(name or "", "")
        text = f"{code(name or logged)}: {_DONE[touch.action]}; {found}"
        entries.append(entry(text, worth + 10 * bool(surprise), in_git))
    others = fading(changes.items(), Worth.USEFUL + 10, 4)
    return entries + [
        entry(f"{code(path)}: {change}, uncommitted", worth) for (path, change), worth in others
    ]


def _head(repository: Repository, began_at: str) -> str:
    head = repository.head()
    text = f", on branch {code(head.branch)}" if head.branch else ", detached"
    text += f", HEAD {head.commit[:10]}" if head.commit else ", with no commit"
    if began_at and not head.commit.startswith(began_at):
        text += f" (the session began at {code(began_at[:10])})"
    return text + (f", in the middle of a {head.operation}" if head.operation else "")


def _surprise(touch: Touch, path: str, last_active: float) -> str:
    """Where the disk disagrees with the log."""
    try:
        modified = os.lstat(path).st_mtime
    except (OSError, ValueError):
        return "" if touch.action == "delete" else "MISSING now"
    if touch.action == "delete":
        return "but it is on disk now"
    return (
        "changed again after the session" if modified > last_active + _CLOCK_SLACK_SECONDS else ""
    )
