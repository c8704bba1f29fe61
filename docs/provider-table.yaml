# Keeps the table in provider-table.md current.
version: 1
name: provider-table
edits: guard

rules:
  - from: "mappings/providers/{name}.yaml"
    to: docs/provider-table.md
    write: block
    id: table
    references: false
    generate: |
      {% set kinds = ["instructions", "rules", "skills", "commands", "subagents", "mcp", "hooks", "permissions", "ignore"] %}
      {% macro first_path(paths) %}
        {% set path = paths if paths is string else paths | first %}
        `{{ path | replace("{**name}", "**/*") | replace("{name}", "*") }}`
      {% endmacro %}
      {% macro place(form) %}
        {% if form.get("path") %}
          {{ first_path(form.path) }}
        {% elif form.get("also") %}
          {{ first_path(form.also) }} (read)
        {% elif form.get("inline") %}
          {% set inline = form.inline if form.inline is mapping else form.inline | first %}
          {{ first_path(inline.file) }} (read)
        {% elif form.get("loads") %}
          {{ first_path(form.loads) }} (loaded)
        {% endif %}
      {% endmacro %}
      {% macro evidence(kind, profile) %}
        {% set tested = profile.get("tested") or [] %}
        {% set confirmed = profile.get("confirmed") or [] %}
        {{ "✓✓" if kind in tested else "✓" if kind in confirmed else "?" }}
      {% endmacro %}
      {% macro cell(kind, own, base) %}
        {% set given = own.get(kind, base.get(kind)) %}
        {% set inherited = base.get(kind) if base.get(kind) is mapping else {} %}
        {% set forms = [dict(inherited, **given)] if given is mapping else given or [] %}
        {% set all_places %}{% for form in forms %}{{ place(form) }}{% endfor %}{% endset %}
        {% set places = all_places.split("\n") | map("trim") | select | unique | join(" ") %}
        {{ places ~ evidence(kind, dict(base, **own)) if places else "-" }}
      {% endmacro %}
      | Provider | Instructions | Rules | Skills | Commands | Subagents | MCP | Hooks | Permissions | Ignore |
      |---|---|---|---|---|---|---|---|---|---|
      {% for profile in files | sort(attribute="name") %}
      {% set own = profile.data %}
      {% set base = (files | selectattr("name", "eq", own.get("extends")) | map(attribute="data") | first) if "extends" in own else {} %}
      | `{{ profile.name }}` {{ "[%s](%s)" % (own.title, own.docs) if "docs" in own else own.title }} |
      {%- for kind in kinds %} {{ cell(kind, own, base) | one_line }} |{% endfor %}

      {% endfor %}

skip:
  - {path: ["mappings/*.yaml", "mappings/layouts/"], why: not providers}
  - {path: "mappings/providers/*/*", why: they only move a provider's paths}
