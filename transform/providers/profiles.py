"""Find and load profiles: the project's own, or else the built-in ones."""

import os
from functools import cache, cached_property, lru_cache
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, create_model

from transform.core.checkout import Checkout
from transform.core.data import MAPPINGS
from transform.core.diagnostics import located, suggest, user_error
from transform.core.files import read_file
from transform.core.home import Home
from transform.core.models import listed, validate
from transform.core.nodes import Node, Value
from transform.core.paths import inside, slashed
from transform.core.yaml_nodes import parse_yaml
from transform.formats.text import decode
from transform.providers.model import Fields
from transform.providers.profile.schema import DocumentKind, Profile
from transform.providers.profile.tiers import (
    Moves,
    Tier,
    find_place,
    moved,
    signs_of,
    tier_of,
    with_places,
    without_unplaced,
)
from transform.providers.settings import KINDS

NEUTRAL = "agents"
"""The name of the layout that all other providers are read into."""
OWN_PROFILES = ".agents/providers"
_BUILT_IN = MAPPINGS / "providers"


class _ProfileFile(NamedTuple):
    path: str
    node: Node
    keys: Fields
    """Its keys, with those that it inherits."""


class Profiles:
    """The providers that one project knows. Each is loaded when it is first asked for."""

    def __init__(self, root: str, tier: Tier = Tier.PROJECT) -> None:
        self.tier = tier
        self._root = root
        self._built_in = _yaml_files(str(_BUILT_IN))
        self._own = _yaml_files(f"{root}/{OWN_PROFILES}")
        self._loaded: dict[str, Profile] = {}

    @classmethod
    def of(cls, checkout: Checkout, tier: Tier | None = None) -> "Profiles":
        """Return the profiles of a target, by default for its own tier."""
        tier = tier or tier_of(checkout)
        # Any other profiles depend on files or variables, which may change while a program runs.
        if tier is Tier.PROJECT and not os.path.lexists(f"{checkout.root}/{OWN_PROFILES}"):
            return _only_built_in(checkout.root)
        return cls(checkout.root, tier)

    @property
    def names(self) -> list[str]:
        return sorted(self._built_in | self._own)

    @property
    def neutral(self) -> Profile:
        return self[NEUTRAL]

    @cached_property
    def shared_file(self) -> str:
        """The name of the instruction file that most agents read."""
        instructions = self.neutral.instructions
        return instructions.path if instructions else ""

    def all(self) -> list[Profile]:
        return [self[name] for name in self.names]

    def __contains__(self, name: object) -> bool:
        return name in self._built_in or name in self._own

    def __getitem__(self, name: str) -> Profile:
        if name not in self._loaded:
            file = self._read(name, heirs=())
            if self.tier:
                file = self._for_the_tier(name, file)
            keys = file.keys | {"name": name, "file": file.path}
            self._loaded[name] = validate(profile_model(), keys, file.node, file.path)
        return self._loaded[name]

    def _read(self, name: str, heirs: tuple[str, ...]) -> _ProfileFile:
        """Read a profile and those that it extends. `heirs` are the ones that extend it."""
        path, location = self._find(name, heirs)
        node = _parsed(path, location)
        keys = node.value
        base_name = keys.pop("extends", None)
        if base_name:
            with located(path, node.at(["extends"]).line):
                base = self._read(str(base_name), heirs=(*heirs, name))
            keys = _overridden(base.keys, keys)
        return _ProfileFile(path, node, keys)

    def _for_the_tier(self, name: str, project: _ProfileFile) -> _ProfileFile:
        """A provider without a file for the tier has no place there."""
        file = self._tier_file(name) or project._replace(keys={})
        changes = validate(Moves, file.keys, file.node, file.path)
        keys = _overridden(moved(project.keys, changes.moves), changes.model_extra)
        keys = without_unplaced(
            keys, ["instructions", *DocumentKind, *(kind.name for kind in KINDS)]
        )
        candidates = self._neutral_places | changes.places
        places = {key: find_place(each, Home(self._root)) for key, each in candidates.items()}
        keys = with_places(keys, places)
        if self.tier is Tier.USER:
            keys.setdefault("signs", signs_of(keys, places))
        return file._replace(keys=keys)

    @cached_property
    def _neutral_places(self) -> dict[str, tuple[str, ...]]:
        file = self._tier_file(NEUTRAL)
        return validate(Moves, file.keys, file.node, file.path).places if file else {}

    def _tier_file(self, name: str) -> _ProfileFile | None:
        own, built_in = f"{OWN_PROFILES}/{self.tier}", f"mappings/providers/{self.tier}"
        for shown, folder in (own, f"{self._root}/{own}"), (built_in, f"{_BUILT_IN}/{self.tier}"):
            if file_name := _yaml_files(folder).get(name):
                path = f"{shown}/{file_name}"
                node = _parsed(
                    path, self._checked(path) if shown == own else f"{folder}/{file_name}"
                )
                return _ProfileFile(path, node, node.value)
        return None

    def _checked(self, path: str) -> str:
        """Return the location of one of the project's own profiles."""
        location = slashed(os.path.realpath(f"{self._root}/{path}"))
        if self.tier is not Tier.USER and inside(self._root, location) is None:
            raise user_error("is a link that leads out of the project", "copy it in", path)
        return location

    def _find(self, name: str, heirs: tuple[str, ...]) -> tuple[str, str]:
        """Return a profile's path as messages show it, and its location."""
        # A project's profile that extends its own name extends the built-in one.
        if name in self._own and name not in heirs:
            path = f"{OWN_PROFILES}/{self._own[name]}"
            return path, self._checked(path)
        if name in self._built_in:
            return f"mappings/providers/{name}.yaml", f"{_BUILT_IN}/{name}.yaml"
        if name in heirs:
            raise user_error(f'the profile "{name}" extends itself', "extend another one")
        raise user_error(f'there is no provider "{name}"', suggest(name, self.names))


@lru_cache(maxsize=1)
def _only_built_in(root: str) -> Profiles:
    return Profiles(root)


@cache
def profile_model() -> type[Profile]:
    """Return `Profile` with one more key for each kind of setting."""
    fields: dict[str, Any] = {}
    for kind in KINDS:
        sections = tuple[kind.format, ...]  # type: ignore[name-defined]
        fields[kind.name] = Annotated[sections, BeforeValidator(_as_sections)], ()
    return create_model("Profile", __base__=Profile, __module__=__name__, **fields)


def _parsed(path: str, location: str) -> Node:
    with located(path):
        file = read_file(location, path)
        node = parse_yaml(decode(file.data) if file else "")
        if not isinstance(node.value, dict):
            raise user_error(
                "is not a mapping of keys", 'start with "title:" or "extends:"', line=1
            )
    return node


def _as_sections(value: Value) -> Value:
    return () if value is None else listed(value)


def _yaml_files(folder: str) -> dict[str, str]:
    """Return the name of each YAML file in a folder, by that name without its suffix."""
    if not os.path.isdir(folder):
        return {}
    names = [name for name in os.listdir(folder) if name.lower().endswith((".yaml", ".yml"))]
    return {name.rpartition(".")[0]: name for name in names}


def _overridden(base: Value, changes: Value) -> Value:
    """Merge mappings at every depth. A null in `changes` removes its key."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    merged = dict(base)
    for key, value in changes.items():
        merged[key] = _overridden(base.get(key), value)
    return {key: value for key, value in merged.items() if value is not None}
