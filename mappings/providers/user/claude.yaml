places:
  home: [$CLAUDE_CONFIG_DIR, ~/.claude]
  state: [$CLAUDE_CONFIG_DIR/.claude.json, ~/.claude.json]
moves: {CLAUDE.md: <home>/CLAUDE.md, .mcp.json: <state>, .claude/: <home>/}
tested: [instructions, rules, skills, subagents, mcp, hooks, permissions]
confirmed: [commands, ignore]

instructions: {also: [], fallback: [], imports_below_start: false}
mcp: {disabled_in: null, with_state: true}
# Here a single slash would start at the folder of the settings.
permissions: {anchors: {project: ./}}
ignore: {root: ./}
