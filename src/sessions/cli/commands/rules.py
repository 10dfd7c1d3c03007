"""List this project's pins, and the rules that you keep saying and might pin.

A suggestion reaches no model until you accept it.

examples:
  sessions rules
  sessions rules --accept 3fa9
  sessions rules --accept 3fa9 --text "Never edit migrations/" --everywhere
  sessions rules --write              add the project's pins to AGENTS.md
"""

import argparse
import os
import sys

from sessions.cli import arguments, config_changes, terminal
from sessions.cli.progress import Bar
from sessions.cli.terminal import paint
from sessions.ingest.workers import read_all
from sessions.model.text import from_home, one_line
from sessions.projects import project_of, top_of
from sessions.rules import agents_file, memory
from sessions.rules.memory import ProjectRules
from sessions.store.history import History
from sessions.views.rules import rule_sections


def configure(parser: argparse.ArgumentParser) -> None:
    for option, meaning in (
        ("--accept", "pin a suggestion"),
        ("--reject", "never suggest this again"),
        ("--remove", "take a pin away"),
    ):
        parser.add_argument(option, action="append", default=[], metavar="ID", help=meaning)
    parser.add_argument("--edit", metavar="ID", help="give a pin the words of --text")
    parser.add_argument("--text", metavar="TEXT", help="other words, for --accept or --edit")
    parser.add_argument(
        "--everywhere",
        action="store_true",
        help="with --accept, pin it in every project; with --write, also write such pins",
    )
    parser.add_argument(
        "--write", action="store_true", help="add the pins to AGENTS.md, after showing the change"
    )
    arguments.add_yes(parser)
    arguments.add_json(parser)


def parse(
    parser: argparse.ArgumentParser, words: list[str], args: argparse.Namespace
) -> argparse.Namespace:
    args = parser.parse_args(words, args)
    if args.edit and args.text is None:
        parser.error("--edit needs --text")
    if args.text is not None and len(args.accept) + bool(args.edit) != 1:
        parser.error("--text needs one --accept or --edit")
    if args.everywhere and not (args.accept or args.write):
        parser.error("--everywhere needs --accept or --write")
    return args


def run(args: argparse.Namespace) -> int:
    history = History()
    project = project_of(os.getcwd())
    with Bar() as bar:
        read_all(history.database, bar)
    with Bar() as bar:
        known = memory.recall(history, project, bar)
    done = _change(history, known, args)
    if not args.json:
        for line in done:
            print(paint(line))
    if done and (args.json or args.write):
        known = memory.recall(history, project)
    if args.write and not _write(known, args):
        return 1
    if args.json:
        terminal.print_json(
            {"project": project, "pinned": known.pinned, "suggested": known.suggested}
        )
    elif not (done or args.write):
        _show(known)
    return 0


def _change(history: History, known: ProjectRules, args: argparse.Namespace) -> list[str]:
    """Returns a line for each change. Every id is looked up before anything changes."""
    project = known.project
    accepted = [memory.find(known.suggested, prefix, "suggestion") for prefix in args.accept]
    rejected = [memory.find(known.suggested, prefix, "suggestion") for prefix in args.reject]
    removed = [memory.find(known.pinned, prefix, "pin") for prefix in args.remove]
    done = []
    if args.edit:
        old = memory.find(known.pinned, args.edit, "pin")
        done.append(f"Pinned {memory.reword(history, project, old, args.text)}: {args.text}")
    for rule in accepted:
        pin_id = memory.accept(
            history, project, rule, text=args.text or "", everywhere=args.everywhere
        )
        done.append(f"Pinned {pin_id}: {one_line(args.text or rule.text)}")
    for rule in rejected:
        memory.reject(history, project, rule)
        done.append(f"Rejected {rule.id}: {one_line(rule.text)}")
    for pin in removed:
        memory.remove(history, project, pin)
        done.append(f"Removed {pin.id}: {one_line(pin.text)}")
    return done


def _write(known: ProjectRules, args: argparse.Namespace) -> bool:
    """False if the person says no. Where nobody can be asked, --write is their word."""
    pins = [pin for pin in known.pinned if pin.scope == "project" or args.everywhere]
    edit = agents_file.plan_write(top_of(os.getcwd()), pins)
    if args.json:
        if edit.changes:
            print(paint(f"{edit.path}\n{edit.diff()}"), file=sys.stderr)
            edit.apply()
        return True
    if len(pins) < len(known.pinned):
        print(paint("Pins that hold everywhere are your own. --everywhere adds them too.", "dim"))
    if not edit.changes:
        print(f"Nothing to add to {agents_file.NAME}.")
        return True
    print(paint(from_home(edit.path), "bold"))
    config_changes.show_diff(edit)
    if not terminal.confirm("Make this change?", args.yes or not terminal.interactive()):
        return False
    edit.apply()
    print("Written.")
    return True


def _show(known: ProjectRules) -> None:
    print(paint(f"Rules of {from_home(known.project)}", "dim"))
    for section in rule_sections(known):
        print(f"\n{paint(section.heading, 'bold')}")
        for row in section.rows:
            print(f"  {paint(row.rule.id, 'info')}  {paint(one_line(row.text, 400))}")
            print(f"  {'':{len(row.rule.id)}}  {paint(row.facts, 'dim')}")
        if not section.rows:
            print(f"  {paint(section.when_empty, 'dim')}")
    if known.suggested:
        print("\n--accept ID pins a suggestion, and --reject ID drops it for good.")
