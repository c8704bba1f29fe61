"""Carry a hand edit of generated content back into its source."""

import json
from functools import reduce
from typing import NamedTuple

from transform.core.codes import LossCode
from transform.core.diagnostics import TransformError, user_error
from transform.core.nodes import Value
from transform.core.paths import parent
from transform.formats import markdown, structured
from transform.formats.front_matter import Page
from transform.formats.text import spliced, trimmed
from transform.providers.documents import instruction_text
from transform.providers.documents.parse import DocumentParser, at
from transform.providers.documents.placeholders import translated
from transform.providers.documents.render import DocumentRenderer, comments
from transform.providers.losses import ignore_loss
from transform.providers.model import Audience, Document, Fields, Server
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import DocumentFormat, DocumentKind, Profile
from transform.providers.profiles import Profiles
from transform.providers.settings.hooks import read_hooks, write_hook
from transform.providers.settings.mcp import read_servers, write_server
from transform.sync.editors.merge import merge_lines
from transform.sync.units import Place, UnitKind, item_identity

_BY_HAND = "make the change in the source, and run apply with --reset for this file"


class HandEdit(NamedTuple):
    """A unit as it was generated and as it is now, and the source that it came from."""

    place: Place
    generated: str
    edited: str
    source_path: str
    source_text: str


def carry_text(edit: HandEdit) -> str:
    """The source with the edit, where the unit is the source's text or a part of it."""
    if edit.generated == edit.source_text and not edit.place.part:
        return edit.edited
    page = Page.split(edit.source_text)
    if edit.place.kind is UnitKind.BLOCK and markdown.is_markdown(edit.source_path):
        return page.head + _merged(edit, edit.generated, edit.edited, page.body)
    return _merged(edit, edit.generated, edit.edited, edit.source_text)


def carry_converted(edit: HandEdit, source: Profile, target: Profile, profiles: Profiles) -> str:
    """The source with the edit, which is translated back from `target`'s format."""
    if edit.place.kind is UnitKind.KEY:
        return _carry_server(edit, source, target, profiles)
    if edit.place.kind is UnitKind.ITEM:
        return _carry_hook(edit, source, target, profiles)
    ours = _shelved(source, edit.source_path)
    theirs = _shelved(target, edit.place.path) or _shelved(profiles.neutral, edit.place.path)
    if edit.place.kind is UnitKind.BLOCK or not ours or not theirs:
        return carry_text(edit)
    if ours.kind is theirs.kind is DocumentKind.SKILL and edit.generated == edit.source_text:
        return edit.edited
    reader = DocumentParser(*theirs[:3], profiles)
    before, after = (reader.parse(theirs.name, edit.place.path, text) for text in edit[1:3])
    old = DocumentParser(*ours[:3], profiles).parse(ours.name, edit.source_path, edit.source_text)
    if set(comments(after)) - set(comments(before)):
        raise _lost("it adds a comment to the front matter")
    bodies = [before.body, after.body]
    if old.kind is DocumentKind.COMMAND:
        syntaxes = theirs.fmt.placeholders, ours.fmt.placeholders
        bodies = [translated(body, *syntaxes, lambda path: True, ignore_loss) for body in bodies]
    new = _changed(old, before, after)._replace(body=_merged(edit, bodies[0], bodies[1], old.body))
    access = theirs.fmt.access
    if access.style == "permissions" and access.deny in target.own(after.audience.own):
        new = new._replace(tools=old.tools)  # "ask" for this agent must not mean "allow" for others
    return _rewritten(edit, old, new, ours)


class _Shelved(NamedTuple):
    profile: Profile
    kind: DocumentKind
    fmt: DocumentFormat
    name: str


def _shelved(profile: Profile, path: str) -> _Shelved | None:
    """What kind of document a path is to a provider."""
    for kind in DocumentKind:
        fmt = profile.documents(kind)
        for stand in map(path_template, fmt.own_places if fmt else ()):
            _, found, within = f"/{path}".partition(f"/{stand.folder}/")
            if fmt and found and (name := stand.name(within)):
                return _Shelved(profile, kind, fmt, name)
    return None


def _merged(edit: HandEdit, generated: str, edited: str, text: str) -> str:
    if generated == edited:
        return text
    base, yours = (trimmed(_relinked(side, edit)) for side in (generated, edited))
    merged = merge_lines(base, yours, trimmed(text))
    if merged.conflict_hunks or merged.content is None:
        raise user_error("the edit is in or next to lines that the source does not hold", _BY_HAND)
    return text[: len(text) - len(text.lstrip("\n"))] + merged.content.decode()


def _relinked(text: str, edit: HandEdit) -> str:
    """With its links as they are written from the source's folder."""
    path, folder = edit.place.path, parent(edit.source_path)
    keeps_neighbours = path.rpartition("/")[2] == edit.source_path.rpartition("/")[2]
    moved = (
        (link.start, link.end, link.pointing_at(instruction_text.link_target(link, path), folder))
        for link in (markdown.links(text) if markdown.is_markdown(edit.source_path) else ())
        if link.written not in edit.source_text
        and (link.written.startswith("..") or not keeps_neighbours)
    )
    return spliced(text, list(moved))


