"""Which steps stand rewound."""

from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.store.history import History

REMARK = "taken back by a rewind"


def rewound_steps(history: History, session: Session) -> set[int]:
    """Those that a rewind took back, unless it was undone."""
    standing: dict[str, list[str]] = {}
    for event in history.events_at(
        session.number, history.outline(session.number).steps(Kind.REWIND)
    ):
        if event.rewound:
            standing[event.key] = event.rewound.keys
            standing.pop(event.rewound.undoes, None)
    return {
        step
        for keys in standing.values()
        for key in keys
        if (step := history.step_of(session.number, key))
    }
