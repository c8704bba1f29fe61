# Its rules for all projects are kept in the app, and in no file.
places:
  home: ~/.cursor
  cli: [$CURSOR_CONFIG_DIR, $XDG_CONFIG_HOME/cursor, ~/.cursor]
  first: ~/.claude
  second: ~/.codex
moves:
  .cursor/cli.json: <cli>/cli-config.json
  .cursor/skills/: <home>/skills/
  .cursor/commands/: <home>/commands/
  .cursor/agents/: <home>/agents/
  .cursor/mcp.json: <home>/mcp.json
  .cursor/hooks.json: <home>/hooks.json
  .agents/: <agents>/
  .claude/: <first>/
  .codex/: <second>/
confirmed: [skills, permissions]
