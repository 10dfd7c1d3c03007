"""Runs the app, and in between the agents that are started from it."""

import gc
import os
import signal
import sys

from sessions.errors import SessionsError


def run_app(demo: bool = False) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise SessionsError(
            "The app needs a terminal. `sessions --help` lists the commands for scripts."
        )
    if not demo:
        return _run(demo)

    import shutil

    from sessions.demo.stage import staged

    def hang_up(number: int, _: object) -> None:
        """The terminal was closed, so only the demo's folder is left to tidy."""
        shutil.rmtree(home, ignore_errors=True)
        os._exit(128 + number)

    with staged() as home:
        if sys.platform != "win32":
            signal.signal(signal.SIGHUP, hang_up)
        return _run(demo)


def _run(demo: bool) -> int:
    """The app opens again after each agent, on the list, where the new session now is."""
    gc.disable()  # Start-up makes many objects and no garbage. The app turns it on again.

    from sessions.tui.app import SessionsApp

    while True:
        app = SessionsApp(demo)
        outcome = app.run()
        if outcome == "demo":
            return run_app(demo=True)
        if outcome is None:
            return app.return_code or 0
        if status := outcome.run():  # The app would cover whatever the agent said of its failure.
            print(f"\n{outcome.argv[0]} exited with {status}. Enter returns to sessions.")
            sys.stdin.readline()
