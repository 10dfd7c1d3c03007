"""What is shown when there is no history at all."""

import os

from rich.text import Text

from sessions import settings
from sessions.indexers import registry
from sessions.ingest.discover import Environment, look
from sessions.model.text import from_home
from sessions.tui.widgets.text import hanging, plain, wrapped


def places() -> dict[str, list[str]]:
    config = settings.load()
    environment = Environment()
    return {
        name: [from_home(root) for root in look(name, config, environment, [os.getcwd()]).roots]
        for name in registry.names()
    }


def welcome(looked: dict[str, list[str]], width: int) -> list[Text]:
    lines = [Text(), plain("No agent has left a session on this machine yet.", "bold"), Text()]
    lines += [
        Text.assemble(
            "Press ", ("enter", "key"), " to try the demo, which touches nothing of yours."
        ),
        Text(),
    ]
    lines += wrapped(
        "For logs elsewhere (WSL, a container, another machine), set `homes` in the config.",
        width,
        "muted",
    )
    lines += [Text(), plain("WE LOOKED IN", "heading")]
    for agent, roots in looked.items():
        lines += hanging(plain(f"{agent:10}", "info"), "  ".join(roots), width, "faint", limit=1)
    return lines
