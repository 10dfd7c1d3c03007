"""Hides secrets in text, and leaves hashes, ids and ordinary code alone."""

from typing import Any

import re2

MASK = "[masked]"

_TOKENS = "|".join(
    (
        r"sk-[A-Za-z0-9_-]{0,24}[A-Za-z0-9]{20}[A-Za-z0-9_-]*",
        r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",
        r"gh[pousr]_[A-Za-z0-9]{30,}",
        r"github_pat_[A-Za-z0-9_]{30,}",
        r"glpat-[A-Za-z0-9_-]{20,}",
        r"xox[abeprs]-[A-Za-z0-9-]{20,}",
        r"(?:AKIA|ASIA)[A-Z0-9]{16}",
        r"AIza[A-Za-z0-9_-]{35}",
        r"(?:npm|hf)_[A-Za-z0-9]{34,}",
        r"eyJ[A-Za-z0-9_-]{8,}\.eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}",
    )
)
# Each pattern has one group: the secret itself.
_PATTERNS = (
    rf"\b({_TOKENS})",
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?:[A-Za-z0-9+/=\s]|\\n){32,})",
    r"://[^\s:/@]*:([^\s/@$<{\[*][^\s/@]*)@",
    r"(?i:authorization)[\"']?[:=] *[\"']?(?i:bearer|basic|token) +([A-Za-z0-9._~+/=-]{12,})",
    r"(?:SECRET|TOKEN|PASSWORD|API_KEY|ACCESS_KEY)=[\"']?([A-Za-z0-9][A-Za-z0-9._~+/=!@#%-]{7,})",
)
_SECRET = re2.compile("|".join(_PATTERNS))
_LATIN_1 = re2.Options()
_LATIN_1.encoding = re2.Options.Encoding.LATIN1
_SUSPECT = re2.compile("|".join(_PATTERNS).replace(r"\b", "").encode(), _LATIN_1)


def may_hold_secret(packed: bytes) -> bool:
    """A quick test of many strings at once, in their packed form."""
    return _SUSPECT.search(packed) is not None


def mask(text: str) -> str:
    return str(_SECRET.sub(_hide, text))


def mask_all(value: Any) -> Any:
    """Lists and dicts with every string in them masked."""
    if isinstance(value, str):
        return mask(value)
    if isinstance(value, list):
        return [mask_all(item) for item in value]
    if isinstance(value, dict):
        return {name: mask_all(item) for name, item in value.items()}
    return value


def _hide(match: Any) -> str:
    start, end = (place - match.start() for place in match.span(match.lastindex))
    return f"{match[0][:start]}{MASK}{match[0][end:]}"
