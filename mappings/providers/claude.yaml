title: Claude Code
tested: [instructions, rules, skills, commands, subagents, mcp, hooks, permissions, ignore]
signs: [CLAUDE.md, .claude]
never_loaded: [.claudeignore, .claude/mcp.json, .claude/.mcp.json]
models: 'inherit|sonnet|opus|haiku|fable|claude-[a-z]+-\d[\d-]*'

instructions:
  path: CLAUDE.md
  also: .claude/CLAUDE.md
  personal: CLAUDE.local.md
  fallback: [AGENTS.md, .claude/AGENTS.md]
  fallback_everywhere: true
  imports: "@<x>"
  imports_below_start: true
  strips_comments: true
  # An import fails in a subfolder, a link on Windows, and the fallback beside CLAUDE.local.md.
  # Copilot's CLI reads CLAUDE.md, but not this file, and it can be told to skip a rule.
  copy_to: .claude/CLAUDE.md
  nested_copy_to: .claude/rules/instructions.md

rules:
  path: .claude/rules/{**name}.md
  globs: paths
  modes: {always: {}, scoped: {}}
  aliases: {description: description}
  drops: excludeAgent
  imports: true
  otherwise: skill

skills:
  path: .claude/skills/{name}/SKILL.md
  open: true
  keys: [name, description, when_to_use, argument-hint, arguments, model, effort, agent, context,
         disable-model-invocation, user-invocable, disallowed-tools, paths, hooks, shell, background]
  placeholders: &placeholders
    all: $ARGUMENTS
    nth: [$<x>, "$ARGUMENTS[<x>]"]
    shell: ["!`<x>`", "```!\n<x>\n```"]
    file: "@<x>"
    folder: ${CLAUDE_SKILL_DIR}
    variables: ${CLAUDE_<x>}
    escape: \
  off_in: {file: .claude/settings.json, key: skillOverrides, value: "off"}
  manual_in: {file: .claude/settings.json, key: skillOverrides, value: user-invocable-only}

commands:
  path: .claude/commands/{**name}.md
  keys: [description, when_to_use, argument-hint, arguments, model, effort, agent, context,
         disable-model-invocation, user-invocable, allowed-tools, disallowed-tools, hooks, shell]
  offered: true
  placeholders: *placeholders

subagents:
  path: .claude/agents/{**name}.md
  requires: [name, description]
  keys: [name, description, model, permissionMode, color, maxTurns, skills, mcpServers, hooks,
         memory, background, effort, isolation, initialPrompt]
  access:
    allow: tools
    deny: disallowedTools
    style: comma
    also_changing: [NotebookEdit, PowerShell, Monitor, Agent, SendMessage, Skill, EnterWorktree,
                    ExitWorktree, CronCreate, CronDelete, Workflow, RemoteTrigger, ScheduleWakeup]

mcp:
  path: .mcp.json
  keys: [command, args, env, url, headers, oauth]
  transports: {stdio: stdio, http: [http, streamable-http], sse: sse, ws: ws}
  variable: "${<x>}"
  default: "${<x>:-<y>}"
  launcher: true
  disabled_in: {file: .claude/settings.json, key: disabledMcpjsonServers}

hooks:
  path: .claude/settings.json
  keys: [command, args, if, timeout, prompt, url, headers, model, async, statusMessage]
  types: {command: command, prompt: prompt, agent: agent, http: http, mcp_tool: mcp_tool}
  root: $CLAUDE_PROJECT_DIR
  variables: CLAUDE_\w+
  disabled_by: {file: .claude/settings.json, key: disableAllHooks, value: true}
  from_subfolder: false
  same_events: [SessionStart, SessionEnd, UserPromptSubmit, PreToolUse, PostToolUse, Stop,
                SubagentStart, SubagentStop, PreCompact, PostCompact, PermissionRequest, Setup,
                Notification, PostToolUseFailure, PostToolBatch, PermissionDenied, StopFailure,
                Interrupt, UserPromptExpansion, InstructionsLoaded, ConfigChange, CwdChanged,
                FileChanged, DirectoryAdded, WorktreeCreate, WorktreeRemove, TaskCreated,
                TaskCompleted, TeammateIdle, Elicitation, ElicitationResult, MessageDisplay,
                PreModelSwitch, PostModelSwitch, PreSkillShellCommand]

permissions:
  path: .claude/settings.json
  key: permissions
  tools: {Bash: Bash(<x>), Read: Read(<x>), Edit: Edit(<x>), WebFetch: "WebFetch(domain:<x>)",
          mcp: mcp__<x>__<y>}
  paths: gitignore
  anchors: {project: /, home: ~/, absolute: //}
  checks_files: true
  open: true
  from_subfolder: false

ignore:
  path: .claude/settings.json
  key: [permissions, deny]
  entry: Read(<x>)
  exception: Read(!<x>)
  from_subfolder: false
