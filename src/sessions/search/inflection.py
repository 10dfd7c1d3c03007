"""The other forms that an English word may take.

They are guesses, and most are not words. The index keeps those that somebody wrote.
"""

_SHORTEST_STEM = 3
_SHORTEST_DERIVED_STEM = 5  # Below this, endings join unrelated words: state and station.
_GRAMMATICAL = ("", "s", "es", "ed", "ing")
_DERIVING = (
    "er",
    "ers",
    "or",
    "ion",
    "ions",
    "ation",
    "ations",
    "ment",
    "ments",
    "ly",
    "al",
    "able",
)
_VOWELS = "aeiou"
_IRREGULAR = (
    "begin began begun",
    "break broke broken",
    "bring brought",
    "build built",
    "catch caught",
    "child children",
    "choose chose chosen",
    "draw drew drawn",
    "fail failure failures",
    "find found",
    "forget forgot forgotten",
    "freeze froze frozen",
    "give gave given",
    "grow grew grown",
    "hang hung",
    "hide hid hidden",
    "hold held",
    "index indices",
    "keep kept",
    "lose lost",
    "make made",
    "rebuild rebuilt",
    "rewind rewound",
    "rewrite rewrote rewritten",
    "run ran",
    "send sent",
    "show shown",
    "shrink shrank shrunk",
    "speak spoke spoken",
    "spend spent",
    "stick stuck",
    "take took taken",
    "tell told",
    "throw threw thrown",
    "write wrote written",
)


def inflections(word: str) -> set[str]:
    """A word's other forms. For `stopped`: stop, stops, stopping and so on."""
    if len(word) < _SHORTEST_STEM or not (word.isascii() and word.isalpha()):
        return set()
    stems = _stems(word)
    forms = set()
    for family in map(str.split, _IRREGULAR):
        if stems.intersection(family):
            forms.update(family)
            stems.add(family[0])
    for stem in stems:
        for ending in _endings_for(stem):
            forms.update(_joined(stem, ending))
    return forms - {word}


def _endings_for(stem: str) -> tuple[str, ...]:
    if len(stem.removesuffix("e")) >= _SHORTEST_DERIVED_STEM:
        return _GRAMMATICAL + _DERIVING
    return _GRAMMATICAL if len(stem) >= _SHORTEST_STEM else ()


def _stems(word: str) -> set[str]:
    """The word, and whatever gives it when an ending is added."""
    stems = {word}
    for ending in _GRAMMATICAL[1:] + _DERIVING:
        if not word.endswith(ending):
            continue
        rest = word.removesuffix(ending)
        for stem in (rest, rest + "e", rest[:-1], rest[:-1] + "y"):
            if ending in _endings_for(stem) and word in _joined(stem, ending):
                stems.add(stem)
    return stems


def _joined(stem: str, ending: str) -> list[str]:
    """The ways in which English might spell the two together."""
    if not ending:
        return [stem]
    if stem.endswith("y") and stem[-2] not in _VOWELS and ending != "ing":
        return [stem[:-1] + "i" + ending]
    if ending == "es" and not stem.endswith(("s", "x", "z", "ch", "sh", "o")):
        return []
    if ending[0] not in _VOWELS:
        return [stem + ending]
    if stem.endswith("e"):
        return [stem[:-1] + ending]
    if not _may_double(stem):
        return [stem + ending]
    doubled = stem + stem[-1] + ending
    has_one_syllable = sum(letter in _VOWELS for letter in stem) == 1
    return [doubled] if has_one_syllable else [doubled, stem + ending]


def _may_double(stem: str) -> bool:
    return stem[-1] not in _VOWELS + "wxys" and stem[-2] in _VOWELS and stem[-3] not in _VOWELS
