"""Todos: from the agent's own list, from an approved plan, and from the deliverables that a prompt names."""

import re
from collections.abc import Iterator

from sessions.effects.step import Effects
from sessions.language import headings as framing
from sessions.language.en.lexicon import MAKING, bare
from sessions.language.intent import is_order
from sessions.language.mentions import files_in
from sessions.language.model import CERTAIN, LIKELY
from sessions.language.normalize import own_words, plain
from sessions.language.rules import rule_score
from sessions.language.sentences import Sentence
from sessions.language.similarity import share, squeezed, terms
from sessions.language.text import veiled
from sessions.language.zh.lexicon import MAKING as MAKING_ZH
from sessions.ledger.evidence.counting import count_tests
from sessions.ledger.obligations.state import ObligationState, TrackedObligation
from sessions.model.events import Event, Status

MAX_ITEMS = 30
_AND = re.compile(
    rf",? (?:and then|and|then) (?={MAKING}\b)|[,;] (?={MAKING}\b)|[，；](?:并且?|然后|再)?|并且?(?=在|{MAKING_ZH})",
    re.IGNORECASE,
)
_WRITING = re.compile(
    r"(?:create|write|add|document|generate|save|produce|draft|update|put|export|output|record)\b"
)
_WRITING_ZH = re.compile(r"创建|新建|编写|生成|写[入到进在]?|保存|更新|记录|输出|补充")
_DESTINATION = re.compile(
    r"(?:^\S+|\b(?:in|into|to|as|at|called|named|file|script)|[在到至入进为建写成新个]) ?(?:an? |the |new )*[`@\"']*"
    r"(?:\./)?$"
)
_REFERENCE = re.compile(
    r"\b(?:for|of|from|like|see|using|based|about|that|which|similar|same|according)\b|参考|根据|按照"
)
_SPELLED = "one two three four five six seven eight nine ten 一 两 三 四 五 六 七 八 九 十"
_NUMBERS = {word: at % 10 + 1 for at, word in enumerate(_SPELLED.split())}
_TEST_COUNT = re.compile(
    rf"(?<![\w.#-])(\d{{1,3}}|{'|'.join(_NUMBERS)})(?: (?:[a-z-]+ ){{0,2}}(?:tests|test cases)\b| ?[个条].{{0,6}}测试)",
    re.ASCII,
)
_SPECIFIC = re.compile(r"\w\.\w|test|file|[测測]")  # It may name a file, or a number of tests.
_STILL_DUE = " more to write"
_STEP_HEADING = re.compile(
    r"(?i)(?:(?:step|phase|task|stage|part|change)\s*\d+|\d+[.):]\s|(?:步骤|步驟|阶段|階段|任务)\s*\d+|第.[步阶階])"
)
_STEPS = re.compile(r"(?i)\b(?:steps|tasks|todos?|deliverables)\b|步骤|步驟|任务")
_NO_STEPS = re.compile(
    r"(?i)verif|context|background|risk|question|assumption|option|alternativ|decision|reproduc|problem|finding|背景"
    r"|验证|驗證"
)


def take_list(owed: ObligationState, event: Event) -> None:
    """The agent's whole list, as it now stands."""
    held = {
        squeezed(entry.text): entry for entry in owed.live("todo") if entry.origin == "todo tool"
    }
    listed = {squeezed(todo.text): todo for todo in event.todos if todo.text.strip()}
    asked = {
        squeezed(each.text): each for each in owed.live("todo") if each.tests_due or each.awaited
    }
    added = [todo.text for words, todo in listed.items() if words not in held]
    for words, entry in held.items():
        never_listed = (
            entry.inherited_from and entry.shown_at == entry.step
        )  # A new list need not repeat these.
        if words not in listed and (not never_listed or _is_reworded(entry, added)):
            if entry.status == "open":
                reason = (
                    "reworded" if _is_reworded(entry, added) else "taken off the list unfinished"
                )
                owed.close(entry, "superseded", event.step, reason)
            owed.retire(entry)
    for entry in owed.live("todo") if added else ():
        if (
            entry.origin == "list"
            and entry.in_force
            and not entry.awaited
            and _is_reworded(entry, added)
        ):
            owed.close(entry, "superseded", event.step, "taken into the agent's own list")
    for words, todo in listed.items():
        if twin := asked.get(
            words
        ):  # The person's own item. What is written decides it, and not a tick.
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
            entry.status, entry.reason = (
                ("met", "ticked off") if done else ("superseded", "cancelled")
            )
            entry.decided_at = event.step


def take_deliverables(
    owed: ObligationState, event: Event, parsed: list[Sentence], source: str
) -> None:
    """The items of a plan or a list of orders, and single orders whose result a later step would show."""
    items = _steps(parsed) if source == "plan" else _orders(parsed)
    found = [(text, files, True) for text, files in items[:MAX_ITEMS]]
    if not (items and source == "plan"):
        taken = {text for text, _ in items}
        loose = (
            each.text
            for each in parsed[:60]
            if each.text not in taken and each.item not in ("heading", "ticked")
        )
        specific = (text for text in loose if _SPECIFIC.search(text))
        found += [
            (clause, _written(clause), False) for text in specific for clause in _clauses(text)
        ]
    for text, files, listed in found:
        due = _tests_due(text)
        if listed or files or due:
            for older in owed.live("todo"):
                if older.origin != "todo tool" and older.in_force and older.text == text:
                    owed.close(older, "superseded", event.step, "asked for again")
            entry = owed.add("todo", text, event, "list" if listed else "deliverable", source)
            entry.awaited = files
            entry.tests_due = due
            entry.tests = due
            entry.files = files[0] if len(files) == 1 and _written(text) else ""
            entry.owner = owed.goal.id if owed.goal else ""


