description: CodeStable's first layout, which its second keeps as read-only history.
root: .codestable
read_only: true

signs: &history [roadmap, features, issues, refactors, goals, compound, audits, brainstorms, feedback]
kinds: *history
runtime: [reference, tools, gates, hooks, runtime-manifest.json]
current: [attention.md, lessons, work, epics]
distilled: [lessons, epics]

notes: attention.md
maintainable: requirements
