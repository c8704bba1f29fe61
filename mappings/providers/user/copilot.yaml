places: {home: [$COPILOT_HOME, ~/.copilot]}
moves:
  AGENTS.md: <home>/copilot-instructions.md
  .github/instructions/: <home>/instructions/
  .github/skills/: <home>/skills/
  .github/agents/: <home>/agents/
  .github/hooks/: <home>/hooks/
  .github/mcp.json: <home>/mcp-config.json
  .github/copilot/settings.json: <home>/settings.json
  .agents/: <agents>/
tested: [instructions, rules, skills, subagents, mcp, hooks]
confirmed: [permissions]
