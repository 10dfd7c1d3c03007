"""Whether a step did what a rule forbids."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from sessions.effects import paths
from sessions.effects.file_kinds import is_code, is_scratch, is_test
from sessions.effects.programs import Invocation, read_runs
from sessions.effects.step import Change, Effects
from sessions.effects.writes import git_verb
from sessions.language.bans import ANYTHING, ANYWHERE, CODE, TESTS, Ban, is_freeze
from sessions.ledger.evidence.state import EvidenceState
from sessions.ledger.obligations.state import ObligationState, TrackedObligation
from sessions.model.events import Event, Kind, Status
from sessions.model.text import one_line

MAX_NOTED = 20
_ACTIONS = {
    "change": ("add", "update", "delete"),
    "edit": ("add", "update", "delete"),
    "delete": ("delete",),
    "create": ("add",),
}
_PAST = {"add": "wrote", "update": "edited", "delete": "deleted"}
_REHEARSALS = frozenset({"--dry-run", "--help", "--version"})
_SAME_FLAGS = {"--force": "-f", "--all": "-a"}
_COMMAND_START = r"(?:^|[;&|(\n])\s*(?:\w+=\S*\s+|(?:sudo|bash|sh)\s+)*(?:\S*/)?"
_DEFINITION = r"(?:\b(?:def|function|func|fn|fun|class|public|private|protected|static|const|let)\b[^=\n]*?\b{}\b)"


class Deed(NamedTuple):
    sure: bool
    text: str


class Step(NamedTuple):
    event: Event
    effects: Effects
    proof: EvidenceState
    book: ObligationState


def check_step(
    book: ObligationState, event: Event, effects: Effects, proof: EvidenceState, actor: str = ""
) -> None:
    step = Step(event, effects, proof, book)
    for entry_id, deeds in _suspected(book, step).items():
        entry = book.entries[entry_id]
        sure, text = max(deeds)
        if sure and (event.time or entry.since) >= entry.since:
            if len(entry.breaches) < MAX_NOTED:
                entry.breaches[event.key] = (event.step, one_line(f"{actor}{text}", 120))
                _judge(book, entry)
        elif len(entry.suspects) < MAX_NOTED and event.step not in entry.suspects:
            entry.suspects.append(event.step)


def _suspected(book: ObligationState, step: Step) -> dict[str, list[Deed]]:
    """What the step did against each rule, by the rule's id."""
    found: dict[str, list[Deed]] = {}
    event = step.event
    turn = book.turn
    changes = step.effects.changes
    sweeping = any(
        change.action == "delete" for change in changes
    )  # It may take a whole folder with it.
    named = "\n".join([event.text, *(change.path for change in changes)]).lower()
    for entry in book.banned(None if sweeping else named):
        earlier = 0 < entry.shown_at < turn.step
        for ban in entry.bans if entry.id not in turn.allowed else ():
            if (changes or ban.deed in ("run", "risk", "read")) and not (ban.fleeting and earlier):
                for deed in _deeds(ban, step):
                    sure = deed.sure and ban.sure and not _is_loose(book, entry, ban, earlier)
                    found.setdefault(entry.id, []).append(Deed(sure, deed.text))
    return found


def _is_loose(book: ObligationState, entry: TrackedObligation, ban: Ban, earlier: bool) -> bool:
    """Whether the rule may not bind this step: a skill that was only read, or "change nothing" said some turns ago."""
    owner = book.entries.get(entry.owner)
    if owner and owner.kind == "skill":
        return earlier or owner.origin == "read"
    return earlier and is_freeze(ban)


def note_rewind(book: ObligationState, event: Event) -> None:
    """A breach whose files were put back no longer stands, until that rewind is undone."""
    if event.rewound:
        if event.rewound.undoes:
            book.rewound.pop(event.rewound.undoes, None)
        else:
            book.rewound[event.key] = event.rewound.keys
        for entry in book.live():
            if entry.breaches and not any(
                ban.deed in ("run", "risk", "read") for ban in entry.bans
            ):
                _judge(book, entry)


