package: {registry: npm, name: "@kilocode/cli", version: 7.7.7}
needs: [node, ripgrep]
executable: node_modules/.bin/kilo
protocol: chat

environment:
  XDG_CACHE_HOME: "{{ cache }}"
  KILO_DISABLE_AUTOUPDATE: "1"
  KILO_DISABLE_MODELS_FETCH: "1"
  KILO_DISABLE_LSP_DOWNLOAD: "1"
  KILO_DISABLE_DEFAULT_PLUGINS: "1"
  KILO_TELEMETRY_LEVEL: "off"
  npm_config_offline: "true"
home:
  .config/kilo/kilo.json:
    model: mock/mock
    provider:
      mock:
        npm: "@ai-sdk/openai-compatible"
        options: {baseURL: "{{ url }}/v1", apiKey: "{{ key }}"}
        models: {mock: {name: mock}}

args: [run, --auto, "{{ prompt }}"]
command:
  args: [run, --auto, --command, "{{ name }}"]
  words: true  # it would put quotes around an argument with spaces
asking:
  args: [run, "{{ prompt }}"]
  home:
    .config/kilo/config.json:
      permission: {bash: {"*": ask}, edit: {"*": ask}}
      experimental: {continue_loop_on_deny: true}

actions:
  read: [{tool: read, arguments: {filePath: "{{ location }}"}}]
  search: [{tool: grep, arguments: {pattern: "{{ word }}", path: "{{ project }}"}}]
  shell: [{tool: bash, arguments: {command: "{{ command }}", description: A command}}]
  write: [{tool: write, arguments: {filePath: "{{ location }}", content: "{{ text }}"}}]
  mcp: [{tool: "{{ server }}_{{ tool }}"}]
  skill: [{tool: skill, arguments: {name: "{{ name }}"}}]
  subagent:
    - tool: task
      arguments: {subagent_type: "{{ name }}", description: A task, prompt: "{{ task }}"}

general_subagent: general
edits:
  - {tool: read, arguments: {filePath: "{{ folder }}/notes.txt"}}
  - tool: edit
    arguments: {filePath: "{{ folder }}/notes.txt", oldString: before, newString: after}
