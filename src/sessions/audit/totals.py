"""A session's figures from its ledger and its steps, and their totals."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from sessions.audit.figures import Figures, Latency, Share, Trace, added_tokens, total
from sessions.audit.step_figures import Walk
from sessions.ledger.load import load_ledger
from sessions.model.ledger import ALARMS, Claim, CompactionResult, Obligation
from sessions.model.session import Session
from sessions.model.text import one_line
from sessions.store.history import History

Grouping = Literal["session", "project", "agent"]


def audit(
    history: History,
    sessions: Sequence[Session],
    by: Grouping = "session",
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Figures]:
    """In the order in which `sessions` first names each group."""
    groups: defaultdict[str, list[Figures]] = defaultdict(list)
    for done, session in enumerate(sessions, 1):
        key = (
            session.project
            if by == "project"
            else session.agent
            if by == "agent"
            else str(session.number)
        )
        groups[key].append(audit_session(history, session))
        progress(done, len(sessions))
    return [parts[0] if by == "session" else total(name, parts) for name, parts in groups.items()]


def audit_session(history: History, session: Session) -> Figures:
    ledger = load_ledger(history, session)
    walk = Walk(session, {each.step for each in ledger.evidence})
    for event in history.events(session.number):
        walk.take(event)
    first = walk.first_own or session.steps + 1
    boundaries = [each for each in ledger.compactions if each.step >= first]
    owed = {each.id: each for each in ledger.obligations}
    return Figures(
        name=session.id,
        title=session.title,
        sessions=1,
        compactions=len(boundaries),
        constraints_retained=_retained(session, boundaries, owed),
        open_items_lost=_lost(session, boundaries, owed),
        work_repeated=walk.repeated,
        false_green=_false(session, (claim for claim in ledger.claims if claim.step >= first)),
        recovery_latency=Latency.of(walk.recoveries),
        summary_conflicts=_false(session, (claim for each in boundaries for claim in each.claims)),
        tokens=added_tokens([member.tokens for member in history.family(session)]),
        active_seconds=walk.active_seconds,
        elapsed_seconds=max(session.updated - session.started, 0),
    )


def _retained(
    session: Session, boundaries: list[CompactionResult], owed: dict[str, Obligation]
) -> Share:
    share = Share()
    typed = {each.id for each in owed.values() if each.kind in ("constraint", "acceptance")}
    for boundary in boundaries:
        kept = typed & {*boundary.kept, *boundary.restored}
        dropped = [each for each in boundary.dropped if each in typed and each not in kept]
        traces = [
            Trace(session.id, boundary.step, f"dropped: {one_line(owed[each].text)}")
            for each in dropped
        ]
        share.add(
            Share(
                len(kept),
                len(kept) + len(dropped),
                len((typed - kept) & {*boundary.unknown}),
                traces,
            )
        )
    return share


def _lost(
    session: Session, boundaries: list[CompactionResult], owed: dict[str, Obligation]
) -> Share:
    """Each item counts once, however many compactions it met."""
    share = Share()
    for item in (each for each in owed.values() if each.kind in ("todo", "goal")):
        met = [
            each
            for each in boundaries
            if item.id in (*each.kept, *each.dropped, *each.unknown, *each.restored)
        ]
        risked = [
            each
            for each in met
            if item.id not in (*each.kept, *each.restored) and item.status != "met"
        ]
        if dropped := next((each for each in risked if item.id in each.dropped), None):
            share.add(
                Share(1, 1, 0, [Trace(session.id, dropped.step, f"lost: {one_line(item.text)}")])
            )
        elif met:
            share.add(Share(unknown=1) if risked else Share(of=1))
    return share


def _false(session: Session, claims: Iterable[Claim]) -> Share:
    share = Share()
    for claim in claims:
        if claim.verdict in ALARMS:
            text = f"{claim.verdict}: {one_line(claim.text, 80)} ({claim.reason})"
            share.add(Share(1, 1, 0, [Trace(session.id, claim.step, text)]))
        else:
            share.add(Share(unknown=1) if claim.verdict == "unknown" else Share(of=1))
    return share
