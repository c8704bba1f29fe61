package: {registry: npm, name: "@openai/codex", version: 0.177.4}
executable: node_modules/.bin/codex
protocol: responses

environment:
  MOCK_KEY: "{{ key }}"
home:
  .codex/config.toml: |
    # Newer models get their tools only through JavaScript that they write.
    model = "gpt-5.5"
    model_provider = "mock"
    check_for_update_on_startup = false
    analytics.enabled = false

    [model_providers.mock]
    name = "mock"
    base_url = "{{ url }}/v1"
    env_key = "MOCK_KEY"
    wire_api = "responses"

    [projects.{{ project | tojson }}]
    trust_level = "trusted"

# Without the flag, hooks that nobody has reviewed are skipped in silence.
args: [exec, --dangerously-bypass-hook-trust, "{{ prompt }}"]
command:
  args: [exec, --dangerously-bypass-hook-trust, "${{ name | replace('/', '-') }} {{ arguments }}"]
asking: {args: [exec, --sandbox, read-only, "{{ prompt }}"]}

only_skill_names: true
# A sandbox that closes files races with its search for the root.
tries_in_a_subfolder: 5
# The sandbox makes and removes these for each call. A second call that is expanding a glob in the
# same moment finds one gone, and fails.
mount_points: [.aws, .agents, .codex]

# Codex reads and searches through its shell. A login shell would reset PATH.
actions:
  read: [{tool: exec_command, arguments: {cmd: "cat {{ location | quote }}", login: false}}]
  search: [{tool: exec_command, arguments: {cmd: "rg {{ word | quote }} {{ project | quote }}", login: false}}]
  shell: [{tool: exec_command, arguments: {cmd: "{{ command }}", login: false}}]
  write:
    - tool: apply_patch
      arguments: "*** Begin Patch\n*** Add File: {{ location }}\n+{{ text }}\n*** End Patch\n"
  mcp: [{namespace: "mcp__{{ server | replace('-', '_') }}", tool: "{{ tool }}"}]
  # The list of skills gives a path under an alias, such as r1, and a table of the aliases.
  skill:
    - tool: exec_command
      arguments:
        login: false
        cmd: >-
          {% set path = context | find('- ' ~ name | literal ~ '[: ].*file: (.*/SKILL.md)') -%}
          {% set alias, _, rest = path.partition('/') -%}
          cat {{ (context | find('`' ~ alias ~ '` = `(.*)`') ~ '/' ~ rest) | quote }}
  subagent:
    - namespace: multi_agent_v1
      tool: spawn_agent
      arguments: {agent_type: "{{ name }}", message: "{{ task }}"}
    - namespace: multi_agent_v1
      tool: wait_agent
      arguments: {targets: ["{{ previous | find('[0-9a-f-]{36}') }}"], timeout_ms: 120000}
