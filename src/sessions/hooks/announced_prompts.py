"""Prompts that a hook was told of and the history lacks.

Logs lag behind hooks, and an excluded session never reaches the history.
"""

import json
from typing import NamedTuple

from sessions.hooks.invocation import Hook

_FLAG = "prompts"


class Announced(NamedTuple):
    text: str
    # It tells a go-ahead from any other prompt, and holds none of the person's words.
    stand_in: str
    after: int  # How many prompts the history had before it.


def load(hook: Hook) -> list[Announced]:
    return [Announced(*fields) for fields in json.loads(hook.flag(_FLAG).text() or "[]")]


def save(hook: Hook, prompts: list[Announced]) -> None:
    if prompts:
        hook.flag(_FLAG).set(json.dumps(prompts))
    else:
        hook.flag(_FLAG).take()


def drop_words(hook: Hook) -> None:
    """After the turn, the history has the words if they are to be stored at all."""
    save(hook, [prompt._replace(text=prompt.stand_in) for prompt in load(hook)])
