"""Search, audit, rewind and hand off the sessions of coding agents.

The names in `__all__` are the Python API, which docs/python.md describes. Every command and hook
runs this file, so each name is imported only when it is first used.
"""

__version__ = "0.1.0"

TYPE_CHECKING = False  # Spares the import of `typing`. Type checkers take it for true.

_EXPORTS = {
    "sessions.api": ("open_history", "SessionHistory", "SearchHit", "SearchResults"),
    "sessions.errors": ("SessionsError",),
    "sessions.ingest.resolve": ("AmbiguousError",),
    "sessions.model.events": ("Event", "FileChange", "Kind", "Status", "Todo"),
    "sessions.model.ledger": (
        "Claim",
        "CompactionResult",
        "Evidence",
        "Finding",
        "Ledger",
        "Obligation",
    ),
    "sessions.model.session": ("Session", "Tokens"),
}

__all__ = [
    "AmbiguousError",
    "Claim",
    "CompactionResult",
    "Event",
    "Evidence",
    "FileChange",
    "Finding",
    "Kind",
    "Ledger",
    "Obligation",
    "SearchHit",
    "SearchResults",
    "Session",
    "SessionHistory",
    "SessionsError",
    "Status",
    "Todo",
    "Tokens",
    "open_history",
]

if TYPE_CHECKING:
    from sessions.api import SearchHit, SearchResults, SessionHistory, open_history
    from sessions.errors import SessionsError
    from sessions.ingest.resolve import AmbiguousError
    from sessions.model.events import Event, FileChange, Kind, Status, Todo
    from sessions.model.ledger import Claim, CompactionResult, Evidence, Finding, Ledger, Obligation
    from sessions.model.session import Session, Tokens
else:

    def __getattr__(name: str) -> object:
        for module, names in _EXPORTS.items():
            if name in names:
                from importlib import import_module

                return getattr(import_module(module), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
