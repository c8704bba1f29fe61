title: Qwen Code
docs: https://qwenlm.github.io/qwen-code-docs/en/users/features/memory/
tested: [instructions, rules, skills, commands, subagents, mcp, hooks, permissions, ignore]
signs: [QWEN.md, .qwen, .qwenignore]

tools:
  names: {Read: read_file, Write: write_file, Edit: edit, Bash: run_shell_command,
          Grep: grep_search, Glob: glob, WebFetch: web_fetch, WebSearch: web_search,
          TodoWrite: todo_write, NotebookEdit: notebook_edit, Monitor: monitor, Agent: agent,
          ScheduleWakeup: loop_wakeup}
  mcp: mcp__<x>__<y>

instructions:
  path: AGENTS.md
  also: QWEN.md
  personal: .qwen/QWEN.local.md
  named_in: {file: .qwen/settings.json, key: [context, fileName]}
  imports: "@<x>"
  nested: start

rules:
  path: .qwen/rules/{**name}.md
  keys: [description]
  globs: paths
  modes: {always: {}, scoped: {}}

skills:
  path: .qwen/skills/{name}/SKILL.md
  loads: .agents/skills/{name}/SKILL.md
  keys: [name, description, disable-model-invocation]
  disabled_in: {file: .qwen/settings.json, key: [skills, disabled]}
  from_subfolder: false

commands:
  path: .qwen/commands/{**name}.md
  also: .qwen/commands/{**name}.toml
  keys: [description, disable-model-invocation]
  offered: true
  placeholders: {all: "{{args}}", shell: "!{<x>}", file: "@{<x>}", anywhere: true, quotes: true}
  from_subfolder: false

subagents:
  path: .qwen/agents/{name}.md
  requires: [name, description]
  keys: [name, description]
  access:
    allow: tools
    deny: disallowedTools
    also_changing: [NotebookEdit, Monitor, Agent, ScheduleWakeup]
  placeholders: {variables: "${<x>}", strict: true}
  from_subfolder: false

mcp:
  path: .qwen/settings.json
  loads: .mcp.json
  inherits: false
  keys: [command, args, env, cwd, headers, timeout, includeTools, excludeTools]
  renames: {url: httpUrl}
  aliases: {url: url}
  implied_transports: {httpUrl: http, url: sse}
  transports: {stdio: "", http: ""}
  variable: ["${<x>}", $<x>]
  launcher: true
  disabled_in: {file: .qwen/settings.json, key: [mcp, excluded]}
  enabled_in: {file: .qwen/settings.json, key: [mcp, allowed]}
  from_subfolder: false

hooks:
  path: .qwen/settings.json
  keys: [command, timeout]
  per_second: 1000
  seconds_below: 1000
  root: $QWEN_PROJECT_DIR
  disabled_by: {file: .qwen/settings.json, key: disableAllHooks, value: true}
  same_events: [SessionStart, SessionEnd, UserPromptSubmit, PreToolUse, PostToolUse, Stop,
                SubagentStart, SubagentStop, PreCompact, PermissionRequest, Notification]
  event_caveats: {UserPromptSubmit: "it also runs after each tool, with an empty prompt"}
  from_subfolder: false

permissions:
  path: .qwen/settings.json
  key: permissions
  tools: {Bash: Bash(<x>), Read: Read(<x>), Edit: Edit(<x>), WebFetch: WebFetch(<x>),
          mcp: mcp__<x>__<y>}
  whole: {Bash: Bash, Read: Read, Edit: Edit, WebFetch: WebFetch, WebSearch: WebSearch}
  exact: false
  anchors: {project: /, home: ~/, absolute: //}
  subdomains: true
  tool_globs: false
  checks_files: true
  from_subfolder: false

ignore:
  - path: .qwenignore
    caveat: its search shows their text where its own ripgrep cannot start, as after "npm install"
    from_subfolder: false
  # This also binds commands such as cat.
  - path: .qwen/settings.json
    key: [permissions, deny]
    entry: Read(<x>)
    is_extra: true
    from_subfolder: false
