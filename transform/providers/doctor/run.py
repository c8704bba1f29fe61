"""Run each check on each provider's files."""

from collections.abc import Collection

from transform.core.diagnostics import Diagnostic, Findings
from transform.core.tree import Tree
from transform.providers.discover import project_folders
from transform.providers.doctor.always_on import check_always_on
from transform.providers.doctor.files import (
    check_document,
    check_links,
    check_settings,
    check_unloaded_files,
)
from transform.providers.doctor.repeats import Repeats
from transform.providers.profiles import Profiles
from transform.providers.read.context import Reading
from transform.providers.read.run import read_config
from transform.providers.scope import Scope
from transform.providers.view.run import Viewer


def examine(
    tree: Tree, profiles: Profiles, names: Collection[str], generated: Collection[str], scope: Scope
) -> list[Diagnostic]:
    """Examine the named providers. The faults of `generated` files would repeat their sources'."""
    findings = Findings()
    repeats = Repeats(tree)
    providers = [profiles[name] for name in names]
    projects = project_folders(tree, providers, scope=scope)
    viewer = Viewer(tree, profiles, projects)
    links_checked = set(generated)
    for profile in providers:
        reading = Reading(profile, profiles, tree, findings, scope=scope)
        config = read_config(reading, projects)
        view = viewer.view(profile)
        check_unloaded_files(reading, view)

        paths = {text.path for text in config.instructions}
        paths.update(document.path for document in config.documents)
        for path in sorted(paths - links_checked):
            check_links(reading, path)
        links_checked |= paths

        for document in config.documents:
            if document.has_own_file and document.path not in generated:
                check_document(reading, document)
        if profile.role == "agent":
            check_always_on(reading, view, projects, repeats)
            repeats.find_in_settings(view)
            check_settings(reading, config)
    repeats.report(findings)
    return list(findings)
