"""Times every interface on a folder of logs, laid out as a home.

python -m benchmarks.interfaces FOLDER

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

from benchmarks.measuring import Home, median, p95, row, shown
from benchmarks.peers import SESSIONS
from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.store.history import History
from sessions.tui.app import SessionsApp
from sessions.tui.browse.rows import SessionList
from sessions.tui.timeline.view import TimelineView
from tests.tui.support import press, settle

REPEATS = 5
TYPING_SECONDS = 0.12
REPEAT_SECONDS = 0.03
IDLE_SECONDS = 60
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("now-ready")
Empty().run()
"""


def commands(home: Home, session: Session) -> None:
    ref = session.id
    history = History()
    [last] = history.events_at(
        session.number, history.outline(session.number).steps(Kind.REPLY)[-1:]
    )
    reply = last.text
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
        (
            "Hook that restores obligations",
            [],
            {"hook_event_name": "SessionStart", "source": "compact"},
        ),
        (
            "Hook with the gate",
            ["--gate"],
            {"hook_event_name": "Stop", "last_assistant_message": reply},
        ),
    ):
        payload = json.dumps({"session_id": ref} | fields)
        row(
            label,
            shown(
                median(
                    home.run(SESSIONS, "hook", session.agent, *flags, stdin=payload)
                    for _ in range(3)
                )
            ),
        )


def in_terminal(home: Home, argv: list[str], sign: str, idle: bool = False) -> float:
    """Seconds until `sign` is drawn. With `idle`, the share of a core used afterwards."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, 140))
    started = time.perf_counter()
    drawn = b""
    process = subprocess.Popen(
        argv, cwd=home.folder, env=home.env, stdin=theirs, stdout=theirs, stderr=theirs
    )

    def cpu_after(seconds: float) -> float:
        end = time.monotonic() + seconds
        while select.select([ours], [], [], max(end - time.monotonic(), 0))[0]:
            os.read(ours, 1 << 16)
        return sum(
            map(int, Path(f"/proc/{process.pid}/stat").read_text().split()[13:15])
        ) / os.sysconf("SC_CLK_TCK")

    try:
        while sign.encode() not in drawn:
            drawn += os.read(ours, 1 << 16)
        return (
            (-cpu_after(8) + cpu_after(IDLE_SECONDS)) / IDLE_SECONDS
            if idle
            else time.perf_counter() - started
        )
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def phrases(history: History, sessions: list[Session]) -> list[str]:
    chance = random.Random(1)
    chosen = (
        history.events(session.number, 1, 20)
        for session in chance.sample(sessions, min(len(sessions), 20))
    )
    prompts = (
        next((event.text.split() for event in events if event.kind is Kind.PROMPT), [])
        for events in chosen
    )
    return [" ".join(words[1:4])[:24] for words in prompts if len(words) > 3]


class TimedApp(SessionsApp):
    """Tells when a frame is ready for the terminal."""

    awaited: tuple[Callable[[], object], asyncio.Future[None]] | None = None

    def post_display_hook(self) -> None:
        if self.awaited and self.awaited[0]() and not self.awaited[1].done():
            self.awaited[1].set_result(None)

    async def seconds(self, key: str, shows: Callable[[], object]) -> float:
        """From a key to the first frame in which `shows` holds."""
        from textual.events import Key  # Only after the app, which sets Textual's frame rate.

        self.awaited = (shows, asyncio.Future())
        started = time.perf_counter()
        self.post_message(Key("space" if key == " " else key, key if len(key) == 1 else None))
        await self.awaited[1]
        return time.perf_counter() - started


async def screens(session: Session, queries: list[str]) -> None:
    app = TimedApp()
    async with app.run_test(size=(140, 40)) as pilot:
        await settle(pilot)
        browse = app.screen
        strokes = []
        for query in queries:
            for end, sign in enumerate(query, 1):
                strokes.append(
                    await app.seconds(
                        sign, lambda typed=query[:end]: browse.listing.list_query.query == typed
                    )
                )
                await asyncio.sleep(TYPING_SECONDS)
            await press(pilot, "escape")
        row(
            "Keystroke to results: median, p95",
            f"{shown(statistics.median(strokes))}, {shown(p95(strokes))}",
        )

        browse.query_one(SessionList).go(
            [row.session.id for row in browse.listing.rows].index(session.id)
        )
        await settle(pilot)
        opened = await app.seconds(
            "enter",
            lambda: app.screen is not browse and app.screen.query(TimelineView).first().count,
        )
        row("Open it, to its first screen", shown(opened))
        await settle(pilot)
        view = app.screen.query_one(TimelineView)
        for label, key in (("a step", "up"), ("a page", "pageup")):
            frames = []
            while len(frames) < 100 and view.cursor > 40:
                frames.append(
                    await app.seconds(
                        key, lambda was=(view.cursor, view._top): (view.cursor, view._top) != was
                    )
                )
                await asyncio.sleep(REPEAT_SECONDS)
            row(
                f"Scroll {label}: median, p95",
                f"{shown(statistics.median(frames))}, {shown(p95(frames))}" if frames[1:] else "",
            )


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
        longest = max(sessions, key=lambda session: session.steps)
        row("Sessions; steps in the longest", f"{len(sessions):,}; {longest.steps:,}")
        commands(home, longest)
        firsts = (
            ([SESSIONS], sessions[0].title[:8]),
            ([sys.executable, "-c", EMPTY_APP], "now-ready"),
        )
        ours, empty = (
            statistics.median(in_terminal(home, *probe) for _ in range(REPEATS)) for probe in firsts
        )
        row("First frame; an empty Textual app", f"{shown(ours)}; {shown(empty)}")
        asyncio.run(screens(longest, phrases(history, sessions)))
        idle = (
            in_terminal(home, *probe, idle=True)
            for probe in (firsts[0], ([SESSIONS, "watch", "--all"], "Watching"))
        )
        row("Idle app; idle `watch`", "; ".join(f"{share:.2%} of a core" for share in idle))


if __name__ == "__main__":
    main()
