package: {registry: npm, name: "@qwen-code/qwen-code", version: 0.24.4}
executable: node_modules/.bin/qwen
protocol: chat

environment:
  OPENAI_BASE_URL: "{{ url }}/v1"
  OPENAI_API_KEY: "{{ key }}"
  OPENAI_MODEL: mock
  QWEN_CODE_NO_RELAUNCH: "true"
  NODE_COMPILE_CACHE: "{{ cache }}"
home:
  .qwen/settings.json:
    security: {auth: {selectedType: openai}}
    privacy: {usageStatisticsEnabled: false}
    general: {enableAutoUpdate: false}
    memory: {enableManagedAutoMemory: false}
    tools: {shell: {enableInteractiveShell: false}}  # its terminal can lose a short output

args: [--approval-mode, yolo, -p, "{{ prompt }}"]
command:
  args: [--approval-mode, yolo, -p, "/{{ name | replace('/', ':') }} {{ arguments }}"]
asking: {args: [--approval-mode, default, -p, "{{ prompt }}"]}

actions:
  read: [{tool: read_file, arguments: {file_path: "{{ location }}"}}]
  search: [{tool: grep_search, arguments: {pattern: "{{ word }}"}}]
  shell: [{tool: run_shell_command, arguments: {command: "{{ command }}", is_background: false}}]
  write: [{tool: write_file, arguments: {file_path: "{{ location }}", content: "{{ text }}"}}]
  fetch: [{tool: web_fetch, arguments: {url: "http://{{ host }}:8099/page", prompt: Read it}}]
  mcp: [{tool: "mcp__{{ server }}__{{ tool }}"}]
  skill: [{tool: skill, arguments: {skill: "{{ name }}"}}]
  subagent:
    - tool: agent
      arguments: {subagent_type: "{{ name }}", description: A task, prompt: "{{ task }}", run_in_background: false}

general_subagent: general-purpose
edits:
  - {tool: read_file, arguments: {file_path: "{{ folder }}/notes.txt"}}
  - tool: edit
    arguments: {file_path: "{{ folder }}/notes.txt", old_string: before, new_string: after}
  - {tool: read_file, arguments: {file_path: "{{ folder }}/book.ipynb"}}
  - tool: notebook_edit
    arguments: {notebook_path: "{{ folder }}/book.ipynb", cell_id: first, new_source: after}
