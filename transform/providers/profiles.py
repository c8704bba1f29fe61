"""Find and load profiles: the project's own, or else the built-in ones."""

import os
from functools import cached_property

from transform.core.data import MAPPINGS
from transform.core.diagnostics import located, suggest, user_error
from transform.core.files import read_file
from transform.core.models import validate
from transform.core.nodes import Node, Value
from transform.core.paths import inside, slashed
from transform.core.yaml_nodes import parse_yaml
from transform.formats.text import decode
from transform.providers.profile.schema import Profile

NEUTRAL = "agents"
"""The layout that all the others are read into."""
OWN_PROFILES = ".agents/providers"
_BUILT_IN = MAPPINGS / "providers"


class Profiles:
    """Each is loaded when it is first asked for."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._built_in = _listed(str(_BUILT_IN))
        self._own = _listed(f"{root}/{OWN_PROFILES}")
        self._loaded: dict[str, Profile] = {}

    @property
    def names(self) -> list[str]:
        return sorted(self._built_in | self._own)

    @property
    def neutral(self) -> Profile:
        return self[NEUTRAL]

    @cached_property
    def shared(self) -> str:
        """The name of the instruction file that most agents read."""
        return self.neutral.instructions.path if self.neutral.instructions else ""

    def all(self) -> list[Profile]:
        return [self[name] for name in self.names]

    def __contains__(self, name: object) -> bool:
        return name in self._built_in or name in self._own

    def __getitem__(self, name: str) -> Profile:
        if name not in self._loaded:
            value, node, file = self._read(name, ())
            self._loaded[name] = validate(Profile, value | {"name": name, "file": file}, node, file)
        return self._loaded[name]

    def _read(self, name: str, heirs: tuple[str, ...]) -> tuple[dict[str, Value], Node, str]:
        """A profile that extends its own name extends the built-in one."""
        if name in self._own and name not in heirs:
            file = f"{OWN_PROFILES}/{self._own[name]}"
            location = slashed(os.path.realpath(f"{self._root}/{file}"))
            if inside(self._root, location) is None:
                raise user_error("is a link that leads out of the project", "copy it in", file)
        elif name in self._built_in:
            file, location = f"mappings/providers/{name}.yaml", f"{_BUILT_IN}/{name}.yaml"
        elif name in heirs:
            raise user_error(f'the profile "{name}" extends itself', "extend another one")
        else:
            raise user_error(f'there is no provider "{name}"', suggest(name, self.names))
        with located(file):
            content = read_file(location, file)
            node = parse_yaml(decode(content.data) if content else "")
            if not isinstance(value := node.value, dict):
                raise user_error(
                    "is not a mapping of keys", 'start with "title:" or "extends:"', line=1
                )
        if base := value.pop("extends", None):
            with located(file, node.at(["extends"]).line):
                value = _overridden(self._read(str(base), (*heirs, name))[0], value)
        return value, node, file


def _listed(folder: str) -> dict[str, str]:
    files = os.listdir(folder) if os.path.isdir(folder) else ()
    return {f.rpartition(".")[0]: f for f in files if f.lower().endswith((".yaml", ".yml"))}


def _overridden(base: Value, changes: Value) -> Value:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    merged = base | {key: _overridden(base.get(key), value) for key, value in changes.items()}
    return {key: value for key, value in merged.items() if value is not None}
