"""When an agent loads a file, as the Kept guard asks it of the files that `init` moves."""

from collections.abc import Hashable, Sequence

from transform.core.diagnostics import TransformError
from transform.providers.documents import globs
from transform.providers.documents.parse import DocumentParser
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import Activation, DocumentKind, Profile
from transform.providers.profiles import Profiles


def trigger(readers: Sequence[Profile], profiles: Profiles, path: str, text: str) -> Hashable:
    """Equal for two files that load at the same times. None for one that has no such time."""
    for profile in readers:
        for kind in DocumentKind:
            fmt = profile.documents(kind)
            for place in fmt.own_places if fmt else ():
                project, found, within = f"/{path}".partition(f"/{path_template(place).folder}/")
                name = path_template(place).name(within)
                if fmt and found and name:
                    parser = DocumentParser(profile, kind, fmt, profiles)
                    return _of_a_document(parser, name, path, text, project.lstrip("/"))
    for profile in readers:
        for place in profile.instructions.own_places if profile.instructions else ():
            if f"/{path}".lower().endswith(f"/{place}".lower()):
                return _always(path[: -len(place)].rstrip("/"))
    return None


def _of_a_document(
    parser: DocumentParser, name: str, path: str, text: str, project: str
) -> Hashable:
    try:
        document = parser.parse(name, path, text)
    except TransformError:
        return path  # no agent loads it, so it stands for no other file
    if document.kind is not DocumentKind.RULE:
        return document.kind, project
    patterns = frozenset(globs.expanded(document.globs))
    matches_all = not patterns.isdisjoint(globs.EVERYTHING) and "!" not in "".join(patterns)
    if document.is_always_on or (document.activation is Activation.SCOPED and matches_all):
        return _always(project)
    if document.activation is not Activation.SCOPED:
        return document.activation
    return frozenset(globs.hoisted(tuple(patterns), project)) if project else patterns


def _always(project: str) -> Hashable:
    return frozenset(globs.hoisted(("**",), project)) if project else Activation.ALWAYS
