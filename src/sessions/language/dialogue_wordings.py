"""What each language supplies for reading a conversation's turns."""

import re
from typing import NamedTuple

from sessions.language import wording


class Wording(wording.Wording):
    """These patterns are all verbose, and match text from `normalize.plain`."""

    flags = re.VERBOSE


class DialogueWordings(NamedTuple):
    # The person's words.
    carry_on: Wording  # At the start: go on with the work in hand.
    assent: Wording  # At the start: yes to what the agent proposed.
    choice: Wording  # The whole prompt: one of the options that the agent offered.
    courtesy: Wording  # The whole prompt: thanks, praise, or a nudge.
    switch: Wording  # The work in hand is called off.
    order: Wording  # At the start of a sentence: a request for work.
    ban: Wording  # At the start of a sentence: a rule, and no work.
    change: Wording  # A request to change files.
    chore: Wording  # At the start of a sentence: a request that changes no code.
    commit: Wording  # A request to commit.
    landing: Wording  # A chore that is a task of its own: a pull request, a merge.
    reaction: Wording  # At the start: the person comments on what the agent just did.
    points_back: Wording  # An order about "it", or "the changes".
    plan: Wording  # The prompt holds a plan.
    one_turn: Wording  # A limit for this request alone.
    trouble: Wording  # Something does not work.
    still_wrong: Wording  # The last fix did not help.
    drop_tests: Wording  # Tests are to be, or were, skipped or removed.
    discard: Wording  # Changes are to be, or were, thrown away.
    # The words of an acceptance criterion.
    success: Wording
    names_tests: Wording
    names_build: Wording
    names_lint: Wording
    names_types: Wording
    also_required: Wording  # All the words between two commands: both must pass.
    side_clause: Wording  # The words before a command: it is only mentioned.
    set_aside: Wording  # The words after a command: it need not run.
    # The agent's words.
    announcing: Wording  # At the end of a reply: it says what it will do next.
    offer: Wording  # It waits for a decision.
    unfinished: Wording  # Work remains.
    everything: Wording  # Every check is said to pass.
    nothing_new: Wording  # A check is said to be no worse than before.
    own_changes: Wording  # It speaks of changes as its own.
    not_ours: Wording  # A failure is put down to something else than this work.
    fails: Wording  # It says outright that something fails.
    added_to: Wording  # Something was added to a file or a list, and is no new file.
    declines: Wording  # It says that it did not, or will not, do something.
    failure: Wording  # Something fails.
    flaky: Wording  # A result comes and goes.
    unchecked: Wording  # It has not run the code, or asks the person to.
    breach: Wording  # It did what it was told not to do.