def note_changes(owed: ObligationState, event: Event, effects: Effects) -> None:
    for entry in owed.live("todo"):
        if not (entry.awaited or entry.tests_due):
            continue
        changed = [f"/{change.path}".lower() for change in effects.changes]
        entry.awaited = [
            path for path in entry.awaited if not any(_is_same(each, path) for each in changed)
        ]
        if entry.tests_due and event.status is Status.OK:
            diffs = [change.diff for change in event.changes]
            if (
                written := sum(count_tests(diff, is_diff=True) for diff in diffs)
                if diffs
                else count_tests(event.text)
            ):
                entry.tests_due = max(entry.tests_due - written, 0)
                entry.reason = f"{entry.tests_due}{_STILL_DUE}"
        if not (entry.awaited or entry.tests_due):
            entry.status = "met"
            entry.decided_at = event.step
            entry.reason = "written"
            entry.in_progress = False


def inherit_progress(entry: TrackedObligation, reason: str) -> None:
    """Go on following a deliverable that another session began. `reason` is what its ledger said of it."""
    if entry.source:
        entry.origin = "deliverable"
        entry.awaited = [entry.files] if entry.files else []
        begun = reason.endswith(_STILL_DUE)
        entry.tests_due = int(reason.removesuffix(_STILL_DUE)) if begun else entry.tests
        entry.reason = reason if begun else ""
    else:
        entry.origin = "todo tool"


def _is_same(changed: str, named: str) -> bool:
    named = "/" + named.lower().replace("\\", "/").lstrip("~./")
    return changed.replace("/.", "/").endswith(named.replace("/.", "/")) or named.endswith(changed)


def _is_reworded(entry: TrackedObligation, texts: list[str]) -> bool:
    own = terms(entry.text)
    return any(max(share(own, terms(text)), share(terms(text), own)) >= 0.6 for text in texts)


def _steps(parsed: list[Sentence]) -> list[tuple[str, list[str]]]:
    """A plan's numbered headings, else its numbered items, else its orders. Each comes with the files that it names."""
    headings = [
        each for each in parsed if each.item == "heading" and _STEP_HEADING.match(each.text)
    ]
    headings = [each for each in headings if not _NO_STEPS.search(each.text)]
    if len(headings) > 1:
        return [
            (each.text, files_in(each.text)) for each in headings if each.depth == headings[0].depth
        ]
    items = list(filter(_may_be_step, parsed))
    orders = [
        each
        for each in items
        if each.item == "open" or is_order(each.text) or _STEPS.search(each.heading)
    ]
    chosen = [each for each in orders if each.item != "bullet"] or orders
    return [(each.text, _written(each.text)) for each in chosen if rule_score(each.text) < CERTAIN]


def _orders(parsed: list[Sentence]) -> list[tuple[str, list[str]]]:
    """The items of a prompt's list, if it is a list of things to do."""
    items = list(filter(_may_be_step, parsed))
    orders = [
        each
        for each in items
        if each.item == "open" or (is_order(each.text) and rule_score(each.text) < LIKELY)
    ]
    return (
        [(each.text, _written(each.text)) for each in orders]
        if len(orders) > max(len(items) / 2, 1)
        else []
    )


def _may_be_step(item: Sentence) -> bool:
    outermost = item.item in ("open", "number", "bullet") and not item.depth
    return outermost and not framing.section(item.heading) and not _NO_STEPS.search(item.heading)


def _clauses(sentence: str) -> Iterator[str]:
    if framing.is_question(own_words(sentence)) or sentence.endswith((":", "：")):
        return
    start = 0
    for joint in _AND.finditer(veiled(sentence)):
        yield sentence[start : joint.start()]
        start = joint.end()
    yield sentence[start:]


def _is_writing(clause: str) -> bool:
    words = own_words(clause)
    ordered = _WRITING.match(bare(words)) or (
        _WRITING_ZH.search(words) and not re.search("不|别|勿|禁|已|了|如果", words)
    )
    return bool(ordered) and not re.search(
        r"\b(?:if|when|whenever|unless|each time|always)\b", words
    )


def _written(clause: str) -> list[str]:
    """The file that an order says to write, as opposed to one that it only refers to."""
    for path in files_in(clause):
        before = bare(plain(clause[: clause.find(path)]))
        if _is_writing(clause) and _DESTINATION.search(before) and not _REFERENCE.search(before):
            names_subject = re.search(r"\btests?\b|测试", before) and "test" not in path.lower()
            return [] if names_subject else [path]
    return []


def _tests_due(clause: str) -> int:
    count = (
        _TEST_COUNT.search(plain(clause))
        if "test" in clause or "测" in clause or "測" in clause
        else None
    )
    return (_NUMBERS.get(count[1]) or int(count[1])) if count and _is_writing(clause) else 0
