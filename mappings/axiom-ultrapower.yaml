version: 1
name: axiom-ultrapower
description: Merge Axiom's adapters, roles, workflows, knowledge, memory and engine into ultrapower.

root: [.agent, .agents]
requires: [workflows/*.md, "{adapters,prompts/roles}/**", "{memory,rules}/*"]
missing: warn  # forks lack some of the files

groups:
  typescript:
    all_or_none: true
    requires: ["{config,evolution,guards,memory}/*.py"]

vars:  # in this repository's own instructions, these take the place of Axiom's checks for Flutter
  type_check: npx tsc --noEmit
  test: npm run test:run

references:
  names: true
  paths:
    config: .omc/axiom
    evolution: src/hooks/learner
    guards: src/hooks/guards
    skills: agents
    memory/: .omc/axiom/
    memory/knowledge/: .omc/knowledge/
    memory/evolution/reflection_log.md: .omc/axiom/reflection_log.md
    # The engine creates these while it runs, so only some trees have them.
    memory/evolution/learning_queue.md: .omc/axiom/evolution/learning_queue.md
    memory/evolution/workflow_metrics.md: .omc/axiom/evolution/workflow_metrics.md
    knowledge/: .omc/knowledge/axiom-patterns/
    prompts/templates: templates/axiom
    prompts/roles: agents
    rules: templates/rules
    scripts: templates/axiom/scripts
    workflows: skills
    workflows/*.md: skills/*/SKILL.md
    skills/*/SKILL.md: agents/axiom-*.md
    # Some texts still have the names of Axiom's earlier versions.
    workflows/ai-review.md: skills/requesting-code-review/SKILL.md
    workflows/prd-decomposition.md: skills/writing-plans/SKILL.md
    workflows/rd-implementation.md: skills/executing-plans/SKILL.md
  renamed:
    ai-review: requesting-code-review
    prd-decomposition: writing-plans
    prd-crafter-pro: axiom-prd-crafter
    ai-expert-review-board: axiom-review-aggregator
    # The engine keeps its metrics under these names, so tables of those keep them too.
    feature-flow: feature-flow
    analyze-error: analyze-error
  commands:
    /draft: /brainstorming
    /review: /requesting-code-review
    /decompose: /writing-plans
    /implement: /executing-plans
    /analyze-error: /systematic-debugging
    /evolve: /learner
    /feature-flow: /subagent-driven-development
    /init: /deepinit
    /start: /deepinit
    /codex-dispatch: /ccg
    /reflect: /ax-reflect
    /rollback: /ax-rollback
    /status: /ax-status
    /meta: /ax-status meta
    /suspend: /ax-suspend
    /knowledge: /ax-knowledge
    /patterns: /ax-knowledge patterns
    /export: /ax-export
    /use-flutter-template: null
    /ai-review: /requesting-code-review

steps:
  merge:
    - drop_lines:
        pattern: '^ *// turbo'
        why: a hint for Antigravity, which no other agent reads
        optional: true
    # What these texts check for, index or export as a whole is the state, which is in .omc/axiom.
    - replace: {pattern: '(?<![\w.])\.agents?(?=/?[`"]| ")', new: .omc/axiom, optional: true}
    # A fence with another inside it has to be longer, or its end opens a third.
    - replace:
        pattern: '(?s)^```markdown\n(?:(?!^```).)*^```\w+\n.*?^```\n.*?^```$'
        new: "{{ match }}`"
        optional: true
    - replace:
        pattern: '(?s)^```(?=markdown\n(?:(?!^```).)*^```\w)'
        new: "````"
        why: it arrives as a longer fence
        optional: true
    - use: tools
    - replace:  # in a code span, a name follows its file
        pattern: '(?<=与 )(context-manager|feature-flow|analyze-error)(?= 集成)'
        new: '`\1`'
        optional: true
    - replace:  # only the tables of metrics keep the old names
        pattern: '`(feature-flow|analyze-error)`'
        new: '`/\1`'
        optional: true
    - headings: {shift: 1}

  adapter:
    - drop_lines:
        pattern: '^# (Provider|Version|版本):|^_(Axiom|Agent OS|Antigravity) .*_$'
        why: the adapter's version stamp
        optional: true
    - drop_lines:
        pattern: '^> (本文件是|安装[:：]|或添加到|Windows:)'
        why: a note on installing the adapter, which this migration does
        optional: true
    - sections:
        drop: ["*项目目录约定*"]
        why: the folders of a Flutter project with .agent/, which this project does not have
        optional: true
    - sections:
        drop: ["{{ '*工作流触发*' if '工作流' in target_body() else '-' }}"]
        why: a second table of commands, beside the one that this project has
        optional: true
    - sections:
        drop: ["{{ '*启动协议*' if '启动' in target_body() else '-' }}"]
        why: a second boot protocol, beside the one that this project has
        optional: true
    - drop_lines:
        pattern: '^\|.*`(docs/03|codex status|SafeToAutoRun)`.*'
        why: it names what neither the agent nor this project has
        optional: true
    - drop_lines:
        pattern: '\.gemini/antigravity/skills/'
        why: a skill of Antigravity, which this project does not have
        optional: true
    - replace:
        pattern: '(、Git Commit Message|、文件命名)'
        new: ""
        why: it arrives without commit messages and file names, which are English in this project
        optional: true
    - use: merge
    - drop_existing: near
    - drop_lines: {pattern: '^---\n\s*\Z', why: a rule with nothing below it, optional: true}

  role:
    - replace:
        pattern: '^\*\*File\*\*: (`.+`)'
        new: >-
          {% set denied = target_meta().get("disallowedTools", "") %}{%
          if "Write" in denied or "apply_patch" in denied %}**Output**:
          在回复中返回完整报告，由调用方保存为 {{ match[1] }}。{% else %}{{ match }}{% endif %}
        why: it names a file to write; an agent that may not write is told to return the text
        optional: true
    - use: appended

  # For a text that joins a skill or an agent. Those reach every project that uses the plugin.
  appended:
    - use: merge
    - drop_existing: near
    - use: any-checks
    - template: axiom-ultrapower/scope.md.j2

  # A skill or an agent runs in the user's project, and has to say where the plugin's files are.
  in-the-plugin:
    - replace:
        pattern: '(?<![\w/.-])(templates/(rules|axiom)/|agents/[\w-]+\.md|skills/[\w-]+/SKILL\.md)'
        # The workflow meta edits these files, which is work for a checkout of the plugin.
        new: '{{ "" if workflow | default("") == "meta" else "${CLAUDE_PLUGIN_ROOT}/" }}\1'
        optional: true

  any-checks:
    - replace:
        pattern: '\bflutter (analyze|test|run|build)\b[^`&\n]*?(?=`| &&|$)'
        new: '<项目的{{ {"analyze": "静态检查", "test": "测试", "run": "运行", "build": "构建"}[match[1]] }}命令>'
        why: a command for Flutter, which arrives as that of whichever project it is
        optional: true
    - replace: {pattern: '(?<=命令>` & )`test`', new: "`<项目的测试命令>`", optional: true}
    - replace:
        pattern: '`lib/` 和 `test/`'
        new: 项目的源码和测试目录
        why: the folders of a Flutter project, which arrive as those of whichever project it is
        optional: true

  own-checks:
    - replace:
        pattern: '\bflutter (analyze|test)\b'
        new: '{{ type_check if match[1] == "analyze" else test }}'
        why: a check for Flutter, which arrives with this project's command
        optional: true

  claude-tools:
    - sections:
        drop: ["*能力映射*"]
        why: a table of tools that Claude Code does not have
        optional: true

  tools:
    - replace:
        pattern: '调用 `(read|view)_file` (?=读取)|使用 Copilot 工具 `apply_patch` |（Copilot 环境用 `read_file`）| \(使用 `run_command` 的异步特性\)|；在 Copilot 环境下可用 `fetch_webpage` [^。]*'
        new: ""
        why: it names one agent's tool, and arrives without that
        optional: true

  no-data-loss:
    - replace:
        pattern: '`git reset --hard \[\w+\]`|^git reset --hard checkpoint-\S+'
        new: "{{ '`/rollback`' if '`' in match[0] else '# 使用 `/rollback`' }}"
        why: it discards work unasked, and arrives as the command that asks first
        optional: true
    - drop_lines:
        pattern: '`git stash drop`|^(#.*\n)?git clean -fd'
        why: it deletes work that no confirmation names
        optional: true

  no-uploads:
    - sections:
        drop: ["*Cloud Sync (Feishu)"]
        why: &feishu it uploads documents to Feishu, through a skill that this project does not have
        optional: true
    - drop_lines:
        pattern: '^ *- (同步至飞书|调用 `feishu-|获取飞书链接)|^## \d\. Feishu Link\n.*|^ *- \*\*云端同步\*\*.*'
        why: *feishu
        optional: true
    - replace:
        pattern: '它还确保文档同步到云端（飞书）。| \+ Feishu Sync'
        new: ""
        why: *feishu
        optional: true
    - replace: {pattern: '飞书(文档)?链接', new: 文档路径, why: *feishu, optional: true}

  no-install:
    - drop_lines:
        pattern: '(?s)^本工作流负责将 Axiom .*?(?=^\d\.\s+\*\*新手引导)|^# 工作流：Agent OS 初始化 .*'
        why: &installed it installs the adapters or Axiom, which this migration has done
        optional: true
    - drop_lines:
        pattern: '^ *> 📖.*|^ *- \*\*(Installation Scripts|Adapter Mirroring)\*\*.*(\n {5}.*)+'
        why: *installed
        optional: true
    - replace:
        pattern: '"✅ \*\*初始化完成！\*\* |配置完成后，(?=输出简短)'
        new: ""
        why: *installed
        optional: true
    - replace:
        pattern: '^\d(?=\.\s+\*\*(新手引导|目录验证))'
        new: "{{ 1 if match[1] == '新手引导' else 2 }}"
        why: it arrives with its number among the steps that are left
        optional: true

  reviews:
    - replace:
        pattern: '`\{WORKER_EXEC\} --role (\S+) --input (\S+)`'
        new: '`{WORKER_EXEC}`，PROMPT 为 "请读取 \1 扮演该角色，并审阅 \2。"'
        why: no agent has these options, so it arrives as a prompt
        optional: true
    - replace:
        pattern: '(?=" -o docs/tasks/\S*/sub_prds/)'
        new: 请在回复中给出全文。
        why: -o saves the reply in the file's place, so it arrives with a request for the whole text
        optional: true
    - replace:
        pattern: '(?<=/)(ux|product|domain|tech|critic)(_[a-z]+)?_review\.md'
        new: 'review_\1.md'
        why: it arrives under the name that the aggregator reads
        optional: true
    - replace:
        pattern: '\*\*等待\*\*: 确保 (\d+) 份评审报告均已生成于'
        new: >-
          {{ match if " -o " in body
          else "**保存**: 专家是只读的，由你把返回的 " ~ match[1] ~ " 份评审报告保存到" }}
        why: the experts may not write, so their caller is told to save the reports
        optional: true

  # Axiom's one folder is now two folders of state, and a plugin.
  export:
    - replace:
        pattern: '(?s)^(#+ Step \d: 复制系统文件[^\n]*).*?```(?=\n+#+ Step)'
        new: "{% include 'axiom-ultrapower/export-copy.md.j2' %}"
        why: &state-only it arrives as an export of the state and the knowledge, since the rest is a plugin
        optional: true
    - replace:
        pattern: '^(\*\*包含\*\*:|### Included)\n(- .*\n)+'
        new: "\\1\n- `.omc/axiom/`（状态）\n- `.omc/knowledge/`（知识）\n"
        why: *state-only
        optional: true
    - drop_lines:
        pattern: '^- (所有(工作流|技能)定义|路由规则) \(.*|^\d\. 如存在 .*GEMINI\.md\.example.*'
        why: *state-only
        optional: true
    - replace:
        pattern: '^\d(?=\. 输入 `/start` 开始使用)'
        new: "3"
        why: it arrives with its number among the steps that are left
        optional: true
    - replace:
        pattern: '(?<=date \+%Y%m%d)(?=\)\.zip)'
        new: "-%H%M%S"
        why: it arrives with the time, since zip would add to an earlier export of the day
        optional: true
    - replace:
        old: "$PWD/../$zipName"
        new: "$PROJECT_ROOT/$zipName"
        why: it arrives with a folder in which the user can find the archive
        optional: true
    - replace:
        pattern: '^#+ Step \d: Template 模式清理.*'
        new: "{{ match }}\n只改动 `$exportDir` 中的副本，不要改动项目本身。"
        optional: true

rules:
  - name: adapters
    group: adapters
    from: "adapters/{{ adapter }}"
    to: "{{ place }}"
    each:
      - {adapter: codex/CODEX.md, place: .codex/AGENTS.md}
      - {adapter: gemini/GEMINI.md, place: .gemini/GEMINI.md}
      - {adapter: gemini-cli/GEMINI-CLI.md, place: .gemini/GEMINI-CLI.md}
      - {adapter: copilot/copilot-instructions.md, place: .github/copilot-instructions.md}
      - {adapter: cursor/.cursorrules, place: .cursorrules}
      - {adapter: kiro/KIRO.md, place: .kiro/steering/axiom.md}
      - {adapter: opencode/OPENCODE.md, place: .opencode/AGENTS.md}
    write: block
    id: adapter
    steps: [use: adapter, use: own-checks]

  - name: claude-adapter
    group: adapters
    from: adapters/claude/CLAUDE.md
    to: CLAUDE.md
    write: block
    id: adapter
    steps:
      - use: claude-tools
      - use: adapter
      - use: own-checks

  - name: installed-adapter
    group: adapters
    from: adapters/claude-code/CLAUDE-CODE.md
    to: docs/CLAUDE.md
    write: block
    id: adapter
    before: "<!-- OMC:END -->"  # the installer ships only what stands between its own markers
    header: |
      <!-- OMC:START -->
      <!-- OMC:END -->
    steps: [use: claude-tools, use: adapter, use: any-checks, template: axiom-ultrapower/scope.md.j2]

  # Codex, Gemini and OpenCode load nothing from their own folders unless told to.
  - name: codex-pointer
    group: adapters
    from: adapters/codex/CODEX.md
    optional: true
    to: AGENTS.md
    write: block
    id: codex-pointer
    generate: |
      If you are Codex, and were started as a worker for a task of an Axiom manifest, read
      `.codex/AGENTS.md` first, and follow it. Where the two differ, as in checks or in the form of
      your answer, this file holds.

  - name: gemini-pointer
    group: adapters
    from: [adapters/gemini/GEMINI.md, adapters/gemini-cli/GEMINI-CLI.md]
    optional: true
    to: GEMINI.md
    write: block
    id: gemini-pointer
    generate: |
      {% for adapter in files if adapter.to %}
      @./{{ adapter.to }}
      {% endfor %}

  - name: opencode-pointer
    group: adapters
    from: adapters/opencode/OPENCODE.md
    optional: true
    to: opencode.json
    write: keys
    own: items
    generate: "instructions: [.opencode/AGENTS.md]"

  - name: roles
    group: roles
    from: "prompts/roles/{{ role }}.md"
    to: "agents/{{ agent }}.md"
    each: &roles
      - {role: critic, agent: critic}
      - {role: tech_lead, agent: architect}
      - {role: product_director, agent: product-manager}
      - {role: ux_director, agent: ux-researcher}
      - {role: domain_expert, agent: analyst}
      - {role: sub_prd_writer, agent: writer}
    write: block
    id: "{{ role | kebab }}"
    before: </Agent_Prompt>
    header: axiom-ultrapower/agent.md.j2
    steps: [use: role]

  # Codex prefers these to the files in agents/.
  - name: codex-roles
    group: roles
    from: "prompts/roles/{{ role }}.md"
    to: "agents.codex/{{ agent }}.md"
    each: *roles
    when: exists("agents.codex/" ~ agent ~ ".md")
    optional: true
    write: block
    id: "{{ role | kebab }}"
    steps: [use: role]

  - name: agents
    group: agents
    from: "skills/{{ skill }}/SKILL.md"
    to: "agents/{{ agent }}.md"
    each:
      - {skill: requirement-analyst, agent: axiom-requirement-analyst}
      - {skill: product-design-expert, agent: axiom-product-designer}
      - {skill: review-aggregator, agent: axiom-review-aggregator}
      - {skill: prd-crafter-lite, agent: axiom-prd-crafter}
      - {skill: system-architect, agent: axiom-system-architect}
      - {skill: evolution-engine, agent: axiom-evolution-engine}
      - {skill: context-manager, agent: axiom-context-manager}
    write: block
    id: "{{ skill }}"
    before: </Agent_Prompt>
    header: axiom-ultrapower/agent.md.j2
    steps:
      - replace:
          pattern: '-rough\.md'
          new: "{{ '-draft.md' if skill == 'product-design-expert' else match }}"
          why: the designer's file arrives under the name that the review reads
          optional: true
      - use: no-uploads
      - use: appended
      - use: in-the-plugin

  - name: merged-workflows
    group: workflows
    from: "workflows/{{ workflow }}.md"
    to: "skills/{{ skill }}/SKILL.md"
    each:
      - {workflow: 1-drafting, skill: brainstorming}
      - {workflow: 2-reviewing, skill: requesting-code-review}
      - {workflow: 3-decomposing, skill: writing-plans}
      - {workflow: 4-implementing, skill: executing-plans}
      - {workflow: analyze-error, skill: systematic-debugging}
      - {workflow: evolve, skill: learner}
      - {workflow: feature-flow, skill: subagent-driven-development}
      - {workflow: init, skill: deepinit}
      - {workflow: start, skill: deepinit}
      - {workflow: codex-dispatch, skill: ccg}
    write: block
    id: "{{ workflow }}"
    header: axiom-ultrapower/skill.md.j2
    steps:
      - use: reviews
      - use: no-install
      - replace:
          old: 实际执行流程迁移到
          new: Manifest 任务的执行流程见
          why: it would call this skill obsolete
          optional: true
      - drop_lines:
          pattern: '^- 为历史命令.*|^## Notes\n- (如需旧版|新项目建议).*'
          why: it speaks of Axiom's old command, and would call this skill obsolete
          optional: true
      - replace: {old: " - Compatibility Entry", new: " (Axiom)", why: it would call this skill obsolete, optional: true}
      - use: no-data-loss
      - use: no-uploads
      - use: appended
      - use: in-the-plugin

  - name: new-skills
    group: workflows
    from: "workflows/{{ workflow }}.md"
    to: "skills/{{ skill }}/SKILL.md"
    each:
      - {workflow: reflect, skill: ax-reflect, triggers: [reflect, 反思]}
      - {workflow: rollback, skill: ax-rollback, triggers: [rollback, 回滚]}
      - {workflow: status, skill: ax-status, triggers: &status [ax-status, axiom status]}
      - {workflow: meta, skill: ax-status, triggers: *status, second: true}
      - {workflow: suspend, skill: ax-suspend, triggers: &suspend [suspend, 暂停任务]}
      - {workflow: suspend1, skill: ax-suspend, triggers: *suspend, second: true}
      - {workflow: knowledge, skill: ax-knowledge, triggers: &knowledge [knowledge, 知识库]}
      - {workflow: patterns, skill: ax-knowledge, triggers: *knowledge, second: true}
      - {workflow: export, skill: ax-export, triggers: [ax-export, 导出]}
    write: block
    id: "{{ workflow }}"
    header: axiom-ultrapower/skill.md.j2
    steps:
      - drop_lines:
          pattern: '^# Suspend Workflow \(.*\n+该文件是.*别名入口。\n+.*'
          why: it only points to the other workflow, which is in the same skill
          optional: true
      - replace:
          pattern: '^(- `)(lib/|test/|pubspec\.yaml)'
          new: '\1{{ {"lib/": "src/", "test/": "tests/"}.get(match[2], "package.json") }}'
          why: it arrives with the names that this project has
          optional: true
      - replace:
          pattern: '^# /meta .*'
          new: "{{ match }}\n\n只在 ultrapower 的源码仓库中使用，不要修改已安装的插件。"
          optional: true
      - use: export
      - use: no-data-loss
      - use: merge
      - drop_existing: near
      - use: any-checks
      - template: axiom-ultrapower/triggers.md.j2
      - use: in-the-plugin

  - name: skills-test
    group: workflows
    to: src/__tests__/skills.test.ts
    write: edit
    optional: true
    steps:
      - replace:
          pattern: '(?s)(?<=const expectedSkills = \[\n).*?\n(?= *\];)'
          new: |-
            {{ match }}{% for path in written | matching("skills/*/SKILL.md") %}
            {% set entry = "'" ~ path.split("/")[1] ~ "'" %}
            {% if entry not in match[0] %}
                    {{ entry }},
            {% endif %}
            {% endfor %}
      - replace:
          pattern: '(number of skills \(|expect\((?:skills|names)\)\.toHaveLength\()\d+'
          new: >-
            {{ match[1] }}{{ body.partition("const expectedSkills = [")[2].partition("];")[0].count("',") }}

  - name: archived-workflow
    group: workflows
    from: workflows/use-flutter-template.md
    to: templates/axiom/archive/use-flutter-template.md
    optional: true

  - name: templates
    group: templates
    from: prompts/templates/{name}.md
    to: "templates/axiom/{{ name | kebab }}.md"

  - name: rules
    group: rules
    from: rules/{name}.rule
    to: "templates/rules/axiom-{{ name | kebab }}.md"
    steps:
      - use: tools
      - use: any-checks
      - use: no-uploads
      - replace:
          old: review_summary.md
          new: summary.md
          why: it arrives under the name that the aggregator writes
          optional: true
      - drop_lines:
          pattern: '无错误时自动执行 `git commit`|\.gemini/antigravity/skills/'
          why: it commits unasked, or names a skill of Antigravity
          optional: true

  - name: knowledge
    group: knowledge
    from: memory/knowledge/k-*.md
    to: .omc/knowledge/

  - name: knowledge-index
    group: knowledge
    from: memory/knowledge/k-*.md
    to: .omc/knowledge/index.md
    optional: true
    generate: axiom-ultrapower/index.md.j2

  - name: patterns
    group: knowledge
    from: knowledge/{**place}
    to: ".omc/knowledge/axiom-patterns/{{ place }}"

  # Memory is live state, which agents rewrite as they work. So all of it is seeded.
  - name: active-context
    group: memory
    from: memory/active_context.md
    to: &context .omc/axiom/active_context.md
    write: once

  - name: task-status
    group: memory
    generate: axiom-ultrapower/state.yaml.j2
    to: *context
    write: keys
    seed: true

  - name: archived-context
    group: memory
    from: memory/active_context.md
    to: .omc/axiom/archive/
    optional: true

  # These are about Axiom's own project, and would contradict yours: "the language is Dart".
  - name: memory
    group: memory
    from: "memory/{{ place }}"
    to: ".omc/axiom/{{ place }}"
    each: [{place: project_decisions.md}, {place: user_preferences.md}, {place: reflection_log.md}]
    write: once
    otherwise: ".omc/axiom/archive/{{ place }}"

  - name: states
    group: memory
    from: memory/state_machine.md
    to: .omc/axiom/state_machine.md
    write: block
    id: engine
    seed: true
    steps:
      - template: axiom-ultrapower/states.md.j2

  - name: indexes
    group: memory
    from: "memory/evolution/{{ index }}.md"
    to: ".omc/axiom/evolution/{{ index }}.md"
    each: [{index: knowledge_base}, {index: pattern_library}]
    write: block
    id: engine
    seed: true

  - name: metrics-log
    group: memory
    generate: axiom-ultrapower/metrics.md.j2
    to: .omc/axiom/evolution/workflow_metrics.md
    references: false  # the engine knows the workflows by their old names
    write: block
    id: engine
    seed: true

  - name: config
    group: memory
    from: config/agent_config.md
    to: .omc/axiom/agent_config.md
    steps:
      - sections:
          drop: ["*复制适配器文件*"]
          why: it copies the adapters over the user's own files
          optional: true

  - name: scripts
    group: scripts
    from: "scripts/*.{ps1,sh}"
    to: templates/axiom/scripts/

  - name: git-hooks
    group: hooks
    from: "guards/{{ hook }}"
    to: "scripts/hooks/{{ hook }}.sh"
    each: [{hook: pre-commit}, {hook: post-commit}]
    mode: "755"
    steps:
      # The hooks pick Axiom's files out of a commit by their folder.
      - replace: {pattern: '\.agents?/(?![\w.])', new: .omc/, optional: true}
      # Otherwise the hook finds a conflict in itself.
      - replace: {old: '"<<<<<<< "', new: '"^<<<<<<< "', optional: true}

  - name: memory-files
    group: typescript
    generate: "{% include 'axiom-ultrapower/typescript/' ~ module ~ '.py.j2' %}"
    to: "src/hooks/memory/{{ module | kebab }}.ts"
    each: [{module: memory_files}, {module: task_state}]
    steps:
      - &port {port: {runtime: &runtime src/lib/python-runtime.ts}}

  # Axiom's memory/ becomes two folders, so code that joins paths has to learn of both.
  - name: learner
    group: typescript
    from: "evolution/{{ module }}.py"
    to: "src/hooks/learner/{{ module | kebab }}.ts"
    each:
      - {module: confidence}
      - {module: harvester}
      - {module: orchestrator}
      - {module: seed_knowledge}
    steps:
      - &knowledge-folder
        python:
          optional: true
          expressions:
            self.base_dir / "knowledge": self.base_dir.parent / "knowledge"
            self.base_dir / KNOWLEDGE_DIR: self.base_dir.parent / KNOWLEDGE_DIR
      - *port

  # Each module that writes a shared file has a rule of its own. So if a fork spells the path in
  # another way, the run stops, and no code is written that would overwrite the user's part.
  - name: context-manager
    group: typescript
    from: memory/context_manager.py
    to: src/hooks/memory/context-manager.ts
    steps:
      - python:
          add_imports: &helpers
            - from memory_files import EngineBlock
            - from memory_files import MemoryFile
            - from task_state import ActiveContext, all_states, states_after
          expressions:
            self.memory_dir / "active_context.md":
              ActiveContext(self.memory_dir / "active_context.md")
            self.memory_dir / "project_decisions.md":
              MemoryFile(self.memory_dir / "project_decisions.md")
            _extract_states(self.state_machine_path):
              all_states() | _extract_states(self.state_machine_path)
            allowed.get(old_state, set()): states_after(old_state, allowed)
      - *port

  - name: index-manager
    group: typescript
    from: evolution/index_manager.py
    to: src/hooks/learner/index-manager.ts
    steps:
      - *knowledge-folder
      - python:
          add_imports: *helpers
          expressions:
            self.base_dir / "evolution" / "knowledge_base.md":
              EngineBlock(self.base_dir / "evolution" / "knowledge_base.md")
      - *port

  - name: learning-queue
    group: typescript
    from: evolution/learning_queue.py
    to: src/hooks/learner/learning-queue.ts
    steps:
      - python:
          add_imports: *helpers
          expressions:
            self.base_dir / "evolution" / "learning_queue.md":
              EngineBlock(self.base_dir / "evolution" / "learning_queue.md")
      - *port

  - name: pattern-detector
    group: typescript
    from: evolution/pattern_detector.py
    to: src/hooks/learner/pattern-detector.ts
    steps:
      - python:
          add_imports: *helpers
          expressions:
            self.base_dir / "evolution" / "pattern_library.md":
              EngineBlock(self.base_dir / "evolution" / "pattern_library.md")
      - *port

  - name: metrics
    group: typescript
    from: evolution/metrics.py
    to: src/hooks/learner/metrics.ts
    steps:
      # So that the average is a float on every path, and is printed as one.
      - replace: {pattern: '(if durations else 0)$', new: '\1.0', optional: true}
      - python:
          add_imports: *helpers
          expressions:
            self.base_dir / "evolution" / "workflow_metrics.md":
              EngineBlock(self.base_dir / "evolution" / "workflow_metrics.md")
      - *port

  - name: reflection
    group: typescript
    from: evolution/reflection.py
    to: src/hooks/learner/reflection.ts
    steps:
      - python:
          add_imports: *helpers
          expressions:
            # The prompts keep the log one folder up.
            self.base_dir / "evolution" / "reflection_log.md":
              MemoryFile(self.base_dir / "reflection_log.md")
      - *port

  - name: config-loader
    group: typescript
    from: config/config_loader.py
    to: src/config/config-loader.ts
    steps:
      - python:
          optional: true
          paths:
            .agent/config: .omc/axiom
            .agent/evolution: src/hooks/learner
            .agent/guards: src/hooks/guards
            .agent/skills: agents
      - *port

  - name: watchdog
    group: typescript
    from: guards/session_watchdog.py
    to: src/hooks/guards/session-watchdog.ts
    steps:
      - &run-with-node
        replace:
          pattern: python3? \.agents?/guards/([a-z]+)_([a-z]+)\.py
          new: node dist/hooks/guards/\1-\2.js
          optional: true
      - port:
          runtime: *runtime
          override:  # signal and argparse have no counterpart
            SessionWatchdog.run:
              hash: [8b4727adda5c, 1672ea08d1d7]
              template: axiom-ultrapower/typescript/watchdog-run.ts.j2
            main:
              hash: [f26074415ce8, 75216d91b580]
              template: axiom-ultrapower/typescript/watchdog-main.ts.j2

  - name: dashboard
    group: typescript
    from: guards/status_dashboard.py
    to: src/hooks/guards/status-dashboard.ts
    steps:
      - *run-with-node
      - replace: {pattern: '\.agents?(?![\w/])', new: .omc/axiom}
      - python:
          expressions:
            self.base_dir / "memory": self.base_dir
            self.base_dir / "config": self.base_dir
            self.memory_dir / "knowledge": self.base_dir.parent / "knowledge"
            self.evolution_dir / "reflection_log.md": self.memory_dir / "reflection_log.md"
      - port:
          runtime: *runtime
          override:  # the rest of it works around Python's console encodings
            __main__:
              hash: [0870aa2990c9, 617b2b0a1269]
              template: axiom-ultrapower/typescript/dashboard-main.ts.j2

  # What the design asks for and the Python does not contain.
  - name: written-in-typescript
    group: typescript
    generate: "{% include 'axiom-ultrapower/typescript/' ~ template ~ '.j2' %}"
    to: "{{ place }}"
    each:
      - {template: axiom-config.ts, place: src/config/axiom-config.ts}
      - {template: memory-index.ts, place: src/hooks/memory/index.ts}
      - {template: memory-types.ts, place: src/hooks/memory/types.ts}
      - {template: memory-constants.ts, place: src/hooks/memory/constants.ts}
      - {template: memory-fields.ts, place: src/hooks/memory/fields.ts}
      - {template: hook-types.ts, place: src/hooks/guards/types.ts}
      - {template: pre-tool.ts, place: src/hooks/guards/pre-tool.ts}
      - {template: post-tool.ts, place: src/hooks/guards/post-tool.ts}
      - {template: stop.ts, place: src/hooks/guards/stop.ts}
      - {template: axiom-guard.mjs, place: hooks/axiom-guard.mjs}

  # A block for each, so that a fork without one module still exports the others.
  - name: exports
    group: typescript
    generate: "export * as {{ name }} from './{{ module }}.js';"
    to: "src/{{ folder }}/index.ts"
    each:
      - {folder: config, module: axiom-config, name: axiomConfig}
      - {folder: hooks, module: memory/index, name: axiomMemory}
      - {folder: hooks, module: memory/context-manager, name: axiomContext}
      - {folder: hooks, module: learner/orchestrator, name: axiomEvolution}
      - {folder: hooks, module: learner/seed-knowledge, name: axiomSeeds}
      - {folder: hooks, module: guards/status-dashboard, name: axiomDashboard}
    write: block
    id: "{{ name | kebab }}"

  - name: hook-registration
    group: typescript
    generate: axiom-ultrapower/typescript/hooks.yaml.j2
    to: hooks/hooks.json
    write: keys
    own: items
    at: hooks

  - name: hook-installer
    group: typescript
    generate: axiom-ultrapower/typescript/install-hooks.sh.j2
    to: scripts/hooks/install-hooks.sh
    mode: "755"

skip:
  - {path: ["deprecated/**", "**/_archive/**"], why: retired in Axiom itself}
  - {path: "workflows/copilot_compatible/**", why: YAML copies of the Markdown workflows}
  - {path: "guards/*.ps1", why: PowerShell twins of the shell hooks}
  - {path: ["guards/tests/**", "**/__init__.py"], why: needed only by the Python}
  - {path: guards/install_hooks.py, why: scripts/hooks/install-hooks.sh does its work}
  - {path: "**/.gitkeep", why: a placeholder}
  - {path: ["memory/*.lock", "memory/evolution/reports/**"], why: left by a run of Axiom}
  - {path: "prompts/PROMPT_*.md", why: the prompts of single tasks in Axiom's own project}

follow_ups:
  - >-
    {% if source.exists("evolution/orchestrator.py") %}
    No hook or skill calls Axiom's evolution engine, dashboard, settings or state changes. They are
    exported from src/hooks/index.ts and src/config/index.ts; call them where you want them to run.
    {% endif %}
  - >-
    .omc/axiom/agent_config.md, src/config/config-loader.ts and .codex/AGENTS.md still assume Flutter,
    and the first makes Gemini the provider. Put in your own commands and provider.
  - >-
    {% if exists(".codex/CODEX.md") or exists(".opencode/OPENCODE.md") %}
    Your .codex/CODEX.md and .opencode/OPENCODE.md, which no agent loads, overlap the new AGENTS.md
    beside each. Carry over what you changed in them.
    {% endif %}
  - >-
    {% if exists("skills/ax-draft/SKILL.md") %}
    Your ax-draft, ax-review, ax-decompose, ax-implement and ax-evolve cover the same phases as the
    texts that joined brainstorming and four other skills, to which Axiom's rules lead. Keep one set.
    {% endif %}
  - >-
    {% if exists(".omc/axiom/evolution/pattern_library.md") %}
    In .omc/axiom/evolution/, Axiom's patterns and entries are numbered from 1, as yours may be.
    Renumber yours if you want one series.
    {% endif %}
