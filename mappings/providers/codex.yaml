title: Codex
tested: [instructions, skills, subagents, mcp, hooks, permissions, ignore]
signs: [.codex]
never_loaded: [.codex/AGENTS.md, .codexignore, .codex/prompts]
models: 'gpt-\d[a-z\d.-]*'

instructions:
  path: AGENTS.md
  also: AGENTS.override.md
  first_only: true
  named_in: {file: .codex/config.toml, key: project_doc_fallback_filenames}
  nested: start
  # On Linux, a sandbox that closes files makes the start folder look like a repository.
  confined_by: {file: .codex/config.toml, key: [permissions, project]}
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
  patching_tools: [Edit, Write]
  tools:
    names: {Bash: Bash, Edit: Edit, Write: Write}
    aliases: {apply_patch: [Edit, Write]}
    mcp: mcp__<x>__<y>

permissions:
  - path: .codex/rules/permissions.rules
    also: .codex/rules/*.rules
    shape: starlark
    verdicts: {allow: allow, ask: prompt, deny: forbidden}
    tools: {Bash: <x>}
    commands: words
    no_allow: {Bash: the command would run outside the sandbox}
  - &profile
    path: .codex/config.toml
    needs: &needs
      - {key: default_permissions, value: project}
      - {key: [permissions, project, extends], value: ":workspace"}
    unless: &unless [default_permissions, sandbox_mode]
    key: &in-the-project [permissions, project, filesystem, ":workspace_roots"]
    shape: keys
    verdicts: {deny: read}
    tools: {Edit: [<x>]}
    paths: plain
  - <<: *profile
    key: [permissions, project, filesystem]
    verdicts: {deny: deny}
    tools: {Read: [<x>]}
    anchors: {home: ~/}

ignore:
  path: .codex/config.toml
  needs: *needs
  unless: *unless
  key: *in-the-project
  value: deny
  sandbox: true
  # On Linux each file that a glob matches is a mount, and Codex fails to start with some 2,000.
  spares: >-
    (?x) (^|/) \.? (node_modules|vendor|venv|dist|build|out|target|bin|obj|coverage|cache|te?mp|git
                   |next|nuxt|gradle|Pods|generated|public|assets|__\w+__|\w+_cache) (/|$)
    | [.-]lock(b|\.json|\.yaml)?$
    | \*[\w.-]*\.(map|[cm]?[jt]sx?|css|html|json|md|txt|py[cio]?|class|jar|[ao]|so|dll|png|jpe?g|gif|svg|webp)$
    | ^[*/]+$
