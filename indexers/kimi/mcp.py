"""Where Kimi Code keeps its MCP servers."""

import os

from sessions.indexers.base.mcp import Mcp
from sessions.indexers.kimi import root

MCP = Mcp(lambda home: os.path.join(root(home), "mcp.json"))
