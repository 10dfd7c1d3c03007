"""Times every interface on a folder of logs, laid out as a home.

python -m benchmarks.interfaces FOLDER [--against OTHER/bin/sessions] [--idle SECONDS]

The folder is only read. Commands about one session take the longest.
"""

import argparse
import asyncio
import os
import tempfile
from pathlib import Path

from benchmarks import commands, terminals
from benchmarks.commands import Install
from benchmarks.measuring import SESSIONS, Home, row, shown
from sessions.store.history import History


def measure(installs: list[Install], idle_seconds: float) -> None:
    home = installs[0].home
    colds = [install.run("index") for install in installs]
    row("Cold index with ledgers", *(shown(cold.seconds) for cold in colds))
    row("Its largest process", *(f"{cold.megabytes:.0f} MB" for cold in colds))
    row("Disk", *(f"{install.home.megabytes():.0f} MB" for install in installs))

    history = History()
    sessions = history.sessions()
    longest = max(sessions, key=lambda session: session.steps)
    row("Sessions; steps in the longest", f"{len(sessions):,}; {longest.steps:,}")
    commands.time_commands(installs, history, longest)

    title = sessions[0].title[:8]
    terminals.time_first_frame(home, title)
    terminals.measure_memory(home, title)
    if idle_seconds:
        terminals.time_idling(home, title, idle_seconds)

    # Only now, since a child's peak memory is never less than that of the process that started it.
    from benchmarks.screens import phrases, time_screens

    queries = phrases(history, sessions)
    asyncio.run(time_screens(longest, queries))
    project = commands.time_blame(home)
    commands.time_tools(home, project, longest, queries[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--against", metavar="PROGRAM", help="another install's `sessions`")
    parser.add_argument("--idle", type=float, default=60, metavar="SECONDS", help="0 skips it")
    args = parser.parse_args()
    programs = [SESSIONS, os.path.abspath(args.against)] if args.against else [SESSIONS]
    with tempfile.TemporaryDirectory() as scratch:
        installs = [
            Install(program, Home(Path(scratch, f"home{place}"), args.folder.resolve()))
            for place, program in enumerate(programs)
        ]
        os.environ.clear()
        os.environ.update(installs[0].home.env)
        os.chdir(installs[0].home.folder)
        measure(installs, args.idle)


if __name__ == "__main__":
    main()
