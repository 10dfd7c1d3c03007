"""The guard's slow part: reads the log, asks the ledger, and remembers what it stopped."""

import json
import os
from typing import NamedTuple

from sessions import settings
from sessions.hooks import announced_prompts
from sessions.hooks.announced_prompts import Announced
from sessions.hooks.invocation import Hook
from sessions.hooks.prepared_bans import PreparedBans, current_stamp
from sessions.hooks.traces import ASKED
from sessions.indexers.base.hooks import Answer
from sessions.ingest.resolve import live_session
from sessions.language.consent import GO_AHEAD, is_go_ahead
from sessions.masking import mask
from sessions.model import marker
from sessions.model.calls import nickname
from sessions.model.events import Event, Kind
from sessions.model.session import Session
from sessions.projects import is_excluded
from sessions.rules.go_ahead import Stop, fingerprint, is_let_through
from sessions.rules.in_force import RulesInForce, rules_in_force
from sessions.rules.verdict import Breach, breaches, reason
from sessions.store import stops
from sessions.store.history import History

_STOPS = "stops"
_KEPT_STOPS = 200
_PROMPT_START_CHARS = 24
_UNLOGGED = "unlogged"  # The key of a prompt that the history lacks.


class Situation(NamedTuple):
    history: History
    session: Session | None
    words: list[Event]  # All the person's prompts and answers.
    in_force: RulesInForce
    prepared: PreparedBans


def take_prompt(hook: Hook) -> None:
    PreparedBans.discard(hook)
    text = hook.event.prompt
    # In a packet, or a notice of the agent's program, only the log's reader can tell who speaks.
    if marker.OPENING in text or text.lstrip().startswith("<"):
        return
    if is_excluded(hook.folder, settings.load().exclude):
        text = _stand_in(text)
    prepare(hook, mask(text))


def prepare(hook: Hook, prompt: str = "") -> Situation:
    """Bring the prepared bans up to date. `prompt` is one that has just come."""
    stamp = current_stamp()
    log = hook.event.log
    if hook.event.root:  # A subagent may name a log of its own.
        earlier = PreparedBans.load(hook)
        log = earlier.log if earlier else ""
    log_bytes = os.path.getsize(log) if os.path.exists(log) else 0
    history = History()
    session = live_session(history, hook.agent, hook.top_session, log)
    words = _logged_words(history, session)
    unlogged = _unlogged_prompts(hook, session, words, prompt)
    for step, text in enumerate(unlogged, session.steps + 1 if session else 1):
        words.append(Event(_UNLOGGED, Kind.PROMPT, text, step))
    latest = unlogged[-1] if unlogged else ""
    in_force = rules_in_force(
        history, session, agent=hook.agent, folder=hook.folder, unlogged_prompt=latest
    )
    prepared = PreparedBans(
        bans=[ban for rule in in_force.rules for ban in rule.bans],
        root=in_force.root,
        requested=list(in_force.known.requested),
        stamp=stamp,
        log=log,
        log_bytes=log_bytes,
        prompt=latest[:_PROMPT_START_CHARS],
    )
    prepared.save(hook)
    return Situation(history, session, words=words, in_force=in_force, prepared=prepared)


def judge(hook: Hook) -> Answer | None:
    now = prepare(hook)
    found = breaches(now.in_force, hook.planned_step())
    earlier = _stops(hook)
    allowed = [stop for stop in earlier if is_let_through(stop, now.words)]
    standing = [breach for breach in found if not any(stop.covers(breach) for stop in allowed)]
    call = hook.event.call or nickname(hook.event.read)
    if not standing:
        _record(now, call, found, "allowed")
        return None
    _save_stops(hook, earlier + [_stop(now, breach, call) for breach in standing])
    asking = hook.protocol.can_ask and not any(breach.rule.pinned for breach in standing)
    if asking:
        asked = hook.flag(ASKED)
        asked.set(f"{asked.text()}{call}\n")
        _record(now, call, found, "asked")
    else:
        _record(now, call, standing, "denied")
    return hook.protocol.stop_call(reason(standing, asking), asking)


def take_approval(hook: Hook) -> None:
    """A call that was put before the person has run, so they allowed it."""
    call = hook.event.call
    asked = hook.flag(ASKED)
    asked.set("".join(f"{other}\n" for other in asked.text().split() if other != call))
    known = _stops(hook)
    _save_stops(
        hook, [stop._replace(approved=stop.approved or stop.call == call) for stop in known]
    )


def _stop(now: Situation, breach: Breach, call: str) -> Stop:
    stop = Stop(breach.rule.id, breach.violation.path, call, after=0, unlogged="")
    if now.words and now.words[-1].key == _UNLOGGED:
        prompt = now.words[-1]
        return stop._replace(after=prompt.step - 1, unlogged=fingerprint(prompt))
    return stop._replace(after=now.session.steps if now.session else 0)


def _record(now: Situation, call: str, found: list[Breach], outcome: stops.Outcome) -> None:
    if now.session and found:
        rules = [breach.rule.id for breach in found]
        stops.record(now.history, now.session.number, call, rules=rules, outcome=outcome)


def _logged_words(history: History, session: Session | None) -> list[Event]:
    if session is None:
        return []
    outline = history.outline(session.number)
    steps = [*outline.steps(Kind.PROMPT), *outline.steps(Kind.ANSWER)]
    return list(history.events_at(session.number, steps))


def _unlogged_prompts(
    hook: Hook, session: Session | None, words: list[Event], new: str
) -> list[str]:
    logged = [event for event in words if event.kind is Kind.PROMPT]
    waiting = [prompt for prompt in announced_prompts.load(hook) if prompt.after >= len(logged)]
    if new:
        announced = Announced(new, _stand_in(new), after=len(logged))
        if session is None:
            waiting.append(announced)
        elif logged and logged[-1].step == session.steps and logged[-1].text.split() == new.split():
            waiting = []  # This agent logs a prompt before it calls the hook.
        else:
            waiting = [announced]
    announced_prompts.save(hook, waiting)
    return [prompt.text for prompt in waiting]


def _stand_in(prompt: str) -> str:
    return GO_AHEAD if is_go_ahead(prompt) else "(not stored)"


def _stops(hook: Hook) -> list[Stop]:
    return [Stop(*fields) for fields in json.loads(hook.flag(_STOPS).text() or "[]")]


def _save_stops(hook: Hook, kept: list[Stop]) -> None:
    hook.flag(_STOPS).set(json.dumps(kept[-_KEPT_STOPS:]))
