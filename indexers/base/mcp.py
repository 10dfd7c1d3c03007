"""Where an agent keeps its list of MCP servers."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from sessions.indexers.base.scan import Home


class Mcp(NamedTuple):
    file: Callable[[Home], str]  # JSON or TOML, by its name.
    table: str = "mcpServers"
    fields: Mapping[str, str] = {}  # What an entry needs beside `command` and `args`.
    forwarding: str = ""  # The key that lists variables to pass on, where none is by default.
