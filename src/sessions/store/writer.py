"""Writing sessions and their events to the history. Callers hold the transaction."""

from collections.abc import Sequence

from sessions.masking import mask
from sessions.model.batch import Change, Update
from sessions.model.events import Event, Kind
from sessions.model.session import Session, SessionInfo
from sessions.model.text import one_line, printable
from sessions.model.titles import says_nothing, title_from
from sessions.projects import project_of
from sessions.store import blocks, copies, own_words, reread, tombstones, usage_writer, work_trees
from sessions.store.database import Database
from sessions.store.draft import Draft
from sessions.store.history import History
from sessions.store.revisions import revise
from sessions.store.sanitize import screen_changes

_COPIED = [name for name in SessionInfo.__struct_fields__ if name != "id"]
_DESCRIBED = [*_COPIED, "source", "project"]
_COLUMNS = ", ".join(f'"{name}"' for name in _DESCRIBED)
_HOLES = ", ".join("?" * len(_DESCRIBED))
_DATED_YEARS = 50 * 365 * 86_400


def store(
    history: History,
    agent: str,
    source: int,
    update: Update,
    modified: float,
    new_reader: bool = False,
) -> None:
    """Apply one update. `new_reader` says that a newer indexer is reading the log again."""
    database = history.database
    number, steps = _describe(database, agent, source, update.info)
    update.changes = own_words.set_apart(database, update.changes)
    draft = Draft(history, number)
    if update.anew and steps:
        intact = _merge_reread(history, number, draft, update.changes, new_reader=new_reader)
        store_calls = usage_writer.replace_calls if intact else usage_writer.merge_calls
        call_keys = store_calls(database, number, update.calls)
        if intact and new_reader:
            _retitle(database, number, update.changes)
    else:
        draft.apply(update.changes)
        call_keys = usage_writer.add_calls(database, number, update.calls) if update.calls else []
    _save(history, number, draft, modified)
    work_trees.note(database, number, update.info.cwd, update.changes)
    if update.quotas:
        usage_writer.save_quotas(database, agent, update.quotas)
    for copy, amendments in copies.settle(history, number, call_keys).items():
        draft = Draft(history, copy)
        draft.apply(amendments)
        _save(history, copy, draft, modified)


def rename(history: History, session: Session, title: str) -> None:
    """Give a session a title. An empty title brings back the agent's own."""
    title = one_line(mask(printable(title)))
    with history.database:
        history.database.execute(
            "UPDATE sessions SET renamed = ? WHERE number = ?", (title, session.number)
        )
        revise(history.database, session.number, session.steps + 1)


def add_event(history: History, session: Session, *changes: Change) -> None:
    """Append an event of our own, such as a rewind, or amend one."""
    with history.database:
        draft = Draft(history, session.number)
        draft.apply(screen_changes(list(changes), {}))
        _save(history, session.number, draft, session.updated)


def _describe(database: Database, agent: str, source: int, info: SessionInfo) -> tuple[int, int]:
    """Store what is known of the session. Returns its number, and how many steps we hold."""
    info.title = title_from(info.title)
    rows = database.rows(
        """SELECT number, steps, cwd, project, title, parent, relation FROM sessions
        WHERE id = ? AND agent = ?""",
        info.id,
        agent,
    )
    if not rows:
        database.execute(
            f"""INSERT INTO sessions
            (agent, id, input_tokens, cached_tokens, output_tokens, {_COLUMNS})
            VALUES (?, ?, 0, 0, 0, {_HOLES})""",
            (agent, info.id, *_copied(info), source, project_of(info.cwd)),
        )
        return database.last_insert_rowid(), 0

    [(number, steps, cwd, project, title, parent, relation)] = rows
    title_name = tombstones.title_name(info.id, info.title)
    if title != info.title and tombstones.has(database, tombstones.TITLE, title_name):
        info.title = ""
    # Otherwise keep it: a worktree that is gone by now can no longer name its project.
    if cwd != info.cwd:
        project = project_of(info.cwd)
    if relation == "fork" and not info.parent:  # A copy, which its log does not say.
        info.parent = parent
        info.relation = relation
    database.execute(
        f"UPDATE sessions SET ({_COLUMNS}) = ({_HOLES}), archived = 0 WHERE number = ?",
        (*_copied(info), source, project, number),
    )
    if title != info.title:
        revise(database, number, steps + 1)
    return number, steps


