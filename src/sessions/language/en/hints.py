"""English words that make a passage more worth quoting."""

from sessions.language.interface import HintWords
from sessions.language.wording import Wording, any_word

HINTS = HintWords(
    insists=Wording(
        any_word(
            """always must only make_sure ensure be_sure without no_need from_now remember unless
            at_most at_least max(?:imum)? stick_to prefer"""
        ),
        matches=["two workers max", "stick to tabs"],
        misses=["the commonly used one"],
    ),
    guides=Wording(
        any_word(
            """should shall needs?_to ha(?:ve|s)_to keep leave stop skip ignore instead rather until
            before after when(?:ever)? every each all any no not use follow want require[ds]? please
            let.?s just same can.?t cannot won.?t wait ask"""
        ),
        matches=["use the small model instead"],
        misses=["the page is blank"],
    ),
    points_back=Wording(
        r"\s*(?:(?:this|that|it) (?:is|was|applies|means)|but|except)\b",
        at="start",
        matches=["it is our one copy", "but the logs can go"],
        misses=["items come next"],
    ),
    gives_up=Wording(
        any_word(
            """i_(?:also_|first_)?tried (?:did|does)(?:n.t|_not)_(?:work|help) dead_end
            revert(?:ed|ing) backed_out abandon(?:ed|ing) ruled_out gave_up
            different_approach red_herring"""
        ),
        matches=["i tried a bigger pool", "the cache did not help"],
        misses=["the client retried twice"],
    ),
)
