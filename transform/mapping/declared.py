"""The parts of a mapping, each with the file and line at which errors about it are reported."""

import json
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from transform.core.diagnostics import Findings, located
from transform.core.models import Model
from transform.core.nodes import Node
from transform.mapping.schema import Mapping, Rule, Skip
from transform.mapping.step_schema import Step
from transform.sync.units import digest

T = TypeVar("T", covariant=True)
Part = TypeVar("Part")


@dataclass(frozen=True, slots=True)
class Declared(Generic[T]):
    """A validated part of a mapping, with the file and the YAML node that it came from."""

    value: T
    file: str
    node: Node
    shared: bool = False
    """This is true of a named step, which several rules may use."""
    steps: "tuple[Declared[Step], ...]" = ()
    """A rule that uses named steps has all its steps here, since they may be in other files."""

    def line(self, *keys: str | int) -> int:
        """Return the line of a nested key, or of its nearest parent if the file omits the key."""
        return self.node.at(keys).line

    def located(self, *keys: str | int) -> AbstractContextManager[None]:
        """Give the errors raised inside the block the file and line of a nested key."""
        return located(self.file, self.line(*keys))

    def part(self, value: Part, *keys: str | int) -> "Declared[Part]":
        """Return `value` as the part that is written under these keys."""
        match keys:
            case ("steps", int(index), *inner_keys) if self.steps:
                return self.steps[index].part(value, *inner_keys)
        return Declared(value, self.file, self.node.at(keys), self.shared)


@dataclass(frozen=True, slots=True)
class LoadedMapping:
    """A mapping with all that it inherits. Rules that failed validation are left out."""

    settings: Declared[Mapping]
    rules: tuple[Declared[Rule], ...]
    skips: tuple[Declared[Skip], ...]
    template_folders: tuple[str, ...]
    """The folders in which .j2 files are looked up, starting with the mapping's own."""
    findings: Findings
    named_steps: dict[str, Declared[tuple[Step, ...]]] = field(default_factory=dict)

    def receipt_key(self, part: Model) -> str:
        """Name a rule, or the `references`, by its wording. One that is reworded is a new one."""
        wording = part.model_dump(exclude_defaults=True, by_alias=True)
        checksum = digest(json.dumps(wording, sort_keys=True, default=str).encode())
        return f"{self.settings.value.name}/{checksum}"

    @property
    def is_in_place(self) -> bool:
        """Whether it changes the files that it reads. It then runs once, and is not recorded."""
        return any(rule.value.is_in_place for rule in self.rules)
