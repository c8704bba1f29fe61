places: {home: [$CODEBUDDY_CONFIG_DIR, ~/.codebuddy]}
moves: {AGENTS.md: <home>/CODEBUDDY.md, .mcp.json: <home>/.mcp.json, .codebuddy/: <home>/}
tested: [instructions, rules, skills, subagents, mcp, hooks, permissions]

# Outside the project's file, an allow rule can beat an ask rule.
permissions: {verdicts: {allow: allow, deny: deny}}
