"""The rows that the commands, the app, MCP and the exports paint."""
