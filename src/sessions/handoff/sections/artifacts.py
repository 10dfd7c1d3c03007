"""The workspace as it is on the disk now. Files are only ever named: none is opened."""

import os
from itertools import islice

from sessions import debug, git
from sessions.effects import paths
from sessions.effects.file_kinds import is_scratch
from sessions.handoff.chain import Chain, Leg
from sessions.handoff.content import PacketItem, PacketSection, Worth, entry, fading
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
_FILES_LISTED = 25
_COMMITTED_LISTED = 4
_SETTLED_WORTH = Worth.USEFUL + 0.5  # Of a file that was most likely committed.
_ROOT_WORTH = Worth.BEARINGS + 8


def artifacts(chain: Chain, workspace: Workspace | None) -> PacketSection:
    touches = _touches(chain)
    if workspace:
        head, *files = _on_disk(chain, workspace, touches)
    else:
        head, *files = _as_logged(chain, touches)
    files.sort(key=lambda item: -item.pieces[0].worth)
    pending = [item for item in files if item.pieces[0].worth != _SETTLED_WORTH]
    committed = [item for item in files if item.pieces[0].worth == _SETTLED_WORTH]
    listed = [*pending[:_FILES_LISTED], *committed[:_COMMITTED_LISTED]]
    entries = [head, *listed]
    unlisted = len(files) - len(listed) + max(len(touches) - _FILES_CHECKED, 0)
    if unlisted:
        entries.append(entry(f"Not listed: {counted(unlisted, 'more file')}.", Worth.USEFUL))
    return PacketSection("artifacts", "Workspace", entries)


def unread_files(chain: Chain, workspace: Workspace | None, target: str) -> list[str]:
    """Rule and memory files that the earlier agents had, and `target` will not load by itself."""
    loaded = rule_files(target)
    found: dict[str, None] = {}
    for leg in chain.legs:
        if leg.session.agent == target:
            continue
        for path in _rule_files_of(leg, workspace):
            local = workspace.locate(path) if workspace else None
            is_inside = relative(path, leg.session.cwd) != path or not os.path.isabs(path)
            if not ((local or is_inside) and folder_name(path) in loaded):
                found[local or path] = None
    return list(found)


def rule_files_section(unread: list[str]) -> PacketSection:
    entries = []
    for path, worth in fading(unread, Worth.BEARINGS + 3, 2):
        if os.path.isfile(path):
            entries.append(entry(code(path, 400), worth))
        else:
            entries.append(entry(code(path, 400), worth - 12, remark="not on this disk"))
    lead = "The last agent had these. Read them."
    return PacketSection("rule files", "Rule and memory files", entries, lead)


def _rule_files_of(leg: Leg, workspace: Workspace | None) -> list[str]:
    """The rule files that the log shows, and those that lie where its agent looks."""
    logged = [event.path for event in leg.events(Kind.INSTRUCTIONS) if event.path]
    logged += [touch.path for touch in leg.ledger.files if folder_name(touch.path) in _MEMORY_FILES]
    memory = os.path.join(os.path.dirname(leg.session.path), "memory")
    likely = [os.path.join(memory, name) for name in _MEMORY_FILES]
    if workspace:
        names = (*rule_files(leg.session.agent), *_MEMORY_FILES)
        for folder in (workspace.root, workspace.folder):
            likely += [os.path.join(folder, name) for name in names]
    return [*logged, *filter(os.path.isfile, likely)]


def _touches(chain: Chain) -> dict[str, Touch]:
    """The touched files by path, newest first. Scratch files come last."""
    touches: dict[str, Touch] = {}
    for leg in chain.legs:
        for touch in sorted(leg.own(leg.ledger.files), key=lambda touch: -touch.step):
            touches.setdefault(relative(touch.path, leg.session.cwd), touch)
    return dict(sorted(touches.items(), key=lambda pair: _is_aside(pair[0])))


def _is_aside(path: str) -> bool:
    return is_scratch(path) or paths.is_absolute(path)


