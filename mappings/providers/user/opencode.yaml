places:
  home: [$OPENCODE_CONFIG_DIR, $XDG_CONFIG_HOME/opencode, ~/.config/opencode]
  other: ~/.claude
moves:
  AGENTS.md: <home>/AGENTS.md
  CLAUDE.md: <other>/CLAUDE.md
  opencode.json: <home>/opencode.json
  opencode.jsonc: <home>/opencode.jsonc
  .opencode/skills/: <home>/skills/
  .opencode/skill/: <home>/skill/
  .opencode/commands/: <home>/commands/
  .opencode/command/: <home>/command/
  .opencode/agents/: <home>/agents/
  .opencode/agent/: <home>/agent/
  .agents/: <agents>/
  .claude/: <other>/
tested: [instructions, skills, subagents, mcp, permissions]
confirmed: [commands, ignore]
