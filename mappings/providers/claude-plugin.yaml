extends: claude
title: Claude Code plugin
role: package
confirmed: [skills, commands, subagents, mcp, hooks]
tested: []
kin: claude
signs: [.claude-plugin/plugin.json]
never_loaded: [.claude-plugin/skills, .claude-plugin/commands, .claude-plugin/agents]
folders: [skills, commands, agents, hooks]
unread: .claude-plugin/plugin.json
settings:
  - {file: .claude-plugin/plugin.json, key: name, value: agent-kit, seed: true}
  - {file: .claude-plugin/plugin.json, key: version, value: 0.1.0, seed: true}
  - {file: .claude-plugin/plugin.json, key: description, value: Shared agent setup, seed: true}

# A plugin has no always-on text and no rules, so both become skills.
instructions: null
rules: {path: null, modes: null}
permissions: null
ignore: null

skills: {path: "skills/{name}/SKILL.md", off_in: null, manual_in: null}
commands: {path: "commands/{**name}.md"}

subagents:
  path: agents/{**name}.md
  keys: [name, description, model, color, maxTurns, skills, memory, background, effort, isolation]

mcp:
  disabled_in: null
  constants: {PROJECT_DIR: ["${CLAUDE_PROJECT_DIR}", "${CLAUDE_PLUGIN_ROOT}"]}

hooks:
  path: hooks/hooks.json
  from_subfolder: true
  disabled_by: null
  root: [$CLAUDE_PROJECT_DIR, $CLAUDE_PLUGIN_ROOT]
