"""Serves the tools through the official SDK."""

from collections.abc import Callable
from functools import wraps
from inspect import getdoc

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from sessions import __version__, debug
from sessions.errors import SessionsError
from sessions.mcp.tools import Tools
from sessions.model.text import printable

_INSTRUCTIONS = (
    "Looks into the sessions of coding agents on this machine: "
    "what was asked, done, proved and left open."
)
# Without these hints Codex asks before each call, and cancels the call when it cannot ask.
_READ_ONLY = ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)


def server(project: str | None) -> MCPServer:
    """A server that sees only `project`, or every project if that is None."""
    app = MCPServer(
        "sessions", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING"
    )
    tools = Tools(project)
    for tool in (
        tools.search,
        tools.brief,
        tools.timeline,
        tools.ledger,
        tools.packet,
        tools.blame,
    ):
        app.add_tool(
            _explaining(tool),
            description=getdoc(tool),
            annotations=_READ_ONLY,
            structured_output=False,
        )
    return app


def _explaining(tool: Callable[..., str]) -> Callable[..., str]:
    """The SDK hides the message of any exception but its own."""

    @wraps(tool)
    def call(**arguments: object) -> str:
        try:
            return tool(**arguments)
        except SessionsError as error:
            debug.log_error()
            raise ToolError(printable(str(error))[:2000]) from error
        except Exception:
            debug.log_error()
            raise

    return call
