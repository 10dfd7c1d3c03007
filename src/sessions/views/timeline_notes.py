"""Everything that is noted under the steps of a timeline."""

from collections import defaultdict

from sessions.ledger.load import load_ledger
from sessions.model.session import Session
from sessions.store.forks import forks_of
from sessions.store.history import History
from sessions.store.ids import short_id
from sessions.store.rewound import rewound_steps
from sessions.views.changed_files import change_notes
from sessions.views.step_notes import StepNote, findings_by_step
from sessions.views.steps import Notes


def timeline_notes(history: History, session: Session) -> Notes:
    """What steps really changed, what the ledger found, what was rewound, and where forks part."""
    notes: defaultdict[int, list[StepNote]] = defaultdict(list)
    for step, note in change_notes(history, session).items():
        notes[step].append(note)
    ledger = load_ledger(history, session)
    for step, found in findings_by_step(ledger, rewound_steps(history, session)).items():
        notes[step] += found
    for point in forks_of(history, session):
        step = min(point.parent_step, session.steps)
        when = "before" if step == point.parent_step else "after"
        name = f"{point.fork.agent} {short_id(history.database, point.fork.id)}"
        notes[step].append(StepNote(step, "⑂", "info", f"forked {when} this step: {name}"))
    return dict(notes)
