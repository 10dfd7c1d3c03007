"""What the name of a task, a script or an agent's tool says that it checks."""

import re

from sessions.model.check_kind import CheckKind

# The first that fits. The patterns match the words of the name, and are compiled on first use.
_KINDS: list[tuple[CheckKind, str]] = [
    ("types", r"\b(?:type ?checks?|check types?|types check|test types)\b|^types$"),
    ("types", r"\b(?:tsc|mypy|pyright|typing|phpstan)\b"),
    ("lint", r"\b(?:\w*lint|clippy|vet|ruff|rubocop|knip|checkstyle|detekt)\b"),
    ("lint", r"\b(?:(?:fmt|format|prettier|spotless) check|check (?:fmt|format|style))\b"),
    ("build", r"^(?:build|compile)\b|\b(?:compile|assemble)\b"),
    ("tests", r"\b(?:\w*tests?|specs?|e2e|rspec|jest|smoke|coverage|cov|py3\d*)\b|^t$"),
    ("build", r"\bbuild\b"),
]
_ANY_CHECK = r"\b(?:checks?|validate|verify|ci|qa|pre ?commit|pre ?push|preflight|gate)\b|^all$"
_NO_CHECK = (
    r"\b(?:watch|serve|clean|setup|install|gen|generate|seed|new|create|update|help|list)\b|^dev\b"
)


def words_of(name: str) -> str:
    """A name as lower-case words: `typeCheck` and `type:check` are both "type check"."""
    return " ".join(re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+", name)).lower()


def kinds_by_name(name: str) -> tuple[CheckKind, ...] | None:
    """What a task of this name checks, or None if it is no check.

    It is empty for a name such as `check`, which does not say what it runs.
    """
    words = words_of(name)
    if re.search(_NO_CHECK, words):
        return None
    for kind, pattern in _KINDS:
        if re.search(pattern, words):
            return (kind,)
    return () if re.search(_ANY_CHECK, words) else None
