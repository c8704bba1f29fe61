"""A skill's SKILL.md, and rules and commands in the form of a skill."""

from collections.abc import Sequence
from typing import NamedTuple

from transform.core.files import File
from transform.core.lazy_regex import lazy_regex
from transform.core.nodes import Value
from transform.formats import structured
from transform.formats.front_matter import Page, header
from transform.formats.text import decode
from transform.providers.documents import globs
from transform.providers.documents.naming import slug, summary, without_long_dashes
from transform.providers.fields import audience_keys
from transform.providers.losses import Losses
from transform.providers.model import Document, Fields
from transform.providers.profile.schema import (
    MANUAL,
    Activation,
    DocumentFormat,
    DocumentKind,
    ManualFile,
    Profile,
)
from transform.providers.values import as_names, is_true, quoted

LONGEST = {"description": 1024, "compatibility": 500}
"""The most characters that the specification allows in a skill's keys."""
_VALID_NAME = lazy_regex(r"(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*")
_STANDARD_KEYS = {"name", "description", "license", "compatibility", "metadata", "allowed-tools"}

# A skill that stands for a rule or a command says so in its metadata.
_CONVERTED_FROM = "converted-from"
_RULE_ORIGINS = {f"{activation} rule": activation for activation in Activation}


class Recipient(NamedTuple):
    """A provider that gets a document, and the format in which it gets it."""

    profile: Profile
    format: DocumentFormat


def folder_name(document: Document) -> str:
    name = document.name
    if document.kind is DocumentKind.SKILL:
        name = name.rpartition("/")[2]  # without the group that it was filed in
    return name if _VALID_NAME.fullmatch(name) else slug(name)


def skill_fields(document: Document) -> Fields:
    """Return the neutral front matter of the skill that a document is, or becomes."""
    name = folder_name(document)
    description = document.description or summary(document)
    if document.kind is DocumentKind.SKILL:
        return document.fields | {"name": name, "description": description}

    fields: Fields = {"name": name, "description": without_long_dashes(description)}
    for key, value in document.fields.items():
        fields.setdefault(key, value)
    is_rule = document.kind is DocumentKind.RULE
    if not is_rule or document.activation is Activation.MANUAL:
        fields[MANUAL] = True
    if document.globs:
        fields["paths"] = list(document.globs)
    origin = f"{document.activation} rule" if is_rule else document.kind.noun
    fields["metadata"] = {_CONVERTED_FROM: origin}
    return fields


def as_command(skill: Document) -> Document:
    """Return a command that does what a skill does. It is still that skill in all messages."""
    fields = {key: value for key, value in skill.fields.items() if key not in _STANDARD_KEYS}
    fields["description"] = skill.description or summary(skill)
    return skill._replace(kind=DocumentKind.COMMAND, name=folder_name(skill), fields=fields)


def original_of(skill: Document) -> Document:
    """Return the rule or command that a skill was made from, or else the document itself."""
    metadata = skill.fields.get("metadata")
    if skill.kind is not DocumentKind.SKILL or not isinstance(metadata, dict):
        return skill
    if skill.files:
        return skill  # someone has added files, which only a skill can have
    origin = str(metadata.get(_CONVERTED_FROM))
    if origin != DocumentKind.COMMAND.noun and origin not in _RULE_ORIGINS:
        return skill

    fields = {key: value for key, value in skill.fields.items() if key not in ("name", "metadata")}
    if skill.description == summary(skill):  # it was made up
        del fields["description"]
    is_for_the_user = is_true(fields.pop(MANUAL, None))
    if origin not in _RULE_ORIGINS:
        return skill._replace(kind=DocumentKind.COMMAND, fields=fields)
    patterns = globs.parsed(fields.pop("paths", None))
    activation = Activation.MANUAL if is_for_the_user else _RULE_ORIGINS[origin]
    return skill._replace(
        kind=DocumentKind.RULE, fields=fields, activation=activation, globs=patterns
    )


def is_manual(fields: Fields) -> bool:
    return is_true(fields.get(MANUAL))


def says_manual(manual_file: ManualFile, file: File) -> bool:
    """Whether a skill's own copy of the file keeps the agent from starting it."""
    content = structured.parse(manual_file.path, decode(file.data))
    return _holds(content, manual_file.content)


def _holds(value: Value, wanted: Value) -> bool:
    if isinstance(wanted, dict) and isinstance(value, dict):
        return all(_holds(value.get(key), inner) for key, inner in wanted.items())
    return bool(value == wanted)


def skill_head(
    document: Document,
    fields: Fields,
    recipients: Sequence[Recipient],
    also_kept: Sequence[str] = (),
) -> str:
    """Return front matter with the keys that any recipient takes, spelled as in the source."""
    keys = {}
    for key, value in fields.items():
        if (
            key in _STANDARD_KEYS
            or key in also_kept
            or any(fmt.takes(key) for _, fmt in recipients)
        ):
            keys[key] = value
    if not all(fmt.open for _, fmt in recipients):
        keys |= as_specified(keys)
    for recipient in recipients:
        if is_manual(fields):
            keys |= recipient.format.set
        unread = _unread_own_keys(document, recipient)
        for key, value in audience_keys(document.audience, recipient.profile).items():
            if key not in unread:
                keys[key] = value

    fresh = header(keys)
    is_written_skill = document.head and document.kind is DocumentKind.SKILL
    if not is_written_skill or fresh == document.head:
        return fresh
    page = Page(document.head, "")
    written = dict(page.meta())
    changed = {key: value for key, value in keys.items() if written.get(key) != value}
    dropped = [key for key in written if key not in keys]
    return page.edited(changed, drop=dropped).head


def as_specified(fields: Fields) -> Fields:
    """Return the keys that the specification wants as text and that are not, as such text."""
    changed: Fields = {}
    if isinstance(fields.get("allowed-tools"), list):
        changed["allowed-tools"] = " ".join(as_names(fields["allowed-tools"]))
    metadata = fields.get("metadata")
    if isinstance(metadata, dict):
        lists = {key: value for key, value in metadata.items() if isinstance(value, list)}
        if lists and all(isinstance(each, str) for value in lists.values() for each in value):
            changed["metadata"] = metadata | {key: ", ".join(lists[key]) for key in lists}
    return changed


def _unread_own_keys(document: Document, recipient: Recipient) -> list[str]:
    """Return an agent's own keys for a command or a rule, which it does not read in a skill."""
    if document.kind is DocumentKind.SKILL:
        return []
    own_keys = document.audience.keys_for(recipient.profile)
    return [key for key in own_keys if key not in recipient.format.native_names]


def check_skill(
    document: Document, fields: Fields, source: Profile, agents: Sequence[Recipient], losses: Losses
) -> None:
    """Report what each agent will not honour in a skill that it loads."""
    all_keys = [*fields, *document.audience.keys_for(source)]
    extra_keys = [key for key in all_keys if key not in _STANDARD_KEYS and key != MANUAL]
    too_long = {key: most for key, most in LONGEST.items() if len(str(fields.get(key, ""))) > most}

    for agent in agents:
        profile, fmt = agent
        report_loss = losses.reporter(document.item, profile)
        for key, most in too_long.items():
            cause = f"the {key} is over the limit of {most:,} characters"
            report_loss("size", cause, "shorten it", [key])
        unread = []
        if source.name not in profile.answers_to:
            unread = [key for key in extra_keys if key not in fmt.native_names]
        unread += _unread_own_keys(document, agent)
        if unread:
            report_loss(
                "key", f"{quoted(unread)} has no effect", "the rest of the skill arrives", unread
            )
