title: Codex
tested: [instructions, skills, subagents, mcp, hooks]
signs: [.codex]
never_loaded: [.codex/AGENTS.md, .codexignore, .codex/prompts]
left_behind: [.codex/rules/*.rules]
models: 'gpt-\d[a-z\d.-]*'

instructions:
  path: AGENTS.md
  also: AGENTS.override.md
  first_only: true
  named_in: {file: .codex/config.toml, key: project_doc_fallback_filenames}
  nested: start
  limit: 32768

skills:
  path: .agents/skills/{name}/SKILL.md
  also: .codex/skills/{name}/SKILL.md
  aside: .codex/skills/{name}/SKILL.md
  merges: false
  shows_header: true
  keys: [name, description]
  manual_file: {path: agents/openai.yaml, content: {policy: {allow_implicit_invocation: false}}}

subagents:
  path: .codex/agents/{name}.toml
  body: developer_instructions
  requires: [name, description]
  keys: [name, description, model]
  access: {read_only: {sandbox_mode: read-only}, enforced: false}

mcp:
  path: .codex/config.toml
  key: mcp_servers
  keys: [command, args, env, cwd, url]
  renames: {headers: http_headers, includeTools: enabled_tools, excludeTools: disabled_tools}
  transports: {stdio: "", http: ""}
  by_name: {env: env_vars, headers: env_http_headers, bearer: bearer_token_env_var}
  launcher: true
  not_in_names: '[^A-Za-z0-9_.:@/-]+'
  switch: enabled

hooks:
  path: .codex/hooks.json
  also: .codex/config.toml
  keys: [command, timeout, statusMessage]
  root: $(git rev-parse --show-toplevel)
  same_events: [SessionStart, SessionEnd, UserPromptSubmit, PreToolUse, PostToolUse, Stop,
                SubagentStart, SubagentStop, PreCompact, PostCompact, PermissionRequest, Interrupt]
  tools:
    names: {Bash: Bash, Edit: Edit, Write: Write}
    aliases: {apply_patch: [Edit, Write]}
    mcp: mcp__<x>__<y>
