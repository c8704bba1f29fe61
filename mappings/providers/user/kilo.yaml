places:
  home: [$KILO_CONFIG_DIR, $XDG_CONFIG_HOME/kilo, ~/.config/kilo]
  other: ~/.claude
moves:
  AGENTS.md: <home>/AGENTS.md
  kilo.jsonc: <home>/kilo.jsonc
  kilo.json: <home>/kilo.json
  .kilo/skills/: <home>/skills/
  .kilo/commands/: <home>/commands/
  .kilo/agents/: <home>/agents/
  .agents/: <agents>/
  .claude/: <other>/
tested: [instructions, skills, subagents, mcp, permissions]
