"""The end of `handoff` and `resume`: start the agent, or say how to."""

import sys

from sessions.cli import terminal
from sessions.handoff.delivery import Delivery
from sessions.handoff.start import Start


def in_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def finish(start: Start, launch: bool, as_json: bool, **facts: object) -> int:
    if launch:
        return start.run()
    if as_json:
        terminal.print_json(
            facts | {"argv": start.argv, "cwd": start.folder, "stdin": start.stdin or None}
        )
    else:
        print(terminal.paint(start.shell_line()))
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
    }
    return finish(delivery.start, launch, as_json, **facts, checkpoint=delivery.checkpoint or None)
