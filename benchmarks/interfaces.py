"""Times every interface on a folder of logs, laid out as a home: python -m benchmarks.interfaces FOLDER

The folder is only read. Commands about one session take the longest.
"""

import argparse
import asyncio
import json
import os
import pty
import random
import select
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable
from pathlib import Path

from textual import events

from benchmarks.measuring import Home, median, p95, row, shown
from benchmarks.peers import SESSIONS
from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.store.history import History
from sessions.tui.app import SessionsApp
from sessions.tui.timeline.screen import TimelineScreen
from sessions.tui.timeline.view import TimelineView
from tests.tui.support import screen_text, settle

REPEATS = 5
IDLE_SECONDS = 35
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("now-ready")
Empty().run()
"""


def commands(home: Home, session: Session) -> None:
    ref = session.id
    for words in (
        ["--version"],
        ["list", "--limit", "20"],
        ["list", "--json"],
        ["show", ref, "--steps", "1-20"],
        ["ledger", ref],
        ["handoff", ref, "--to", "codex", "--print"],
        ["verify", ref],
        ["audit", ref],
        ["export", ref, "--html"],
        ["doctor"],
    ):
        label = " ".join(words).replace(ref, "REF")
        row(f"`{label}`", shown(median(home.run(SESSIONS, *words) for _ in range(3))))
    for label, flags, fields in (
        ("Hook that restores obligations", [], {"hook_event_name": "SessionStart", "source": "compact"}),
        ("Hook with the gate", ["--gate"], {"hook_event_name": "Stop"}),
    ):
        payload = json.dumps({"session_id": ref} | fields)
        row(label, shown(median(home.run(SESSIONS, "hook", session.agent, *flags, stdin=payload) for _ in range(3))))


def in_terminal(home: Home, argv: list[str], sign: str, idle: bool = False) -> float:
    """Seconds until `sign` is drawn; or, with `idle`, the share of a core that it uses afterwards."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, 140))
    started, drawn = time.perf_counter(), b""
    process = subprocess.Popen(argv, cwd=home.folder, env=home.env, stdin=theirs, stdout=theirs, stderr=theirs)

    def cpu_after(seconds: float) -> float:
        end = time.monotonic() + seconds
        while select.select([ours], [], [], max(end - time.monotonic(), 0))[0]:
            os.read(ours, 1 << 16)
        return sum(map(int, Path(f"/proc/{process.pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")

    try:
        while sign.encode() not in drawn:
            drawn += os.read(ours, 1 << 16)
        return (-cpu_after(8) + cpu_after(IDLE_SECONDS)) / IDLE_SECONDS if idle else time.perf_counter() - started
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def phrases(history: History, sessions: list[Session]) -> list[str]:
    chance = random.Random(1)
    chosen = (history.events(each.number, 1, 20) for each in chance.sample(sessions, min(len(sessions), 20)))
    prompts = (next((event.text.split() for event in each if event.kind is Kind.PROMPT), []) for each in chosen)
    return [" ".join(words[1:4])[:24] for words in prompts if len(words) > 3]


async def screens(session: Session, queries: list[str]) -> None:
    app = SessionsApp()

    async def until(done: Callable[[], object], started: float) -> float:
        while not done():
            await asyncio.sleep(0.0005)
        screen_text(app)
        return time.perf_counter() - started

    async with app.run_test(size=(140, 40)) as pilot:
        await settle(pilot)
        browse, strokes = app.screen, []
        for query in queries:
            for end, sign in enumerate(query, 1):
                app.post_message(events.Key("space" if sign == " " else sign, sign))
                strokes.append(
                    await until(lambda typed=query[:end]: browse.listing.wish.query == typed, time.perf_counter())
                )
                await asyncio.sleep(0.12)
            await pilot.press("escape")
            await settle(pilot)
        row("Keystroke to results: median, p95", f"{shown(statistics.median(strokes))}, {shown(p95(strokes))}")

        started = time.perf_counter()
        await app.push_screen(TimelineScreen(session))
        view = app.screen.query_one(TimelineView)
        row("Open it, to its first screen", shown(await until(lambda: view.count, started)))
        await settle(pilot)
        for label, move in (("a step", view.action_up), ("a page", view.action_page_up)):
            frames = []
            for _ in range(100):
                started = time.perf_counter()
                move()
                frames.append(await until(lambda: True, started))
                await asyncio.sleep(0.03)
            row(f"Scroll {label}: median, p95", f"{shown(statistics.median(frames))}, {shown(p95(frames))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch, "home"), parser.parse_args().folder.resolve())
        os.environ.clear()
        os.environ.update(home.env)
        os.chdir(home.folder)
        cold = home.run(SESSIONS, "index")
        row("Cold index with ledgers", f"{shown(cold.seconds)}, {cold.megabytes:.0f} MB of memory")
        history = History()
        sessions = history.sessions()
        longest = max(sessions, key=lambda each: each.steps)
        row("Sessions; steps in the longest", f"{len(sessions):,}; {longest.steps:,}")
        commands(home, longest)
        firsts = (([SESSIONS], sessions[0].title[:8]), ([sys.executable, "-c", EMPTY_APP], "now-ready"))
        ours, empty = (statistics.median(in_terminal(home, *each) for _ in range(REPEATS)) for each in firsts)
        row("First frame; an empty Textual app", f"{shown(ours)}; {shown(empty)}")
        asyncio.run(screens(longest, phrases(history, sessions)))
        idle = (in_terminal(home, *each, idle=True) for each in (firsts[0], ([SESSIONS, "watch", "--all"], "Watching")))
        row("Idle app; idle `watch`", "; ".join(f"{share:.2%} of a core" for share in idle))


if __name__ == "__main__":
    main()