def _copied(info: SessionInfo) -> list[object]:
    return [getattr(info, name) for name in _COPIED]


def _merge_reread(
    history: History, number: int, draft: Draft, changes: Sequence[Change], new_reader: bool
) -> bool:
    """Whether the log still has all that we held."""
    fresh = Draft()
    fresh.apply(changes)
    held = list(history.events(number))
    for event in held:
        event.step = 0
    merged = reread.merge(held, fresh.tail, new_reader)
    outlived = sum(event.kind is not Kind.REWIND for event in merged) > len(fresh.tail)
    if outlived:
        history.database.execute("UPDATE sessions SET outlived = 1 WHERE number = ?", (number,))
    if merged != held:
        pairs = enumerate(zip(held, merged, strict=False))
        same = next(
            (index for index, (old, new) in pairs if old != new), min(len(held), len(merged))
        )
        draft.replace_from(same + 1, merged[same:])
        reread.renumber(history.database, number, held, merged)
    return not outlived


def _save(history: History, number: int, draft: Draft, modified: float) -> None:
    if draft.first_changed is None:
        return
    database = history.database
    revision = revise(database, number, draft.first_changed)
    database.execute(
        "DELETE FROM blocks WHERE session = ? AND first >= ?", (number, draft.tail_start)
    )
    for first, events in (*draft.amended.items(), (draft.tail_start, draft.tail)):
        database.executemany(
            """INSERT OR REPLACE INTO blocks
            (session, revision, first, keys, marks, contexts, events)
            VALUES (?, ?, ?, ?, ?, ?, ?)""",
            [(number, revision, *block) for block in blocks.pack(first, events)],
        )
    _summarise(history, number, draft.tail, modified)
    for event in draft.tail:
        if event.kind is Kind.HANDOFF and event.by_user:
            _link(database, number, event.name)


def _summarise(history: History, number: int, events: list[Event], modified: float) -> None:
    marks = history.column(number, "marks")
    logged = [event for event in events if event.kind is not Kind.REWIND]
    own = [event for event in logged if not event.inherited] or logged
    times = [
        event.time for event in own if event.time and abs(event.time - modified) < _DATED_YEARS
    ] or [modified]
    opening = history.database.value("SELECT opening FROM sessions WHERE number = ?", number)
    history.database.execute(
        """UPDATE sessions SET steps = ?1, prompts = ?2, compactions = ?3, opening = ?4,
        started = min(coalesce(started, ?5), ?5), updated = max(coalesce(updated, ?6), ?6)
        WHERE number = ?7""",
        (
            len(marks),
            blocks.count(marks, Kind.PROMPT),
            blocks.count(marks, Kind.COMPACTION),
            _opening(own, opening),
            min(times),
            max(times),
            number,
        ),
    )


def _opening(events: list[Event], earlier: str = "") -> str:
    """The first prompt that says something, as a title; else the first prompt or skill."""
    opening = earlier
    for event in events:
        if not says_nothing(opening):
            break
        is_bare_command = event.text.startswith("/") and " " not in event.text.strip()
        if event.kind in (Kind.PROMPT, Kind.TASK, Kind.GOAL) and not is_bare_command:
            title = title_from(event.text)
            if not opening or not says_nothing(title):
                opening = title
        elif event.kind is Kind.SKILL and event.name and not opening:
            opening = f"/{event.name}"
    return opening


def _retitle(database: Database, number: int, changes: list[Change]) -> None:
    """An earlier release may have made a poorer title from the same prompts."""
    events = [change for change in changes if isinstance(change, Event) and not change.inherited]
    database.execute(
        "UPDATE sessions SET opening = ?1 WHERE number = ?2 AND origin = '' AND ?1 != ''",
        (_opening(events), number),
    )


def _link(database: Database, number: int, packet: str) -> None:
    """A session that was prompted with a handoff packet descends from that packet's session."""
    database.execute(
        """UPDATE sessions SET origin = source.id,
        opening = iif(sessions.opening = '', source.title, sessions.opening)
        FROM packets JOIN listed AS source ON source.number = packets.session
        WHERE packets.id = ?1 AND purpose IN ('handoff', 'fork') AND source.number != ?2
        AND sessions.number = ?2 AND sessions.origin = ''""",
        (packet, number),
    )
