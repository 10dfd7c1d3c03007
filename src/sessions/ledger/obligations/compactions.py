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
    owed: ObligationState, evidence: EvidenceState, event: Event, over: set[str]
) -> None:
    """Record a compaction. Until it is judged, all that was open is "unknown".

    `over` has the ids of what served a finished request.
    """
    details = event.compaction or Compaction()
    in_force = (entry for entry in owed.live() if _stands_alone(entry) and entry.id not in over)
    identifiers = [entry.id for entry in in_force if entry.since <= (event.time or entry.since)]
    boundary = CompactionResult(
        step=event.step,
        line=event.line,
        unknown=identifiers,
        summary=event.text[:_SUMMARY_CHARS],
        claims=evidence.judge_summary(event),
        tokens_before=details.tokens_before,
        tokens_after=details.tokens_after,
    )
    owed.boundaries.append(boundary)
    owed.unjudged = True
    owed.turn.command = ""


def judge_boundary(owed: ObligationState, history: History, session: int, last: int) -> None:
    """Judge the latest compaction by what the model could still see.

    That is the summary, the events that were kept, and those that follow up to step `last`.
    """
    owed.unjudged = False
    boundary = owed.boundaries[-1]
    if not boundary.unknown:
        return
    event, *following = history.events(session, boundary.step, last)
    details = event.compaction or Compaction()
    kept = _kept_steps(owed, history, session, details=details, step=boundary.step)
    after = [later for later in following if later.kind in GIVEN_BACK and not later.undone]
    unjudged = [owed.entries[identifier] for identifier in boundary.unknown]
    in_view = kept | {later.step for later in after}
    context = None
    boundary.unknown = []
    for entry in unjudged:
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
            note_restored(owed, packet)


def note_restored(owed: ObligationState, packet: Event) -> None:
    boundary = owed.boundaries[-1]
    context = Context([packet.text])
    for identifier in (*boundary.dropped, *boundary.unknown):
        entry = owed.entries[identifier]
        if entry.id not in boundary.restored and _is_given_back(entry, context):
            boundary.restored.append(entry.id)
            entry.shown_at = packet.step


def _is_given_back(entry: TrackedObligation, packet: Context) -> bool:
    """Whether the packet quotes this obligation.

    A goal's text is put together from sentences, which a packet quotes in their own places.
    """
    if packet.quotes(entry.text):
        return True
    parts = sentences(entry.text.replace(" → ", "\n\n"))
    return entry.kind == "goal" and bool(parts) and all(packet.quotes(part.text) for part in parts)


def note_delegation(owed: ObligationState, history: History, event: Event) -> None:
    """Mark the prohibitions that a subagent's task does not convey.

    It loads AGENTS.md by itself.
    """
    rules = [entry for entry in owed.live("constraint") if _is_worth_passing_on(owed, entry)]
    child = history.find(event.child) if rules and event.child else None
    first = history.event(child.number, 1) if child else None
    if not rules or not event.text.strip() or (first and first.inherited):
        return
    context = Context([event.text])
    for entry in rules:
        if len(entry.not_given) < MAX_NOTED and context.conveys(entry.text) == "dropped":
            entry.not_given.append(event.step)


def _stands_alone(entry: TrackedObligation) -> bool:
    """Whether this obligation is judged by itself at a compaction.

    A line of a plan, skill or file is kept or lost with the whole.
    """
    return entry.in_force and entry.origin not in ("line", "plan") and entry.source != "plan"


def _is_worth_passing_on(owed: ObligationState, entry: TrackedObligation) -> bool:
    """Whether a subagent should have been told of this rule.

    Pins and bans count. So does a prohibition that came with the current goal, or is permanent.
    """
    current = not owed.goal or entry.step >= owed.goal.step or is_standing(entry.text)
    return bool(
        entry.source == PIN or entry.bans or (current and is_prohibition(entry.text, strict=True))
    )


def _fate(entry: TrackedObligation, context: Context) -> Fate:
    if entry.kind == "skill":
        return "kept" if context.quotes(entry.text) and context.quotes("skill") else "dropped"
    if entry.origin == "nested file":
        return "kept" if context.quotes(entry.text) else "dropped"
    if entry.kind == "goal":
        return context.conveys(entry.text, "gist")
    is_task = entry.kind == "todo" or bool(entry.kind == "acceptance" and entry.check)
    return context.conveys(entry.text, "task" if is_task else "rule")


def _kept_steps(
    owed: ObligationState, history: History, session: int, details: Compaction, step: int
) -> set[int]:
    if not (details.kept_keys or details.kept_from or details.kept_until):
        return set()
    digests = history.column(session, "keys")[: step * blocks.KEY_BYTES]
    kept = {found for key in details.kept_keys if (found := blocks.find_key(digests, key))}
    if first := details.kept_from and blocks.find_key(digests, details.kept_from):
        kept.update(range(first, step))
    if end := details.kept_until and blocks.find_key(digests, details.kept_until):
        earlier = [boundary for boundary in owed.boundaries[:-1] if boundary.step < end]
        kept.update(range(earlier[-1].step if earlier else 1, end))
        kept.update(
            owed.entries[identifier].step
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
