"""The rules that the guard holds a session to, as the ledger has them at this moment."""

from typing import NamedTuple

from sessions.effects.bans import Ban
from sessions.effects.violations import KnownPaths
from sessions.ledger.cache import Stamps
from sessions.ledger.corrections import PIN, AllCorrections, Corrections
from sessions.ledger.fold import Fold
from sessions.ledger.inputs import Inputs, LedgerInputs, Member
from sessions.ledger.load import fold_so_far
from sessions.ledger.obligations.breaches import binding_bans
from sessions.ledger.obligations.prompts import take_prompt
from sessions.ledger.obligations.state import TrackedObligation
from sessions.model.events import Event, Kind
from sessions.model.session import Session
from sessions.projects import project_of
from sessions.store.history import History

_NO_SESSION = -1


class RuleInForce(NamedTuple):
    id: str
    text: str
    pinned: bool
    origin: str  # Where it was said, as the end of a sentence.
    bans: list[Ban]  # Only those that leave no doubt.


class RulesInForce(NamedTuple):
    rules: list[RuleInForce]
    root: str  # The session's folder.
    known: KnownPaths


def rules_in_force(
    history: History, session: Session | None, agent: str, folder: str, unlogged_prompt: str = ""
) -> RulesInForce:
    """A session that is not in the history yet is known by its agent and folder."""
    if session:
        inputs = LedgerInputs(history, session.number).inputs(session.number)
    else:
        inputs = _inputs_of_new_session(history, agent, folder)
    fold = fold_so_far(history, inputs, session.steps if session else 0)
    if unlogged_prompt:
        prompt = Event("unlogged", Kind.PROMPT, unlogged_prompt, step=fold.step + 1)
        take_prompt(fold.owed, fold.evidence, prompt, prompt.text)
    return rules_of(fold, inputs.corrections)


def rules_of(fold: Fold, corrections: Corrections) -> RulesInForce:
    """The person's own rules that are in force: not a skill's, a file's or a plan's."""
    owed = fold.owed
    entries = [
        entry
        for entry in owed.banned()
        if entry.kind == "constraint" and entry.id not in owed.turn.allowed
    ]
    rules = []
    for entry in entries:
        bans = [ban for ban in binding_bans(owed, entry) if ban.sure]
        if bans and not corrections.is_dismissed(entry):
            origin = _origin(entry, owed.turn.step)
            rules.append(
                RuleInForce(
                    entry.id, entry.text, pinned=entry.source == PIN, origin=origin, bans=bans
                )
            )
    known = KnownPaths(created=owed.created, existing=owed.familiar, requested=owed.turn.named)
    return RulesInForce(rules, fold.evidence.root, known)


def _origin(entry: TrackedObligation, turn: int) -> str:
    if entry.source == PIN:
        return f"pinned as {entry.id}"
    if entry.inherited_from:
        return f"said in session {entry.inherited_from}, which this one carries on"
    if entry.step == turn:
        return f"said in the latest prompt, at step {entry.step} of this session"
    return f"said at step {entry.step} of this session"


def _inputs_of_new_session(history: History, agent: str, folder: str) -> Inputs:
    project = project_of(folder)
    own = Member(
        number=_NO_SESSION,
        id="",
        revision=0,
        cwd=folder,
        project=project,
        started=0,
        parent="",
        relation="",
        agent=agent,
        steps=0,
    )
    return Inputs(own, [], AllCorrections(history).of(_NO_SESSION, project), Stamps("", "", 0))
