moves: {AGENTS.md: .agents/local/AGENTS.md, .agents/: .agents/local/}
confirmed: [instructions, rules, skills, commands, subagents, mcp, hooks, permissions, ignore]
folders: .agents/local
