title: CodeBuddy Code
docs: https://www.codebuddy.ai/docs/cli/overview
tested: [instructions, rules, skills, commands, subagents, mcp, hooks, permissions, ignore]
signs: [CODEBUDDY.md, .codebuddy]

instructions:
  path: AGENTS.md
  also: CODEBUDDY.md
  first_only: true
  personal: CODEBUDDY.local.md
  imports: "@<x>"
  nested: start

rules:
  path: .codebuddy/rules/{**name}.md
  globs: paths
  modes: {always: [{}, {alwaysApply: true}], scoped: {alwaysApply: false}}
  switched_off: {enabled: false}
  otherwise: skill

skills:
  path: .codebuddy/skills/{name}/SKILL.md
  keys: [name, description, allowed-tools, disable-model-invocation, user-invocable, context, agent]
  placeholders: &placeholders {all: $ARGUMENTS, nth: $<x>, first: 1, shell: "!`<x>`", file: "@<x>"}
  from_subfolder: false

commands:
  path: .codebuddy/commands/{**name}.md
  keys: [description, argument-hint, allowed-tools, disable-model-invocation]
  offered: true
  placeholders: *placeholders

subagents:
  path: .codebuddy/agents/{name}.md
  requires: [name, description]
  keys: [name, description, permissionMode, skills, maxTurns, background, effort, memory]
  access:
    allow: tools
    deny: disallowedTools
    style: comma
    also_changing: [NotebookEdit, PowerShell, Agent, Skill]

mcp:
  path: .mcp.json
  keys: [command, args, env, url, headers]
  transports: {stdio: stdio, http: http, sse: sse}
  variable: "${<x>}"
  default: "${<x>:-<y>}"
  from_subfolder: false

hooks:
  path: .codebuddy/settings.json
  keys: [command, timeout]
  root: $CODEBUDDY_PROJECT_DIR
  disabled_by: {file: .codebuddy/settings.json, key: disableAllHooks, value: true}
  same_events: [SessionStart, SessionEnd, UserPromptSubmit, PreToolUse, PostToolUse, Stop,
                SubagentStop, PreCompact, PostCompact, Notification]
  from_subfolder: false

permissions:
  path: .codebuddy/settings.json
  key: permissions
  tools: {Bash: Bash(<x>), Read: Read(<x>), Edit: Edit(<x>), WebFetch: "WebFetch(domain:<x>)",
          mcp: mcp__<x>__<y>}
  whole: {Bash: Bash, Read: Read, Edit: Edit, WebFetch: WebFetch, WebSearch: WebSearch}
  any_arguments: ":*"
  anchors: {project: "", home: ~/}
  tool_globs: false
  from_subfolder: false

ignore:
  path: .codebuddy/settings.json
  key: [permissions, deny]
  entry: Read(<x>)
  root: ""
  caveat: its search shows their text, unless git ignores them too
  from_subfolder: false
