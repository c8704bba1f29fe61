"""Read a project's instruction files, and the rules that a conversion put into them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from transform.core.paths import join, parent, safe_path
from transform.formats.front_matter import Page
from transform.providers.documents.instruction_text import (
    imported_paths,
    take_apart,
    text_of,
    without_copies,
    without_imports,
)
from transform.providers.model import Document, InstructionFile
from transform.providers.profile.schema import DocumentKind, InstructionFormat
from transform.providers.read.context import Reading


@dataclass
class FoundInstructions:
    files: list[InstructionFile] = field(default_factory=list)
    rules: list[Document] = field(default_factory=list)
    has_index: bool = False


def read_instructions(reading: Reading, project: str) -> FoundInstructions:
    found = FoundInstructions()
    fmt = reading.profile.instructions
    if fmt is None or (project and not fmt.nested):
        return found
    shared_file = reading.profiles.shared_file
    candidates = _candidates(reading, fmt, project)
    shared = [path for path, found_at in candidates.items() if found_at == shared_file]
    imported = {join(project, name) for name in names_in_settings(reading, fmt)}
    if shared and project and _has_nested_copy(reading, fmt, project):
        imported.update(shared)
    locations: set[str] = set()
    for path, found_at in candidates.items():
        # An agent with a file of its own gets the shared one only through an import.
        needs_import = found_at == shared_file and fmt.is_apart_from(shared_file)
        if needs_import and len(candidates) > 1 and path not in imported:
            continue
        location = reading.tree.locate(path)
        if location in locations:
            continue
        locations.add(location)
        with reading.collecting(path):
            text = reading.text(path)
            own_text = without_copies(path, text) if shared else text
            if own_text != text:
                imported.update(shared)  # the copy stands for an import
            parts = take_apart(path, own_text)
            # Where git cannot make a link, it checks out a file that holds the link's goal.
            link_goal = join(parent(path), parts.text.strip())
            if link_goal in candidates:
                imported.add(link_goal)
                continue
            if fmt.imports:
                imported |= imported_paths(path, parts.text)
            found.has_index = found.has_index or parts.has_index
            for name, body in parts.rules.items():
                rule = Document(DocumentKind.RULE, name, path, body, fields={})
                rule = rule._replace(project=project, found_at=found_at, is_whole_file=False)
                found.rules.append(rule)
            body = without_imports(path, parts.text, set(candidates))
            if body:
                found.files.append(InstructionFile(path, project, body, found_at))
    return found


def _has_nested_copy(reading: Reading, fmt: InstructionFormat, project: str) -> bool:
    """Whether a file holds nothing but a copy of a subfolder's shared file. It is then no rule."""
    path = reading.tree.find(join(project, fmt.nested_copy_to)) if fmt.nested_copy_to else None
    if path is None:
        return False
    with reading.collecting(path):
        if not Page.split(without_copies(path, text_of(reading.tree, path))).body.strip():
            reading.coverage.mapped.add(path)
    return path in reading.coverage.mapped


def _candidates(reading: Reading, fmt: InstructionFormat, project: str) -> dict[str, str]:
    """Return each instruction file that exists, with the profile's path that leads to it."""
    names = list(fmt.own_paths)
    if fmt.is_apart_from(reading.profiles.shared_file) and not reading.profiles.tier:
        names.append(reading.profiles.shared_file)
    candidates = _existing(reading, names, project)
    if candidates and fmt.first_only:
        return candidates
    return candidates | _existing(reading, names_in_settings(reading, fmt), project)


def _existing(reading: Reading, names: Iterable[str], project: str) -> dict[str, str]:
    found = {}
    for name in names:
        path = reading.tree.find(join(project, name))
        is_about_an_agent = project and path != join(project, name)  # such as docs/agents.md
        if path is not None and not is_about_an_agent and reading.in_scope([path]):
            found[path] = name
    return found


def names_in_settings(reading: Reading, fmt: InstructionFormat) -> list[str]:
    """Return the names of the instruction files that the agent's settings add."""
    names: list[str] = []
    if fmt.named_in is not None:
        with reading.collecting(fmt.named_in.file):
            names += [safe_path(name) for name in reading.names(fmt.named_in) or ()]
    return names
