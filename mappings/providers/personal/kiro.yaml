moves:
  .kiro/steering/: .kiro/steering/local/
  .kiro/skills/: .kiro/skills/
  .kiro/prompts/: .kiro/prompts/
  .kiro/agents/: .kiro/agents/
