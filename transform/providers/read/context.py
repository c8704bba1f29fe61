"""The tree that one provider's files are read from, and what became of each file."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from transform.core.diagnostics import Diagnostic, Findings, located
from transform.core.nodes import Value
from transform.core.secrets import PRIVATE_FILE
from transform.core.tree import Tree
from transform.formats import structured
from transform.formats.text import decode
from transform.providers.discover import matching
from transform.providers.losses import Losses, ReportLoss
from transform.providers.model import Item
from transform.providers.profile.schema import DocumentFormat, Profile, SettingsKey
from transform.providers.profiles import Profiles
from transform.providers.scope import DEFAULT_SCOPE, Scope
from transform.providers.values import as_names
from transform.sync.units import Coverage

PERSONAL = "one person's settings"
NOT_FOR_AN_AGENT = "not for an agent"
LINKED = "it is read under another name"
SWITCHED_OFF = "it is switched off"
EXCLUDED = "the job excludes it"
CLUTTER = frozenset({".gitkeep", ".gitignore", ".ds_store", "thumbs.db", "readme.md"})


@dataclass
class Reading:
    profile: Profile
    profiles: Profiles
    tree: Tree
    findings: Findings = field(default_factory=Findings)
    losses: Losses = field(default_factory=Losses)
    with_personal_files: bool = False
    """Whether files such as `*.local.md` are read too."""
    scope: Scope = DEFAULT_SCOPE
    coverage: Coverage = field(default_factory=Coverage)
    encountered: set[str] = field(default_factory=set)
    """The files in the provider's folders. Those that nothing reads are listed as unmapped."""
    consumed: dict[str, set[tuple[str, ...]]] = field(default_factory=dict)
    """For each settings file, the paths of the keys that were understood. The rest is listed."""
    minor_errors: set[Diagnostic] = field(default_factory=set)
    """Errors in one entry of a file whose others were read, and without which no guard is lost."""
    _parsed: dict[str, Value] = field(default_factory=dict)

    def text(self, path: str) -> str:
        """Read a file, and count it as mapped."""
        self.coverage.mapped.add(path)
        return decode(self.tree.read(path).data)

    def settings(self, path: str) -> Value:
        """Parse a settings file. One whose name does not tell its syntax is JSON or YAML."""
        if path not in self._parsed:
            text = self.text(path)
            name = path
            if not structured.is_structured(path):
                name += ".json" if text.lstrip().startswith(("{", "/")) else ".yaml"
            self._parsed[path] = structured.parse(name, text)
            self.consumed.setdefault(path, set())
        return self._parsed[path]

    def values(self, setting: SettingsKey) -> dict[str, Value]:
        """Return the value of a key in each file that has it, and count that key as understood."""
        found = {}
        for path in self.matching([setting.file, *setting.also]):
            with located(self.tree.shown(path)):
                value = self.settings(path)
            for key in setting.key:
                value = value.get(key) if isinstance(value, dict) else None
            self.consumed[path].add(setting.key)
            if value is not None:
                found[path] = value
        return found

    def names(self, setting: SettingsKey) -> tuple[str, ...] | None:
        """Return the names that a setting lists, or None if it is not set."""
        values = self.values(setting).values()
        if not values:
            return None
        return tuple(name for value in values for name in as_names(value))

    def kept_from_the_model(self, fmt: DocumentFormat) -> dict[str, bool]:
        """Return the skills that settings hide, each with whether the user can still start it."""
        found: dict[str, bool] = {}
        for setting, stays_for_the_user in fmt.switches:
            with self.collecting(setting.file):
                for value in self.values(setting).values():
                    if isinstance(value, dict):
                        value = [name for name in value if value[name] == setting.value]
                    found |= dict.fromkeys(as_names(value), stays_for_the_user)
        return found

    def matching(self, patterns: Iterable[str]) -> tuple[str, ...]:
        return tuple(self.in_scope(matching(self.tree, patterns)))

    def in_scope(self, paths: Iterable[str]) -> list[str]:
        """Leave out the files that the job excludes, and count them as skipped."""
        if not self.scope.exclude and self.scope.only is None:
            return list(paths)
        found = []
        for path in paths:
            if self.scope.excludes(path):
                self.coverage.skipped[path] = EXCLUDED
            else:
                found.append(path)
        return found

    def still_to_read(self, paths: Iterable[str]) -> list[str]:
        """Leave out the files that were read already, and skip the personal ones."""
        found = []
        for path in self.in_scope(paths):
            if not self.with_personal_files and PRIVATE_FILE.search(path):
                self.coverage.skipped[path] = PERSONAL
            elif path not in self.coverage.mapped:
                found.append(path)
        return found

    def collecting(self, path: str) -> AbstractContextManager[None]:
        """Record an error in this file, and go on with the next."""
        return self.findings.collecting(self.tree.shown(path))

    def loss_reporter(self, path: str) -> ReportLoss:
        return self.losses.reporter(Item(path), None)
