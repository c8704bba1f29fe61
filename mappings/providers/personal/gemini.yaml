moves:
  .gemini/skills/: .gemini/skills/
  .gemini/commands/: .gemini/commands/
  .gemini/agents/: .gemini/agents/
tested: [skills, subagents]
