"""Render a prompt with the project's present state in it."""

import os
from collections.abc import Mapping
from functools import partial

from transform.api.target import StrPath
from transform.core.data import TEMPLATES
from transform.core.diagnostics import Findings, located, user_error
from transform.core.files import read_file
from transform.core.templates import Templates
from transform.core.tree import Tree
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.text import decode, trimmed
from transform.mapping.filters import FILTERS
from transform.mapping.functions import template_functions
from transform.mapping.live.history import GitHistory
from transform.mapping.regions import fill_regions, find_regions
from transform.sync.state.ledger import generated_files, load_ledgers
from transform.sync.target import TargetFolders, project_root
from transform.sync.units import Inputs
from transform.sync.workspace import Workspace

_REGION = "context"
_PLACEHOLDERS = ("auto-injected",)


def render(
    file: StrPath,
    *,
    root: StrPath | None = None,
    template: StrPath | None = None,
    vars: Mapping[str, str] | None = None,
    allow_secrets: bool = False,
) -> str:
    """Return a prompt with its context region filled, or added at the end. Nothing is written.

    `template` makes the context. A `file` whose name ends in .j2 is a template itself.
    """
    file = os.fspath(file)
    values = dict(vars or {})
    inputs = _project_inputs(root, allow_secrets=allow_secrets)
    if file.endswith(".j2"):
        return _render_template(file, values, inputs)
    context_template = os.fspath(template or TEMPLATES / "context.md.j2")
    return _fill_prompt(file, context_template, values, inputs)


def _project_inputs(root: StrPath | None, *, allow_secrets: bool) -> Inputs:
    """Return inputs in which the project is both the source and the target."""
    folder = project_root(os.getcwd()) if root is None else os.fspath(root)
    folders = TargetFolders(folder)
    project = Tree(folders.root)
    ledgers = load_ledgers(Workspace(folders))
    return Inputs(
        source=project,
        target=project,
        findings=Findings(),
        allow_secrets=allow_secrets,
        generated=partial(generated_files, ledgers.values(), folders),
    )


def _fill_prompt(file: str, template: str, values: Mapping[str, object], inputs: Inputs) -> str:
    with located(file):
        page = Page.split(_read(file))
        meta = page.meta()

    body = page.body
    regions = find_regions(body, _REGION, _PLACEHOLDERS)
    if not regions:
        # An empty region goes after a blank line, and before the last line end.
        body = trimmed(markdown.close_fence(body)) + "\n\n"
        end = len(body) - 1
        regions = [(end, end)]

    # The template must not take the files that an earlier context mentions for the prompt's own.
    own_body = fill_regions(body, regions, _REGION, content="")
    context = _render_template(template, {**values, "body": own_body, "meta": meta}, inputs)
    return page.head + fill_regions(body, regions, _REGION, context)


def _render_template(template: str, values: Mapping[str, object], inputs: Inputs) -> str:
    if not template.endswith(".j2"):
        raise user_error("is not named as a template", "end its name in .j2", template)
    _read(template)  # so that a missing file is not looked for among the built-in templates

    history = GitHistory(inputs.target.root)
    functions = template_functions(inputs)
    functions["git_status"] = history.git_status
    functions["commits"] = history.commits
    del functions["warn"]  # there is no report to carry a warning

    folder, name = os.path.split(os.path.realpath(template))
    templates = Templates([folder, str(TEMPLATES)], FILTERS, decode, functions)
    return templates.document(name, values)


def _read(path: str) -> str:
    file = read_file(path, path)
    if file is None:
        raise user_error("there is no such file", "check the path", path)
    with located(path):
        return decode(file.data)