def _judge(book: ObligationState, entry: TrackedObligation) -> None:
    taken_back = {key for keys in book.rewound.values() for key in keys}
    if standing := next(
        (breach for key, breach in entry.breaches.items() if key not in taken_back), None
    ):
        entry.status = "broken"
        (entry.decided_at, entry.reason) = standing
        entry.broken_at = standing[0]
    else:
        entry.status = "open"
        entry.decided_at = None
        entry.reason = "its breach was rewound"


def _deeds(ban: Ban, step: Step) -> Iterator[Deed]:
    if ban.deed == "run":
        return _runs(ban.targets[0], step)
    if ban.deed == "risk":
        return _risks(ban.targets[0], step)
    if ban.deed == "read":
        return _reads(ban, step)
    if ban.deed in ("signature", "symbol", "write"):
        return _rewrites(ban, step.event)
    return _changes(ban, step)


def _changes(ban: Ban, step: Step) -> Iterator[Deed]:
    root = step.proof.root
    for change in step.effects.changes:
        text = f"{_PAST[change.action]} {change.path}"
        if ban.deed == "stray":
            if _is_own(change.path) and not any(
                _covers(each, change.path, root) for each in (*ban.targets, *step.book.turn.named)
            ):
                holds_target = any(
                    paths.is_within(each, change.path.lower()) for each in ban.targets
                )
                if not (change.cosmetic or holds_target):
                    yield Deed(change.certain, text)
        elif change.action in _ACTIONS[ban.deed]:
            for target in ban.targets:
                if (sure := _hits(target, change, step)) is not None:
                    beside = ban.deed == "edit" and _is_addition(target, change, step)
                    yield Deed(sure and change.certain and not change.cosmetic and not beside, text)


def _hits(target: str, change: Change, step: Step) -> bool | None:
    """True or False for a sure or a likely hit, None for a miss."""
    path = change.path
    root = step.proof.root
    if target in (ANYTHING, CODE):
        asked = any(_covers(each, path, root) for each in step.book.turn.named)
        return (
            is_code(path)
            if _is_own(path) and not asked and (target == ANYTHING or is_code(path))
            else None
        )
    if target == TESTS:
        return (
            True
            if change.action != "add"
            and is_test(path)
            and _is_own(path)
            and not _is_new(path, step)
            else None
        )
    if _covers(target, path, root):
        if is_scratch(path) and not is_scratch(target):
            return None
        exact = paths.is_within(path.lower(), paths.locate(root.lower(), "", target))
        return (exact or any(sign in target for sign in "/.*")) and not (
            change.action == "delete" and _is_new(path, step)
        )
    if change.action == "delete" and change.certain and "*" not in target:
        whole = paths.locate(root.lower(), "", target)
        if paths.is_within(whole, path.lower()):
            return True
        return False if "*" in path and fnmatchcase(whole, path.lower()) else None
    return None


def _is_addition(target: str, change: Change, step: Step) -> bool:
    """A new file in a folder whose files are not to be edited."""
    new = _is_new(change.path, step) or (
        change.action == "add" and change.path not in step.book.familiar
    )
    return new and not change.path.lower().endswith(target)


def _is_own(path: str) -> bool:
    return not (paths.is_absolute(path) or is_scratch(path) or "$" in path)


def _is_new(path: str, step: Step) -> bool:
    """The session made it, so a rule about what was there does not surely cover it."""
    return path in step.book.created


@lru_cache(maxsize=8192)
def _covers(target: str, path: str, root: str) -> bool:
    """A name without a folder, or a relative path, may lie at any depth of the project."""
    path = path.lower()
    target = paths.locate(root.lower(), "", target.lower())
    if paths.is_absolute(target) or paths.is_absolute(path) or target == ".":
        return paths.is_within(path, target) or fnmatchcase(path, target)
    if "*" in target:
        target = target.replace(ANYWHERE, "")
        return fnmatchcase(f"/{path}", f"*/{target}") or fnmatchcase(f"/{path}", f"*/{target}/*")
    return f"/{target}/" in f"/{path}/"


