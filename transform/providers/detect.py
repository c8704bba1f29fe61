"""Tell which providers a project uses."""

from collections.abc import Container, Iterable

from transform.core.paths import basename, join, parent
from transform.core.tree import Tree
from transform.providers.discover import matching, project_folders
from transform.providers.documents.instruction_text import INDEX_RULE
from transform.providers.profile.schema import DocumentKind, Profile
from transform.providers.profiles import Profiles
from transform.providers.read.context import Reading
from transform.providers.read.documents import read_documents
from transform.providers.read.run import read_config
from transform.providers.scope import DEFAULT_SCOPE, Scope
from transform.providers.values import as_names, without_repeats


def detect(
    tree: Tree,
    profiles: Profiles,
    scope: Scope = DEFAULT_SCOPE,
    among: Container[str] | None = None,
) -> dict[str, list[str]]:
    """Return each provider that has files of its own in the tree, with those files.

    With `among`, no other subfolders are searched.
    """
    nested_projects = project_folders(tree, profiles.all(), scope=scope, among=among)[1:]
    found = {}
    for profile in profiles.all():
        paths = present(tree, profile.signs)
        for project in nested_projects:
            signs = [sign for sign in profile.signs if scope.includes(project) or _is_a_text(sign)]
            wanted = [join(project, sign) for sign in signs]
            paths += [path for path in _existing(tree, wanted) if path in wanted]
        if profile.shipped_by and tree.has(profile.shipped_by):
            paths = [path for path in paths if not _is_a_text(path)]
        paths = [path for path in paths if not scope.excludes(path)]
        if paths and (not profile.is_editor or _has_content(tree, profile, profiles)):
            found[profile.name] = paths
    for layout in [profiles[name] for name in found]:
        for name, file in named_agents(tree, layout, profiles).items():
            found.setdefault(name, [file])  # its own files may be git-ignored, and not there
    return found


def surely_in_use(
    found: dict[str, list[str]], profiles: Profiles, scope: Scope
) -> dict[str, list[str]]:
    """Leave out the providers that only a subfolder's text points to, if the root names others.

    People who use an agent have something for it at the root. That text may be one that they ship.
    """

    def is_sure(name: str, path: str) -> bool:
        folder = parent(path)
        if not folder or folder.startswith(".") or scope.includes(folder):
            return True
        return basename(path) not in profiles[name].signs

    sure = {
        name: paths for name, paths in found.items() if any(is_sure(name, path) for path in paths)
    }
    return sure if any(profiles[name].role == "agent" for name in sure) else found


def named_agents(tree: Tree, layout: Profile, profiles: Profiles) -> dict[str, str]:
    """Return the providers that a layout's tool writes for, each with the file that says so."""
    if layout.agents_in is None:
        return {}
    reading = Reading(layout, profiles, tree)
    found = {}
    with reading.collecting(layout.agents_in.file):
        for file, value in reading.values(layout.agents_in).items():
            for name in as_names(list(value) if isinstance(value, dict) else value):
                found[layout.calls.get(name, name)] = file
    return {name: file for name, file in found.items() if name in profiles}


def writes_shared_file(tree: Tree, layout: Profile, profiles: Profiles) -> bool:
    """Whether a layout's tool serves any agent that has no other place for its instructions."""
    agents = [profiles[name] for name in named_agents(tree, layout, profiles)]
    for agent in agents:
        has_rules = agent.rules is not None and not agent.is_layout
        fmt = agent.instructions
        if fmt and fmt.path == profiles.shared_file and not has_rules:
            return True
    return not agents


def _is_a_text(sign: str) -> bool:
    """Whether a sign is an instruction file. A subfolder with more may be a project of its own."""
    return sign.lower().endswith(".md") and "/" not in sign


def _has_content(tree: Tree, profile: Profile, profiles: Profiles) -> bool:
    """Whether an editor's files hold anything for its agent, besides what all agents share."""
    for rule in read_documents(Reading(profile, profiles, tree), profile, DocumentKind.RULE, ""):
        if rule.name != INDEX_RULE and rule.path.startswith(profile.signs):
            return True  # which spares reading thousands more
    config = read_config(Reading(profile, profiles, tree), [""])
    paths = [each.path for each in config.instructions] + [each.path for each in config.documents]
    has_own_text = any(path.startswith(profile.signs) for path in paths)
    return has_own_text or bool(config.settings or config.coverage.unmapped)


def present(tree: Tree, patterns: tuple[str, ...]) -> list[str]:
    """Return the files that match these patterns, and the named folders that hold any file."""
    return list(without_repeats([*matching(tree, patterns), *_existing(tree, patterns)]))


def _existing(tree: Tree, paths: Iterable[str]) -> list[str]:
    found = []
    for path in paths:
        folder = tree.folder(path)
        if folder and any(tree.walk(folder)):
            found.append(folder)
        elif file := tree.find(path):
            found.append(file)
    return found
