import json

import transform
from transform.formats.front_matter import Page
from transform.formats.notes import without_note

EIGHT = ["claude", "claude-plugin", "codex", "gemini", "copilot", "cursor", "kiro", "opencode"]


def convert(project, files, provider, to, **options):
    return project.write(files).sync(provider, to, run=transform.convert, **options)


def refused(project, files, provider, to, **options):
    return project.write(files).refused(provider, to, run=transform.convert, **options)


def losses(plan):
    return "\n".join(map(str, plan.losses))


def page(head, body="Body.\n"):
    return f"---\n{head}\n---\n{body}"


def converted(project, path):
    """A generated file's text, without the note that says so."""
    return without_note(project.read(path))


def meta(project, path):
    return dict(Page.split(project.read(path)).meta())


def data(project, path):
    return json.loads(project.read(path))


def holders(project, text):
    """The files that hold a text."""
    return sorted(
        path for path, (content, _) in project.snapshot().items() if text.encode() in content
    )


def servers(**entries):
    return json.dumps({"mcpServers": entries})


def hooks(event="PostToolUse", matcher="", **handler):
    entry = {"hooks": [{"type": "command", "command": "make lint", **handler}]}
    return json.dumps({"hooks": {event: [{"matcher": matcher, **entry} if matcher else entry]}})
