"""Which rules a planned step breaks, and the words that say so."""

from collections.abc import Sequence
from typing import NamedTuple

from sessions.effects.violations import Violation
from sessions.language.consent import GO_AHEAD
from sessions.masking import mask
from sessions.model.calls import STOPPED
from sessions.model.events import Event
from sessions.model.text import one_line
from sessions.rules.in_force import RuleInForce, RulesInForce
from sessions.rules.planned_step import PlannedStep

_QUOTED_RULES = 3
_INFINITIVES = {
    "changed": "change",
    "deleted": "delete",
    "edited": "edit",
    "ran": "run",
    "wrote": "write",
}


class Breach(NamedTuple):
    rule: RuleInForce
    violation: Violation


def breaches(in_force: RulesInForce, event: Event) -> list[Breach]:
    """Pins come first."""
    if not in_force.rules:
        return []
    step = PlannedStep(event, in_force.root, in_force.known)
    rules = sorted(in_force.rules, key=lambda rule: not rule.pinned)
    return [Breach(rule, violation) for rule in rules for violation in step.breaks(rule.bans)]


def reason(found: Sequence[Breach], asking: bool) -> str:
    """The person reads it in the agent's dialog when `asking`, and the model after any refusal."""
    by_text = {breach.rule.text: breach for breach in reversed(found)}
    lines = [f"{STOPPED} it would break a rule that the user gave."]
    for rule, violation in list(reversed(by_text.values()))[:_QUOTED_RULES]:
        verb, _, rest = violation.text.partition(" ")
        deed = mask(one_line(f"{_INFINITIVES.get(verb, verb)} {rest}", 160))
        lines.append(f'It would {deed}, against "{one_line(rule.text, 300)}" ({rule.origin}).')
    if asking:
        lines.append("It runs only if the user allows it.")
    else:
        lines.append(
            "Do not reach the same end another way. Leave that part out, or ask the user and "
            f'wait: if they reply "{GO_AHEAD}", the step will be let through.'
        )
    return "\n".join(lines)
