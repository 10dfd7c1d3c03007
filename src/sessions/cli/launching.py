"""The end of `handoff`, `resume` and `fork`: start the agent, or say how to."""

import sys

from sessions.cli import terminal
from sessions.handoff.delivery import Delivery
from sessions.handoff.start import Start


def in_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def heed(cautions: list[str], launch: bool, yes: bool) -> bool:
    """Whether to go on. The agent's screen would hide a warning at once, so the person is asked."""
    for caution in cautions:
        terminal.warn(caution)
    return not (cautions and launch) or terminal.confirm("Start it all the same?", yes)


def finish(start: Start, launch: bool, as_json: bool, **facts: object) -> int:
    if launch:
        return start.run()
    if not as_json:
        print(terminal.paint(start.shell_line()))
        return 0
    how = {
        "argv": start.argv,
        "cwd": start.folder,
        "stdin": start.stdin or None,
        "env": dict(start.environment),
        "before": start.before or None,
    }
    terminal.print_json(facts | how)
    return 0


def finish_delivery(delivery: Delivery, agent: str, launch: bool, as_json: bool) -> int:
    new = delivery.session
    for warning in delivery.warnings:
        terminal.warn(warning)
    if delivery.checkpoint:
        terminal.warn(f"Took checkpoint {delivery.checkpoint}.")
    terminal.warn(f"The packet is saved in {delivery.saved}")
    if new:
        terminal.warn(f"Wrote session {new.id}, which holds the packet. Tell the agent to go on.")
    facts = {
        "id": new and new.id,
        "agent": agent,
        "path": new and new.path,
        "packet": str(delivery.saved),
        "checkpoint": delivery.checkpoint or None,
    }
    return finish(delivery.start, launch, as_json, **facts)
