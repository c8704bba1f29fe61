import transform
from transform.api.inspect import view_of
from transform.formats.yaml import parse

COPY = ".claude/CLAUDE.md"
LONG = "Run the tests before you commit, and never push to the main branch.\n"
OTHER = "Ask in the channel when a migration touches more than one table.\n"


def init(project, files, *to, **options):
    """Run init, and assert that a clone would be in sync."""
    plan = project.write(files).sync(*to, run=transform.init, **options)
    assert transform.check()
    return plan


def always_on(agent, path=None):
    """The text that an agent has from the start, and once it works on a path."""
    view = view_of(agent)
    texts = view.always_on + (view.brought_in_by(path) if path else [])
    return "\n".join(text.text for text in texts)


def job(project):
    return parse(project.read("transform.yaml"))["jobs"]["convert-agents"]


def said(plan, code):
    return "\n".join(str(each) for each in plan.diagnostics if each.code == code)


def unchanged(project, files):
    return all(project.read(path) == text for path, text in files.items())
