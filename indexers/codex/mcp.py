"""Where Codex keeps its MCP servers."""

import os

from sessions.indexers.base.mcp import Mcp
from sessions.indexers.codex import root

MCP = Mcp(
    lambda home: os.path.join(root(home), "config.toml"), "mcp_servers", forwarding="env_vars"
)