def _changed(old: Document, before: Document, after: Document) -> Document:
    """`old`, with what differs between `before` and `after`."""
    if before.name != after.name:
        raise user_error("the edit renames it", "rename its source instead")
    changes = {
        part: getattr(after, part)
        for part in ("activation", "globs", "tools")
        if getattr(before, part) != getattr(after, part)
    }
    fields = _applied(old.fields, before.fields, after.fields)
    return old._replace(
        fields=fields, audience=_reach(old.audience, before.audience, after.audience), **changes
    )


def _applied(old: Fields, before: Fields, after: Fields) -> Fields:
    kept = {key: value for key, value in old.items() if key in after or key not in before}
    return kept | {key: value for key, value in after.items() if before.get(key) != value}


def _reach(old: Audience, before: Audience, after: Audience) -> Audience:
    own = {
        name: _applied(old.own.get(name, {}), before.own.get(name, {}), after.own.get(name, {}))
        for name in (*old.own, *after.own)
    }
    return Audience(old.providers, {name: keys for name, keys in own.items() if keys})


def _rewritten(edit: HandEdit, old: Document, new: Document, ours: _Shelved) -> str:
    """Only the keys that change are touched, so that comments and spellings stay."""
    page, path = Page.split(edit.source_text), edit.source_path
    if new._replace(body="") == old._replace(body="") and not structured.is_structured(path):
        return page.head + new.body
    if not ours.profile.is_layout and new.audience.own.keys() - old.audience.own.keys():
        raise _lost("the edit sets a key that only that agent has")
    if ours.kind is DocumentKind.SKILL:
        sides = [document.fields | dict(document.audience.own) for document in (old, new)]
    else:
        composer = DocumentRenderer(ours.profile, ours.profile, ours.fmt)
        composed = composer.compose(new, new.body, _refuse)
        if ours.fmt.header != "yaml":
            return composed
        was = composer.compose(old, old.body, ignore_loss)
        if structured.is_structured(path):
            values = (structured.parse(ours.fmt.path, text) for text in (was, composed))
            wanted = _applied(structured.parse(path, edit.source_text), next(values), next(values))
            return structured.rewrite(path, edit.source_text, wanted)
        sides = [Page.split(text).meta() for text in (was, composed)]
    changed = {key: value for key, value in sides[1].items() if sides[0].get(key) != value}
    return Page(page.head, new.body).edited(changed, drop=sides[0].keys() - sides[1].keys()).text


def _carry_server(edit: HandEdit, source: Profile, target: Profile, profiles: Profiles) -> str:
    keys, path = edit.place.keys, edit.source_path
    theirs = [f for f in target.mcp if edit.place.path in f.own_places and list(f.key) == keys[:-1]]
    ours = [fmt for fmt in source.mcp if path in fmt.own_places]
    if not theirs or not ours:
        raise _lost("it is not an MCP server")

    def servers(settings: Value, profile: Profile) -> dict[str, Server]:
        fmt = ours[0] if profile is source else theirs[0]
        return {s.name: s for s in read_servers(path, settings, fmt, profile, profiles)}

    before, after = (servers(_nested(keys, json.loads(s)), target)[keys[-1]] for s in edit[1:3])
    settings = structured.parse(path, edit.source_text)
    old = servers(settings, source)[keys[-1]]
    new = old._replace(
        transport=after.transport if after.transport != before.transport else old.transport,
        fields=_applied(old.fields, before.fields, after.fields),
        audience=_reach(old.audience, before.audience, after.audience),
    )
    was = write_server(old, ours[0], source, source, ignore_loss) or {}
    entry = write_server(new, ours[0], target, source, _refuse) or {}
    listed = at(settings, ours[0].key)
    listed[old.name] = _applied(listed[old.name], was, entry)
    return structured.rewrite(path, edit.source_text, settings)


def _carry_hook(edit: HandEdit, source: Profile, target: Profile, profiles: Profiles) -> str:
    keys, path, ours, theirs = edit.place.keys, edit.source_path, source.hooks, target.hooks
    if not ours or not theirs or tuple(keys[: len(theirs.key)]) != theirs.key:
        raise _lost("it is not a hook")
    before, after = (
        list(read_hooks(path, _nested(keys, [json.loads(side)]), theirs, target, profiles))
        for side in edit[1:3]
    )
    settings = structured.parse(path, edit.source_text)
    hooks = list(read_hooks(path, settings, ours, source, profiles))
    same = [hook for hook in hooks if hook.action == before[0].action]
    if len(same) != 1 or len(after) != 1 or [h.origin for h in hooks].count(same[0].origin) > 1:
        raise _lost("it shares its entry with other hooks")
    old = same[0]
    new = old._replace(
        matcher=after[0].matcher if after[0].matcher != before[0].matcher else old.matcher,
        fields=_applied(old.fields, before[0].fields, after[0].fields),
        audience=_reach(old.audience, before[0].audience, after[0].audience),
    )
    _, item = write_hook(new, ours, target, source, _refuse) or ([], {})
    entries = at(settings, tuple(old.origin.keys))
    entries[[*map(item_identity, entries)].index(json.loads(old.origin.part)[-1])] = item
    return structured.rewrite(path, edit.source_text, settings)


def _nested(keys: list[str], value: Value) -> Value:
    return reduce(lambda inner, key: {key: inner}, reversed(keys), value)


def _lost(cause: str) -> TransformError:
    return user_error(f"the edit cannot be carried back: {cause}", _BY_HAND)


def _refuse(code: LossCode, cause: str, fix: str) -> None:
    raise _lost(cause)
