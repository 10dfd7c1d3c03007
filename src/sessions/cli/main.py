"""The entry point.

It loads only the command that was asked for, since start-up time is most of a search.
"""

import gc
import os
import sys
from collections.abc import Sequence


def run() -> int:
    """Run as a process of its own.

    Nearly all that it allocates lives to the end, so the collector may rest.
    """
    gc.set_threshold(100_000)
    try:
        status = main()
    finally:
        gc.freeze()
    if sys.argv[1:2] == ["hook"] and "apsw" not in sys.modules:
        # It has flushed its answer and holds no database. Tidying up would be a tenth of its time.
        os._exit(status)
    if sys.argv[1:2] == ["search"] and status == 0 and "multiprocessing" not in sys.modules:
        _leave_search()
    return status


def _leave_search() -> None:
    """Its answer is flushed, so only the databases need closing."""
    import apsw

    for connection in apsw.connections():
        connection.close()
    os._exit(0)


def checkout_fault() -> str:
    """Where git makes no symbolic links, as on Windows, it writes each as a small text file."""
    package = os.path.dirname(os.path.dirname(__file__))
    if not os.path.isfile(os.path.join(package, "indexers")):
        return ""
    return (
        "This checkout has no symbolic links, and an editable install needs them. Install it with "
        "`pip install .` instead, or clone it again with `git clone -c core.symlinks=true` "
        "(on Windows, turn on Developer Mode first)."
    )


def main(argv: Sequence[str] | None = None) -> int:
    if fault := checkout_fault():
        print(f"sessions: {fault}", file=sys.stderr)
        return 1
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] == ["hook"]:
        # Agents take exit status 2 as a refusal, so a hook must never meet argparse.
        from sessions.hooks.entry import run_hook

        return run_hook(words[1:])

    from sessions.cli.dispatch import dispatch

    return dispatch(words)
