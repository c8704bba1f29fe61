# It is no longer maintained. Zoo Code continues it, with the same files.
title: Roo Code
docs: https://github.com/RooCodeInc/Roo-Code-Docs
confirmed: [instructions, rules, skills, commands, mcp, ignore]
signs: [.roo, .roorules, .roomodes, .rooignore]

tools:
  names: {Read: read, Grep: read, Glob: read, Write: edit, Edit: edit, Bash: command, WebFetch: browser}

instructions:
  path: AGENTS.md
  also: .roorules
  personal: AGENTS.local.md
  nested: false

rules:
  path: .roo/rules/{**name}.md
  also: .roo/rules/{**name}.txt
  header: none
  modes: {always: {}}

skills:
  path: .roo/skills/{name}/SKILL.md
  loads: .agents/skills/{name}/SKILL.md
  keys: [name, description]

commands:
  path: .roo/commands/{name}.md
  keys: [description, argument-hint]

# Its modes are read as subagents.
subagents:
  inline:
    file: .roomodes
    key: customModes
    name: slug
    body: [roleDefinition, customInstructions]
    more: .roo/rules-<x>/**
  keys: [description]
  renames: {displayName: name}
  set: {source: project}
  access: {allow: groups}

mcp:
  path: .roo/mcp.json
  keys: [command, args, env, cwd, url, headers]
  renames: {excludeTools: disabledTools}
  transports: {stdio: ["", stdio], http: streamable-http, sse: sse}
  variable: "${env:<x>}"
  switch: disabled

permissions:
  path: .vscode/settings.json
  verdicts: {allow: roo-cline.allowedCommands, deny: roo-cline.deniedCommands}
  tools: {Bash: <x>}
  whole: {Bash: "*"}
  commands: start
  no_allow: {Bash: "it would match longer words too, in any letter case"}

ignore:
  path: .rooignore
