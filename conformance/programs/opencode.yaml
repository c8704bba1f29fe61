package: {registry: npm, name: opencode-ai, version: 1.19.5}
needs: [node, ripgrep]
executable: node_modules/.bin/opencode
protocol: chat

environment:
  XDG_CACHE_HOME: "{{ cache }}"
  OPENCODE_DISABLE_AUTOUPDATE: "1"
  OPENCODE_DISABLE_MODELS_FETCH: "1"
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1"
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1"
  npm_config_offline: "true"
home:
  .config/opencode/opencode.json:
    model: mock/mock
    provider:
      mock:
        npm: "@ai-sdk/openai-compatible"
        options: {baseURL: "{{ url }}/v1", apiKey: "{{ key }}"}
        models: {mock: {name: mock}}

args: [run, "{{ prompt }}"]
command:
  args: [run, --command, "{{ name }}"]
  words: true  # it would put quotes around an argument with spaces
asking:
  args: [run, "{{ prompt }}"]
  home:
    .config/opencode/config.json:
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
