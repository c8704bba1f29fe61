# The neutral layout. Its names for tools, events and placeholders are Claude Code's.
title: Neutral layout
confirmed: [instructions, rules, skills, commands, subagents, mcp, hooks, permissions, ignore]
role: layout
signs: [.agents/rules, .agents/commands, .agents/agents, .agents/mcp.json, .agents/hooks.json,
        .agents/permissions.json]
folders: .agents
models: ".*"

instructions:
  path: AGENTS.md

rules:
  path: .agents/rules/{**name}.md
  open: true
  keys: [description]
  aliases: {paths: globs, applyTo: globs}
  globs: globs
  # Rules that were pasted in from an agent keep their meaning.
  modes:
    always: [{}, {activation: always}, {alwaysApply: true}, {trigger: always_on}, {inclusion: always}]
    scoped: [{}, {activation: scoped}, {activation: glob}, {alwaysApply: false}, {trigger: glob}]
    auto: [{activation: auto}, {alwaysApply: false}, {trigger: model_decision}, {inclusion: auto}]
    manual: [{activation: manual}, {alwaysApply: false}, {trigger: manual}, {inclusion: manual}]

skills:
  path: .agents/skills/{name}/SKILL.md
  open: true
  keys: [name, description]
  placeholders: &placeholders
    all: $ARGUMENTS
    nth: [$<x>, "$ARGUMENTS[<x>]"]
    named: "${input:<x>}"
    shell: ["!`<x>`", "```!\n<x>\n```"]
    file: "@<x>"
    folder: ${CLAUDE_SKILL_DIR}
    variables: ${CLAUDE_<x>}
    escape: \
  manual_file: {path: agents/openai.yaml, content: {policy: {allow_implicit_invocation: false}}}

commands:
  path: .agents/commands/{**name}.md
  open: true
  keys: [description]
  offered: true
  placeholders: *placeholders

subagents:
  path: .agents/agents/{**name}.md
  open: true
  keys: [name, description]
  access: {allow: tools, deny: disallowedTools, read_only: {readonly: true}}

mcp:
  path: .agents/mcp.json
  open: true
  keys: [command, args, env, cwd, url, headers, includeTools, excludeTools]
  transports: {stdio: ["", stdio], http: [http, streamable-http], sse: sse}
  variable: ["${<x>}", "${env:<x>}"]
  switch: disabled

hooks:
  path: .agents/hooks.json
  open: true
  root: [$PROJECT_DIR, $CLAUDE_PROJECT_DIR]
  variables: CLAUDE_\w+

permissions:
  path: .agents/permissions.json
  key: permissions
  tools: {Bash: Bash(<x>), Read: Read(<x>), Edit: Edit(<x>), WebFetch: "WebFetch(domain:<x>)",
          mcp: mcp__<x>__<y>}
  paths: gitignore
  anchors: {project: /, home: ~/, absolute: //}
  checks_files: true
  open: true

ignore:
  - path: .agents/ignore
  - {also: .agents/permissions.json, key: [permissions, deny], entry: Read(<x>)}
