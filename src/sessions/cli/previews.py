"""Prints rewinds and diffs, and asks before files change. `diff`, `rewind` and `undo` share it."""

import argparse
import os
import shlex
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sessions import debug
from sessions.checkpoints import diffs
from sessions.checkpoints.objects import Known
from sessions.checkpoints.store import Store
from sessions.cli import arguments, terminal
from sessions.cli.terminal import Style, paint
from sessions.errors import SessionsError
from sessions.model.text import counted
from sessions.projects import project_of, top_of, under
from sessions.rewind.model import WRITING, Action, FilePlan, Listed, Plan, RewindResult
from sessions.views import rewinds

_DIFF_STYLES: dict[str, Style] = {"+": "good", "-": "bad", "@": "info", "(": "dim"}
_LISTED = 60
_DIFFED = 30
_DIFF_LINES = 80


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-n", "--dry-run", action="store_true", help="show the whole preview, and change nothing"
    )
    arguments.add_yes(parser)
    arguments.add_workspace(parser)
    arguments.add_json(parser)


def store_here(workspace: str | None) -> Store:
    try:
        return Store.holding(os.path.expanduser(workspace) if workspace else os.getcwd())
    except FileNotFoundError:
        raise SessionsError(
            "The current folder was deleted. Name it with --workspace FOLDER."
        ) from None


def paths_in(store: Store, paths: Iterable[str], others: Sequence[Store] = ()) -> list[str]:
    """Typed paths as ones under the root, or absolute if they lie in one of the `others`.

    From outside all these work trees, they count from the root.
    """
    roots = [store.root, *(other.root for other in others)]
    base = store.root
    with suppress(FileNotFoundError):
        if any(under(root, os.getcwd()) for root in roots):
            base = os.getcwd()
    found = []
    for path in paths:
        whole = os.path.normpath(os.path.join(base, path))
        if not any(under(root, whole) for root in roots):
            raise SessionsError(f"{path} is not in the workspace, {store.root}.")
        found.append(under(store.root, whole) or whole)
        # In the main checkout, `app.py` also means the file of that name in the session's worktree.
        twin = under(top_of(base), whole)
        if twin and project_of(top_of(base)) == project_of(store.root):
            found.append(twin)
    return list(dict.fromkeys(found))


def shown(path: str) -> str:
    """A name that cannot pass for a line of the preview."""
    return path if path.isprintable() else ascii(path)


def diff_lines(store: Store, path: str, old: Known, new: Known) -> list[str]:
    """Secrets are masked unless the text goes straight to a terminal."""
    text = diffs.hunks(store, path, old, new, masked=not sys.stdout.isatty())
    return [paint(line, _DIFF_STYLES.get(line[:1], "")) for line in text.split("\n") if line]


def agreed(plan: Plan, args: argparse.Namespace, also: str = "") -> Plan | None:
    """Show the preview and ask. Returns the plan less what was unticked, or None for no."""
    idle = plan.empty and not plan.undoes and not also
    if not args.json:
        print("\n".join(_preview(plan, whole=args.dry_run)), flush=True)
    elif not (args.dry_run or args.yes or idle) and terminal.interactive():
        print("\n".join(_preview(plan, whole=False)), file=sys.stderr)
    for warning in plan.warnings:
        terminal.warn(warning)
    if args.dry_run or idle:
        return None
    if not args.yes and terminal.interactive():
        plan = _untick(plan)
        if plan.other_branch and not terminal.confirm(
            "These files come from another branch. Go on?", False
        ):
            return None
    question = " and ".join(filter(None, (f"Change {counted(plan.change_count, 'file')}", also)))
    return plan if terminal.confirm(f"{question}?", args.yes) else None


def report(plan: Plan, outcome: RewindResult | None, args: argparse.Namespace, **more: Any) -> None:
    if args.json:
        terminal.print_json(_document(plan, outcome) | more)
        return
    if outcome is None:
        print(f"\n{rewinds.nothing_done(plan)}")
        return
    print()
    foreseen = {name for name, entry, _ in plan.listed if entry.action == "leave"}
    for entry in outcome.entries:
        if entry.action == "leave" and entry.path not in foreseen:
            print(_line(entry))
    print(paint("\n".join(rewinds.told(plan, outcome))))
    if outcome.safety and not plan.undoes:
        print(f"`{_undo_command(plan)}` takes this back.")


