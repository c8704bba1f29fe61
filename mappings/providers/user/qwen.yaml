places: {home: [$QWEN_HOME, ~/.qwen]}
moves: {.qwen/: <home>/, .agents/: <agents>/}
tested: [instructions, rules, skills, subagents, mcp, hooks, permissions]
confirmed: [commands]

instructions: {path: <home>/QWEN.md, also: <home>/AGENTS.md, named_in: null}
