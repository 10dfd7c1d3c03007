"""A word as the program gets it: quotes removed, known variables and braces expanded."""

import re
from collections.abc import Collection, Mapping, Sequence

UNKNOWN = "$"  # Stays in a word whose value the line does not tell.
MAX_VALUES = 32
MAX_VALUE_CHARS = 1000

_SPECIAL = re.compile(r"""['"\\${`]""")
# A backslash before a letter stays, since that is a Windows path far more often than an escape.
_PART = re.compile(
    r"""\$?'([^']*+)'?|"((?:[^"\\]++|\\.)*+)"?|\\([^\w.])|([^'"\\$]++|\$\w*+|.)""", re.DOTALL
)
_ESCAPED = re.compile(r'\\(["\\`$])')
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")
_BRACES = re.compile(r"(?<!\$)\{([^{},\s]*+(?:,[^{},\s]*+)++)\}")

Variables = Mapping[str, Sequence[str]]  # A loop's variable has several values.


def expand_all(words: list[str], variables: Variables) -> list[str]:
    if not _SPECIAL.search("".join(words)):
        return words
    return [value for word in words for value in expand(word, variables)]


def expand(word: str, variables: Variables) -> list[str]:
    if not _SPECIAL.search(word):
        return [word]
    quote = word[0]
    inner = word[1:-1]
    if (
        quote == word[-1]
        and quote not in inner
        and (quote == "'" or (quote == '"' and not _SPECIAL.search(inner)))
    ):
        return [inner]
    if word.startswith(("@'\n", '@"\n', "@'\r", '@"\r')):
        return [word[2:-2]]
    if (
        "'" not in word
        and '"' not in word
        and word.count("{") < 4
        and (braces := _BRACES.search(word))
    ):
        spelled = (
            word[: braces.start()] + each + word[braces.end() :]
            for each in braces[1].split(",")[:MAX_VALUES]
        )
        return [value for each in spelled for value in expand(each, variables)][:MAX_VALUES]
    used = _VARIABLE.findall(word) if variables and "$" in word else ()
    for name in (bare or braced for bare, braced in used):
        if len(variables.get(name, ())) > 1:
            return [_unquote(word, {**variables, name: [value]}) for value in variables[name]]
    return [_unquote(word, variables)]


def _unquote(word: str, variables: Variables) -> str:
    def value(variable: re.Match[str]) -> str:
        values = variables.get(variable[1] or variable[2])
        return values[0] if values else variable[0]

    if "${" in word and "'" not in word:
        word = _VARIABLE.sub(value, word)
    parts = []
    for single, double, escaped, bare in _PART.findall(word):
        text = double or bare
        if "$" in text:
            text = _VARIABLE.sub(value, text)
        parts.append(single or escaped or (_ESCAPED.sub(r"\1", text) if "\\" in double else text))
    return "".join(parts)


def operands(arguments: Sequence[str], valued: Collection[str] = ()) -> list[str]:
    """The arguments that are not options. An option in `valued` takes the next word with it."""
    found: list[str] = []
    words = iter(arguments)
    for word in words:
        if word == "--":
            found += words
        elif word in valued:
            next(words, None)
        elif not word.startswith("-"):
            found.append(word)
    return found


def after_options(arguments: Sequence[str], valued: Collection[str] = ()) -> list[str]:
    """Everything from the first operand on."""
    at = 0
    while at < len(arguments) and arguments[at].startswith("-"):
        at += 2 if arguments[at] in valued else 1
    return list(arguments[at:])


def option(arguments: Sequence[str], *names: str) -> str:
    """The value of the first of these options, as `--name value` or `--name=value`."""
    for at, word in enumerate(arguments):
        name, equals, value = word.partition("=")
        if name in names:
            return value if equals else "".join(arguments[at + 1 : at + 2])
    return ""


def has_flag(arguments: Sequence[str], letter: str, *names: str) -> bool:
    """Whether `-x` is there, alone or bundled as in `-rxf`, or one of its long `names`."""
    return any(
        word.partition("=")[0] in names
        or (word[:1] == "-" and word[1:2] != "-" and letter in word.partition(".")[0])
        for word in arguments
    )
