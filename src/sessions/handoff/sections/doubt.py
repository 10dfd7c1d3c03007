"""Which obligations are given as orders, and which only as things that may still be owed.

The ledger keeps an obligation until something ends it. Much ends without a trace in the log.
"""

from sessions.handoff.chain import Chain
from sessions.language.lifting import is_standing
from sessions.language.prohibition import is_restraint
from sessions.ledger.corrections import PIN
from sessions.model.events import Kind
from sessions.model.ledger import Obligation
from sessions.progress.ending import CALLS

_LATER_TASKS = 3  # After so many, a wish that does not say it is for good may have been for one.
# An agent that has left its list alone for so long has stopped keeping it.
_SILENT_PROMPTS = 4
_SILENT_CALLS = 60


def doubt_about(chain: Chain, obligation: Obligation) -> str:
    """Why it may be over. Empty if it is to be given as an order."""
    if obligation.source == PIN or obligation.status != "open":
        return ""
    if obligation.kind == "todo":
        return _about_todo(chain, obligation)
    if obligation.check or is_restraint(obligation.text) or is_standing(obligation.text):
        return ""
    if _tasks_since(chain, obligation) >= _LATER_TASKS:
        return "the person said it of an earlier task"
    return ""


def _about_todo(chain: Chain, todo: Obligation) -> str:
    leg = chain.last
    if todo.source == "plan" and any(touch.step > todo.step for touch in leg.ledger.files):
        return "a step of the plan, on which work has begun"
    last_listed = max([todo.step, *leg.steps(Kind.TODOS)])
    prompts = sum(step > last_listed for step in leg.steps(Kind.PROMPT))
    calls = sum(step > last_listed for step in leg.steps(*CALLS))
    if prompts >= _SILENT_PROMPTS or (prompts and calls >= _SILENT_CALLS):
        return "left open long ago"
    return ""


def _tasks_since(chain: Chain, obligation: Obligation) -> int:
    goals = (entry for entry in chain.ledger.obligations if entry.kind == "goal")
    return sum(
        goal.step > obligation.step and not (goal.part_of or goal.proposal) for goal in goals
    )
