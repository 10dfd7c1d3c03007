"""Take files back, after a preview. Your own edits are kept, and `sessions undo` reverses it.

With no option, it offers the last step that changed files.

examples:
  sessions rewind --before 14                  all that the session changed from step 14 on
  sessions rewind 01a2d7 --only 14 -- data     one step, and only in data/
  sessions rewind --before 14 --conversation   and a copy of the session that ends there
  sessions rewind --to 3fa9                    the whole tree, as at a checkpoint
"""

import argparse

from sessions.checkpoints import catalog
from sessions.checkpoints.journal import RewindRecord
from sessions.checkpoints.store import Store
from sessions.cli import arguments, previews, terminal
from sessions.cli.choosing import open_session
from sessions.errors import SessionsError
from sessions.handoff.rewinding import rewind
from sessions.model.session import Session
from sessions.rewind import build_plan, steps, undo
from sessions.rewind.alignment import Alignment
from sessions.rewind.apply import UnfinishedError
from sessions.rewind.build_plan import Scope
from sessions.rewind.last_change import last_change
from sessions.rewind.model import Plan
from sessions.rewind.places import locate
from sessions.rewind.to_checkpoint import plan_checkpoint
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
    history = History()
    if args.finish or not args.ref:
        here = _store_of(args)
        if found := undo.interrupted(history, here):
            return _mend(history, *found, args)
        if args.finish:
            raise SessionsError(f"No rewind was interrupted in {here.root}.")
    if args.to is not None and not args.ref:
        return _go(history, _plan_to(history, None, [here], args), args)
    history, session = open_session(args.ref, sole=True)
    alignment = Alignment(history, session, args.workspace)
    if found := undo.interrupted(history, alignment.store):
        return _mend(history, *found, args)
    if args.to is not None:
        stores = [tree.store for tree in alignment.trees]
        return _go(history, _plan_to(history, session, stores, args), args)
    return _go(history, _plan_steps(alignment, args), args)


def _store_of(args: argparse.Namespace) -> Store:
    if args.ref:
        return locate(*open_session(args.ref), args.workspace).store
    return previews.store_here(args.workspace)


def _plan_to(
    history: History, session: Session | None, stores: list[Store], args: argparse.Namespace
) -> Plan:
    holding = (store for store in stores if catalog.matching(store, args.to))
    store = next(holding, None) or catalog.holder(stores[0], args.to)
    scope = Scope(previews.paths_in(store, args.trailing), args.save_large)
    plan = plan_checkpoint(
        history, store, catalog.find(store, args.to), scope=scope, session=session
    )
    return _less_kept(plan, Scope(previews.paths_in(store, args.keep)))


def _plan_steps(alignment: Alignment, args: argparse.Namespace) -> Plan:
    others = [tree.store for tree in alignment.others]
    scope = Scope(previews.paths_in(alignment.store, args.trailing, others), args.save_large)
    step = args.only or args.before or last_change(alignment, scope)
    if args.conversation:
        from sessions.handoff.cut import cut_point

        cut_point(alignment.history, alignment.session, step)
    plan = (
        steps.plan_only(alignment, step, scope)
        if args.only
        else steps.plan_before(alignment, step, scope)
    )
    return _less_kept(plan, Scope(previews.paths_in(alignment.store, args.keep, others)))


def _less_kept(plan: Plan, kept: Scope) -> Plan:
    return plan.without({name for name, _, _ in plan.listed if kept.names(name)})


def _go(history: History, plan: Plan, args: argparse.Namespace) -> int:
    agreed = previews.agreed(plan, args, "cut the conversation" if args.conversation else "")
    if agreed is None:
        previews.report(plan, None, args)
        return 0
    done = rewind(history, agreed, conversation=args.conversation, workspace=args.workspace)
    new = done.conversation
    if new is None:
        previews.report(agreed, done.files, args)
        if done.failure:
            raise SessionsError(done.failure)
        return 0
    conversation = {"id": new.id, "agent": new.agent, "path": new.path}
    previews.report(agreed, done.files, args, conversation=conversation)
    if not args.json:
        resume = new.start.shell_line()
        print(terminal.paint(f"Carry on from before step {plan.step} with: {resume}"))
    return 0


def _mend(history: History, store: Store, record: RewindRecord, args: argparse.Namespace) -> int:
    """Finish an interrupted rewind, or, if the person would rather, undo it."""
    if not args.finish:
        if args.dry_run or args.yes or not terminal.interactive():
            raise UnfinishedError(record)
        terminal.warn(f'"{record.title}" was interrupted. It has to be finished or undone first.')
    plan = build_plan.plan_rest(store, record)
    if previews.agreed(plan, args, "so finish it"):
        previews.report(plan, rewind(history, plan, interrupted=record).files, args)
    elif not args.dry_run and terminal.confirm("Undo it instead?", False):
        return _go(history, undo.plan_undo(history, store), args)
    else:
        previews.report(plan, None, args)
    return 0
