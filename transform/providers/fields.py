"""Sort a provider's keys into neutral ones and its own, and back."""

from collections.abc import Container, Mapping

from transform.core.diagnostics import fault
from transform.core.nodes import Value
from transform.providers.losses import Lose
from transform.providers.model import EVERYONE, Fields, Reach
from transform.providers.profile.schema import Keyed, Profile

PROVIDERS = "providers"


def words(value: Value) -> tuple[str, ...]:
    """From a list or a comma list."""
    entries = value if isinstance(value, list) else _outside_brackets(str(value or ""))
    return tuple(filter(None, (str(entry).strip() for entry in entries if entry is not None)))


def _outside_brackets(text: str) -> list[str]:
    entries: list[str] = []
    for piece in text.split(","):
        if entries and entries[-1].count("(") > entries[-1].count(")"):
            entries[-1] += f",{piece}"
        else:
            entries.append(piece)
    return entries


def read_fields(
    native: Mapping[str, Value],
    form: Keyed,
    profile: Profile,
    providers: Container[str],
    *,
    flat: bool = False,
) -> tuple[Fields, Reach]:
    """With `flat`, keys that the profile does not list count as neutral too."""
    fields: Fields = {}
    own: dict[str, Fields] = {}
    for key, value in native.items():
        if neutral := form.read_as.get(key.lower()):
            fields.setdefault(neutral, value)
        elif profile.is_layout and isinstance(value, dict) and _is_section(key, form, providers):
            own[profile.calls.get(key, key)] = value
        elif flat or profile.is_layout or form.open:
            fields[key] = value
        else:
            own.setdefault(profile.name, {})[key] = value
    audience = words(fields.pop(PROVIDERS)) if PROVIDERS in fields else ()
    audience = tuple(dict.fromkeys(profile.calls.get(name, name) for name in audience))
    if "*" in audience:
        audience = ()
    elif form.open and (unknown := [name for name in audience if name not in providers]):
        raise fault(f'there is no provider "{unknown[0]}"', 'see "transform providers"')
    return fields, Reach(audience, own) if audience or own else EVERYONE


def _is_section(key: str, form: Keyed, providers: Container[str]) -> bool:
    """Another tool's layout also has sections for providers that we do not know."""
    return not form.open or key in providers


def write_fields(
    fields: Fields, reach: Reach, form: Keyed, source: Profile, target: Profile, lose: Lose
) -> Fields:
    known, keeps_all = form.written_as, form.open
    native = {known.get(key, key): v for key, v in fields.items() if keeps_all or key in known}
    if reach is EVERYONE and len(native) == len(fields):
        return native
    if target.is_layout:
        return (
            native | ({PROVIDERS: list(reach.providers)} if reach.providers else {}) | {**reach.own}
        )
    own = target.own(reach.own)
    dropped = [key for key in fields if not (keeps_all or key in known or key in own)]
    if not source.is_layout and source.name not in target.names:
        dropped += source.own(reach.own)
    if dropped:
        lose("key", f"{quoted(dropped)} cannot be expressed", "it is left out")
    return native | own


def quoted(keys: list[str]) -> str:
    return ", ".join(f'"{key}"' for key in keys)
