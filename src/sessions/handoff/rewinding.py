"""A rewind of the files and then of the conversation, for the command and for the app."""

from typing import TYPE_CHECKING, NamedTuple

from sessions import debug
from sessions.checkpoints.journal import RewindRecord
from sessions.errors import SessionsError
from sessions.rewind.carry_out import carry_out, finish
from sessions.rewind.model import Plan, RewindResult
from sessions.store.history import History

if TYPE_CHECKING:
    from sessions.handoff.native import NewSession


class Rewinding(NamedTuple):
    files: RewindResult
    conversation: "NewSession | None" = None
    failure: str = ""  # Why the conversation was not cut. The files were rewound all the same.


def rewind(
    history: History,
    plan: Plan,
    *,
    conversation: bool = False,
    workspace: str | None = None,
    interrupted: RewindRecord | None = None,
) -> Rewinding:
    """Rewind the files and, if asked, the conversation.

    With `interrupted`, the plan only shows that record, which is finished instead.
    """
    if interrupted:
        return Rewinding(finish(history, plan.store, interrupted))
    if not (conversation and plan.session and plan.step):
        return Rewinding(carry_out(history, plan))

    from sessions.handoff.cut import cut_conversation, cut_point

    cut_point(history, plan.session, plan.step)
    files = carry_out(history, plan)
    session = history.session(plan.session.number) or plan.session  # Now with the rewind in it.
    try:
        return Rewinding(files, cut_conversation(history, session, plan.step, workspace))
    except (SessionsError, OSError) as error:
        debug.log_error()
        return Rewinding(
            files, failure=f"The files were rewound, but not the conversation. {error}"
        )
