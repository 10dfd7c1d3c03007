"""Take files back. A preview comes first, your own edits are kept, and `sessions undo` takes it back.

With no option, it offers the last step that changed files.

examples:
  sessions rewind --before 14                  all that the session changed from step 14 on
  sessions rewind 01a2d7 --only 14 -- data     one step, and only in data/
  sessions rewind --before 14 --conversation   and a copy of the session that ends there
  sessions rewind --to 3fa9                    the whole tree, as at a checkpoint
"""

import argparse

from sessions.checkpoints import catalog, journal
from sessions.checkpoints.store import Store
from sessions.cli import arguments, previews, terminal
from sessions.cli.choosing import open_session
from sessions.errors import SessionsError
from sessions.rewind import build_plan, steps
from sessions.rewind.alignment import Alignment, locate
from sessions.rewind.build_plan import Scope
from sessions.rewind.model import Plan
from sessions.store.history import History

TAKES_TRAILING = True


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ref(parser)
    how = parser.add_mutually_exclusive_group()
    how.add_argument(
        "--before",
        type=arguments.positive,
        metavar="STEP",
        help="take back this step and all after it",
    )
    how.add_argument(
        "--only", type=arguments.positive, metavar="STEP", help="take back this one step"
    )
    how.add_argument(
        "--to", metavar="CHECKPOINT", help="restore the whole tree, whoever changed it"
    )
    how.add_argument(
        "--finish", action="store_true", help="complete a rewind or undo that was interrupted"
    )
    parser.add_argument(
        "--conversation", action="store_true", help="also write a session that ends before the step"
    )
    parser.add_argument(
        "--keep", action="append", default=[], metavar="PATH", help="leave this path as it is"
    )
    parser.add_argument(
        "--save-large",
        action="store_true",
        help="save files over the size limit, to rewind them too",
    )
    previews.add_options(parser)
    parser.set_defaults(refuse=parser.error)


def run(args: argparse.Namespace) -> int:
    if args.conversation and (args.only or args.to or args.finish):
        args.refuse("--conversation goes with --before: a conversation can only be cut at a step")
    if args.ref or not (args.to is not None or args.finish or _interrupted_here(args)):
        history, session = open_session(args.ref, sole=True)
        store = locate(history, session, args.workspace)[1]
    else:
        history = History()
        session = None
        store = previews.store_here(args.workspace)
    if args.finish or (
        journal.unfinished(store) and terminal.interactive() and not args.dry_run and not args.yes
    ):
        return _mend(history, store, args)
    build_plan.refuse_if_unfinished(store)
    scope = Scope(previews.paths_in(store, args.trailing), args.save_large)
    if session is None or args.to is not None:
        plan = steps.plan_checkpoint(
            history, store, catalog.find(store, args.to or ""), scope, session
        )
    else:
        plan = _plan_steps(Alignment(history, session, args.workspace), scope, args)
    kept = Scope(previews.paths_in(store, args.keep))
    return _go(
        history,
        plan.without({entry.path for entry in plan.changes if kept.names(entry.path)}),
        args,
    )


def _interrupted_here(args: argparse.Namespace) -> bool:
    return journal.unfinished(previews.store_here(args.workspace)) is not None


def _plan_steps(trail: Alignment, scope: Scope, args: argparse.Namespace) -> Plan:
    step = args.only or args.before or steps.last_change(trail, scope)
    if args.conversation:
        from sessions.handoff.cut import cut_point

        cut_point(trail.history, trail.session, step)
    return (steps.plan_only if args.only else steps.plan_before)(trail, step, scope)


def _go(history: History, plan: Plan, args: argparse.Namespace) -> int:
    agreed = previews.agreed(plan, args, "cut the conversation" if args.conversation else "")
    if agreed is None:
        previews.report(plan, None, args)
        return 0
    outcome = steps.carry_out(history, agreed)
    if not (args.conversation and plan.session and plan.step):
        previews.report(agreed, outcome, args)
        return 0

    from sessions.handoff.cut import cut_conversation

    try:
        new = cut_conversation(
            history, history.session(plan.session.number) or plan.session, plan.step, args.workspace
        )
    except (SessionsError, OSError) as error:
        previews.report(agreed, outcome, args)
        raise SessionsError(f"The files were rewound, but not the conversation. {error}") from error
    resume = new.start.shell_line()
    previews.report(
        agreed, outcome, args, conversation={"id": new.id, "agent": new.agent, "path": new.path}
    )
    if not args.json:
        print(terminal.paint(f"Carry on from before step {plan.step} with: {resume}"))
    return 0


def _mend(history: History, store: Store, args: argparse.Namespace) -> int:
    """Finish an interrupted rewind, or, if the person would rather, undo it."""
    record = journal.unfinished(store)
    if record is None:
        raise SessionsError(f"No rewind was interrupted in {store.root}.")
    if not args.finish:
        terminal.warn(f'"{record.title}" was interrupted. It has to be finished or undone first.')
    plan = build_plan.plan_rest(store, record)
    if previews.agreed(plan, args, "so finish it"):
        previews.report(plan, steps.finish(history, store, record), args)
    elif not args.dry_run and terminal.confirm("Undo it instead?", False):
        return _go(history, build_plan.plan_undo(store), args)
    else:
        previews.report(plan, None, args)
    return 0
