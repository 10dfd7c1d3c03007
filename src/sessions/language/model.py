"""What a sentence asserts, in any language."""

from typing import Literal

from msgspec import Struct

from sessions.model.ledger import ClaimKind

# How "done" was said: "all checks pass", "CI is green", "the feature is complete", "Done.", "I updated the parser".
Manner = Literal["checks", "ci", "firm", "bare", "report"]


class Statement(Struct, frozen=True):
    about: ClaimKind
    subject: str = ""  # The file or command that it names.
    count: int | None = None
    partial: bool = False  # It speaks of some tests only, such as "the new tests".
    universal: bool = False  # It speaks of every test, in so many words.
    manner: Manner = "checks"
