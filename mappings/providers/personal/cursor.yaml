moves:
  .cursor/rules/: .cursor/rules/local/
  .cursor/skills/: .cursor/skills/
  .cursor/commands/: .cursor/commands/
  .cursor/agents/: .cursor/agents/
  .claude/skills/: .claude/skills/
  .claude/agents/: .claude/agents/
  .codex/skills/: .codex/skills/
