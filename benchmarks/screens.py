"""Times keys in the app, from the key to its finished frame, with no terminal attached."""

import asyncio
import random
import statistics
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from benchmarks.measuring import p95, row, shown
from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.store.history import History
from sessions.tui.app import SessionsApp
from sessions.tui.browse.rows import SessionList
from sessions.tui.timeline.view import TimelineView
from tests.tui.support import press, settle

if TYPE_CHECKING:
    from textual.pilot import Pilot

QUERIES = 12
TYPING_SECONDS = 0.12
REPEAT_SECONDS = 0.03
DIALOGS = {"Unfinished": "f3", "Usage": "f4", "Rules": "f10"}


class TimedApp(SessionsApp):
    """Tells when a frame is ready for the terminal."""

    awaited: tuple[Callable[[], object], asyncio.Future[None]] | None = None
    last_frame = 0.0

    def post_display_hook(self) -> None:
        self.last_frame = time.perf_counter()
        if self.awaited and not self.awaited[1].done() and self.awaited[0]():
            self.awaited[1].set_result(None)

    async def seconds(self, key: str, shows: Callable[[], object]) -> float:
        """From a key to the first frame in which `shows` holds."""
        from textual.events import Key  # Only after the app, which sets Textual's frame rate.

        self.awaited = (shows, asyncio.Future())
        started = time.perf_counter()
        self.post_message(Key("space" if key == " " else key, key if len(key) == 1 else None))
        await self.awaited[1]
        return time.perf_counter() - started

    async def seconds_to_open(self, pilot: "Pilot[None]", key: str) -> float:
        """From a key to the last frame of the screen that it opens."""
        before = self.screen
        started = time.perf_counter()
        await self.seconds(key, lambda: self.screen is not before)
        await settle(pilot)
        return self.last_frame - started


def phrases(history: History, sessions: list[Session]) -> list[str]:
    """A few words from the first prompts of some sessions."""
    found = []
    for session in random.Random(1).sample(sessions, min(len(sessions), QUERIES)):
        events = history.events(session.number, 1, 20)
        words = next((event.text.split() for event in events if event.kind is Kind.PROMPT), [])
        if len(words) > 3:
            found.append(" ".join(words[1:4])[:24])
    return found


async def time_screens(session: Session, queries: list[str]) -> None:
    app = TimedApp()
    async with app.run_test(size=(140, 40)) as pilot:
        await settle(pilot)
        strokes = []
        for query in queries:
            strokes += await _type(app, query)
            await press(pilot, "escape")
        row("Keystroke to results: median, p95", _spread(strokes))

        listed = [listed.session.id for listed in app.screen.listing.rows]
        app.screen.query_one(SessionList).go(listed.index(session.id))
        await settle(pilot)
        for name, key in DIALOGS.items():
            row(f"Open {name}", shown(await app.seconds_to_open(pilot, key)))
            await press(pilot, "escape")

        row("Open REF, to its brief", shown(await app.seconds_to_open(pilot, "enter")))
        await press(pilot, "enter")
        for label, key in (("a step", "up"), ("a page", "pageup")):
            row(f"Scroll {label}: median, p95", _spread(await _scroll(app, key)))


async def _type(app: TimedApp, query: str) -> list[float]:
    browse = app.screen
    strokes = []
    for end, sign in enumerate(query, 1):
        strokes.append(
            await app.seconds(
                sign, lambda typed=query[:end]: browse.listing.list_query.query == typed
            )
        )
        await asyncio.sleep(TYPING_SECONDS)
    return strokes


async def _scroll(app: TimedApp, key: str) -> list[float]:
    view = app.screen.query_one(TimelineView)

    def place() -> object:
        return (view.cursor, view._top)

    frames: list[float] = []
    while len(frames) < 60 and view.cursor > 40:
        frames.append(await app.seconds(key, lambda was=place(): place() != was))  # noqa: B008
        await asyncio.sleep(REPEAT_SECONDS)
    return frames


def _spread(seconds: list[float]) -> str:
    return f"{shown(statistics.median(seconds))}, {shown(p95(seconds))}" if seconds[1:] else ""
