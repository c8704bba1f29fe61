title: OpenCode
tested: [instructions, rules, skills, commands, subagents, mcp, hooks, permissions, ignore]
signs: [.opencode, opencode.json, opencode.jsonc]
never_loaded: [.opencode/AGENTS.md]
left_behind: [.opencode/plugin*/**, .opencode/tool*/**]
models: '[\w.-]+/.+'

tools:
  names: {Read: read, Write: edit, Edit: edit, Bash: bash, Grep: grep, Glob: [glob, list],
          WebFetch: webfetch, WebSearch: websearch, Agent: task, TodoWrite: todowrite}
  aliases: {write: Write, patch: Edit}
  mcp: <x>_<y>

instructions:
  path: AGENTS.md
  fallback: CLAUDE.md

# Only for rules that no other agent may see. The rest go in AGENTS.md.
rules:
  path: .opencode/rules/{**name}.md
  header: none
  modes: {always: {}}
  listed_in:
    <<: &config
      file: opencode.json
      also: [opencode.jsonc, .opencode/opencode.json, .opencode/opencode.jsonc]
    key: instructions

skills:
  path: .opencode/skills/{name}/SKILL.md
  also: .opencode/skill/{name}/SKILL.md
  loads: [".agents/skills/{name}/SKILL.md", ".claude/skills/{name}/SKILL.md"]
  keys: [name, description]
  disabled_in: {<<: *config, key: [permission, skill], value: deny}

commands:
  path: .opencode/commands/{**name}.md
  also: .opencode/command/{**name}.md
  keys: [description, model]
  inline: {<<: *config, key: command, body: template}
  separator: /
  placeholders: {all: $ARGUMENTS, nth: $<x>, first: 1, shell: "!`<x>`", anywhere: true, file: "@<x>"}

subagents:
  path: .opencode/agents/{**name}.md
  also: [".opencode/agent/{**name}.md", ".opencode/mode/{name}.md", ".opencode/modes/{name}.md"]
  inline: [{<<: *config, key: agent, body: prompt}, {<<: *config, key: mode, body: prompt}]
  switched_off: {disable: true}
  requires: [description]
  set: {mode: subagent}
  keys: [description, model, temperature]
  renames: {maxTurns: steps}
  access: {allow: tools, deny: permission, style: permissions, also_changing: Agent}

mcp:
  path: opencode.json
  also: [opencode.jsonc, .opencode/opencode.json, .opencode/opencode.jsonc]
  key: mcp
  keys: [command, cwd, url, headers, timeout]
  renames: {env: environment}
  aliases: {args: args}
  transports: {stdio: local, http: remote, sse: remote}
  variable: "{env:<x>}"
  understands: '\{file:.*\}'
  joined_command: true
  launcher: true
  switch: enabled

# It has plugins in place of hooks, so a plugin of ours runs them.
hooks:
  path: .opencode/hooks.json
  runner: {.opencode/plugins/hooks.js: opencode/hooks.js}
  keys: [command, timeout]
  root: $PROJECT_DIR
  same_events: [SessionStart, UserPromptSubmit, PreToolUse, PostToolUse, Stop]
  tools:
    names: {Read: read, Write: [write, apply_patch], Edit: [edit, apply_patch], Bash: bash,
            Grep: grep, Glob: glob, WebFetch: webfetch, WebSearch: websearch, Agent: task,
            TodoWrite: todowrite, Skill: skill}
    mcp: <x>_<y>

# A pattern under webfetch would make the whole file invalid.
permissions:
  path: opencode.json
  also: [opencode.jsonc, .opencode/opencode.json, .opencode/opencode.jsonc]
  key: permission
  shape: keys
  tools: {Bash: [bash, <x>], Read: [read, <x>], Edit: [edit, <x>], mcp: [<x>_<y>]}
  whole: {Bash: [bash, "*"], Read: [read, "*"], Edit: [edit, "*"], WebFetch: [webfetch],
          WebSearch: [websearch], external_directory: [external_directory], doom_loop: [doom_loop]}
  paths: loose
  servers: mcp
  last_wins: true

ignore:
  path: opencode.json
  also: opencode.jsonc
  key: [permission, read]
  value: deny
  exception: allow
  caveat: its search shows their text, unless git ignores them too
