title: Devin Desktop (Windsurf)
docs: https://docs.devin.ai/cli/extensibility/rules
confirmed: [instructions, skills, subagents, hooks]
is_editor: true
signs: [.devin, .windsurf, .windsurfrules, .devinignore, .codeiumignore]

tools:
  names: {Read: read, Write: write, Edit: edit, Bash: exec, Grep: grep, Glob: glob, WebFetch: webfetch}
  mcp: mcp__<x>__<y>

instructions:
  path: AGENTS.md
  also: .windsurfrules
  loads: CLAUDE.md

rules:
  path: .devin/rules/{name}.md
  also: .windsurf/rules/{name}.md
  keys: [description]
  globs: globs
  globs_style: comma
  modes:
    always: [{trigger: always_on}, {}]
    scoped: {trigger: glob}
    auto: {trigger: model_decision}
    manual: {trigger: manual}
  limit: 12000

skills:
  path: .devin/skills/{name}/SKILL.md
  also: .windsurf/skills/{name}/SKILL.md
  loads: .agents/skills/{name}/SKILL.md
  keys: [name, description]

commands:
  also: .windsurf/workflows/{name}.md
  keys: [description]

subagents:
  path: .devin/agents/{name}/AGENT.md
  loads: .claude/agents/{name}.md
  requires: [name, description]
  keys: [name, description]
  access: {allow: allowed-tools}

mcp:
  - &servers
    path: .devin/mcp_config.json
    keys: [command, args, env, url, headers]
    aliases: {serverUrl: url}
    variable: "${env:<x>}"
    switch: disabled
  - {<<: *servers, path: "", also: [.devin/config.json, .windsurf/mcp.json]}

hooks:
  - path: .devin/hooks.v1.json
    loads: .claude/settings.json
    key: []
    keys: [command, prompt, timeout]
    types: {command: command, prompt: prompt}
    root: $DEVIN_PROJECT_DIR
    same_events: [SessionStart, SessionEnd, UserPromptSubmit, PreToolUse, PostToolUse, Stop,
                  PermissionRequest]
    events: {PostCompact: PostCompaction}
  # The hooks of Cascade, its earlier agent.
  - also: .windsurf/hooks.json
    shape: flat
    keys: [command]
    events: {UserPromptSubmit: pre_user_prompt, Stop: post_cascade_response}
    tool_events:
      pre_run_command: {event: PreToolUse, matcher: Bash}
      post_run_command: {event: PostToolUse, matcher: Bash}
      pre_read_code: {event: PreToolUse, matcher: Read}
      post_read_code: {event: PostToolUse, matcher: Read}
      pre_write_code: {event: PreToolUse, matcher: Edit|Write}
      post_write_code: {event: PostToolUse, matcher: Edit|Write}

ignore:
  path: .devinignore
  also: [.codeiumignore, .windsurfignore]
