"""Pins and suggested rules in words, for the command and the app."""

import time
from typing import NamedTuple

from sessions.model.text import counted
from sessions.rules.memory import ProjectRules
from sessions.rules.pins import StandingPin
from sessions.rules.suggestions import Suggestion

_NAMED_SESSIONS = 3


class RuleRow(NamedTuple):
    rule: StandingPin | Suggestion
    text: str
    facts: str


class RuleSection(NamedTuple):
    heading: str
    rows: list[RuleRow]
    when_empty: str


def rule_sections(memory: ProjectRules) -> list[RuleSection]:
    pinned = [RuleRow(pin, pin.wording, _about_pin(pin, memory)) for pin in memory.pinned]
    suggested = [
        RuleRow(rule, rule.text, _about_suggestion(rule, memory)) for rule in memory.suggested
    ]
    return [
        RuleSection("Pinned", pinned, 'None yet. `sessions pin "TEXT" --project` makes one.'),
        RuleSection(
            "Suggested",
            suggested,
            "None. A rule is suggested once you say it in two sessions, or again after a breach.",
        ),
    ]


def _about_pin(pin: StandingPin, memory: ProjectRules) -> str:
    day = time.strftime("%Y-%m-%d", time.localtime(pin.created))
    facts = ["everywhere" if pin.scope == "everywhere" else "this project"]
    if pin.sessions:
        facts.append(f"accepted {day}, said in {_named(pin.sessions, memory)}")
    else:
        facts.append(f"pinned {day}")
    if pin.guarded or pin.enforced:
        facts.append(f"enforced {counted(pin.enforced, 'time')}")
    else:
        facts.append("not one that the guard can check")
    if pin.guarded or pin.broken:
        facts.append(f"broken in {counted(pin.broken, 'session')}")
    if not pin.told:
        facts.append("too much to tell a new session")
    return " · ".join(facts)


def _about_suggestion(suggestion: Suggestion, memory: ProjectRules) -> str:
    sessions = counted(len(suggestion.sessions), "session")
    facts = [f"said in {sessions} of {' and '.join(suggestion.agents)}"]
    if suggestion.said_after_breach:
        facts.append("said again after it was broken")
    if suggestion.other_projects:
        facts.append(f"also in {counted(suggestion.other_projects, 'other project')}")
    return " · ".join([*facts, _named(suggestion.sessions, memory)])


def _named(sessions: list[str], memory: ProjectRules) -> str:
    named = ", ".join(memory.short_ids[session] for session in sessions[:_NAMED_SESSIONS])
    rest = len(sessions) - _NAMED_SESSIONS
    return f"{named} and {rest} more" if rest > 0 else named
