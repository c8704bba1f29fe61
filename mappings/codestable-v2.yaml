version: 1
name: codestable-v2
description: Add CodeStable's v2 skeleton, and tell agents to search and cite the v1 history.

vars:
  instructions: AGENTS.md
  skills: .agents/skills

rules:
  - name: attention
    group: skeleton
    to: .codestable/attention.md
    write: once
    generate: codestable-v2/attention.md.j2

  - name: folders
    group: skeleton
    to: ".codestable/{{ folder }}/.gitkeep"
    each: [{folder: lessons}, {folder: work}]
    when: not paths(".codestable/" ~ folder ~ "/**")
    write: once
    generate: ""

  - name: skill
    group: agents
    to: "{{ skills }}/search-history/SKILL.md"
    generate: codestable-v2/skill.md.j2

  - name: instructions
    group: agents
    to: "{{ instructions }}"
    write: block
    id: history
    generate: codestable-v2/instructions.md.j2

follow_ups:
  - '{% include "codestable-v2/contradictions.txt.j2" %}'
  - >-
    {% if instructions == "AGENTS.md" %}
    For an agent that does not read AGENTS.md, run transform convert, or apply again with its
    places, such as --var instructions=CLAUDE.md --var skills=.claude/skills.
    {% endif %}
