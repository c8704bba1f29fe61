package: {registry: npm, name: "@anthropic-ai/claude-code", version: 2.1.358}
executable: node_modules/.bin/claude
protocol: anthropic

environment:
  ANTHROPIC_BASE_URL: "{{ url }}"
  ANTHROPIC_API_KEY: "{{ key }}"
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1"
  DISABLE_TELEMETRY: "1"
  DISABLE_AUTOUPDATER: "1"
home:
  .claude/settings.json: {skipWebFetchPreflight: true}

# The main agent is offered Grep and Glob only if they are named here.
args:
  - --allowedTools
  - &allowed "Read,Grep,Glob,Bash,Write,Edit,NotebookEdit,Skill,Agent,WebFetch{% for name in servers %},mcp__{{ name }}{% endfor %}"
  - --permission-mode=default
  - -p
  - "{{ prompt }}"
command:
  args: [--allowedTools, *allowed, --permission-mode=default,
         -p, "/{{ name | replace('/', ':') }} {{ arguments }}"]
asking:
  args: [--permission-mode=default, -p, "{{ prompt }}"]
  home:
    .claude.json: {projects: {"{{ project }}": {hasTrustDialogAccepted: true}}}

actions:
  read: [{tool: Read, arguments: {file_path: "{{ location }}"}}]
  search: [{tool: Grep, arguments: {pattern: "{{ word }}", path: "{{ project }}", output_mode: content}}]
  shell: [{tool: Bash, arguments: {command: "{{ command }}"}}]
  write: [{tool: Write, arguments: {file_path: "{{ location }}", content: "{{ text }}"}}]
  fetch: [{tool: WebFetch, arguments: {url: "http://{{ host }}:8099/page", prompt: Read it}}]
  mcp: [{tool: "mcp__{{ server }}__{{ tool }}"}]
  skill: [{tool: Skill, arguments: {skill: "{{ name }}"}}]
  subagent:
    - tool: Agent
      arguments: {subagent_type: "{{ name }}", description: A task, prompt: "{{ task }}"}

general_subagent: general-purpose
edits:
  - {tool: Read, arguments: {file_path: "{{ folder }}/notes.txt"}}
  - tool: Edit
    arguments: {file_path: "{{ folder }}/notes.txt", old_string: before, new_string: after}
  - {tool: Read, arguments: {file_path: "{{ folder }}/book.ipynb"}}
  - tool: NotebookEdit
    arguments: {notebook_path: "{{ folder }}/book.ipynb", cell_id: first, new_source: after}
