"""Everything that is noted under the steps of a timeline."""

from sessions.ledger.load import load_ledger
from sessions.model.session import Session
from sessions.store.history import History
from sessions.store.rewound import rewound_steps
from sessions.views.step_notes import findings_by_step
from sessions.views.steps import Notes


def ledger_notes(history: History, session: Session) -> Notes:
    """What the ledger found at each step, and which steps were rewound."""
    return findings_by_step(load_ledger(history, session), rewound_steps(history, session))
