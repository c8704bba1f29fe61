"""Sort a provider's keys into neutral ones and its own, and put them together again.

An agent's file mixes the two. A layout's file has one section of own keys for each agent, and may
name the agents that it is for. No other module knows that difference.
"""

from collections.abc import Container, Mapping

from transform.core.diagnostics import user_error
from transform.core.nodes import Value
from transform.providers.losses import KEY_LEFT_OUT, Translation
from transform.providers.model import EVERYONE, Audience, Fields
from transform.providers.profile.schema import NamedKeys, Profile
from transform.providers.values import as_names, quoted, without_repeats

_PROVIDERS = "providers"


def read_fields(
    native: Mapping[str, Value],
    fmt: NamedKeys,
    profile: Profile,
    providers: Container[str],
    *,
    all_neutral: bool = False,
) -> tuple[Fields, Audience]:
    """Return the neutral keys, and the audience with all the other keys.

    With `all_neutral`, keys that the profile does not list count as neutral too.
    """
    fields: Fields = {}
    own_keys: dict[str, Fields] = {}
    for key, value in native.items():
        neutral_key = fmt.neutral_names.get(key.lower())
        if neutral_key:
            fields.setdefault(neutral_key, value)
        elif profile.is_layout and _is_section(profile.calls.get(key, key), value, providers):
            own_keys[profile.calls.get(key, key)] = value
        elif all_neutral or profile.is_layout or fmt.open:
            fields[key] = value
        else:
            own_keys.setdefault(profile.name, {})[key] = value
    if _PROVIDERS not in fields:
        return fields, Audience((), own_keys) if own_keys else EVERYONE
    named = _read_providers(fields.pop(_PROVIDERS), fmt, profile, providers)
    return fields, Audience(named, own_keys)


def _is_section(name: str, value: Value, providers: Container[str]) -> bool:
    return isinstance(value, dict) and name in providers


def _read_providers(
    value: Value, fmt: NamedKeys, profile: Profile, providers: Container[str]
) -> tuple[str, ...]:
    names = without_repeats(profile.calls.get(name, name) for name in as_names(value))
    if "*" in names:
        return ()
    for name in names:
        if fmt.open and name not in providers:
            raise user_error(f'there is no provider "{name}"', 'see "transform providers"')
    return names


def with_own_keys(audience: Audience, profile: Profile, keys: Fields) -> Audience:
    """Add keys that only this provider understands. A layout has no keys of its own."""
    if not keys or profile.is_layout:
        return audience
    known = audience.own_keys.get(profile.name, {})
    return audience._replace(own_keys={profile.name: known | keys})


def audience_keys(audience: Audience, profile: Profile) -> Fields:
    """Return the keys that stand for the audience in this provider's file."""
    if not profile.is_layout:
        return audience.keys_for(profile)
    keys: Fields = {}
    if audience.providers:
        keys[_PROVIDERS] = list(audience.providers)
    keys.update(audience.own_keys)
    return keys


def write_fields(
    fields: Fields, audience: Audience, fmt: NamedKeys, translation: Translation
) -> Fields:
    """Return the keys as the target spells them, and report those that it cannot take."""
    source, target = translation.source, translation.target
    own = audience_keys(audience, target)
    native: Fields = {}
    dropped = []
    for key, value in fields.items():
        if fmt.takes(key):
            native[fmt.native_names.get(key, key)] = value
        elif key not in own:
            dropped.append(key)
    if source.name not in target.answers_to:
        dropped += audience.keys_for(source)
    if dropped and not target.is_layout:
        cause = f"{quoted(dropped)} cannot be expressed"
        translation.report_loss("key", cause, KEY_LEFT_OUT, dropped)
    return native | own


def with_changes(original: Fields, before: Fields, after: Fields) -> Fields:
    """Return `original` with what was added, changed or removed between `before` and `after`."""
    result = dict(original)
    for key in before.keys() - after.keys():
        result.pop(key, None)
    for key, value in after.items():
        if before.get(key) != value:
            result[key] = value
    return result


def audience_with_changes(original: Audience, before: Audience, after: Audience) -> Audience:
    own_keys = {}
    for provider in (*original.own_keys, *after.own_keys):
        keys = with_changes(
            original.own_keys.get(provider, {}),
            before.own_keys.get(provider, {}),
            after.own_keys.get(provider, {}),
        )
        if keys:
            own_keys[provider] = keys
    return Audience(original.providers, own_keys)
