moves:
  AGENTS.md: .qwen/QWEN.local.md
  .qwen/rules/: .qwen/rules/local/
  .qwen/skills/: .qwen/skills/
  .qwen/commands/: .qwen/commands/
  .qwen/agents/: .qwen/agents/
tested: [instructions, rules, skills, subagents]
