"""The test cases of a mapping: what each folder holds, and what came of running it."""

import os
from typing import NamedTuple

from pydantic import Field

from transform.core.diagnostics import Diagnostic, Findings, located, suggest, user_error
from transform.core.files import read_file
from transform.core.models import Model, Strings, validate
from transform.core.paths import slashed
from transform.core.yaml_nodes import parse_yaml
from transform.formats.text import decode
from transform.sync.plan import Write

SOURCE = "source"
TARGET = "target"
EXPECTED = "expected"
SETTINGS = "case.yaml"

_FOLDERS = (SOURCE, TARGET, EXPECTED)


class CaseSettings(Model):
    vars: dict[str, str] = Field(default_factory=dict)
    only: Strings = ()
    error: str = ""
    """The run must be refused, with a message that holds this text."""
    warnings: Strings | None = None
    """If given, each text must be in a warning, and each warning must hold one of the texts."""


class MappingCase(NamedTuple):
    name: str
    folder: str
    settings: CaseSettings

    def has(self, name: str) -> bool:
        return os.path.isdir(f"{self.folder}/{name}")


class CaseResult(NamedTuple):
    name: str
    folder: str
    problems: tuple[Diagnostic, ...] = ()
    """What went wrong, apart from the files. Their paths start at `folder`."""
    differences: tuple[Write, ...] = ()
    """Each has the expected file as `before`, and the one that the run left as `after`."""
    second_run: tuple[Write, ...] = ()
    """What a second run would write."""
    updated: bool = False
    """Whether the differences were written to expected/."""

    @property
    def passed(self) -> bool:
        return not (self.problems or self.second_run) and (self.updated or not self.differences)


def read_cases(folder: str, *, update: bool) -> list[MappingCase]:
    """Return the cases in a folder, or raise the errors of all. `update` will make expected/."""
    root = slashed(os.path.realpath(folder))
    if not os.path.isdir(root):
        raise user_error("is not a folder", "name the folder that holds the cases", folder)
    names = _subfolders(root)
    if not names:
        fix = f"put a first one's files in CASE/{SOURCE}/, and run again with --update"
        raise user_error("holds no case", fix, folder)
    if set(names) <= set(_FOLDERS):
        raise user_error("is a single case", "name the folder above it", folder)

    findings = Findings()
    cases = []
    for name in names:
        with findings.collecting(f"{folder}/{name}"):
            settings = _read_settings(f"{folder}/{name}/{SETTINGS}")
            case = MappingCase(name, f"{root}/{name}", settings)
            _check_layout(case, update=update)
            cases.append(case)
    findings.raise_errors()
    return cases


def _subfolders(folder: str) -> list[str]:
    with os.scandir(folder) as entries:
        names = [entry.name for entry in entries if entry.is_dir()]
    return sorted(name for name in names if not name.startswith(".") and name != "__pycache__")


def _read_settings(path: str) -> CaseSettings:
    file = read_file(path, path)
    with located(path):
        node = parse_yaml(decode(file.data) if file else "")
    return validate(CaseSettings, node.value or {}, node, path)


def _check_layout(case: MappingCase, *, update: bool) -> None:
    for name in _subfolders(case.folder):
        if name not in _FOLDERS:
            raise user_error(f'a case has no folder "{name}"', suggest(name, _FOLDERS))
    if os.path.lexists(f"{case.folder}/case.yml"):
        raise user_error("case.yml is not read", f"rename it to {SETTINGS}")
    if not (case.has(SOURCE) or case.has(TARGET) or case.settings.model_fields_set):
        raise user_error(f"has no {SOURCE}/", "put the files that the mapping reads there")

    if case.settings.error:
        if case.has(EXPECTED):
            raise user_error(f"expects both an error and {EXPECTED}/", "remove one of them")
    elif not update and not case.has(EXPECTED):
        raise user_error(f"has no {EXPECTED}/", "run with --update, and read what that writes")
    elif update and os.path.islink(f"{case.folder}/{EXPECTED}"):
        cause = f"{EXPECTED} is a link, so --update would change other files"
        raise user_error(cause, "remove the link")
