"""Find the nested projects of a tree, and the documents in a folder."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from transform.core.paths import join, parent
from transform.core.patterns import pattern
from transform.core.tree import Tree
from transform.providers.documents.parse import DocumentParser
from transform.providers.documents.skills import original_of
from transform.providers.model import Document
from transform.providers.profile.path_template import PathTemplate, path_template
from transform.providers.profile.schema import DocumentFormat, DocumentKind, Profile
from transform.providers.scope import Scope
from transform.providers.values import without_repeats
from transform.sync.target import CONFIG

# A folder with one of these has its own jobs, is a virtual environment, or is a skill.
_SIGNS_OF_A_FOREIGN_FOLDER = CONFIG, "pyvenv.cfg", "SKILL.md"


def project_folders(
    tree: Tree,
    profiles: Iterable[Profile],
    excluded: str = "",
    scope: Scope | None = None,
    among: Container[str] | None = None,
) -> list[str]:
    """Return the root, and each folder below it that holds files of these providers.

    Hidden, linked and git-ignored folders do not count, nor does the location `excluded`. With a
    `scope`, neither do samples, such as templates and fixtures. Letter case counts here, since a
    file such as docs/agents.md is about agents, and not for them. With `among`, only those folders
    are searched.
    """
    signs = {name for profile in profiles for name in _signs_of_a_project(profile)}
    if not signs or tree.is_home:
        return [""]
    found = set()
    pending = [""]
    while pending:
        folder = pending.pop()
        files, subfolders = tree.entries(folder)
        if folder:
            if _is_foreign(tree, folder, files, excluded):
                continue
            if not signs.isdisjoint(files + subfolders):
                found.add(folder)
        below = [join(folder, name) for name in subfolders if not name.startswith(".")]
        pending += below if among is None else filter(among.__contains__, below)
    if scope is not None:
        found = {folder for folder in found if scope.takes_project(folder)}
    return ["", *sorted(found - tree.ignored(found))]


def _is_foreign(tree: Tree, folder: str, files: list[str], excluded: str) -> bool:
    location = tree.locate(folder)
    if location == excluded or location != join(tree.root, folder):
        return True
    return any(sign in files for sign in _SIGNS_OF_A_FOREIGN_FOLDER)


def _signs_of_a_project(profile: Profile) -> Iterator[str]:
    formats = [profile.instructions, *(profile.documents(kind) for kind in DocumentKind)]
    for fmt in filter(None, formats):
        for path in fmt.loaded_paths:
            first_name = path.partition("/")[0]
            if "." in first_name:  # a plain word such as "skills" marks no project
                yield first_name


def matching(tree: Tree, patterns: Iterable[str]) -> tuple[str, ...]:
    """Return each file that matches any of the patterns, once."""
    return without_repeats(path for text in patterns for path, _ in tree.glob(pattern(text)))


class DocumentFile(NamedTuple):
    path: str
    name: str
    other_files: list[str]
    """The other files of a skill's folder."""


def documents_among(paths: list[str], folder: str, template: PathTemplate) -> list[DocumentFile]:
    """Pick the documents out of all the files below the template's folder."""
    names = {}
    for path in paths:
        name = template.name(path.removeprefix(f"{folder}/"))
        if name is not None:
            names[path] = name
    if not template.is_folder_per_document:
        return [DocumentFile(path, name, []) for path, name in names.items()]

    def outer_documents_first(path: str) -> tuple[int, bool]:
        return path.count("/"), path not in names

    skills: dict[str, DocumentFile] = {}
    for path in sorted(paths, key=outer_documents_first):
        holder = parent(path)
        while len(holder) > len(folder) and holder not in skills:
            holder = parent(holder)
        if holder in skills:
            skills[holder].other_files.append(path)
        elif path in names:
            skills[parent(path)] = DocumentFile(path, names[path], [])
    return sorted(skills.values())


class DocumentMatch(NamedTuple):
    """What a path is to a provider."""

    profile: Profile
    kind: DocumentKind
    format: DocumentFormat
    name: str
    project: str

    def parse(self, path: str, text: str, providers: Container[str]) -> Document:
        parser = DocumentParser(self.profile, self.kind, self.format, providers)
        return original_of(parser.parse(self.name, path, text))


def match_document(profile: Profile, path: str) -> DocumentMatch | None:
    """Return which of a provider's documents would stand at this path, if any would."""
    for kind in DocumentKind:
        fmt = profile.documents(kind)
        if fmt is None:
            continue
        for template in map(path_template, fmt.own_paths):
            project, folder, rest = f"/{path}".partition(f"/{template.folder}/")
            name = template.name(rest) if folder else None
            if name is not None:
                return DocumentMatch(profile, kind, fmt, name, project.lstrip("/"))
    return None
