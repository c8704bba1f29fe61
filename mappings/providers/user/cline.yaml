places: {home: [$CLINE_DIR, ~/.cline]}
moves: {.cline/: <home>/, .agents/: <agents>/}
confirmed: [rules, skills, commands, subagents]

rules: {path: "<home>/rules/{name}.md", also: []}
commands: {path: "<home>/workflows/{name}.md", also: []}
