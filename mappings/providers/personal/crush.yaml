moves: {AGENTS.md: CRUSH.local.md}
confirmed: instructions
