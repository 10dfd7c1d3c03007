"""What the model could still see after a compaction, and what a subagent was never told."""

from collections.abc import Iterable

from sessions.language.lifting import is_standing
from sessions.language.prohibition import is_prohibition
from sessions.language.sentences import sentences
from sessions.language.similarity import Context, Fate
from sessions.ledger.corrections import PIN
from sessions.ledger.evidence.state import EvidenceState
from sessions.ledger.obligations.breaches import MAX_NOTED
from sessions.ledger.obligations.state import ObligationState, TrackedObligation
from sessions.model.events import Compaction, Event, Kind
from sessions.model.ledger import CompactionResult
from sessions.store import blocks
from sessions.store.history import History

# What an agent may put back before the model's first move.
GIVEN_BACK = frozenset(
    {Kind.CONTEXT, Kind.INSTRUCTIONS, Kind.SKILL, Kind.TODOS, Kind.GOAL, Kind.PLAN}
)
_WORDY = (
    *GIVEN_BACK,
    Kind.PROMPT,
    Kind.ANSWER,
    Kind.TASK,
    Kind.REPLY,
    Kind.COMPACTION,
    Kind.HANDOFF,
)
_SUMMARY_CHARS = 20_000


def open_boundary(
    book: ObligationState, proof: EvidenceState, event: Event, over: set[str]
) -> None:
    """Until it is judged, all that was open is "unknown".

    `over` has the ids of what served a finished request.
    """
    details = event.compaction or Compaction()
    in_force = (entry for entry in book.live() if _stands_alone(entry) and entry.id not in over)
    owed = [entry.id for entry in in_force if entry.since <= (event.time or entry.since)]
    boundary = CompactionResult(
        step=event.step,
        line=event.line,
        unknown=owed,
        summary=event.text[:_SUMMARY_CHARS],
        claims=proof.judge_summary(event),
        tokens_before=details.tokens_before,
        tokens_after=details.tokens_after,
    )
    book.boundaries.append(boundary)
    book.unjudged = True
    book.turn.command = ""


def judge_boundary(book: ObligationState, history: History, session: int, last: int) -> None:
    """Judge the latest compaction by its summary, the events that it kept, and those after it up to
    step `last`.
    """
    book.unjudged = False
    boundary = book.boundaries[-1]
    if not boundary.unknown:
        return
    event, *following = history.events(session, boundary.step, last)
    details = event.compaction or Compaction()
    kept = _kept_steps(book, history, session, details=details, step=boundary.step)
    after = [later for later in following if later.kind in GIVEN_BACK and not later.undone]
    owed = [book.entries[identifier] for identifier in boundary.unknown]
    in_view = kept | {later.step for later in after}
    context = None
    boundary.unknown = []
    for entry in owed:
        fate: Fate = "kept"
        if entry.origin != "standing file" and in_view.isdisjoint((entry.step, entry.shown_at)):
            if context is None:
                outline = history.outline(session)
                survivors = history.events_at(
                    session, [step for step in kept if outline.kind(step) in _WORDY]
                )
                context = Context([event.text, *details.kept_text, *_texts([*survivors, *after])])
            fate = _fate(entry, context)
            fate = "unknown" if fate == "dropped" and not details.readable else fate
        getattr(boundary, fate).append(entry.id)
    for packet in following:
        if packet.kind is Kind.HANDOFF and not packet.undone:
            note_restored(book, packet)


def note_restored(book: ObligationState, packet: Event) -> None:
    boundary = book.boundaries[-1]
    context = Context([packet.text])
    for entry in (
        book.entries[identifier] for identifier in (*boundary.dropped, *boundary.unknown)
    ):
        if entry.id not in boundary.restored and _is_given_back(entry, context):
            boundary.restored.append(entry.id)
            entry.shown_at = packet.step


def _is_given_back(entry: TrackedObligation, packet: Context) -> bool:
    """A goal's text is put together from sentences, which a packet quotes in their own places."""
    if packet.quotes(entry.text):
        return True
    parts = sentences(entry.text.replace(" → ", "\n\n"))
    return entry.kind == "goal" and bool(parts) and all(packet.quotes(part.text) for part in parts)


def note_delegation(book: ObligationState, history: History, event: Event) -> None:
    """Mark the prohibitions that a subagent's task does not convey.

    It loads AGENTS.md by itself.
    """
    rules = [entry for entry in book.live("constraint") if _is_worth_passing_on(book, entry)]
    child = history.find(event.child) if rules and event.child else None
    first = history.event(child.number, 1) if child else None
    if not rules or not event.text.strip() or (first and first.inherited):
        return
    context = Context([event.text])
    for entry in rules:
        if len(entry.not_given) < MAX_NOTED and context.conveys(entry.text) == "dropped":
            entry.not_given.append(event.step)


def _stands_alone(entry: TrackedObligation) -> bool:
    """A line of a plan, skill or file is kept or lost with the whole."""
    return entry.in_force and entry.origin not in ("line", "plan") and entry.source != "plan"


def _is_worth_passing_on(book: ObligationState, entry: TrackedObligation) -> bool:
    """A prohibition that no step can be seen to break is, if it came with the work in hand or is
    meant for good.
    """
    current = not book.goal or entry.step >= book.goal.step or is_standing(entry.text)
    return bool(
        entry.source == PIN or entry.bans or (current and is_prohibition(entry.text, strict=True))
    )


def _fate(entry: TrackedObligation, context: Context) -> Fate:
    if entry.kind == "skill":
        return "kept" if context.quotes(entry.text) and context.quotes("skill") else "dropped"
    if entry.origin == "nested file":
        return "kept" if context.quotes(entry.text) else "dropped"
    is_task = entry.kind == "todo" or bool(entry.kind == "acceptance" and entry.check)
    return context.conveys(
        entry.text, "gist" if entry.kind == "goal" else "task" if is_task else "rule"
    )


def _kept_steps(
    book: ObligationState, history: History, session: int, details: Compaction, step: int
) -> set[int]:
    if not (details.kept_keys or details.kept_from or details.kept_until):
        return set()
    digests = history.column(session, "keys")[: step * blocks.KEY_BYTES]
    kept = {found for key in details.kept_keys if (found := blocks.find_key(digests, key))}
    if first := details.kept_from and blocks.find_key(digests, details.kept_from):
        kept.update(range(first, step))
    if end := details.kept_until and blocks.find_key(digests, details.kept_until):
        earlier = [boundary for boundary in book.boundaries[:-1] if boundary.step < end]
        kept.update(range(earlier[-1].step if earlier else 1, end))
        kept.update(
            book.entries[identifier].step
            for boundary in earlier[-1:]
            for identifier in boundary.kept
        )
    return kept


def _texts(events: Iterable[Event]) -> list[str]:
    return [
        text
        for event in events
        if not event.undone
        for text in (event.text, *(todo.text for todo in event.todos))
    ]
