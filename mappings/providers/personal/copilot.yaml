moves:
  .github/instructions/: .github/instructions/local/
  .github/skills/: .github/skills/
  .github/agents/: .github/agents/
  .github/hooks/hooks.json: .github/hooks/local.json
  .github/copilot/settings.json: .github/copilot/settings.local.json
  .claude/settings.json: .claude/settings.local.json
  .claude/rules/: .claude/rules/local/
  .claude/: .claude/
tested: [rules, skills, subagents, hooks]
