"""Where Claude Code keeps its MCP servers."""

import os

from sessions.indexers.base.mcp import Mcp

MCP = Mcp(
    lambda home: os.path.join(home.folder("CLAUDE_CONFIG_DIR"), ".claude.json"),
    fields={"type": "stdio"},
)
