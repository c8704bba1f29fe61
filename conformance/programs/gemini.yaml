package: {registry: npm, name: "@google/gemini-cli", version: 0.72.0}
executable: node_modules/.bin/gemini
protocol: gemini

environment:
  GEMINI_API_KEY: "{{ key }}"
  GOOGLE_GEMINI_BASE_URL: "{{ url }}"
  GEMINI_CLI_NO_RELAUNCH: "true"
  NODE_COMPILE_CACHE: "{{ cache }}"
home:
  .gemini/settings.json:
    security: {auth: {selectedType: gemini-api-key}}
    privacy: {usageStatisticsEnabled: false}
    tools: {useRipgrep: false}  # or its search would depend on what this machine has installed
    model: {disableLoopDetection: true}  # many refusals in a row would end the run
    general: {enableAutoUpdate: false}
  .gemini/trustedFolders.json: {"{{ project }}": TRUST_FOLDER}
accepts_subagents: gemini

args: [-m, gemini-2.5-pro, --approval-mode, yolo, -p, "{{ prompt }}"]
command:
  args: [-m, gemini-2.5-pro, --approval-mode, yolo, -p, "/{{ name | replace('/', ':') }} {{ arguments }}"]
asking: {args: [-m, gemini-2.5-pro, -p, "{{ prompt }}"]}

subagent_end: {tool: complete_task, arguments: {result: Finished.}}

actions:
  read: [{tool: read_file, arguments: {file_path: "{{ location }}"}}]
  search: [{tool: grep_search, arguments: {pattern: "{{ word }}"}}]
  shell: [{tool: run_shell_command, arguments: {command: "{{ command }}"}}]
  write: [{tool: write_file, arguments: {file_path: "{{ location }}", content: "{{ text }}"}}]
  mcp: [{tool: "mcp_{{ server }}_{{ tool }}"}]
  skill: [{tool: activate_skill, arguments: {name: "{{ name }}"}}]
  subagent: [{tool: invoke_agent, arguments: {agent_name: "{{ name }}", prompt: "{{ task }}"}}]

general_subagent: generalist
edits:
  - {tool: read_file, arguments: {file_path: "{{ folder }}/notes.txt"}}
  - tool: replace
    arguments: {file_path: "{{ folder }}/notes.txt", old_string: before, new_string: after, instruction: Edit it}
