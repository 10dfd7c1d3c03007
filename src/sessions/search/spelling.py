"""Finds the word that was meant, by reading short ranges of the index's own vocabulary."""

from sessions.store.database import Database

SHORTEST = 4
SHORTEST_FOR_TWO_EDITS = 7
_LONGEST = 40
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_SUGGESTIONS = 3


def correctable(word: str) -> bool:
    """Ids, numbers and short words are taken as typed."""
    return SHORTEST <= len(word) <= _LONGEST and word.isalpha()


def commoner_spellings(
    index: Database, tier: str, word: str, at_least: int
) -> list[tuple[str, int]]:
    """For a word that does occur: those one edit away in `at_least` documents.

    It may be a typo in the logs too.
    """
    close = _one_edit(word, range(2, len(word) + 1))
    found = [
        (-count, term)
        for term, count in _starting(index, tier, [word[:2]], word=word, slack=1)
        if term in close
    ]
    return [
        (term, 1)
        for count, term in sorted(found)[:_SUGGESTIONS]
        if -count >= at_least and term != word
    ]


def nearest(index: Database, tier: str, word: str, anchor: int) -> list[tuple[str, int]]:
    """For a word that does not occur: the closest ones, each with its distance.

    Words that share the first `anchor` letters are all compared. An edit within those is guessed
    instead.
    """
    from rapidfuzz.distance.OSA import distance

    limit = 2 if len(word) >= SHORTEST_FOR_TWO_EDITS else 1
    guessed = {variant[: anchor + 2] for variant in _one_edit(word, range(anchor))}
    prefixes = [
        word[:anchor],
        *(prefix for prefix in guessed if not prefix.startswith(word[:anchor])),
    ]
    scored = sorted(
        (edits, -count, term)
        for term, count in _starting(index, tier, prefixes, word=word, slack=limit)
        if 0 < (edits := distance(word, term, score_cutoff=limit)) <= limit
    )
    return [(term, edits) for edits, _, term in scored[:_SUGGESTIONS]]


def _starting(
    index: Database, tier: str, prefixes: list[str], word: str, slack: int
) -> list[tuple[str, int]]:
    return index.rows(
        f"""SELECT term, doc FROM json_each(?1) AS prefix CROSS JOIN {tier}_words
        WHERE term >= prefix.value AND term < prefix.value || char(1114111)
        AND abs(length(term) - ?2) <= ?3""",
        '["' + '","'.join(prefixes) + '"]',
        len(word),
        slack,
    )


def _one_edit(word: str, places: range) -> set[str]:
    variants: set[str] = set()
    for place in places:
        head = word[:place]
        tail = word[place:]
        variants.update((head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]))
        variants.update(head + letter + rest for letter in _LETTERS for rest in (tail, tail[1:]))
    return variants
