title: GitHub Copilot
confirmed: commands
tested: [instructions, rules, skills, subagents, mcp, hooks]
signs: [.github/copilot-instructions.md, .github/instructions, .github/prompts, .github/agents,
        .github/chatmodes, .github/skills, .github/hooks, .vscode/mcp.json]
never_loaded: [.copilotignore, copilot-instructions.md]
settings:
  # VS Code would load Claude Code's copies beside its own.
  - {when: .claude/rules, file: .vscode/settings.json, value: false,
     key: [chat.instructionsFilesLocations, .claude/rules]}
  - {when: .claude/CLAUDE.md, file: .vscode/settings.json, key: chat.useClaudeMdFile, value: false}

tools:
  names: {Read: read, Write: edit, Edit: edit, Bash: execute, Grep: search, Glob: search,
          WebFetch: web, WebSearch: web, Agent: agent, TodoWrite: todo}
  aliases: {read/readFile: Read, editFiles: [Write, Edit], edit/editFiles: [Write, Edit],
            edit/createFile: Write, shell: Bash, runCommands: Bash, runInTerminal: Bash,
            terminalCommand: Bash, execute/runInTerminal: Bash, codebase: [Read, Grep, Glob],
            search/codebase: [Read, Grep, Glob], search/fileSearch: Glob, search/textSearch: Grep,
            fetch: WebFetch, web/fetch: WebFetch, runSubagent: Agent, todos: TodoWrite,
            Grep: Grep, Glob: Glob, Bash: Bash, Write: [Write, Edit]}
  sets: [vscode, runTasks, browser]
  mcp: <x>/<y>

instructions:
  path: AGENTS.md
  also: .github/copilot-instructions.md
  loads: [CLAUDE.md, GEMINI.md]
  imports: "@<x>"
  no_imports_in: GEMINI.md
  drops_copies: true

rules:
  path: .github/instructions/{**name}.instructions.md
  loads: .claude/rules/{**name}.md
  hidden_by: {excludeAgent: coding-agent}
  keys: [description]
  aliases: {paths: globs}
  globs: applyTo
  globs_style: comma
  narrowing: excludeAgent
  shows_header: true
  modes: {always: {applyTo: "**"}, scoped: {}, auto: {}, manual: {}}
  always_loads: [auto, manual]  # in the CLI
  otherwise: skill

skills:
  path: .github/skills/{name}/SKILL.md
  loads: [".agents/skills/{name}/SKILL.md", ".claude/skills/{name}/SKILL.md",
          ".claude/commands/{name}.md"]
  keys: [name, description, argument-hint, user-invocable, disable-model-invocation]
  placeholders: {all: $ARGUMENTS, nth: [$<x>, "$ARGUMENTS[<x>]"], escape: \ }

# Neither the CLI nor VS Code's default agent uses prompt files, so commands are written as skills.
commands:
  also: .github/prompts/{**name}.prompt.md
  editor_only: true
  keys: [description, argument-hint]
  placeholders:
    named: "${input:<x>}"
    editor: ["${selection}", "${selectedText}", "${file}", "${fileBasename}", "${workspaceFolder}"]

subagents:
  path: .github/agents/{name}.agent.md
  also: [".github/agents/{name}.md", ".github/chatmodes/{name}.chatmode.md"]
  loads: .claude/agents/{**name}.md
  requires: [description]
  keys: [description, argument-hint, user-invocable, disable-model-invocation]
  renames: {displayName: name}
  access: {allow: tools}
  limit: 30000

mcp:
  - path: .vscode/mcp.json
    editor_only: true
    key: servers
    keys: [command, args, env, envFile, cwd, url, headers]
    transports: {stdio: stdio, http: http, sse: sse}
    variable: "${env:<x>}"
    constants: {PROJECT_DIR: "${workspaceFolder}", HOME: ["${env:HOME}", "${userHome}"]}
    editor_variables: workspaceFolderBasename|pathSeparator|cwd|execPath|file\w*|relativeFile\w*
    understands: '\$\{input:.*\}'
  - path: .github/mcp.json
    loads: .mcp.json
    gives_way: true
    launcher: true
    keys: [command, args, env, cwd, url, headers]
    renames: {includeTools: tools}
    transports: {stdio: [stdio, local], http: http, sse: sse}
    variable: "${<x>}"
    default: "${<x>:-<y>}"

hooks:
  path: .github/hooks/hooks.json
  also: .github/hooks/*.json
  loads: .claude/settings.json
  shape: flat
  set: {version: 1}
  keys: [cwd, env]
  renames: {command: bash, timeout: timeoutSec}
  aliases: {command: command, timeout: timeout}
  caveat: VS Code's Local harness runs it for every tool
  events: {SessionStart: sessionStart, SessionEnd: sessionEnd, PreToolUse: preToolUse,
           PostToolUse: postToolUse, PostToolUseFailure: postToolUseFailure, Stop: agentStop,
           UserPromptSubmit: userPromptSubmitted, SubagentStart: subagentStart,
           SubagentStop: subagentStop, PreCompact: preCompact, Notification: notification,
           PermissionRequest: permissionRequest}
  same_events: [errorOccurred]
  tools:
    names: {Bash: [bash, powershell], Read: view, Write: create, Edit: edit, Grep: grep, Glob: glob,
            WebFetch: web_fetch, Agent: task}
    mcp: <x>-<y>

# The CLI takes rules for commands and paths only as flags.
permissions:
  - path: .github/copilot/settings.json
    verdicts: {allow: allowedUrls, deny: deniedUrls}
    tools: {WebFetch: <x>}
  - path: .vscode/settings.json
    editor_only: true
    key: chat.tools.terminal.autoApprove
    shape: keys
    verdicts: {allow: true, ask: false}
    tools: {Bash: [<x>]}
    commands: regex
    regex: /<x>/
