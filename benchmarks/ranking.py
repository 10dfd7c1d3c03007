"""How often a half-remembered query puts the right session first: python -m benchmarks.ranking HOME

HOME is a folder of real logs, laid out as a home. It is only read. Each query is made from one
message: a few words that lay near each other, perhaps shuffled, cut short or mistyped, as a person
would recall them.
"""

import argparse
import os
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sessions import folders
from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.search.engine import Searcher
from sessions.search.refresh import refresh
from sessions.store.history import History

NEARBY_WORDS = 12
STYLES = ("as said", "shuffled", "one typo", "two typos", "cut short", "one word wrong")


def recalled(text: str, style: str, chance: random.Random) -> str | None:
    if runs := re.findall(r"[\u4e00-\u9fff]{6,}", text):
        run = chance.choice(runs)
        starts = sorted(chance.sample(range(len(run) - 1), 3))
        return " ".join(run[start : start + 2] for start in starts)
    words = re.findall(r"\b[A-Za-z]{4,}\b", text)
    start = chance.randrange(max(len(words) - NEARBY_WORDS, 0) + 1)
    nearby = list(dict.fromkeys(word.lower() for word in words[start : start + NEARBY_WORDS]))
    if len(nearby) < 6:
        return None
    chosen = [
        nearby[place] for place in sorted(chance.sample(range(len(nearby)), chance.choice((3, 4))))
    ]
    longest = sorted(range(len(chosen)), key=lambda place: -len(chosen[place]))
    if style == "shuffled":
        chance.shuffle(chosen)
    elif style == "cut short":
        chosen[longest[0]] = chosen[longest[0]][: max(4, len(chosen[longest[0]]) - 3)]
    elif style == "one word wrong":
        chosen.append(
            chance.choice(("problem", "thing", "broken", "refactor", "yesterday", "cleanup"))
        )
    for place in longest[: {"one typo": 1, "two typos": 2}.get(style, 0)]:
        chosen[place] = mistyped(chosen[place], chance)
    return " ".join(chosen)


def mistyped(word: str, chance: random.Random) -> str:
    at = chance.randrange(len(word) - 1)
    letter = chance.choice("abcdefghijklmnopqrstuvwxyz")
    head = word[:at]
    tail = word[at:]
    return chance.choice(
        (
            head + tail[1:],
            head + letter + tail,
            head + letter + tail[1:],
            head + tail[1::-1] + tail[2:],
        )
    )


def trials(
    history: History, seed: int, per_session: int
) -> Iterator[tuple[Session, Kind, str, str]]:
    chance = random.Random(seed)
    for session in sorted(history.sessions(), key=lambda session: session.id):
        events = [event for event in history.events(session.number) if not event.inherited]
        for kind in (Kind.PROMPT, Kind.REPLY):
            texts = [event.text for event in events if event.kind is kind]
            for text in chance.sample(texts, min(per_session, len(texts))):
                style = chance.choice(STYLES)
                if query := recalled(text, style, chance):
                    yield session, kind, style, query


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--per-session", type=int, default=8)
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    logs = args.home.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.clear()
        os.environ["HOME"] = scratch
        folders.config_file().parent.mkdir(parents=True)
        folders.config_file().write_text(f"homes = ['{logs}']")
        history = History()
        refresh(history.database)
        searcher = Searcher(history)
        asked = Counter[str]()
        first = Counter[str]()
        near = Counter[str]()
        for session, kind, style, query in trials(history, args.seed, args.per_session):
            hits = searcher.search(query, limit=3).hits
            order = [hit.session for hit in hits]
            for group in ("all", f"from a {kind}", style):
                asked[group] += 1
                first[group] += order[:1] == [session.number]
                near[group] += session.number in order
            if args.misses and order[:1] != [session.number]:
                print(f"{kind} {query!r} {session.id}: {hits[0].snippet if hits else None}")
    for group, count in sorted(asked.items()):
        print(
            f"{group:16}{count:5} queries  first {first[group] / count:6.1%}  in three "
            f"{near[group] / count:6.1%}"
        )


if __name__ == "__main__":
    main()
