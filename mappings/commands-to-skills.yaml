version: 1
name: commands-to-skills
description: Move Claude Code's slash commands to skills, in place.

vars:
  folder: .claude   # or the folder of a plugin

rules:
  - name: described
    from: &commands "{{ folder }}/commands/{**name}.md"
    exclude: &readme "**/README.md"
    when: file.meta.get("description")
    to: &skill "{{ folder }}/skills/{{ name | kebab }}/SKILL.md"
    move: true
    steps:
      - front_matter: {set: {name: "{{ name | kebab }}"}}

  # A skill needs a description. For a command without one, Claude Code shows the first line.
  - name: undescribed
    from: *commands
    exclude: *readme
    when: not file.meta.get("description")
    to: *skill
    move: true
    steps:
      - front_matter:
          set:
            name: "{{ name | kebab }}"
            description: >-
              {{ file.body.strip().partition("\n")[0].lstrip("# ") | truncate(200) or name }}
