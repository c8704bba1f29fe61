moves: {AGENTS.md: AGENTS.local.md, .roo/skills/: .roo/skills/, .roo/commands/: .roo/commands/}
confirmed: instructions