def _ranked(touches: dict[str, Touch]) -> list[tuple[tuple[str, Touch], float]]:
    return list(fading(islice(touches.items(), _FILES_CHECKED), Worth.BEARINGS, 4))


def _as_logged(chain: Chain, touches: dict[str, Touch]) -> list[PacketItem]:
    session = chain.last.session
    settled = _settled(chain)
    where = code(session.cwd, 400) if session.cwd else "an unknown folder"
    branch = f", on branch {code(session.branch)}" if session.branch else ""
    text = f"The session ran in {where}{branch}. It is not here, so no file was checked."
    files = [
        entry(
            f"{code(path)}: {_DONE[touch.action]}",
            _SETTLED_WORTH if touch.path in settled else worth,
        )
        for (path, touch), worth in _ranked(touches)
    ]
    return [entry(text, _ROOT_WORTH), *files]


def _on_disk(chain: Chain, workspace: Workspace, touches: dict[str, Touch]) -> list[PacketItem]:
    last = chain.last
    settled = _settled(chain)
    ranked = _ranked(touches)
    names = {path: workspace.relative(path) for (path, _), _ in ranked}
    root = f"Root {code(workspace.root, 400)}"
    changes: dict[str, str] = {}
    ignored: set[str] = set()
    repository = workspace.repository
    if repository and git.installed():
        changes = {change.path: change.state for change in repository.uncommitted()}
        ignored = repository.ignored(filter(None, names.values()))
        root += f"{_head(repository, last.session.commit)}; "
        root += counted(len(changes), "uncommitted change")
    if last.step < last.session.steps:
        root += f". The disk is shown as it is now, which is later than step {last.step}."
    entries = [entry(root, _ROOT_WORTH)]
    for (logged, touch), worth in ranked:
        name = names[logged]
        outside = os.path.join(workspace.folder, os.path.expanduser(logged))
        surprise = _surprise(touch, workspace.locate(logged) or outside, last.session.updated)
        found = surprise or ("gone" if touch.action == "delete" else "on disk")
        in_git = "ignored by git" if name in ignored else changes.pop(name or "", "")
        if touch.path in settled and not (in_git or surprise):
            worth = _SETTLED_WORTH
        text = f"{code(name or logged)}: {_DONE[touch.action]}; {found}"
        entries.append(entry(text, worth + 10 if surprise else worth, remark=in_git))
    for (path, change), worth in fading(changes.items(), Worth.USEFUL + 10, 4):
        entries.append(entry(f"{code(path)}: {change}, uncommitted", worth))
    return entries


def _settled(chain: Chain) -> set[str]:
    """The paths last touched before a commit. A turn in flight may have committed only some."""
    last = chain.last
    commits = [commit.step for commit in last.published.commits]
    if chain.ending.is_mid_turn:
        turn_began = max(last.steps(Kind.PROMPT), default=0)
        commits = [step for step in commits if step < turn_began]
    committed_at = max(commits, default=0)
    return {touch.path for touch in last.ledger.files if touch.step <= committed_at}


def _head(repository: Repository, began_at: str) -> str:
    head = repository.head()
    text = f", on branch {code(head.branch)}" if head.branch else ", detached"
    text += f", HEAD {head.commit[:10]}" if head.commit else ", with no commit"
    if began_at and not head.commit.startswith(began_at):
        text += f" (the session began at {code(began_at[:10])})"
    if head.operation:
        text += f", in the middle of a {head.operation}"
    return text


def _surprise(touch: Touch, path: str, last_active: float) -> str:
    """Where the disk disagrees with the log."""
    try:
        modified = os.lstat(path).st_mtime
    except (OSError, ValueError):
        debug.log_unless_missing()
        return "" if touch.action == "delete" else "MISSING now"
    if touch.action == "delete":
        return "but it is on disk now"
    if modified > last_active + _CLOCK_SLACK_SECONDS:
        return "changed again after the session"
    return ""
