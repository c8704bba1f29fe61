extends: opencode
title: Kilo Code
confirmed: [rules]
tested: [instructions, skills, commands, subagents, mcp, hooks, permissions, ignore]
signs: [.kilo, .kilocode, kilo.jsonc, .kilocodeignore]
never_loaded: []
left_behind: [.kilo/plugin*/**]

rules:
  path: .kilo/rules/{**name}.md
  also: .kilocode/rules/{**name}.md
  listed_in: &config {file: kilo.jsonc, also: kilo.json}

skills:
  path: .kilo/skills/{name}/SKILL.md
  also: .kilocode/skills/{name}/SKILL.md
  disabled_in: *config

commands:
  path: .kilo/commands/{**name}.md
  also: .kilocode/workflows/{name}.md
  inline: *config

subagents:
  path: .kilo/agents/{**name}.md
  also: []
  inline: {<<: *config, key: agent, body: prompt}

# It discards a project's whole file if that refers to a variable.
mcp: {path: kilo.jsonc, also: kilo.json, variable: null, understands: null, passes_env: true}

hooks:
  path: .kilo/hooks.json
  runner: {.opencode/plugins/hooks.js: null, .kilo/plugins/hooks.js: opencode/hooks.js}

permissions: {path: kilo.jsonc, also: kilo.json}

# In .kilocodeignore, a name matches only at the root, and "!" has no effect.
ignore:
  - path: kilo.jsonc
    also: kilo.json
    key: [permission, read]
    value: deny
    exception: allow
    caveat: its search shows their text, unless git ignores them too
  - also: .kilocodeignore
