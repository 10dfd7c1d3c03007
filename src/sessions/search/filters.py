"""What `agent:`, `since:` and the other filters select, and the values that they offer."""

import os

from sessions.model import periods
from sessions.model.text import folder_name
from sessions.search import layout
from sessions.search.postings import Postings, phrase
from sessions.search.query import FILTERS, Filter
from sessions.search.words import composed, decomposed, tokens
from sessions.store import listing
from sessions.store.database import Database

PLACES = {
    "prompts": {layout.PROMPT},
    "replies": {layout.REPLY},
    "commands": {layout.COMMAND},
    "edits": {layout.EDIT, layout.DIFF},
    "output": {layout.OUTPUT},
    "title": {layout.TITLE},
}
# What `has:` takes from a session's badges. A test holds it to `model.ledger.FindingKind`,
# which is too slow for a search to import.
FINDINGS = (
    "alarm",
    "warning",
    "open-items",
    "broken-rule",
    "false-claim",
    "weakened-test",
    "stale-check",
    "flaky-check",
    "unchecked-commit",
    "loop",
    "failing-check",
    "dropped",
    "redone",
    "overwritten",
    "unchecked",
)
_COLUMN_FINDINGS = ("compaction", "archived")
_FIELDS = ("agent", "project", "branch")


class Selector:
    """Applies filters.

    One with a value that means nothing selects nothing, and `notes` says why.
    """

    def __init__(self, history: Database, index: Database) -> None:
        self._history = history
        self._index = index
        self.notes: list[str] = []

    def sessions(self, filters: list[Filter]) -> set[int] | None:
        """The sessions that pass the filters, or None when nothing is filtered.

        Two filters of one name are alternatives, except `has:` and `file:`.
        """
        groups: dict[object, set[int]] = {}
        for place, (name, values, negated) in enumerate(filters):
            if name != "in":
                chosen = set().union(*(self._select(name, value) for value in values))
                group = groups.setdefault(
                    place if negated or name in ("has", "file") else name, set()
                )
                group |= self._where("any") - chosen if negated else chosen
        return set.intersection(*groups.values()) if groups else None

    def roles(self, filters: list[Filter]) -> frozenset[int] | None:
        wanted: set[int] = set()
        barred: set[int] = set()
        places = [given for given in filters if given.name == "in"]
        for _, values, negated in places:
            for value in values:
                (barred if negated else wanted).update(
                    PLACES.get(self._named("in", value, [*PLACES]), ())
                )
        if all(place.negated for place in places):
            wanted = set(layout.ROLES)
        return frozenset(wanted - barred) if places else None

    def _select(self, name: str, value: str) -> set[int]:
        if name == "file":
            return self._touching(value)
        if name == "has":
            return self._having(self._named(name, value, [*FINDINGS, *_COLUMN_FINDINGS]))
        if name in ("since", "until"):
            return self._dated(name, value)
        spellings = {composed(value), decomposed(value)}  # A Mac may store a name either way.
        if name == "project":
            return set().union(*map(self._in_project, spellings))
        found = set().union(*(self._where(name, spelt) for spelt in spellings))
        if not found and (known := _values(self._history, name)):
            self.notes.append(f"No session has that {name}. There are {', '.join(known[:8])}.")
        return found

    def _in_project(self, value: str) -> set[int]:
        """A project's sessions, with those that moved into it or date from before a rename."""
        folder = ""
        if value.startswith((".", "~")) or os.path.isabs(value):
            from sessions.projects import project_of

            value = project_of(os.path.abspath(os.path.expanduser(value)))
            folder = value
        found = self._where("named project", value)
        for former in self._former_names(folder, value):
            found |= self._where("began in", former)
        return found or self._where("project", value)

    def _former_names(self, folder: str, name: str) -> list[str]:
        """The earlier paths of a renamed project.

        With only a name, the project may lie beside any that is gone, or be the current one.
        """
        from sessions.projects import is_local, top_of

        projects = listing.projects(self._history)
        gone = [path for path in projects if is_local(path) and not os.path.isdir(path)]
        places = {folder}
        if not folder:
            known = [*projects, top_of(os.getcwd())]
            places = {path for path in known if folder_name(path).lower() == name.lower()}
            places |= {os.path.join(os.path.dirname(path), name) for path in gone}
        places = set(filter(os.path.isdir, places)) if gone else set()
        if not places:
            return []

        from sessions.ingest.latest import former_projects
        from sessions.store.history import History

        history = History(self._history)
        return [former for place in places for former in former_projects(history, place)]

    def _dated(self, name: str, value: str) -> set[int]:
        period = periods.period(value.lower())
        if period is None:
            self.notes.append(
                f"{name}: takes an age such as 3d or 2w, today, yesterday, "
                "or a date such as 2026-05-31."
            )
            return set()
        return (
            self._where("since", period[0]) if name == "since" else self._where("until", period[1])
        )

    def _having(self, finding: str) -> set[int]:
        if finding in _COLUMN_FINDINGS:
            return self._where(finding)

        from sessions.ledger.badges import known_badges
        from sessions.store.handoffs import handed_on
        from sessions.store.history import History

        badges = known_badges(History(self._history))
        if unknown := len(self._where("top") - badges.keys()):
            self.notes.append(f"has: leaves out {unknown:,} sessions that are not analysed yet.")
        having = {session for session, counts in badges.items() if counts.has(finding)}
        if finding == "open-items":  # What a session handed on, its heir owes.
            having -= handed_on(History(self._history))
        return having

    def _touching(self, path: str) -> set[int]:
        from sessions.search.touching import changed_by_checkpoints, changes_file

        if not tokens(path):
            return set()
        tail = path.replace("\\", "/").removeprefix("./").rstrip("/")
        # A log may hold a relative path, so look for the last part and compare afterwards.
        name = tokens(tail.rpartition("/")[2]) or tokens(tail)
        postings = Postings(self._index, [layout.TALK], frozenset({layout.EDIT, layout.COMMAND}))
        documents = postings.listed(layout.TALK, phrase(name))
        sessions = changed_by_checkpoints(self._history, tail)
        # Edits first: they are quicker to judge than commands.
        for document in sorted(documents, key=layout.role_of, reverse=True):
            session = document >> layout.SESSION_SHIFT
            if session not in sessions and changes_file(self._history, self._index, document, tail):
                sessions.add(session)
        return sessions

    def _named(self, name: str, value: str, choices: list[str]) -> str:
        typed = value.lower().replace("_", "-")
        if typed in choices:
            return typed
        # A longer word will do too, as `outputs` does, but a choice that was begun comes first.
        begun = [choice for choice in choices if choice.startswith(typed)]
        alike = [choice for choice in choices if typed.startswith(choice[:4])]
        chosen = next(iter(begun + alike), "")
        if not chosen:
            self.notes.append(f"{name}: takes one of {', '.join(choices)}.")
        return chosen

    def _where(self, condition: str, *parameters: object) -> set[int]:
        return listing.matching(self._history, condition, *parameters)


def completions(history: Database, text: str) -> list[str]:
    """Whole queries that finish the filter at the end of `text`, likeliest first."""
    word = text.rpartition(" ")[2].removeprefix("-")
    name, colon, begun = word.lower().partition(":")
    if not colon:
        return [
            f"{text}{known[len(name) :]}:"
            for known in FILTERS
            if len(name) > 1 and known.startswith(name)
        ]
    head = text[: len(text) - len(begun)]
    values = (f'"{value}"' if " " in value else value for value in _values(history, name))
    return [
        head + value
        for value in values
        if value.lower().startswith(begun) and value.lower() != begun
    ]


def _values(history: Database, name: str) -> list[str]:
    if name in _FIELDS:
        values = listing.recent_values(history, name)
        return list(dict.fromkeys(map(folder_name, values) if name == "project" else values))
    fixed = {
        "in": [*PLACES],
        "has": [*FINDINGS, *_COLUMN_FINDINGS],
        "since": [*periods.EXAMPLES],
        "until": [*periods.EXAMPLES],
    }
    return fixed.get(name, [])
