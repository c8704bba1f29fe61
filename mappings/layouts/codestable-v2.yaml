description: CodeStable's lessons, Epics and work in progress.
root: .codestable

kinds: [lessons, epics, work]
runtime: [reference, tools, gates, hooks, runtime-manifest.json]
distilled: [lessons, epics]

epics: epics
work: work

lessons: .codestable/lessons
decisions: [docs/adr, docs/adrs, docs/decisions, docs/architecture/adr, doc/adr, adr]
