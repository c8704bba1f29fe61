places: {home: [$CODEX_HOME, ~/.codex]}
moves:
  AGENTS.md: <home>/AGENTS.md
  AGENTS.override.md: <home>/AGENTS.override.md
  .agents/: <agents>/
  .codex/: <home>/
tested: [instructions, skills, subagents, mcp, hooks, permissions]

instructions: {named_in: null, confined_by: null}
# A profile of ours would let it write in the folders that it does not trust.
permissions:
  - path: <home>/rules/permissions.rules
    also: <home>/rules/*.rules
    shape: starlark
    verdicts: {allow: allow, ask: prompt, deny: forbidden}
    tools: {Bash: <x>}
    commands: words
    no_allow: {Bash: the command would run outside the sandbox}
ignore: null
