"""Which stopped steps the person has since let through."""

from collections.abc import Sequence
from typing import NamedTuple

from sessions.effects.paths import is_within
from sessions.language.consent import is_go_ahead, is_question
from sessions.model.calls import nickname
from sessions.model.events import Event, Kind
from sessions.rules.verdict import Breach


class Stop(NamedTuple):
    """One thing that a stopped call would have done against one rule."""

    rule: str
    path: str  # Empty where the rule is about a command.
    call: str
    after: int  # The last step that the log showed then.
    unlogged: str  # The fingerprint of the prompt that it served, if the log lacked that.
    approved: bool = False  # In the agent's own dialog.

    def covers(self, breach: Breach) -> bool:
        """The model may word the step anew, so a go-ahead is for the deed and not for the line."""
        same_place = not self.path or is_within(breach.violation.path, self.path)
        return self.rule == breach.rule.id and same_place


def fingerprint(prompt: Event) -> str:
    return nickname("".join(prompt.text.split())[:80])


def is_let_through(stop: Stop, words: Sequence[Event]) -> bool:
    """`words` are all the person's prompts and answers. A go-ahead lasts until the next prompt."""
    since = [event for event in words if event.step > stop.after]
    if since and stop.unlogged and _is_its_own_prompt(stop, since[0]):
        del since[0]
    granted = stop.approved
    for event in since:
        if granted:
            # To say yes twice is not to take it back.
            if event.kind is Kind.PROMPT and not is_go_ahead(event.text):
                return False
        elif is_go_ahead(event.text):
            granted = True
        elif not is_question(event.text):
            return False
    return granted


def _is_its_own_prompt(stop: Stop, event: Event) -> bool:
    return event.step == stop.after + 1 or fingerprint(event) == stop.unlogged
