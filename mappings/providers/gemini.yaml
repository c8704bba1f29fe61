title: Gemini CLI
tested: [instructions, skills, commands, subagents, mcp, hooks, permissions, ignore]
# The code review on GitHub has its config.yaml and styleguide.md in .gemini too.
signs: [GEMINI.md, .gemini/settings.json, .gemini/commands, .gemini/skills, .gemini/agents,
        .gemini/hooks, .gemini/policies, .gemini/extensions, .gemini/system.md, .gemini/GEMINI.md,
        .gemini/AGENTS.md]
folders: .gemini
shipped_by: gemini-extension.json
never_loaded: [.gemini/GEMINI*.md, .gemini/AGENTS.md]
models: 'gemini-[a-z\d.-]+'

tools:
  names:
    Read: [read_file, read_many_files]
    Write: write_file
    Edit: replace
    Bash: run_shell_command
    Grep: grep_search
    Glob: [glob, list_directory]
    WebFetch: web_fetch
    WebSearch: google_web_search
    TodoWrite: write_todos
  mcp: mcp_<x>_<y>

instructions:
  path: GEMINI.md
  imports: "@./<x>"
  named_in: {file: .gemini/settings.json, key: [context, fileName]}

skills:
  path: .gemini/skills/{name}/SKILL.md
  loads: .agents/skills/{name}/SKILL.md
  keys: [name, description]
  disabled_in: {file: .gemini/settings.json, key: [skills, disabled]}
  from_subfolder: false

commands:
  path: .gemini/commands/{**name}.toml
  keys: [description]
  placeholders: {all: "{{args}}", shell: "!{<x>}", file: "@{<x>}", anywhere: true, quotes: true}
  from_subfolder: false

subagents:
  path: .gemini/agents/{name}.md
  requires: [name, description]
  keys: [name, description, model, temperature]
  renames: {maxTurns: max_turns, displayName: display_name}
  access: {allow: tools}
  placeholders: {variables: "${<x>}", strict: true}
  from_subfolder: false

mcp:
  path: .gemini/settings.json
  keys: [command, args, env, cwd, url, headers, timeout, includeTools, excludeTools]
  aliases: {httpUrl: url}
  implied_transports: {httpUrl: http}
  transports: {stdio: ["", stdio], http: http, sse: sse}
  variable: ["${<x>}", $<x>]
  default: "${<x>:-<y>}"
  disabled_in: {file: .gemini/settings.json, key: [mcp, excluded]}
  enabled_in: {file: .gemini/settings.json, key: [mcp, allowed]}
  from_subfolder: false

hooks:
  path: .gemini/settings.json
  keys: [command, timeout]
  per_second: 1000
  root: $GEMINI_PROJECT_DIR
  disabled_by: {file: .gemini/settings.json, key: [hooksConfig, enabled], value: false}
  variables: GEMINI_(?:CWD|SESSION_ID|PLANS_DIR)
  from_subfolder: false
  exact_matchers:
    SessionStart: [startup, resume, clear]
    SessionEnd: [exit, clear, logout, prompt_input_exit, other]
    PreCompress: [manual, auto]
  same_events: [SessionStart, SessionEnd, Notification, BeforeModel, AfterModel, BeforeToolSelection]
  events:
    UserPromptSubmit: BeforeAgent
    PreToolUse: BeforeTool
    PostToolUse: AfterTool
    Stop: AfterAgent
    PreCompact: PreCompress

# A project's policies have no effect, so it cannot deny a command.
permissions:
  - &in-settings
    path: .gemini/settings.json
    key: tools
    verdicts: {allow: allowed}
    tools: {Bash: run_shell_command(<x>), mcp: mcp_<x>_<y>}
    whole: {Bash: run_shell_command, WebFetch: web_fetch, WebSearch: google_web_search}
    commands: words
    no_allow: {Bash: the agent would then refuse every other command}
    tool_globs: false
    servers: mcpServers
    from_subfolder: false
  - <<: *in-settings
    verdicts: {deny: exclude}
    disregards: Bash

ignore:
  path: .geminiignore
  caveat: its search shows their text, unless git ignores them or ripgrep is installed
  from_subfolder: false
