"""Read a project's instruction files, and the rules that a conversion put into them."""

from dataclasses import dataclass, field

from transform.core.paths import join, parent
from transform.providers.documents.instruction_text import (
    imported_paths,
    take_apart,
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
    candidates = _candidates(reading, fmt, project)
    imported: set[str] = set()
    locations: set[str] = set()
    for path, found_at in candidates.items():
        # An agent with a file of its own gets the shared one only through an import.
        needs_import = fmt.imports and found_at == reading.profiles.shared_file
        if needs_import and len(candidates) > 1 and path not in imported:
            continue
        location = reading.tree.locate(path)
        if location in locations:
            continue
        locations.add(location)
        with reading.collecting(path):
            parts = take_apart(path, reading.text(path))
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
                found.rules.append(rule._replace(project=project, found_at=found_at))
            body = without_imports(path, parts.text, set(candidates))
            if body:
                found.files.append(InstructionFile(path, project, body, found_at))
    return found


def _candidates(reading: Reading, fmt: InstructionFormat, project: str) -> dict[str, str]:
    """Return each instruction file that exists, with the profile's path that leads to it."""
    names = list(fmt.own_paths)
    if fmt.imports:
        names.append(reading.profiles.shared_file)
    candidates = {}
    for name in names:
        path = reading.tree.find(join(project, name))
        if path is not None:
            candidates[path] = name
    return candidates
