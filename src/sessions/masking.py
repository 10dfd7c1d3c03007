"""Hides secrets in text, and leaves hashes, ids and ordinary code alone.

A secret is known by its own shape, or by the name that it is given and by not looking like code or a placeholder.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

import re2

MASK = "[masked]"

_TOKENS = (
    r"sk-[A-Za-z0-9_-]{0,40}[A-Za-z0-9]{20}[A-Za-z0-9_-]*",
    r"sk-(?:ant|proj|svcacct|admin|or|kimi)-[A-Za-z0-9_-]{24,}",
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",
    r"gh[pousr]_[A-Za-z0-9]{30,}",
    r"github_pat_[A-Za-z0-9_]{30,}",
    r"gl(?:pat|dt|rt|ptt)-[A-Za-z0-9_.-]{20,}",
    r"(?:xox[abeprs]|xapp)-[0-9][A-Za-z0-9-]{18,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"LTAI[A-Za-z0-9]{16,20}\b",
    r"AIza[A-Za-z0-9_-]{35}",
    r"(?:ya29\.|GOCSPX-|hvs\.|pypi-AgE|lin_api_|dckr_pat_|sb_secret_|tskey-[a-z]+-)[A-Za-z0-9_-]{24,}",
    r"(?:npm|hf|gsk|r8|whsec|ntn|sbp|shpat|shpss|do[por]_v1)_[A-Za-z0-9]{30,}",
    r"(?:xai|pplx|tvly)-[A-Za-z0-9]{30,}",
    r"SG\.[A-Za-z0-9_-]{20,}\.[A-Za-z0-9_-]{30,}",
    r"AGE-SECRET-KEY-1[A-Z0-9]{50,}",
    r"[0-9]{8,10}:AA[A-Za-z0-9_-]{33}",
    r"eyJ[A-Za-z0-9_-]{8,}\.eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}",
)
_KEY = r"(?:api|access|private|secret|account|signing|encryption)[_-]?key"
_NAME = rf"(?i:secret|token|passw(?:or)?d|passphrase|[_.-]pwd|[_.-]pass|{_KEY})"
_VALUE = r"[^\s\"'`\\]"
_BASE64_RUN = re.compile(
    r"(?<!\\)[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/=]{4,}(?=[^A-Za-z]*n?[^A-Za-z]*\Z)"
)
_PLACEHOLDER = re.compile(
    r"[$%<{\[(*/~.]|.*(?:\.\.\.|…|\*\*\*|xxx|\$\{|\{\{|://|your|example|placeholder|redacted|password$)",
    re.I,
)
_BASE64 = r"[A-Za-z0-9+/=_-]{24,}"
_TURN = re.compile(r"[a-z](?=[A-Z])|[A-Za-z](?=[0-9])|[0-9](?=[A-Za-z])")
_COLOUR = r"\x1b\[[0-9;]*[mK]"
_WORDS = re.compile(r"(?:(?:[A-Z]?[a-z]{2,}|[A-Z]{2,})[0-9]{0,2}[_./:-]*)+")
_CODE = re.compile(r"[A-Za-z_][\w.?]*[(\[<]|[A-Za-z_]\w*(?:\??\.[A-Za-z_]\w*)+[,;)]*$")


def _always(value: str) -> str:
    return MASK


def _if_noise(value: str) -> str:
    """Generated keys switch between small letters, capitals and digits far more often than names and paths do."""
    return (
        MASK
        if re.fullmatch(_BASE64, value) and len(_TURN.findall(value)) * 4 >= len(value)
        else value
    )


def _unless_placeholder(value: str) -> str:
    return _if_noise(value) if _PLACEHOLDER.match(value) else MASK


def _unless_code(value: str) -> str:
    return value if _CODE.match(value) else _unless_placeholder(value)


def _if_random(value: str) -> str:
    """Code assigns names and words to these names too, but seldom a mix of letters and digits."""
    mixed = re.search("[0-9]", value) and re.search("[A-Za-z]", value)
    wordy = (
        len(value) < 64
        and value.isidentifier()
        and "_" in value
        and _WORDS.fullmatch(value.strip("_")[:24])
    )
    return _unless_code(value) if mixed and not wordy else value


def _key_body(body: str) -> str:
    """Its lines may have numbers or diff signs before them. With no long run near its start, it is only code."""
    return _BASE64_RUN.sub(MASK, body) if re.search(r"[A-Za-z0-9+/]{32}", body[:300]) else body


# Each pattern has one group, and a function that says what stands in its place.
_RULES: tuple[tuple[str, Callable[[str], str]], ...] = (
    (
        rf"(?:\b|\\[nrt]|%[0-9A-F]{{2}})({'|'.join(_TOKENS)})",
        _always,
    ),  # Also after an escape in JSON or a URL.
    (r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?s:.*?))(?:-----END|\z)", _key_body),
    (r"(?m:^)((?:[ +-]?[A-Za-z0-9+/=]{4,}\r?\n)+)[ +-]?-----END [A-Z ]*PRIVATE KEY", _key_body),
    (r"://([A-Za-z0-9_-]{24,})@", _if_noise),
    (r"://[^\s:/@\"']*:([^\s/\"']+)@", _unless_placeholder),
    (
        r"https://(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([A-Za-z0-9/_-]{24,})",
        _always,
    ),
    (
        r"(?i:authorization)[\"']?[:=] *[\"']?(?i:bearer|basic|token) +([A-Za-z0-9._~+/=-]{8,})",
        _unless_placeholder,
    ),
    (r"Bearer +([A-Za-z0-9._~+/=-]{20,})", _if_random),
    (r"(?:SECRET|PASSWORD|PASSWD|PASSPHRASE)=[\"']([^\"'\n]{6,})[\"']", _unless_placeholder),
    (
        rf"(?:SECRET|TOKEN|PASSWORD|PASSWD|_PASS|_PWD|(?:API|ACCESS|SECRET)_?KEY)=[\"']?({_VALUE}{{6,}})",
        _unless_code,
    ),
    (rf"_KEY(?:_BASE)?=[\"']?({_VALUE}{{20,}})", _if_random),
    (rf"(?:_KEY[\"']?(?::| =) ?[\"']?|(?i:password)[> ])({_BASE64})", _if_noise),
    (rf"--(?:password|token|api-key|secret)[= ][\"']?({_VALUE}{{8,}})", _if_random),
    (rf"curl [^\n]*?(?:-u|--user) [\"']?[^\s:]+:({_VALUE}{{4,}})", _unless_placeholder),
    (rf"[?&](?:sig|key|(?:\w+_)?{_NAME})=([^\s\"'&#]{{12,}})", _if_random),
    (r"(?i:cookie): *[\w.-]+=([^\"'\\\n]{16,})", _if_random),
    (rf"mysql\w* [^\n]*? -p[\"']?({_VALUE}{{4,}})", _unless_placeholder),
    (rf"(?i:passw(?:or)?d)[\"']? ?[:=] ?[\"']({_VALUE}{{7,}})[\"']", _unless_placeholder),
    (rf"{_NAME}\\?[\"']? {{0,8}}(?::=|=>|[:=]) {{0,8}}\\?[\"']?([^\s\"'`\\,;]{{8,}})", _if_random),
)
_PATTERN = "|".join(pattern for pattern, _ in _RULES)


def may_hold_secret(packed: bytes) -> bool:
    """A quick test of many strings at once, in their packed form."""
    return _suspect().search(packed) is not None


def mask(text: str) -> str:
    """Colour codes can part a secret from its name, and are never shown, so a text with both loses them."""
    bare = re.sub(_COLOUR, "", text) if "\x1b" in text else text
    raw = bare.encode(errors="replace")  # re2 works on bytes, and maps positions back slowly.
    hidden: bytes = _secret().sub(_hide, raw)
    return text if hidden == raw else hidden.decode()


def mask_all(value: Any) -> Any:
    """Lists and dicts with every string in them masked."""
    if isinstance(value, str):
        return mask(value) if len(value) > len(MASK) else value
    if isinstance(value, list):
        return [mask_all(item) for item in value]
    if isinstance(value, dict):
        return {name: mask_all(item) for name, item in value.items()}
    return value


@cache
def _secret() -> Any:
    return re2.compile(_PATTERN.encode())


@cache
def _suspect() -> Any:
    """In packed form a string begins after any byte, and not at a line's or a word's start."""
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.never_capture = True
    telltales = [
        "PRIVATE KEY" if "PRIVATE KEY" in pattern else pattern.replace(r"\b", "")
        for pattern, _ in _RULES
    ]
    return re2.compile("|".join([*telltales, _COLOUR]).encode(), options)


def _hide(match: Any) -> bytes:
    start, end = (place - match.start() for place in match.span(match.lastindex))
    whole: bytes = match[0]
    value = whole[start:end].decode()
    if not value:
        return whole
    shown = _RULES[match.lastindex - 1][1](value)
    # What was let through, or led up to the value, may still hold a secret of another kind.
    hidden: str = mask_all(whole[:start].decode()) + (mask_all(value) if shown == value else shown)
    return hidden.encode() + whole[end:]
