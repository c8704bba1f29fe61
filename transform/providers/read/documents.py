"""Read a project's rules, skills, commands and subagents."""

from collections.abc import Iterator

from transform.core.diagnostics import TransformError
from transform.core.paths import basename, join, parent
from transform.core.patterns import pattern
from transform.core.progress import track
from transform.core.tree import Tree
from transform.providers.discover import DocumentFile, documents_among
from transform.providers.documents.parse import DocumentParser
from transform.providers.documents.skills import original_of, says_manual
from transform.providers.documents.toolsets import without_implied
from transform.providers.model import Document
from transform.providers.profile.path_template import PathTemplate, path_template
from transform.providers.profile.schema import MANUAL, DocumentFormat, DocumentKind, Profile
from transform.providers.read.context import (
    CLUTTER,
    LINKED,
    NOT_FOR_AN_AGENT,
    PERSONAL,
    SWITCHED_OFF,
    Reading,
)
from transform.providers.values import as_names


def read_documents(
    reading: Reading, profile: Profile, kind: DocumentKind, project: str
) -> Iterator[Document]:
    """Yield the documents of one kind that stand where `profile` keeps them."""
    fmt = profile.documents(kind)
    if fmt is None:
        return
    hidden = reading.kept_from_the_model(fmt) if profile is reading.profile else {}
    locations = _instruction_files(reading, profile, project)
    for found_at, folder in _folders(reading, fmt, project):
        paths = sorted(reading.still_to_read(reading.tree.walk(folder)))
        reading.encountered.update(paths)
        template = path_template(found_at)
        parser = DocumentParser(profile, kind, fmt, reading.profiles, project, found_at)
        for file in track(documents_among(paths, folder, template), "Reading"):
            if kind is not DocumentKind.RULE and is_about_the_folder(reading, file.path, template):
                continue
            if came_with_the_program(reading.tree, file.name):
                continue
            location = reading.tree.locate(file.path)
            if location in locations:
                reading.coverage.skipped |= dict.fromkeys([file.path, *file.other_files], LINKED)
                continue
            locations.add(location)
            if hidden.get(file.name) is False:
                reading.coverage.skipped |= dict.fromkeys(
                    [file.path, *file.other_files], SWITCHED_OFF
                )
                continue
            try:
                document = _read_document(reading, parser, fmt, file)
            except TransformError as error:
                reading.findings.record(error, reading.tree.shown(file.path))
                continue
            if document is None:
                continue
            if kind is DocumentKind.SUBAGENT:
                document = document._replace(tools=without_implied(document.tools, fmt.access))
            elif document.name in hidden:
                document = document._replace(fields=document.fields | {MANUAL: True})
            yield document
        for path in paths:
            if path not in reading.coverage.mapped and basename(path).lower() in CLUTTER:
                reading.coverage.skipped[path] = NOT_FOR_AN_AGENT


def _instruction_files(reading: Reading, profile: Profile, project: str) -> set[str]:
    """Return the location of the shared file. If it is a link to a rule, that is no second text."""
    path = reading.tree.find(join(project, reading.profiles.shared_file))
    is_read = path is not None and path in reading.coverage.mapped and profile.is_layout
    return {reading.tree.locate(path)} if path and is_read else set()


def _folders(reading: Reading, fmt: DocumentFormat, project: str) -> Iterator[tuple[str, str]]:
    """Yield each path template whose folder exists, with that folder. Links count once."""
    tree = reading.tree
    seen = set()
    for text in fmt.own_paths:
        template = path_template(text)
        if not project:
            tree.watched.add(pattern(f"{template.folder}/**"))
        elif not template.folder.startswith("."):
            continue  # below the root, a folder such as "skills" may be anything
        folder = tree.folder(join(project, template.folder))
        if folder is None:
            continue
        identity = tree.locate(folder), template.ending
        if identity not in seen:
            seen.add(identity)
            yield text, folder


def came_with_the_program(tree: Tree, name: str) -> bool:
    """Whether a document is one that an agent installs itself, in a hidden folder."""
    return tree.is_home and name.startswith(".")


def is_about_the_folder(reading: Reading, path: str, template: PathTemplate) -> bool:
    if template.is_folder_per_document:
        return False
    name = basename(path)
    return name.lower() in CLUTTER or name == basename(reading.profiles.shared_file)


def _read_document(
    reading: Reading, parser: DocumentParser, fmt: DocumentFormat, file: DocumentFile
) -> Document | None:
    """Return the document in a file, or None if it is one person's, or is switched off."""
    document = parser.parse(file.name, file.path, reading.text(file.path))
    if why := why_skipped(document, reading.profile, fmt):
        reading.coverage.mapped.remove(file.path)
        reading.coverage.skipped |= dict.fromkeys([file.path, *file.other_files], why)
        return None
    if file.other_files and document.kind is DocumentKind.SKILL:
        return _with_other_files(reading, document, file.other_files, fmt)
    return document


def why_skipped(document: Document, owner: Profile, fmt: DocumentFormat) -> str:
    if not fmt.private and not fmt.switched_off:
        return ""
    keys = document.fields | document.audience.keys_for(owner)
    if fmt.private and fmt.private.items() <= keys.items():
        return PERSONAL
    if fmt.switched_off and fmt.switched_off.items() <= keys.items():
        return SWITCHED_OFF
    return ""


def _with_other_files(
    reading: Reading, skill: Document, paths: list[str], fmt: DocumentFormat
) -> Document:
    folder = parent(skill.path) + "/"
    files = {path.removeprefix(folder): reading.tree.read(path) for path in sorted(paths)}
    reading.coverage.mapped.update(paths)
    manual = fmt.manual_file
    if manual and manual.path in files and says_manual(manual, files[manual.path]):
        skill = skill._replace(fields=skill.fields | {MANUAL: True})
        if original_of(skill).kind is not DocumentKind.SKILL:
            del files[manual.path]  # we wrote it, when the command or rule became a skill
    return skill._replace(files=tuple(files.items()))


def read_listed_rules(reading: Reading) -> Iterator[Document]:
    """Yield the files that the agent's settings name as always on."""
    rules = reading.profile.rules
    if rules is None or rules.listed_in is None:
        return
    with reading.collecting(rules.listed_in.file):
        for settings_path, entries in reading.values(rules.listed_in).items():
            for entry in as_names(entries):
                yield from _listed_rules(reading, settings_path, entry)


def _listed_rules(reading: Reading, settings_path: str, entry: str) -> Iterator[Document]:
    if "://" in entry or entry.startswith(("~", "/", "..")):
        report_loss = reading.loss_reporter(settings_path)
        report_loss("unread", f"{entry} is outside the project", "that rule is left out", [entry])
        return
    with reading.collecting(settings_path):
        for path in reading.still_to_read(reading.matching([entry])):
            yield Document(DocumentKind.RULE, _rule_name(path), path, reading.text(path), fields={})


def _rule_name(path: str) -> str:
    without_suffix = path.rpartition(".")[0]
    return without_suffix.replace("/.", "/").lstrip(".") or basename(path)
