"""A skill's SKILL.md, and rules and commands in the form of a skill."""

import re
from collections.abc import Sequence

from transform.core.files import File
from transform.core.nodes import Value
from transform.formats import structured
from transform.formats.front_matter import Page, header
from transform.formats.text import decode
from transform.providers.documents.activation import is_true
from transform.providers.documents.naming import slug, summary
from transform.providers.documents.parse import WAS
from transform.providers.documents.placeholders import used
from transform.providers.fields import PROVIDERS, quoted
from transform.providers.losses import Losses, short_list
from transform.providers.model import Document, Fields
from transform.providers.profile.schema import (
    MANUAL,
    Activation,
    DocumentFormat,
    DocumentKind,
    ManualFile,
    Profile,
)

DESCRIPTION_LENGTH = 1024
_VALID_NAME = re.compile(r"(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*")
_STANDARD = frozenset(
    {"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
)
SkillLoader = tuple[Profile, DocumentFormat]


def folder_name(document: Document) -> str:
    name = (
        document.name.rpartition("/")[2] if document.kind is DocumentKind.SKILL else document.name
    )
    return name if _VALID_NAME.fullmatch(name) else slug(name)


def skill_fields(document: Document) -> Fields:
    fields = document.fields | {
        "name": folder_name(document),
        "description": document.description or summary(document),
    }
    if document.kind is DocumentKind.SKILL:
        return fields
    fields["description"] = re.sub(r"-{3,}", "--", fields["description"])  # it would end the header
    is_rule = document.kind is DocumentKind.RULE
    fields = {key: fields[key] for key in ("name", "description")} | fields
    if not is_rule or document.activation is Activation.MANUAL:
        fields[MANUAL] = True
    if document.globs:
        fields["paths"] = list(document.globs)
    was = f"{document.activation} rule" if is_rule else document.kind.noun
    return fields | {"metadata": {WAS: was}}


def is_manual(fields: Fields) -> bool:
    return MANUAL in fields and is_true(fields[MANUAL])


def says_manual(manual: ManualFile, file: File) -> bool:
    content = structured.parse(manual.path, decode(file.data))
    return _holds(content, manual.content)


def _holds(value: Value, wanted: Value) -> bool:
    if isinstance(wanted, dict) and isinstance(value, dict):
        return all(_holds(value.get(key), inner) for key, inner in wanted.items())
    return bool(value == wanted)


def skill_head(document: Document, fields: Fields, readers: Sequence[SkillLoader]) -> str:
    """With the keys that any of the readers takes. As it was written, as far as it can be."""
    kept = {
        key: value
        for key, value in fields.items()
        if key in _STANDARD or any(fmt.takes(key) for _, fmt in readers)
    }
    for profile, fmt in readers if document.audience.own else ():
        own = {} if profile.is_layout else profile.own(document.audience.own)
        kept |= {key: own[key] for key in own if key not in _misplaced(document, profile, fmt)}
    if any(profile.is_layout for profile, _ in readers):
        kept |= (
            {PROVIDERS: list(document.audience.providers)} if document.audience.providers else {}
        )
        kept |= document.audience.own
    if not document.head or document.kind is not DocumentKind.SKILL:
        return header(kept)
    if header(kept) == document.head:
        return document.head
    page = Page(document.head, "")
    written = page.meta()
    changed = {key: value for key, value in kept.items() if dict.get(written, key) != value}
    return page.edited(changed, drop=[key for key in written if key not in kept]).head


def _misplaced(document: Document, profile: Profile, fmt: DocumentFormat) -> list[str]:
    """An agent's own keys for a command or a rule, which it does not read in a skill."""
    own = profile.own(document.audience.own) if document.kind is not DocumentKind.SKILL else {}
    return [key for key in own if key not in fmt.written_as]


def check_skill(
    document: Document,
    fields: Fields,
    source: Profile,
    readers: Sequence[SkillLoader],
    losses: Losses,
) -> None:
    """What each agent will not honour in a skill that it loads."""
    path, own = document.path, () if source.is_layout else source.own(document.audience.own)
    extras = [key for key in (*fields, *own) if key not in _STANDARD and key != MANUAL]
    is_long = len(str(fields["description"])) > DESCRIPTION_LENGTH
    syntax = (
        source.skills.placeholders
        if source.skills and document.kind is DocumentKind.SKILL
        else None
    )
    placeholders = used(document.body, syntax) if syntax and syntax.all else []
    if not (extras or is_long or placeholders or MANUAL in fields or document.audience.own):
        return
    for profile, fmt in (reader for reader in readers if not reader[0].is_layout):
        if is_long:
            cause = f"the description is over the limit of {DESCRIPTION_LENGTH:,} characters"
            losses.add(path, profile, "size", cause, "shorten it")
        if is_manual(fields) and not fmt.has_manual_skills:
            cause = "it cannot be kept for the user alone"
            losses.add(path, profile, "activation", cause, "the agent may start it by itself")
        ignored = [key for key in extras if key not in fmt.written_as]
        ignored = [] if source.name in profile.names else ignored
        if ignored := ignored + _misplaced(document, profile, fmt):
            losses.add(
                path, profile, "key", f"{quoted(ignored)} has no effect", "check if it is needed"
            )
        if placeholders and not fmt.placeholders.all:
            cause = f"{short_list(dict.fromkeys(placeholders))} is not filled in"
            losses.add(path, profile, "placeholder", cause, "it stays as plain text")
