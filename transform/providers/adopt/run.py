"""Choose how an edit is carried back, by what was edited."""

from transform.formats import structured
from transform.formats.notes import without_note
from transform.providers.adopt.documents import carry_document
from transform.providers.adopt.edit import HandEdit, cannot_carry, carry_text
from transform.providers.adopt.settings import carry_setting
from transform.providers.discover import match_document
from transform.providers.profile.schema import Profile
from transform.providers.profiles import Profiles
from transform.sync.units import KEYED, UnitKind


def carry_converted(edit: HandEdit, source: Profile, target: Profile, profiles: Profiles) -> str:
    """Return the source's text with an edit that was made in a file for `target`."""
    if edit.place.kind in KEYED:
        return carry_setting(edit, source, target, profiles)
    is_from_settings = structured.is_structured(edit.source_path)
    if edit.place.kind is UnitKind.BLOCK and is_from_settings:
        raise cannot_carry("its lines are made from settings")
    edit = edit._replace(generated=without_note(edit.generated), edited=without_note(edit.edited))
    path = edit.place.path
    original = match_document(source, edit.source_path)
    copy = match_document(target, path) or match_document(profiles.neutral, path)
    if edit.place.kind is UnitKind.BLOCK or original is None or copy is None:
        return carry_text(edit)
    return carry_document(edit, original, copy, profiles)
