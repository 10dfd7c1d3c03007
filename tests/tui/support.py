"""Drives the app, and reads its screen."""

import asyncio

from textual.worker import WorkerState


async def settle(pilot):
    """Wait until no job and no timer of ours has anything left to do."""
    app = pilot.app
    await asyncio.to_thread(app.refresher.caught_up.wait)
    await asyncio.to_thread(app.monitor.has_looked.wait)
    while True:
        await pilot.pause()
        running = [
            worker.wait()
            for worker in app.workers
            if worker.state in (WorkerState.PENDING, WorkerState.RUNNING)
        ]
        if not running and not getattr(app.screen, "rest", IDLE).due:
            await pilot.pause()
            if not any(
                worker.state in (WorkerState.PENDING, WorkerState.RUNNING) for worker in app.workers
            ):
                return
        await asyncio.gather(*running, return_exceptions=True)


class IDLE:
    due = False


async def press(pilot, *keys):
    for key in keys:
        await pilot.press(key)
        await settle(pilot)


async def type_in(pilot, text):
    await pilot.press(*text)
    await settle(pilot)


def screen_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


def notices(app):
    return [notice.message for notice in app._notifications]
