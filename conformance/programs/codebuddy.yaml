package: {registry: npm, name: "@tencent-ai/codebuddy-code", version: 2.192.0}
needs: [node, ripgrep]
executable: node_modules/.bin/codebuddy
protocol: chat

environment:
  CODEBUDDY_BASE_URL: "{{ url }}/v1"
  CODEBUDDY_API_KEY: "{{ key }}"
  DISABLE_TELEMETRY: "1"
  DISABLE_AUTOUPDATER: "1"
home:
  .codebuddy/settings.json: {trustedDirectories: ["{{ project }}"]}
  .codebuddy/models.json:
    models:
      - {id: mock, url: "{{ url }}/v1/chat/completions", apiKey: "{{ key }}", supportsToolCall: true}

# A project's servers cannot be approved in the user's settings.
args: [--model, mock, -y, --settings, &approval '{"enableAllProjectMcpServers": true}',
       -p, "{{ prompt }}"]
command:
  args: [--model, mock, -y, --settings, *approval,
         -p, "/{{ name | replace('/', ':') }} {{ arguments }}"]
asking: {args: [--model, mock, --settings, *approval, -p, "{{ prompt }}"]}

actions:
  read: [{tool: Read, arguments: {file_path: "{{ location }}"}}]
  search: [{tool: Grep, arguments: {pattern: "{{ word }}", path: "{{ project }}", output_mode: content}}]
  shell: [{tool: Bash, arguments: {command: "{{ command }}"}}]
  write: [{tool: Write, arguments: {file_path: "{{ location }}", content: "{{ text }}"}}]
  mcp:
    - {tool: WaitForMcpServers}
    - {tool: ToolSearch, arguments: {tool_names: ["mcp__{{ server }}__{{ tool }}"]}}
    - {tool: DeferExecuteTool, arguments: {toolName: "mcp__{{ server }}__{{ tool }}", params: {}}}
  skill: [{tool: Skill, arguments: {skill: "{{ name }}"}}]
  subagent:
    - tool: Agent
      arguments: {subagent_type: "{{ name }}", description: A task, prompt: "{{ task }}", run_in_background: false}

general_subagent: general-purpose
edits:
  - {tool: Read, arguments: {file_path: "{{ folder }}/notes.txt"}}
  - tool: Edit
    arguments: {file_path: "{{ folder }}/notes.txt", old_string: before, new_string: after}
  - {tool: Read, arguments: {file_path: "{{ folder }}/book.ipynb"}}
  - tool: NotebookEdit
    arguments: {notebook_path: "{{ folder }}/book.ipynb", cell_id: first, new_source: after}
