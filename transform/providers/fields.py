"""Sort a provider's keys into neutral ones and its own, and back."""

from collections.abc import Container, Mapping

from transform.core.diagnostics import user_error
from transform.core.nodes import Value
from transform.providers.losses import ReportLoss
from transform.providers.model import EVERYONE, Audience, Fields
from transform.providers.profile.schema import KeyedSection, Profile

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
    fmt: KeyedSection,
    profile: Profile,
    providers: Container[str],
    *,
    flat: bool = False,
) -> tuple[Fields, Audience]:
    """With `flat`, keys that the profile does not list count as neutral too."""
    fields: Fields = {}
    own: dict[str, Fields] = {}
    for key, value in native.items():
        if neutral := fmt.read_as.get(key.lower()):
            fields.setdefault(neutral, value)
        elif profile.is_layout and isinstance(value, dict) and _is_section(key, fmt, providers):
            own[profile.calls.get(key, key)] = value
        elif flat or profile.is_layout or fmt.open:
            fields[key] = value
        else:
            own.setdefault(profile.name, {})[key] = value
    names = words(fields.pop(PROVIDERS)) if PROVIDERS in fields else ()
    names = tuple(dict.fromkeys(profile.calls.get(name, name) for name in names))
    if "*" in names:
        names = ()
    elif fmt.open and (unknown := [name for name in names if name not in providers]):
        raise user_error(f'there is no provider "{unknown[0]}"', 'see "transform providers"')
    return fields, Audience(names, own) if names or own else EVERYONE


def _is_section(key: str, fmt: KeyedSection, providers: Container[str]) -> bool:
    """Another tool's layout also has sections for providers that we do not know."""
    return not fmt.open or key in providers


def write_fields(
    fields: Fields,
    audience: Audience,
    fmt: KeyedSection,
    source: Profile,
    target: Profile,
    report_loss: ReportLoss,
) -> Fields:
    known, keeps_all = fmt.written_as, fmt.open
    native = {known.get(key, key): v for key, v in fields.items() if keeps_all or key in known}
    if audience is EVERYONE and len(native) == len(fields):
        return native
    if target.is_layout:
        return (
            native
            | ({PROVIDERS: list(audience.providers)} if audience.providers else {})
            | {**audience.own}
        )
    own = target.own(audience.own)
    dropped = [key for key in fields if not (keeps_all or key in known or key in own)]
    if not source.is_layout and source.name not in target.names:
        dropped += source.own(audience.own)
    if dropped:
        report_loss("key", f"{quoted(dropped)} cannot be expressed", "it is left out")
    return native | own


def quoted(keys: list[str]) -> str:
    return ", ".join(f'"{key}"' for key in keys)
