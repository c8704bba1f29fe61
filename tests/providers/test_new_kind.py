"""A kind of setting is one class, one registration and YAML. Every command then handles it."""

import json
import subprocess
import sys
from dataclasses import dataclass

import pytest

from tests.support import REPOSITORY
from transform.providers.model import Entry
from transform.providers.settings.base import SettingFormat, SettingKind
from transform.providers.values import as_mapping, value_or_none
from transform.sync.units import Place, UnitKind, key_part, key_unit


@dataclass(frozen=True, kw_only=True)
class Alias(Entry):
    name: str
    text: str

    @property
    def identity(self):
        return self.name

    @property
    def subject(self):
        return f'the alias "{self.name}"'


class Aliases(SettingKind):
    name = "shortcuts"
    plural = "aliases"
    format = SettingFormat

    def read(self, file, fmt):
        for name, text in as_mapping(value_or_none(file.content, fmt.key), "the aliases").items():
            place = Place(file.path, UnitKind.KEY, key_part([*fmt.key, name]))
            yield Alias(name=name, text=text, place=place)

    def write(self, entry, fmt, translation, origin):
        return [key_unit(fmt.path, [*fmt.key, entry.name], entry.text, origin)]


REGISTER_AND_RUN = """
from tests.providers.test_new_kind import Aliases
from transform.providers import settings
settings.KINDS += (Aliases(),)
from transform.__main__ import main
main()
"""
FILES = {"agents": ".agents/aliases.json", "claude": ".claude/a.json", "codex": ".codex/a.toml"}


@pytest.fixture
def run(project, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(REPOSITORY))
    for name, path in FILES.items():
        profile = f"extends: {name}\nshortcuts: {{path: {path}, key: aliases}}\n"
        project.write({f".agents/providers/{name}.yaml": profile})

    def run(*arguments):
        command = [sys.executable, "-c", REGISTER_AND_RUN, *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def aliases(project, name):
    return json.loads(project.read(FILES[name]))["aliases"]


def test_convert_init_and_adopt_handle_it(project, run):
    project.write({FILES["claude"]: '{"mine": 1, "aliases": {"t": "make test"}}'})
    report = run("init", "--to", "claude,codex,gemini", "--yes")
    assert aliases(project, "agents") == aliases(project, "claude") == {"t": "make test"}
    assert 't = "make test"' in project.read(FILES["codex"])
    assert 'for gemini, there is no file for aliases (the alias "t")' in report

    project.edit(FILES["codex"], "make test", "make check")
    run("adopt", FILES["codex"])
    assert aliases(project, "agents") == aliases(project, "claude") == {"t": "make check"}
    assert '"mine": 1' in project.read(FILES["claude"])
    run("check")
    run("doctor")


def test_versions_that_differ_are_not_merged(project, run):
    project.write({FILES["claude"]: '{"aliases": {"t": "a"}}', FILES["codex"]: 'aliases.t = "b"'})
    assert 'the alias "t" differs in' in run("init", "--to", "claude,codex", "--yes")
    assert project.read(FILES["codex"]) == 'aliases.t = "b"'
    assert aliases(project, "claude") == {"t": "a"}


def test_a_credential_stays_where_it_is(project, run):
    project.write({FILES["claude"]: '{"aliases": {"t": "a", "DB_PASSWORD": "hunter24"}}'})
    assert "holds a literal credential" in run("init", "--to", "claude,codex", "--yes")
    assert aliases(project, "agents") == {"t": "a"}
    assert aliases(project, "claude")["DB_PASSWORD"] == "hunter24"
