"""Skills, and the rules inside them and inside files such as AGENTS.md, as the log shows them."""

import re
from functools import lru_cache

from sessions.effects import paths
from sessions.effects.step import Effects
from sessions.indexers import registry
from sessions.language.bans import bans_in
from sessions.language.intent import is_chore
from sessions.language.rules import rules_in
from sessions.ledger.obligations.lifting import excuse_if_asked
from sessions.ledger.obligations.state import ObligationState, Origin, TrackedObligation
from sessions.model.events import Event, Kind, Status

MAX_RULES = 120  # From one file.
_SKILL_FILE = "SKILL.md"
_RULE_FILE = re.compile(r"(?:^|[/\\])(?:SKILL|AGENTS|CLAUDE)\.md$")
_LINE_NUMBER = re.compile(r"^ *\d+(?:→|\t|\| ?|: )", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A\s*---\n.*?\n---\n", re.DOTALL)
_PAGERS = frozenset({"cat", "sed", "head", "nl", "get-content", "type"})


def take_skill(book: ObligationState, event: Event, name: str, path: str, body: str) -> None:
    skill = next((each for each in book.live("skill") if each.text == name), None)
    reattached = (
        book.unjudged
        and book.turn.step < book.boundaries[-1].step
        and name not in book.turn.command
    )
    if (
        reattached
        and not skill
        and any(each.kind == "skill" and each.text == name for each in book.entries.values())
    ):
        return  # After a compaction, an agent may give back skills whose requests are long over.
    skill = skill or book.add("skill", name, event, source=path or f"skill {name}")
    skill.shown_at = event.step
    if not reattached:
        skill.origin = "" if event.kind is Kind.SKILL else "read"
        skill.owner = (
            book.goal.id if book.goal and book.turn.serves_goal and not is_chore(name) else ""
        )
    for entry in _take_rules(book, event, skill.source, body, "", whole=event.kind is Kind.SKILL):
        entry.owner = skill.id


def take_instructions(book: ObligationState, event: Event, root: str) -> None:
    """Agents load the files of the session's folder, and of those above it, again after every compaction."""
    located = paths.locate(root, "", event.path)
    nested = not paths.is_absolute(located) and "/" in located and not located.startswith(".")
    _take_rules(
        book,
        event,
        event.path or event.name or "instructions",
        event.text,
        "nested file" if nested else "standing file",
    )


def take_read(book: ObligationState, event: Event, effects: Effects, root: str, agent: str) -> None:
    """A file of rules that the model opened by itself."""
    path = event.text
    if event.kind is Kind.COMMAND:
        [run] = effects.runs if len(effects.runs) == 1 else [None]
        named = (
            [each for each in run.arguments if each.endswith(".md")]
            if run and run.program in _PAGERS
            else []
        )
        path = (
            paths.join(run.folder, named[0]) if run and len(named) == 1 and not run.outputs else ""
        )
    if event.status is not Status.OK or not _RULE_FILE.search(path):
        return
    path = paths.join(paths.join(root, event.cwd), path)
    body = _LINE_NUMBER.sub("", event.output)
    if path.endswith(_SKILL_FILE):
        take_skill(book, event, path.rsplit("/", 2)[-2] if "/" in path else path, path, body)
    elif paths.is_within(located := paths.locate(root, "", path), "."):
        loaded = agent in registry.names() and located in registry.agent(agent).rule_files
        _take_rules(
            book, event, path, body, "standing file" if loaded else "nested file", whole=False
        )


def note_changes(book: ObligationState, event: Event, effects: Effects) -> None:
    """A skill that the session edits was opened as material, and not in order to be followed."""
    for change in effects.changes:
        for skill in book.live("skill") if change.path.endswith(_SKILL_FILE) else ():
            if skill.source.endswith(change.path):
                end_skill(book, skill, event.step, "opened to be edited")


def end_skill(book: ObligationState, skill: TrackedObligation, step: int, reason: str) -> None:
    for entry in (*book.owned_by(skill), skill):
        book.close(entry, "superseded", step, reason)


def _take_rules(
    book: ObligationState, event: Event, source: str, body: str, origin: Origin, whole: bool = True
) -> list[TrackedObligation]:
    """A file that is shown again keeps the rules that it still holds. Part of a file ends none."""
    texts = _rules_of(body)
    held = {entry.text: entry for entry in book.live("rule")}
    for older in held.values() if whole and body else ():
        if older.source == source and older.text not in texts:
            book.close(older, "superseded", event.step, "no longer in its file")
    added = []
    for text in texts:
        if entry := held.get(text):
            entry.shown_at = event.step
            entry.origin = origin if origin == "standing file" else entry.origin
        else:
            added.append(entry := book.add("rule", text, event, origin, source))
            book.forbid(entry, list(bans_in(text)))
            excuse_if_asked(book, entry)
    return added


@lru_cache(maxsize=256)
def _rules_of(body: str) -> tuple[str, ...]:
    return tuple(
        rule.text for rule in rules_in(_FRONT_MATTER.sub("", body), document=True)[:MAX_RULES]
    )
