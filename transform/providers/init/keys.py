"""Give a document of the neutral layout the front matter of an agent's version of it."""

from transform.providers.documents.toolsets import write_toolset
from transform.providers.init.versions import Version, applies_always
from transform.providers.losses import ignore_loss
from transform.providers.model import Document, Fields, Toolset
from transform.providers.profile.schema import Activation, Profile


def with_keys_of(document: Document, version: Version) -> Document:
    """Add the keys of another agent's version. Those that differ are kept for that agent alone."""
    fields = dict(document.fields)
    its_own = document.audience.keys_for(version.owner)
    for key, value in version.document.fields.items():
        if key not in its_own:
            fields.setdefault(key, value)
    own_keys = {**version.document.audience.own_keys, **document.audience.own_keys}
    differing = _differing_keys(document, version)
    if differing:
        own_keys[version.owner.name] = differing | own_keys.get(version.owner.name, {})
    return document._replace(fields=fields, audience=document.audience._replace(own_keys=own_keys))


def _differing_keys(document: Document, version: Version) -> Fields:
    owner, other = version
    if owner.is_layout:
        return {}
    fmt = owner.documents(other.kind)
    native_names = fmt.native_names if fmt else {}
    keys = {}
    for key, value in other.fields.items():
        if key != "name" and document.fields.get(key, value) != value:
            keys[native_names.get(key, key)] = value
    if fmt and other.tools != document.tools:
        keys |= write_toolset(other.tools, fmt.access, owner.tools, ignore_loss)
    return keys | other.audience.keys_for(owner)


def with_settings_of(document: Document, stale: Version) -> Document:
    """Keep, for its agent alone, what a stale version sets and the document does not."""
    owner, other = stale
    fmt = owner.documents(other.kind)
    if fmt is None or owner.is_layout:
        return document
    keys = {
        fmt.native_names.get(key, key): value
        for key, value in other.fields.items()
        if key not in document.fields and key != "name"
    }
    if document.tools == Toolset():
        keys |= write_toolset(other.tools, fmt.access, owner.tools, ignore_loss)
    return _with_own_keys(document, owner, keys | other.audience.keys_for(owner))


def still_always_on(rule: Document, version: Version) -> Document:
    """Keep a version always on, where the rule only has a pattern that matches every file."""
    owner, other = version
    is_only_matched = applies_always(rule) and not rule.is_always_on
    if owner.is_layout or owner.rules is None or not (other.is_always_on and is_only_matched):
        return rule
    return _with_own_keys(rule, owner, owner.rules.modes[Activation.ALWAYS][0])


def _with_own_keys(document: Document, agent: Profile, keys: Fields) -> Document:
    """Those that the document has for the agent already win."""
    if not keys:
        return document
    own_keys = {**document.audience.own_keys}
    own_keys[agent.name] = keys | document.audience.keys_for(agent)
    return document._replace(audience=document.audience._replace(own_keys=own_keys))
