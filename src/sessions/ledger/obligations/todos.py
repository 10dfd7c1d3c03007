"""Todos: from the agent's own list, an approved plan, and the deliverables that a prompt names."""

from sessions.effects.step import Effects
from sessions.language import deliverables
from sessions.language import headings as framing
from sessions.language.deliverables import files_to_write
from sessions.language.intent import is_order
from sessions.language.mentions import files_in
from sessions.language.model import CERTAIN, LIKELY
from sessions.language.rules import rule_score
from sessions.language.sentences import Sentence
from sessions.language.similarity import bare_text, share, terms
from sessions.ledger.evidence.counting import count_tests
from sessions.ledger.obligations.state import ObligationState, TrackedObligation
from sessions.model.events import Event, Status

MAX_ITEMS = 30
_STILL_DUE = " more to write"


def take_list(owed: ObligationState, event: Event) -> None:
    """The agent's whole list, as it now stands."""
    held = {
        bare_text(entry.text): entry for entry in owed.live("todo") if entry.origin == "todo tool"
    }
    listed = {bare_text(todo.text): todo for todo in event.todos if todo.text.strip()}
    asked = {
        bare_text(entry.text): entry
        for entry in owed.live("todo")
        if entry.tests_due or entry.awaited
    }
    added = [todo.text for words, todo in listed.items() if words not in held]
    for words, entry in held.items():
        # A new list need not repeat these.
        never_listed = entry.inherited_from and entry.shown_at == entry.step
        if words not in listed and (not never_listed or _is_reworded(entry, added)):
            if entry.status == "open":
                reason = (
                    "reworded" if _is_reworded(entry, added) else "taken off the list unfinished"
                )
                owed.close(entry, "superseded", event.step, reason)
            owed.retire(entry)
    for entry in owed.live("todo"):
        if (
            added
            and entry.origin == "list"
            and entry.in_force
            and not entry.awaited
            and _is_reworded(entry, added)
        ):
            owed.close(entry, "superseded", event.step, "taken into the agent's own list")
    for words, todo in listed.items():
        twin = asked.get(words)
        if twin:  # The person's own item. What is written decides it, and not a tick.
            twin.shown_at = event.step
            twin.in_progress = todo.status == "in_progress"
            continue
        entry = held.get(words) or owed.add("todo", todo.text, event)
        entry.origin = "todo tool"
        entry.shown_at = event.step
        entry.in_progress = todo.status == "in_progress"
        entry.owner = entry.owner or (owed.goal.id if owed.goal else "")
        if todo.status in ("pending", "in_progress"):
            entry.status = "open"
            entry.decided_at = None
            entry.reason = ""
        elif entry.status == "open":
            done = todo.status == "completed"
            entry.status = "met" if done else "superseded"
            entry.reason = "ticked off" if done else "cancelled"
            entry.decided_at = event.step


def take_deliverables(
    owed: ObligationState, event: Event, parsed: list[Sentence], source: str
) -> None:
    """The items of a plan or a list of orders, and single orders whose result a step would show."""
    items = _steps(parsed) if source == "plan" else _orders(parsed)
    found = [(text, files, True) for text, files in items[:MAX_ITEMS]]
    if not (items and source == "plan"):
        taken = {text for text, _ in items}
        loose = (
            sentence.text
            for sentence in parsed[:60]
            if sentence.text not in taken and sentence.item not in ("heading", "ticked")
        )
        specific = (text for text in loose if deliverables.may_name_deliverable(text))
        found += [
            (clause, files_to_write(clause), False)
            for text in specific
            for clause in deliverables.orders_in(text)
        ]
    for text, files, listed in found:
        due = deliverables.tests_to_write(text)
        if listed or files or due:
            for older in owed.live("todo"):
                if older.origin != "todo tool" and older.in_force and older.text == text:
                    owed.close(older, "superseded", event.step, "asked for again")
            entry = owed.add(
                "todo", text, event, origin="list" if listed else "deliverable", source=source
            )
            entry.awaited = files
            entry.tests_due = due
            entry.tests = due
            entry.files = files[0] if len(files) == 1 and files_to_write(text) else ""
            entry.owner = owed.goal.id if owed.goal else ""


