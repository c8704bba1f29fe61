"""Carry an edit of a converted rule, skill, command or subagent back."""

from transform.core.diagnostics import user_error
from transform.formats import structured
from transform.formats.front_matter import Page
from transform.providers.adopt.edit import HandEdit, cannot_carry, merge_into, refuse_loss
from transform.providers.discover import DocumentMatch
from transform.providers.documents.render import DocumentRenderer, comments
from transform.providers.documents.respell import Respeller
from transform.providers.fields import audience_keys, audience_with_changes, with_changes
from transform.providers.losses import ignore_loss
from transform.providers.model import Document, Fields
from transform.providers.profile.schema import DocumentKind
from transform.providers.profiles import Profiles


def carry_document(
    edit: HandEdit, source: DocumentMatch, copy: DocumentMatch, profiles: Profiles
) -> str:
    """Return the source's text with the edit. `source` and `copy` say what each file is."""
    are_skills = source.kind is DocumentKind.SKILL and copy.kind is DocumentKind.SKILL
    if are_skills and edit.generated == edit.source_text:
        return edit.edited
    before = copy.parse(edit.place.path, edit.generated, profiles)
    after = copy.parse(edit.place.path, edit.edited, profiles)
    old = source.parse(edit.source_path, edit.source_text, profiles)
    if set(comments(after)) - set(comments(before)):
        raise cannot_carry("it adds a comment to the front matter")
    if "description" not in copy.format.native_names and not after.description:
        before.fields.pop("description", None)  # ours is only a comment, which theirs never had
    if before.name != after.name:
        raise user_error("the edit renames it", "rename its source instead")

    def in_source_syntax(body: str) -> str:
        if old.kind is DocumentKind.RULE:
            return body
        theirs, ours = copy.format.placeholders, source.format.placeholders
        return Respeller(theirs, ours).translated(body)

    body_edit = edit._replace(
        generated=in_source_syntax(before.body), edited=in_source_syntax(after.body)
    )
    new = _with_changed_keys(old, before, after)._replace(body=merge_into(old.body, body_edit))
    access = copy.format.access
    if access.style == "permissions" and access.deny in after.audience.keys_for(copy.profile):
        new = new._replace(tools=old.tools)  # "ask" for this agent must not mean "allow" for others
    return _rewritten(edit, old, new, source)


def _with_changed_keys(old: Document, before: Document, after: Document) -> Document:
    new = old._replace(
        fields=with_changes(old.fields, before.fields, after.fields),
        audience=audience_with_changes(old.audience, before.audience, after.audience),
    )
    if after.activation is not before.activation:
        new = new._replace(activation=after.activation)
    if after.globs != before.globs:
        new = new._replace(globs=after.globs)
    if after.tools != before.tools:
        new = new._replace(tools=after.tools)
    return new


def _rewritten(edit: HandEdit, old: Document, new: Document, source: DocumentMatch) -> str:
    """Touch only the keys that change, so that the source's comments and spellings stay."""
    path = edit.source_path
    page = Page(Page.split(edit.source_text).head, new.body)
    is_structured = source.format.is_structured(path)
    if new._replace(body=old.body) == old and not is_structured:
        return page.text
    new_sections = new.audience.own_keys.keys() - old.audience.own_keys.keys()
    if not new_sections.issubset(audience_keys(new.audience, source.profile)):
        raise cannot_carry("the edit sets a key that only that agent has")
    if source.kind is DocumentKind.SKILL:
        return _with_keys(page, _skill_keys(old), _skill_keys(new))

    renderer = DocumentRenderer(source.profile, source.profile, source.format)
    new_text = renderer.render(new, new.body, refuse_loss)
    if source.format.header != "yaml":
        return new_text
    old_text = renderer.render(old, old.body, ignore_loss)
    if not is_structured:
        return _with_keys(page, Page.split(old_text).meta(), Page.split(new_text).meta())
    wanted = with_changes(
        structured.parse(path, edit.source_text),
        structured.parse(source.format.path, old_text),
        structured.parse(source.format.path, new_text),
    )
    return structured.rewrite(path, edit.source_text, wanted)


def _skill_keys(skill: Document) -> Fields:
    return {**skill.fields, **skill.audience.own_keys}


def _with_keys(page: Page, old_keys: Fields, new_keys: Fields) -> str:
    changed = {key: value for key, value in new_keys.items() if old_keys.get(key) != value}
    return page.edited(changed, drop=old_keys.keys() - new_keys.keys()).text
