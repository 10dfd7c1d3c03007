"""Loose signs of trouble. With neither of them, a silent check counts as passed."""

from sessions.language.wording import Wording

TROUBLE = Wording(
    r"(?i)(?<!no )(?<!\b0 )"
    r"\b(?:errors?|fail(?:ed|ures?)?|fatal|traceback|exception|cannot)\b(?![-./_])",
    matches=["Cannot open the cart"],
    misses=["no errors", "compiled errors.go"],
)
DIAGNOSTIC = Wording(
    r"(?m)^\S+\.\w+[:(]\d+[:,]\d+\)?:? (?!warning)",
    matches=["a.py:3:1: unused import"],
    misses=["a.c:3:1: warning: unused"],
)
