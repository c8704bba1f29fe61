places:
  home: [$GEMINI_CLI_HOME/.gemini, ~/.gemini]
  shared: [$GEMINI_CLI_HOME/.agents, ~/.agents]
moves: {GEMINI.md: <home>/GEMINI.md, .gemini/: <home>/, .agents/: <shared>/}
tested: [instructions, skills, subagents, mcp, hooks, permissions]
confirmed: [commands]

instructions: {named_in: null}
permissions:
  - path: <home>/policies/permissions.toml
    also: <home>/policies/*.toml
    key: rule
    verdicts:
      allow: {decision: allow, priority: 100}
      ask: {decision: ask_user, priority: 800}
      deny: {decision: deny, priority: 900}
    tools:
      Bash: {toolName: run_shell_command, commandPrefix: <x>}
      mcp: {mcpName: <x>, toolName: <y>}
    whole:
      Bash: {toolName: run_shell_command}
      WebFetch: {toolName: web_fetch}
      WebSearch: {toolName: google_web_search}
    commands: words
    tool_globs: false
  - also: <home>/settings.json
    key: tools
    verdicts: {allow: allowed, deny: exclude}
    tools: {Bash: run_shell_command(<x>)}
    whole: {Bash: run_shell_command, WebFetch: web_fetch, WebSearch: google_web_search}
    commands: words
