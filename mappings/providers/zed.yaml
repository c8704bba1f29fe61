title: Zed
confirmed: [instructions, skills, mcp, ignore]
is_editor: true
signs: [.zed, .rules]

instructions:
  path: AGENTS.md
  also: [.rules, AGENT.md]
  loads: [.cursorrules, .windsurfrules, .clinerules, .github/copilot-instructions.md]
  first_only: true
  nested: false

skills:
  path: .agents/skills/{name}/SKILL.md
  keys: [name, description, disable-model-invocation]

mcp:
  path: .zed/settings.json
  key: context_servers
  keys: [command, args, env, url, headers]
  transports: {stdio: "", http: ""}
  defaults: {args: []}
  switch: enabled

ignore:
  path: .zed/settings.json
  key: private_files
