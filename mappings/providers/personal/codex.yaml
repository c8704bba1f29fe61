moves:
  .codex/skills/: .codex/skills/
  .codex/agents/: .codex/agents/
  .codex/rules/permissions.rules: .codex/rules/local.rules
tested: [instructions, skills, subagents, permissions]

instructions: {path: AGENTS.override.md, replaces: AGENTS.md}
skills: {path: ".codex/skills/{name}/SKILL.md", also: [], aside: null}
