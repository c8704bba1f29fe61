moves:
  CLAUDE.md: CLAUDE.local.md
  .claude/settings.json: .claude/settings.local.json
  .claude/rules/: .claude/rules/local/
  .claude/skills/: .claude/skills/
  .claude/commands/: .claude/commands/
  .claude/agents/: .claude/agents/
tested: [instructions, rules, skills, subagents, hooks, permissions]
confirmed: [commands, ignore]

instructions: {imports_below_start: false}
