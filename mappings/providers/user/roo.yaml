places: {home: ~/.roo}
moves:
  .roo/rules/: <home>/rules/
  .roo/skills/: <home>/skills/
  .roo/commands/: <home>/commands/
  .agents/: <agents>/
confirmed: [skills, commands]
