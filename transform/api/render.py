"""Print a prompt with the project's present state in it."""

import os
from collections.abc import Mapping
from functools import partial

from transform.api.running import StrPath
from transform.core.data import TEMPLATES
from transform.core.diagnostics import Findings, located, user_error
from transform.core.files import read_file
from transform.core.templates import Templates
from transform.core.tree import Tree
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.text import decode, trimmed
from transform.mapping import comments
from transform.mapping.filters import FILTERS
from transform.mapping.functions import functions
from transform.mapping.live.history import GitHistory
from transform.sync.state.ledger import generated_files, load_ledgers
from transform.sync.target import TargetFolders, project_root
from transform.sync.units import Inputs
from transform.sync.workspace import Workspace

_REGION, _PLACEHOLDERS = "context", ("auto-injected",)


def render(
    file: StrPath,
    *,
    root: StrPath | None = None,
    template: StrPath | None = None,
    vars: Mapping[str, str] | None = None,
    allow_secrets: bool = False,
) -> str:
    """A prompt with its context region filled, or added at the end. Nothing is written.

    `template` makes the context. A `file` whose name ends in .j2 is a template itself.
    """
    file, values = os.fspath(file), dict(vars or {})
    folder = project_root(os.getcwd()) if root is None else os.fspath(root)
    folders = TargetFolders(folder)
    project = Tree(folders.root)
    generated = partial(generated_files, load_ledgers(Workspace(folders)).values(), folders)
    inputs = Inputs(project, project, Findings(), allow_secrets=allow_secrets, generated=generated)
    if file.endswith(".j2"):
        return _rendered(file, values, inputs)
    with located(file):
        page = Page.split(_read(file))
        about = {"body": page.body, "meta": page.meta()}
    body, regions = page.body, comments.regions(page.body, _REGION, _PLACEHOLDERS)
    if not regions:
        body = trimmed(markdown.close_fence(body)) + "\n\n"
        regions = [(len(body) - 1, len(body) - 1)]
    # What an earlier filling mentions is not the prompt's own subject.
    about["body"] = comments.filled(body, regions, _REGION, "")
    context = _rendered(os.fspath(template or TEMPLATES / "context.md.j2"), values | about, inputs)
    return page.head + comments.filled(body, regions, _REGION, context)


def _rendered(template: str, values: Mapping[str, object], inputs: Inputs) -> str:
    if not template.endswith(".j2"):
        raise user_error("is not named as a template", "end its name in .j2", template)
    _read(template)
    history = GitHistory(inputs.target.root)
    available = functions(inputs) | {"git_status": history.git_status, "commits": history.commits}
    del available["warn"]  # there is no report to carry a warning
    folder, name = os.path.split(os.path.realpath(template))
    return Templates([folder, str(TEMPLATES)], FILTERS, decode, available).document(name, values)


def _read(path: str) -> str:
    if (file := read_file(path, path)) is None:
        raise user_error("there is no such file", "check the path", path)
    with located(path):
        return decode(file.data)
