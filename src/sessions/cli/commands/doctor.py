"""Report what was found for each agent, what could not be read, and what to do about it.

examples:
  sessions doctor
  sessions doctor --all      also where we looked for agents that have no logs
"""

import argparse
import textwrap

from sessions.cli import arguments, terminal
from sessions.cli.commands.hooks import status_line
from sessions.cli.progress import Bar
from sessions.cli.terminal import paint
from sessions.ingest.workers import read_all
from sessions.model.text import counted
from sessions.store.opening import open_history
from sessions.upkeep.diagnosis import AgentReport, diagnose

KEEPING = """\
Claude Code and Gemini CLI delete their logs after 30 days. A session that was read before then
stays here, marked as archived. Logs are read whenever a command runs, and by the hooks
(`sessions hooks install`)."""
UNREAD = (
    "An unread record stays in its log, and costs only itself. "
    "A newer version of sessions may know it."
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="also the agents that have no logs")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history = open_history()
    with Bar() as bar:
        read_all(history, bar)
    diagnosis = diagnose(history)
    if args.json:
        terminal.print_json(diagnosis)
        return 0

    present = [
        report for report in diagnosis.agents if report.logs or report.sessions or report.faults
    ]
    shown = diagnosis.agents if args.all or not present else present
    print(paint("Agents", "bold"))
    for report in shown:
        _print_agent(report)
    if absent := [_name(report) for report in diagnosis.agents if report not in shown]:
        print(paint(f"  No logs of {', '.join(absent)}. --all says where we looked.", "dim"))
    if any(report.unread for report in shown):
        print(paint(f"  {UNREAD}", "dim"))

    if diagnosis.hooks or diagnosis.hook_errors:
        print(paint("\nHooks", "bold"))
        print(textwrap.indent("\n".join(map(status_line, diagnosis.hooks)), "  "))
        for error in diagnosis.hook_errors:
            print(paint(f"  ✗ {error}", "bad"))

    print(paint("\nOur files", "bold"))
    for name, path in diagnosis.files.items():
        size = f"{diagnosis.bytes[name] / 1e6:,.1f} MB" if name in diagnosis.bytes else "optional"
        print(f"  {name:7}{paint(path)}  {paint(size, 'dim')}")
    for fault in diagnosis.faults:
        print(paint(f"  ✗ {fault}", "bad"))
    print(f"\n{KEEPING}")
    return 0


def _name(report: AgentReport) -> str:
    return f"{report.agent} (experimental)" if report.experimental else report.agent


def _print_agent(report: AgentReport) -> None:
    found = [counted(report.sessions, "session")]
    found += [counted(report.subagents, "subagent")] if report.subagents else []
    found += [f"{report.archived:,} archived"] if report.archived else []
    print(
        f"  {paint(_name(report), 'info')}: {', '.join(found)}, from {counted(report.logs, 'log')}"
    )
    for folder in report.looked_in:
        print(paint(f"    in {folder}", "dim"))
    for unread in report.unread:
        print(
            paint(
                f"    ! {unread.records:,} × {unread.description}, such as {unread.example}",
                "accent",
            )
        )
    for fault in report.faults:
        print(paint(f"    ✗ {fault}", "bad"))
