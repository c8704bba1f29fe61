"""Why a document cannot be given to other agents with the meaning that it has for its own."""

from typing import NamedTuple

from transform.core.paths import inside, join, parent
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.providers.documents.activation import ActivationKeys
from transform.providers.init.state import STAYS, InitState
from transform.providers.init.versions import Version, applies_always
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import DocumentKind
from transform.providers.values import quoted

_THEN_SHARE = 'and "--share" it'


class Hindrance(NamedTuple):
    cause: str
    fix: str = STAYS


def obstacle(state: InitState, version: Version) -> Hindrance | None:
    """Return what keeps a version from becoming a new document of the neutral layout."""
    owner, document = version
    if home := _excluded_twin(state, version):
        return Hindrance(f"would become {home}, which the job leaves out")
    if _is_about_its_agent(version) and not state.choices.shares(document.path):
        cause = f"its title says that it is for {owner.name}"
        return Hindrance(cause, f'{STAYS}; "--share FILE" gives it to all')
    if link := _outward_link(state, version):
        return Hindrance(f"{link} is a link out of the skill, and would become a copy")
    if _lacks_a_description(version):
        return Hindrance("has no description", 'add one, and run "transform init" again')
    if keys := keys_that_may_say_when(version):
        cause = f"says when it applies in no known way, and has the unknown key {quoted(keys)}"
        return Hindrance(cause)
    if _has_front_matter_in_its_text(version):
        cause = "its text begins with front matter, which other agents would not act on"
        return Hindrance(cause, f"take that out, {_THEN_SHARE}")
    return None


def _excluded_twin(state: InitState, version: Version) -> str:
    document = version.document
    fmt = state.neutral.documents(document.kind)
    home = path_template(fmt.path).path(document.name, document.project) if fmt else ""
    return home if home in state.existing.coverage.skipped else ""


def _outward_link(state: InitState, version: Version) -> str:
    """Return a file of a skill that is really kept elsewhere, and may be private or change."""
    document = version.document
    real_folder = parent(state.tree.locate(document.path))
    for name, _ in document.files:
        path = join(parent(document.path), name)
        if inside(real_folder, state.tree.locate(path)) is None:
            return path
    return ""


def _is_about_its_agent(version: Version) -> bool:
    """Whether a rule's title begins with its agent's name and "rules"."""
    owner, document = version
    titles = [section.title.lower() for section in markdown.sections(document.body)[:1]]
    is_a_rule = document.kind is DocumentKind.RULE and not owner.is_layout
    return is_a_rule and any(title.split()[:2] == [owner.name, "rules"] for title in titles)


def _lacks_a_description(version: Version) -> bool:
    """Other agents would decide by a made-up one when to call it."""
    owner, document = version
    fmt = owner.documents(document.kind)
    return fmt is not None and "description" in fmt.requires and not document.description


def keys_that_may_say_when(version: Version) -> list[str]:
    """Return the unknown keys of a rule whose activation is only the default."""
    owner, rule = version
    fmt = owner.rules
    if rule.kind is not DocumentKind.RULE or fmt is None or owner.is_layout:
        return []
    unknown = [key for key in rule.audience.keys_for(owner) if key not in fmt.narrowing]
    telling = ActivationKeys(fmt).names
    if not unknown or not telling or (rule.globs and not applies_always(rule)):
        return []
    stated = {key.lower() for key in Page(rule.head, "").meta()}
    return unknown if telling.isdisjoint(stated) else []


def _has_front_matter_in_its_text(version: Version) -> bool:
    """Such a prompt was made from another agent's file, for which those keys are settings."""
    owner, document = version
    fmt = owner.documents(document.kind)
    is_structured = fmt is not None and fmt.is_structured(document.path)
    return is_structured and bool(Page.split(document.body.lstrip()).head)
