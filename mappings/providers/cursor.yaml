title: Cursor
confirmed: [instructions, rules, skills, subagents, mcp, hooks, permissions, ignore]
is_editor: true
signs: [.cursor, .cursorrules, .cursorignore]
left_behind: [.cursorindexingignore]

instructions:
  path: AGENTS.md
  also: .cursorrules
  loads: CLAUDE.md

rules:
  path: .cursor/rules/{**name}.mdc
  header: lines
  root_link: "](mdc:<x>)"
  root_import: "@<x>"
  keys: [description]
  globs: globs
  globs_style: comma
  modes:
    always: {alwaysApply: true}
    scoped: &unless-always [{alwaysApply: false}, {}]
    auto: *unless-always
    manual: *unless-always

skills:
  path: .cursor/skills/{name}/SKILL.md
  loads: [".agents/skills/{name}/SKILL.md", ".claude/skills/{name}/SKILL.md", ".codex/skills/{name}/SKILL.md"]
  keys: [name, description, paths, disable-model-invocation, icon, color]

commands:
  path: .cursor/commands/{name}.md
  keys: [description]

subagents:
  path: .cursor/agents/{name}.md
  loads: .claude/agents/{**name}.md
  requires: [name, description]
  keys: [name, description]
  renames: {background: is_background}
  access: {read_only: {readonly: true}}

mcp:
  path: .cursor/mcp.json
  keys: [command, args, env, envFile, url, headers]
  transports: {stdio: stdio, http: ["", http, streamable-http], sse: ["", sse]}
  variable: "${env:<x>}"
  editor_variables: workspaceFolderBasename|pathSeparator
  constants: {PROJECT_DIR: "${workspaceFolder}", HOME: ["${env:HOME}", "${userHome}"]}

hooks:
  path: .cursor/hooks.json
  loads: .claude/settings.json
  shape: flat
  set: {version: 1}
  keys: [command, timeout, prompt]
  types: {command: command, prompt: prompt}
  root: $CURSOR_PROJECT_DIR
  events: {SessionStart: sessionStart, SessionEnd: sessionEnd, PreToolUse: preToolUse,
           PostToolUse: postToolUse, PostToolUseFailure: postToolUseFailure, Stop: stop,
           UserPromptSubmit: beforeSubmitPrompt, SubagentStart: subagentStart,
           SubagentStop: subagentStop, PreCompact: preCompact}
  same_events: [beforeShellExecution, afterShellExecution, beforeMCPExecution, afterMCPExecution,
                beforeReadFile, afterFileEdit, afterAgentResponse, afterAgentThought,
                beforeTabFileRead, afterTabFileEdit, workspaceOpen]
  tool_events:
    beforeShellExecution: {event: PreToolUse, matcher: Bash}
    afterShellExecution: {event: PostToolUse, matcher: Bash}
    beforeReadFile: {event: PreToolUse, matcher: Read}
    afterFileEdit: {event: PostToolUse, matcher: Edit|Write}
  tools:
    names: {Read: Read, Write: Write, Edit: Write, Bash: Shell, Grep: Grep, WebFetch: WebFetch,
            WebSearch: WebSearch, Agent: Task}

permissions:
  path: .cursor/cli.json
  needs:
    - {key: [permissions, allow], value: [], seed: true}
    - {key: [permissions, deny], value: [], seed: true}
  key: permissions
  verdicts: {allow: allow, deny: deny}
  tools: {Bash: Shell(<x>), Read: Read(<x>), Edit: Write(<x>), WebFetch: WebFetch(<x>),
          mcp: "Mcp(<x>:<y>)"}
  whole: {Bash: Shell(*), Read: Read(**), Edit: Write(**), WebFetch: WebFetch(*)}
  commands: arguments
  anchors: {project: "", absolute: /}
  cli_only: true

ignore:
  path: .cursorignore
