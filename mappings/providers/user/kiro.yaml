places: {home: ~/.kiro}
moves: {.kiro/: <home>/}

permissions:
  path: <home>/settings/permissions.yaml
  key: rules
  verdicts: {allow: {effect: allow}, ask: {effect: ask}, deny: {effect: deny}}
  tools:
    Bash: {capability: shell, match: [<x>]}
    Read: {capability: fs_read, match: [<x>]}
    Edit: {capability: fs_write, match: [<x>]}
    mcp: {capability: mcp, match: [<x>/<y>]}
  whole:
    Bash: {capability: shell}
    Read: {capability: fs_read}
    Edit: {capability: fs_write}
    WebFetch: {capability: web_fetch}
    WebSearch: {capability: web_search}
  bare_commands: false
