moves:
  .opencode/skills/: .opencode/skills/
  .opencode/commands/: .opencode/commands/
  .opencode/agents/: .opencode/agents/
  .claude/skills/: .claude/skills/
tested: [skills, subagents]
