"""MCP servers, hooks and ignore lists."""
