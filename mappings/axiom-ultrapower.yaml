version: 1
name: axiom-ultrapower
description: Merge Axiom's adapters, roles, workflows, knowledge, memory and engine into ultrapower.

root: [.agent, .agents]
requires: [workflows/*.md, "{adapters,prompts/roles}/**", "{memory,rules}/*"]
missing: warn  # forks lack some of the files

groups:
  typescript:
    all_or_none: true
    requires:
      - config/config_loader.py
      - memory/context_manager.py
      - evolution/confidence.py
      - evolution/harvester.py
      - evolution/index_manager.py
      - evolution/learning_queue.py
      - evolution/metrics.py
      - evolution/orchestrator.py
      - evolution/pattern_detector.py
      - evolution/reflection.py
      - evolution/seed_knowledge.py
      - guards/session_watchdog.py
      - guards/status_dashboard.py

references:
  names: true
  paths:
    memory/: .omc/axiom/
    memory/knowledge/: .omc/knowledge/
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
    /ai-review: null

rules:
  - name: adapters
    group: adapters
    from: "adapters/{{ adapter }}"
    to: "{{ place }}"
    each:
      - {adapter: claude/CLAUDE.md, place: CLAUDE.md}
      - {adapter: codex/CODEX.md, place: .codex/AGENTS.md}
      - {adapter: gemini/GEMINI.md, place: .gemini/GEMINI.md}
      - {adapter: gemini-cli/GEMINI-CLI.md, place: .gemini/GEMINI-CLI.md}
      - {adapter: copilot/copilot-instructions.md, place: .github/copilot-instructions.md}
      - {adapter: cursor/.cursorrules, place: .cursorrules}
      - {adapter: kiro/KIRO.md, place: .kiro/steering/axiom.md}
      - {adapter: opencode/OPENCODE.md, place: .opencode/AGENTS.md}
    write: block
    id: adapter
    steps: &adapter-steps
      # An adapter boots only if it finds Axiom's folder, so it has to look for the new one.
      - replace: {pattern: '`\.agents?/`', new: "`.omc/axiom/`", optional: true}
      - headings: {shift: 1}
      - drop_existing: true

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
    steps: *adapter-steps

  # Codex, Gemini and OpenCode load nothing from their own folders unless told to.
  - name: codex-pointer
    group: adapters
    from: adapters/codex/CODEX.md
    optional: true
    to: AGENTS.md
    write: block
    id: codex-pointer
    generate: |
      If you are Codex, read `.codex/AGENTS.md` before you start, and follow it.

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
    each:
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
    steps: &merge-steps
      - headings: {shift: 1}
      - drop_existing: true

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
    steps: *merge-steps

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
    steps: *merge-steps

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
      - headings: {shift: 1}
      - drop_existing: true
      - template: axiom-ultrapower/triggers.md.j2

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

  # Memory is live state, which agents rewrite as they work.
  - name: memory
    group: memory
    from: "memory/{{ place }}"
    to: ".omc/axiom/{{ place }}"
    each:
      - {place: project_decisions.md}
      - {place: user_preferences.md}
      - {place: active_context.md}
      - {place: reflection_log.md}
      - {place: state_machine.md}
      - {place: evolution/knowledge_base.md}
      - {place: evolution/pattern_library.md}
    write: once
    otherwise: ".omc/axiom/imported/{{ place }}"

  - name: config
    group: memory
    from: config/agent_config.md
    to: .omc/axiom/agent_config.md

  - name: scripts
    group: scripts
    from: scripts/*.ps1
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

  # Axiom's memory/ becomes two folders, so code that joins paths has to learn of both.
  - name: learner
    group: typescript
    from: "evolution/{{ module }}.py"
    to: "src/hooks/learner/{{ module | kebab }}.ts"
    each:
      - {module: confidence}
      - {module: harvester}
      - {module: index_manager}
      - {module: learning_queue}
      - {module: metrics}
      - {module: orchestrator}
      - {module: pattern_detector}
      - {module: reflection}
      - {module: seed_knowledge}
    steps:
      # So that the average is a float on every path, and is printed as one.
      - replace: {pattern: '(if durations else 0)$', new: '\1.0', optional: true}
      - python:
          add_imports: &helper [from memory_files import memory_file]
          expressions:
            self.base_dir / "knowledge": self.base_dir.parent / "knowledge"
            self.base_dir / KNOWLEDGE_DIR: self.base_dir.parent / KNOWLEDGE_DIR
            self.base_dir / "active_context.md": memory_file(self.base_dir, "active_context.md")
            self.base_dir / "evolution" / "knowledge_base.md":
              memory_file(self.base_dir, "evolution/knowledge_base.md")
            self.base_dir / "evolution" / "learning_queue.md":
              memory_file(self.base_dir, "evolution/learning_queue.md")
            self.base_dir / "evolution" / "pattern_library.md":
              memory_file(self.base_dir, "evolution/pattern_library.md")
            self.base_dir / "evolution" / "workflow_metrics.md":
              memory_file(self.base_dir, "evolution/workflow_metrics.md")
      - &port {port: {runtime: &runtime src/lib/python-runtime.ts}}

  - name: memory-files
    group: typescript
    generate: axiom-ultrapower/typescript/memory_files.py.j2
    to: src/hooks/memory/memory-files.ts
    steps: [*port]

  - name: context-manager
    group: typescript
    from: memory/context_manager.py
    to: src/hooks/memory/context-manager.ts
    steps:
      - python:
          add_imports: *helper
          expressions:
            self.memory_dir / "active_context.md": memory_file(self.memory_dir, "active_context.md")
            self.memory_dir / "state_machine.md": memory_file(self.memory_dir, "state_machine.md")
            self.memory_dir / "project_decisions.md":
              memory_file(self.memory_dir, "project_decisions.md")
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
          add_imports: *helper
          expressions:
            self.base_dir / "memory": self.base_dir
            self.base_dir / "config": self.base_dir
            self.memory_dir / "knowledge": self.base_dir.parent / "knowledge"
            self.memory_dir / "active_context.md": memory_file(self.memory_dir, "active_context.md")
            self.evolution_dir / "knowledge_base.md":
              memory_file(self.memory_dir, "evolution/knowledge_base.md")
            self.evolution_dir / "learning_queue.md":
              memory_file(self.memory_dir, "evolution/learning_queue.md")
            self.evolution_dir / "pattern_library.md":
              memory_file(self.memory_dir, "evolution/pattern_library.md")
            self.evolution_dir / "workflow_metrics.md":
              memory_file(self.memory_dir, "evolution/workflow_metrics.md")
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

follow_ups:
  - src/__tests__/skills.test.ts hard-codes the number and names of the skills. Add the new ax-* ones.
  - agents.codex/ holds twins of the six role agents, which Codex prefers. They are unchanged.
  - Axiom's texts and pre-commit hook assume Flutter. Replace the flutter commands with your own.
