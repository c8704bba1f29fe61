moves:
  AGENTS.md: CODEBUDDY.local.md
  .codebuddy/settings.json: .codebuddy/settings.local.json
  .codebuddy/rules/: .codebuddy/rules/local/
  .codebuddy/: .codebuddy/
tested: [instructions, rules, skills, subagents, hooks, permissions]

# Outside the project's file, an allow rule can beat an ask rule.
permissions: {verdicts: {allow: allow, deny: deny}}
