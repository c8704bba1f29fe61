title: Ruler
docs: https://github.com/intellectronica/ruler
confirmed: [instructions, rules, skills, subagents, mcp]
role: layout
signs: [.ruler]
agents_in: {file: .ruler/ruler.toml, key: default_agents}
calls: {gemini-cli: gemini, amazonqcli: amazonq, augmentcode: augment, kilocode: kilo,
        agentsmd: agents}
models: ".*"

instructions:
  also: [.ruler/AGENTS.md, .ruler/instructions.md]

rules:
  also: .ruler/{**name}.md
  header: none
  modes: {always: {}}

skills:
  also: .ruler/skills/{name}/SKILL.md
  keys: [metadata]

subagents:
  also: .ruler/agents/{**name}.md
  aliases: {is_background: background}
  access: {allow: tools, read_only: {readonly: true}}

mcp:
  - &servers
    also: .ruler/ruler.toml
    key: mcp_servers
    keys: [env, headers, oauth]
    variable: "${<x>}"
    default: "${<x>:-<y>}"
    understands: ".*"
  - {<<: *servers, also: .ruler/mcp.json, key: mcpServers}