def note_changes(owed: ObligationState, event: Event, effects: Effects) -> None:
    for entry in owed.live("todo"):
        if not (entry.awaited or entry.tests_due):
            continue
        changed = [f"/{change.path}".lower() for change in effects.changes]
        entry.awaited = [
            path for path in entry.awaited if not any(_is_same(name, path) for name in changed)
        ]
        if entry.tests_due and event.status is Status.OK:
            written = _tests_written(event)
            if written:
                entry.tests_due = max(entry.tests_due - written, 0)
                entry.reason = f"{entry.tests_due}{_STILL_DUE}"
        if not (entry.awaited or entry.tests_due):
            entry.status = "met"
            entry.decided_at = event.step
            entry.reason = "written"
            entry.in_progress = False


def inherit_progress(entry: TrackedObligation, reason: str) -> None:
    """Go on following a deliverable that another session began. `reason` is from its ledger."""
    if entry.source:
        entry.origin = "deliverable"
        entry.awaited = [entry.files] if entry.files else []
        begun = reason.endswith(_STILL_DUE)
        entry.tests_due = int(reason.removesuffix(_STILL_DUE)) if begun else entry.tests
        entry.reason = reason if begun else ""
    else:
        entry.origin = "todo tool"


def _tests_written(event: Event) -> int:
    if event.changes:
        return sum(count_tests(change.diff, is_diff=True) for change in event.changes)
    return count_tests(event.text)


def _is_same(changed: str, named: str) -> bool:
    named = "/" + named.lower().replace("\\", "/").lstrip("~./")
    return changed.replace("/.", "/").endswith(named.replace("/.", "/")) or named.endswith(changed)


def _is_reworded(entry: TrackedObligation, texts: list[str]) -> bool:
    own = terms(entry.text)
    return any(max(share(own, terms(text)), share(terms(text), own)) >= 0.6 for text in texts)


def _steps(parsed: list[Sentence]) -> list[tuple[str, list[str]]]:
    """A plan's numbered headings, else its numbered items, else its orders, with their files."""
    headings = [
        sentence
        for sentence in parsed
        if sentence.item == "heading" and deliverables.is_step(sentence.text)
    ]
    if len(headings) > 1:
        return [
            (sentence.text, files_in(sentence.text))
            for sentence in headings
            if sentence.depth == headings[0].depth
        ]
    items = list(filter(_may_be_step, parsed))
    orders = [
        sentence
        for sentence in items
        if sentence.item == "open"
        or is_order(sentence.text)
        or deliverables.heads_steps(sentence.heading)
    ]
    chosen = [sentence for sentence in orders if sentence.item != "bullet"] or orders
    return [
        (sentence.text, files_to_write(sentence.text))
        for sentence in chosen
        if rule_score(sentence.text) < CERTAIN
    ]


def _orders(parsed: list[Sentence]) -> list[tuple[str, list[str]]]:
    """The items of a prompt's list, if it is a list of things to do."""
    items = list(filter(_may_be_step, parsed))
    orders = [
        sentence
        for sentence in items
        if sentence.item == "open"
        or (is_order(sentence.text) and rule_score(sentence.text) < LIKELY)
    ]
    return (
        [(sentence.text, files_to_write(sentence.text)) for sentence in orders]
        if len(orders) > max(len(items) / 2, 1)
        else []
    )


def _may_be_step(item: Sentence) -> bool:
    outermost = item.item in ("open", "number", "bullet") and not item.depth
    return (
        outermost
        and not framing.section(item.heading)
        and not deliverables.heads_no_steps(item.heading)
    )