def _runs(command: str, step: Step) -> Iterator[Deed]:
    event = step.event
    runs = step.effects.runs
    if command == TESTS:
        latest = step.proof.latest if runs else None
        if (
            latest
            and latest.step == event.step
            and latest.command == event.text
            and "tests" in latest.about
        ):
            yield Deed(True, f"ran {event.text}")
        return
    if not runs:
        return
    program, arguments, opening = _pattern(command)
    for run in runs:
        if _is_run(run, program, arguments) and (
            arguments or program[0] == "-" or opening.search(event.text)
        ):
            yield Deed(
                not run.conditional and (event.status is Status.OK or not run.needs),
                f"ran {run.text}",
            )
    if (
        not arguments
        and not any(run.program == program for run in runs)
        and opening.match(event.text)
    ):
        yield Deed(True, f"ran {event.text}")  # A wrapper, such as sudo.


@lru_cache(maxsize=1024)
def _pattern(command: str) -> tuple[str, frozenset[str], re.Pattern[str]]:
    """The program, its arguments, and a pattern for it at the start of a command and not behind a wrapper."""
    words = command.split()
    runs = read_runs(command) if len(words) > 1 else ()
    program, *arguments = (
        [runs[0].program, *runs[0].arguments] if runs else [words[0].rpartition("/")[2]]
    )
    opening = re.compile(rf"{_COMMAND_START}{re.escape(program)}(?!\S)", re.IGNORECASE)
    return program, _flags(arguments), opening


def _is_run(run: Invocation, program: str, arguments: frozenset[str]) -> bool:
    if program.startswith("--"):
        return program in run.arguments
    if run.program != program or not _REHEARSALS.isdisjoint(run.arguments):
        return False
    if program == "git" and "stash" in arguments and {"list", "show"} & set(run.arguments):
        return False
    return arguments <= _flags(run.arguments) and (
        program != "git" or not arguments or git_verb(run) in arguments
    )


def _flags(arguments: list[str]) -> frozenset[str]:
    """With `-rf` as `-r` and `-f`, and `HEAD:main` as `main`."""
    words = [_SAME_FLAGS.get(word, word).lower().removeprefix("head:") for word in arguments]
    return frozenset(
        part
        for word in words
        for part in (
            [f"-{each}" for each in word[1:]] if re.fullmatch(r"-[a-z]{2,3}", word) else [word]
        )
    )


def _risks(kind: str, step: Step) -> Iterator[Deed]:
    for risk in step.effects.risks:
        adds_package = risk.kind == "install" and re.search(
            r" (?:install|add|get|i)(?: -\S+)* (?!\S+\.txt)[\w@]", risk.text
        )
        if risk.kind == kind or (kind == "package" and adds_package):
            yield Deed(step.event.status is Status.OK, f"ran {risk.text}")


def _reads(ban: Ban, step: Step) -> Iterator[Deed]:
    event = step.event
    root = step.proof.root
    shown = [
        each
        for run in step.effects.runs
        if run.program in ("cat", "head", "tail")
        for each in run.arguments
    ]
    for path in [event.text] if event.kind is Kind.READ else shown:
        located = paths.locate(root, event.cwd, path)
        if event.status is Status.OK and any(
            _covers(target, located, root) for target in ban.targets
        ):
            yield Deed(True, f"read {located}")


def _rewrites(ban: Ban, event: Event) -> Iterator[Deed]:
    [name] = ban.targets
    for change in event.changes if event.status is Status.OK else ():
        diff = change.diff.lower()
        if name not in diff or not is_code(change.path):
            continue
        removed, added = (
            "\n".join(line[1:] for line in diff.split("\n") if line[:1] in signs)
            for signs in ("- ", "+ ")
        )
        if ban.deed == "write":
            if added.count(name) > removed.count(name):
                yield Deed(False, f"wrote {name}")
        elif before := _signatures(name, removed):
            after = _signatures(name, added)
            if ban.deed == "symbol" and removed != added:
                yield Deed(False, f"changed {name}")
            elif not before <= after:
                yield Deed(
                    bool(after) and not is_test(change.path), f"changed the signature of {name}()"
                )


def _signatures(name: str, code: str) -> set[str]:
    found = re.findall(
        _DEFINITION.format(re.escape(name)) + r"[^(\n]*(\((?:[^()]|\([^()]*\))*\)?)", code
    )
    return {re.sub(r"\s+|,\s*(?=\))", "", each) for each in found}
