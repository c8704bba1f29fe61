title: Junie
docs: https://junie.jetbrains.com/docs/junie-cli-subagents.html
confirmed: [subagents]
is_editor: true
signs: [.junie]

instructions:
  path: AGENTS.md
  also: [.junie/AGENTS.md, .junie/guidelines.md]
  fallback: .junie/guidelines.md
  first_only: true
  nested: false

rules:
  path: .junie/rules/{name}.md
  header: none
  modes: {always: {}}

skills:
  path: .junie/skills/{name}/SKILL.md
  loads: .agents/skills/{name}/SKILL.md
  keys: [name, description]

commands:
  path: .junie/commands/{name}.md
  keys: [description]

subagents:
  path: .junie/agents/{name}.md
  requires: [name, description]
  keys: [name, description]
  access: {allow: tools, deny: disallowedTools}

mcp:
  path: .junie/mcp/mcp.json
  keys: [command, args, env, url, headers]

ignore:
  path: .aiignore
