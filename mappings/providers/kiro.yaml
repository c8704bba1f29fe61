title: Kiro
confirmed: [instructions, rules]
is_editor: true
signs: [.kiro, .kiroignore]

tools:
  names: {Read: read, Grep: read, Glob: read, Write: write, Edit: write, Bash: shell,
          WebFetch: web, WebSearch: web}
  aliases: {fs_read: [Read, Grep, Glob], fs_write: [Write, Edit], execute_bash: Bash}
  mcp: "@<x>/<y>"

instructions:
  path: AGENTS.md

rules:
  path: .kiro/steering/{**name}.md
  named: [auto]
  root_import: "#[[file:<x>]]"
  keys: [description]
  globs: fileMatchPattern
  modes:
    always: [{inclusion: always}, {}]
    scoped: {inclusion: fileMatch}
    auto: {inclusion: auto}
    manual: {inclusion: manual}

skills:
  path: .kiro/skills/{name}/SKILL.md
  keys: [name, description]

commands:
  path: .kiro/prompts/{name}.md
  header: none

subagents:
  path: .kiro/agents/{name}.md
  also: .kiro/agents/{name}.json
  requires: [name, description]
  keys: [name, description]
  access: {allow: tools}

mcp:
  path: .kiro/settings/mcp.json
  keys: [command, args, env, url, headers]
  renames: {excludeTools: disabledTools}
  variable: "${<x>}"
  switch: disabled

hooks:
  path: .kiro/hooks/hooks.json
  also: [.kiro/hooks/*.json, .kiro/hooks/*.kiro.hook]
  shape: list
  set: {version: v1}
  keys: [command, prompt, timeout]
  types: {command: [command, runCommand], prompt: [agent, askAgent]}
  same_events: [SessionStart, PreTaskExec, PostTaskExec]
  events:
    UserPromptSubmit: [UserPromptSubmit, promptSubmit]
    PreToolUse: [PreToolUse, preToolUse]
    PostToolUse: [PostToolUse, postToolUse]
    Stop: [Stop, agentStop]
    PostFileCreate: [PostFileCreate, fileCreated]
    PostFileSave: [PostFileSave, fileEdited]
    PostFileDelete: [PostFileDelete, fileDeleted]

ignore:
  path: .kiroignore
  caveat: its editor needs the file named in kiroAgent.agentIgnoreFiles, and its CLI only filters searches
