"""The MCP server: read-only tools with which an agent looks into sessions."""
