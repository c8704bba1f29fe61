"""Tell which documents are versions of one another, and whether two versions say the same."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from transform.core.names import kebab
from transform.formats.text import canonical
from transform.providers.documents import globs
from transform.providers.documents.respell import Respeller
from transform.providers.documents.skills import folder_name
from transform.providers.model import Document
from transform.providers.profile.schema import Activation, DocumentKind, Profile


class Version(NamedTuple):
    """A document as one provider has it."""

    owner: Profile
    document: Document


def applies_always(document: Document) -> bool:
    """Whether it is a rule that is always on, or that is for every file."""
    is_scoped = document.kind is DocumentKind.RULE and document.activation is Activation.SCOPED
    return document.is_always_on or (is_scoped and globs.match_everything(document.globs))


def group_versions(versions: Iterable[Version], neutral: Profile) -> list[list[Version]]:
    """Group by name. A rule's name means little, so equal rules of other agents join it too."""
    by_name: dict[Hashable, list[Version]] = defaultdict(list)
    for version in versions:
        by_name[_name(version.document)].append(version)

    groups = []
    rules: dict[Hashable, list[Version]] = {}
    for group in by_name.values():
        first = group[0].document
        if first.kind is DocumentKind.RULE and first.activation is not Activation.MANUAL:
            twins = rules.setdefault(_substance(group[0], neutral), group)
            owners = {version.owner.name for version in twins}
            if owners.isdisjoint(version.owner.name for version in group):
                twins += group
                continue
        groups.append(group)
    return groups


def _name(document: Document) -> Hashable:
    """Commands and skills share their names, since the user calls both up in one way."""
    kind = DocumentKind.SKILL if document.kind is DocumentKind.COMMAND else document.kind
    name = folder_name(document) if document.kind is DocumentKind.SKILL else document.name
    return kind, document.project, kebab(name) or name


def covers(source: Version, version: Version, neutral: Profile) -> bool:
    """Whether the source says all that a version does, at the same times. Keys may differ."""
    if _substance(source, neutral) != _substance(version, neutral):
        return False
    files = {name: canonical(file.data) for name, file in source.document.files}
    return all(files.get(name) == canonical(file.data) for name, file in version.document.files)


def only_adds(version: Version, source: Version) -> bool:
    """Whether a version has every line of the source, and more."""
    lines, source_lines = _all_lines(version.document), _all_lines(source.document)
    return source_lines < lines


def _all_lines(document: Document) -> set[bytes]:
    contents = [document.body.encode(), *(canonical(file.data) for _, file in document.files)]
    return {line.strip() for content in contents for line in content.split(b"\n")} - {b""}


def _substance(version: Version, neutral: Profile) -> Hashable:
    owner, document = version
    body = document.body
    if document.kind is DocumentKind.COMMAND and owner.commands and neutral.commands:
        theirs, ours = owner.commands.placeholders, neutral.commands.placeholders
        body = Respeller(theirs, ours).translated(body)
    lines = tuple(line.rstrip() for line in body.strip().split("\n"))
    return document.kind, document.project, _trigger(document), lines


def _trigger(document: Document) -> Hashable:
    if document.kind is not DocumentKind.RULE or applies_always(document):
        return None
    if document.activation is Activation.SCOPED:
        return frozenset(globs.expanded(document.globs))
    if document.activation is Activation.AUTO:
        return document.activation, document.description
    return document.activation
