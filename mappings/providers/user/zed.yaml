places: {home: [$APPDATA/Zed, $XDG_CONFIG_HOME/zed, ~/.config/zed]}
moves: {AGENTS.md: <home>/AGENTS.md, .zed/: <home>/, .agents/: <agents>/}
confirmed: [instructions, skills, mcp, permissions, ignore]

permissions:
  path: <home>/settings.json
  key: [agent, tool_permissions, tools, terminal]
  verdicts: {allow: always_allow, ask: always_confirm, deny: always_deny}
  tools: {Bash: {pattern: <x>, case_sensitive: true}}
  commands: regex
