title: rulesync
docs: https://github.com/dyoshikawa/rulesync/blob/main/docs/reference/file-formats.md
confirmed: [rules, skills, commands, subagents, mcp, hooks, ignore]
role: layout
signs: [.rulesync]
agents_in: {file: rulesync.jsonc, key: targets}
left_behind: [.rulesync/checks/**]
models: ".*"
calls: {claudecode: claude, codexcli: codex, geminicli: gemini, copilotcli: copilot,
        qwencode: qwen, augmentcode: augment, factorydroid: factory, devin: windsurf,
        kiro-ide: kiro, kiro-cli: kiro, amazonqcli: amazonq, antigravity-ide: antigravity,
        antigravity-cli: antigravity, grokcli: grok, zoocode: zoo, hermesagent: hermes,
        cortexcode: cortex, musecode: muse, pool: poolside, dsh: deepseek, kimi-code: kimi,
        agentsmd: agents}

rules:
  also: .rulesync/rules/{**name}.md
  aliases: &targets {targets: providers}
  globs: globs
  modes: {always: [{}, {root: true}, {root: false}], scoped: [{}, {root: false}]}
  set: {localRoot: false}
  private: {localRoot: true}

skills:
  also: .rulesync/skills/{name}/SKILL.md
  keys: [metadata]
  aliases: *targets

commands:
  also: .rulesync/commands/{**name}.md
  aliases: *targets
  offered: true
  placeholders: {all: $ARGUMENTS, nth: $<x>, shell: "!`<x>`", file: "@<x>", escape: \ }

subagents:
  also: .rulesync/subagents/{name}.md
  aliases: *targets

mcp:
  also: [.rulesync/mcp.jsonc, .rulesync/mcp.json, .rulesync/.mcp.json]
  keys: [env, headers, oauth]
  aliases: {targets: providers, enabledTools: includeTools, disabledTools: excludeTools, httpUrl: url}
  transports: {stdio: [stdio, local], http: [http, streamable-http], sse: sse}
  variable: "${<x>}"
  default: "${<x>:-<y>}"
  understands: ".*"

hooks:
  also: [.rulesync/hooks.jsonc, .rulesync/hooks.json]
  root: $CLAUDE_PROJECT_DIR
  events: {SessionStart: sessionStart, SessionEnd: sessionEnd, PreToolUse: preToolUse,
           PostToolUse: postToolUse, PostToolUseFailure: postToolUseFailure, Stop: stop,
           UserPromptSubmit: beforeSubmitPrompt, SubagentStart: subagentStart,
           SubagentStop: subagentStop, PreCompact: preCompact, Notification: notification,
           PermissionRequest: permissionRequest}

permissions:
  also: [.rulesync/permissions.jsonc, .rulesync/permissions.json]
  key: permission
  shape: keys
  tools: {Bash: [bash, <x>], Read: [read, <x>], Edit: [edit, <x>], WebFetch: [webfetch, <x>]}
  whole: {Bash: [bash, "*"], Read: [read, "*"], Edit: [edit, "*"], WebFetch: [webfetch, "*"]}
  paths: gitignore
  last_wins: true

ignore:
  also: [.rulesync/.aiignore, .rulesyncignore]
