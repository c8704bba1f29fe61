title: Trae
is_editor: true
signs: [.trae]

rules:
  path: .trae/rules/{name}.md
  header: lines
  keys: [description]
  globs: globs
  globs_style: comma
  modes:
    always: [{alwaysApply: true}, {}]
    scoped: [{alwaysApply: false}, {}]
    auto: {alwaysApply: false}
    manual: {alwaysApply: false}

skills:
  path: .trae/skills/{name}/SKILL.md
  keys: [name, description]

mcp:
  path: .trae/mcp.json
  keys: [command, args, env, url, headers]
