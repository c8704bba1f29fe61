"""Plans to report on: real ones from a small kit, and made-up ones of any size."""

import transform
from transform.core.files import File
from transform.sync.plan import Action, Change, JobSummary, Plan, Write
from transform.sync.units import Coverage, Origin, Place

RULES = """
    rules:
      - {from: "rules/{**path}", to: "out/{{ path }}", optional: true}
      - {from: style.md, to: AGENTS.md, write: block, id: style}
      - {from: servers.json, to: .mcp.json, write: keys, at: mcpServers}
"""
KIT = {
    "kit/rules/a.md": "one\ntwo\nthree\n",
    "kit/style.md": "Use tabs.\n\nBe brief.\n",
    "kit/servers.json": '{"db": {"command": "dbtool", "args": ["serve"]}}\n',
    "AGENTS.md": "# Mine\n",
    ".mcp.json": '{\n  "mcpServers": {\n    "mine": {"command": "own"}\n  }\n}\n',
}


def first_plan(project, files=()):
    project.write({**KIT, **dict(files)})
    return transform.plan(project.mapping(RULES), source="kit", target=project.root)


def synced(project, files=()):
    first_plan(project, files)
    project.sync("kit.yaml", source="kit")
    return project


def in_conflict(project):
    synced(project).edit("AGENTS.md", "Be brief.", "Be kind.")
    return project.edit("kit/style.md", "Be brief.", "Be exact.")


def made_up(files, **fields):
    """Return a plan for `files`, which has each path's text before and after."""
    writes = tuple(Write(path, _file(old), _file(new)) for path, (old, new) in files.items())
    changes = tuple(
        Change("kit", Place(w.path), w.action, Origin("kit.yaml", 3, (f"in/{w.path}",)))
        for w in writes
    )
    job = JobSummary("kit", "kit", Coverage({f"in/{path}" for path in files}))
    return Plan(**{"target": "app", "jobs": (job,), "changes": changes, "writes": writes, **fields})


def _file(text):
    return None if text is None else File(text.encode())


def conflicts(count):
    return tuple(Change("kit", Place(f"c/{n}.md"), Action.CONFLICT) for n in range(count))


def rendered(plan, format="text", **style):
    return transform.format_plan(plan, format, **style).decode()
