# Each other file here can use <agents> too.
places: {agents: ~/.agents}
moves: {AGENTS.md: <agents>/AGENTS.md, .agents/: <agents>/}
confirmed: [instructions, rules, skills, commands, subagents, mcp, hooks, permissions, ignore]
signs: [<agents>/rules, <agents>/commands, <agents>/agents, <agents>/mcp.json,
        <agents>/hooks.json, <agents>/permissions.json]
