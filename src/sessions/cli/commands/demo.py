"""Open the app on a sample history and a scratch repository.

It touches nothing of yours, and starts no agent.

Open the first session. `n` goes to each finding, `r` rewinds to before a step, and `h` previews a
handoff. `B` finds the step that broke the tests, `A` says who wrote each line of a file, and `F`
forks.

examples:
  sessions demo
"""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no options."""


def run(args: argparse.Namespace) -> int:
    from sessions.tui.launch import run_app

    return run_app(demo=True)
