moves:
  .kilo/skills/: .kilo/skills/
  .kilo/commands/: .kilo/commands/
  .kilo/agents/: .kilo/agents/
  .claude/skills/: .claude/skills/
tested: [skills, subagents]