def _undo_command(plan: Plan) -> str:
    roots = [part.store.root for part in plan.parts if part.changes] or [plan.store.root]
    with debug.suppress(SessionsError):
        here = store_here(None).root
        if here in roots or (plan.session and top_of(plan.session.cwd) == here):
            return "sessions undo"
    return f"sessions undo --workspace {shown(shlex.quote(roots[0]))}"


def _preview(plan: Plan, whole: bool) -> Iterator[str]:
    yield f"{paint(plan.title, 'bold')} {paint(f'in {plan.store.root}', 'dim')}"
    if plan.subject:
        yield paint(f"{plan.step:5} {plan.subject}")
    listed = rewinds.in_order(plan.listed)
    entries = [replace(entry, path=name) for name, entry, _ in listed]
    yield from _listed([entry for entry in entries if not _is_doubtful(entry)], whole)
    if doubtful := list(filter(_is_doubtful, entries)):
        yield (
            "\nChanged while a command ran that does not name them. "
            "If one is your own edit, use --keep PATH:"
        )
        yield from _listed(doubtful, whole)
    if plan.commands:
        yield "\nNo checkpoint shows all that these commands changed, so the rewind may be partial:"
        commands = plan.commands if whole else plan.commands[:_LISTED]
        yield from (paint(f"  {step:5} $ {command}") for step, command in commands)
        yield from _rest(len(plan.commands) - len(commands), "command")
    yield from _diffs([row for row in listed if row.entry.offered], whole)


def _is_doubtful(entry: FilePlan) -> bool:
    return entry.unnamed and entry.action in WRITING


def _diffs(listed: list[Listed], whole: bool) -> Iterator[str]:
    diffed = listed if whole else listed[:_DIFFED]
    for name, entry, store in diffed:
        remark = " (not applied)" if entry.action == "side" else ""
        yield "\n" + paint(shown(name) + remark, "bold")
        lines = diff_lines(store, entry.path, entry.old, entry.new)
        kept = lines if whole else lines[:_DIFF_LINES]
        yield from kept
        yield from _rest(len(lines) - len(kept), "line")
    yield from _rest(len(listed) - len(diffed), "diff")


def _listed(entries: list[FilePlan], whole: bool) -> Iterator[str]:
    seen: Counter[Action] = Counter()
    for entry in entries:
        seen[entry.action] += 1
        if whole or seen[entry.action] <= _LISTED:
            yield _line(entry)
    yield from _rest(
        0 if whole else sum(max(count - _LISTED, 0) for count in seen.values()), "path"
    )


def _rest(number: int, noun: str) -> list[str]:
    if number <= 0:
        return []
    return [paint(f"  … and {counted(number, f'more {noun}')}; --dry-run shows all", "dim")]


def _line(entry: FilePlan) -> str:
    heading, style = rewinds.HEADINGS[entry.action]
    remark = paint(rewinds.remark(entry), "dim")
    return f"  {paint(f'{heading:11}', style)} {shown(entry.path)}  {remark}"


def _untick(plan: Plan) -> Plan:
    names = [name for name, entry, _ in plan.listed if _is_doubtful(entry)]
    doubtful = {str(number): name for number, name in enumerate(names, 1)}
    if not doubtful or len(doubtful) > _LISTED:
        return plan
    for number, path in doubtful.items():
        print(f"{number:>3}  {shown(path)}", file=sys.stderr)
    while True:
        print(
            "Numbers of any that are your own edits, to keep (Enter for none): ",
            end="",
            file=sys.stderr,
            flush=True,
        )
        numbers = sys.stdin.readline().replace(",", " ").split()
        if all(number in doubtful for number in numbers):
            return plan.without({doubtful[number] for number in numbers})


def _document(plan: Plan, outcome: RewindResult | None) -> dict[str, Any]:
    done = {entry.path: entry for entry in outcome.entries} if outcome else {}
    files = [_file(name, done.get(name, entry), store) for name, entry, store in plan.listed]
    return {
        "title": plan.title,
        "root": plan.store.root,
        "applied": outcome is not None,
        "files": files,
        "warnings": plan.warnings,
        "commands": [{"step": step, "command": command} for step, command in plan.commands],
        "safety": outcome and (outcome.safety or None),
        "side_folder": outcome and (outcome.side_folder or None),
        "rescued": outcome.rescued if outcome else [],
    }


def _file(name: str, entry: FilePlan, store: Store) -> dict[str, Any]:
    return {
        "path": name,
        "action": entry.action,
        "grade": entry.grade if entry.offered else None,
        "reason": entry.reason,
        "unnamed": entry.unnamed,
        "diff": diffs.hunks(store, name, entry.old, entry.new) if entry.offered else "",
    }
