"""The tree that one provider's files are read from, and what became of each file."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from transform.core.diagnostics import Findings
from transform.core.secrets import PRIVATE_FILE
from transform.core.tree import Tree
from transform.formats.text import decode
from transform.providers.discover import matching
from transform.providers.losses import Losses
from transform.providers.profile.schema import Profile
from transform.providers.profiles import Profiles
from transform.sync.units import Coverage

PERSONAL = "one person's settings"


@dataclass
class Reading:
    profile: Profile
    profiles: Profiles
    tree: Tree
    findings: Findings = field(default_factory=Findings)
    losses: Losses = field(default_factory=Losses)
    with_personal_files: bool = False
    """Whether files such as `*.local.md` are read too."""
    coverage: Coverage = field(default_factory=Coverage)
    encountered: set[str] = field(default_factory=set)
    """The files in the provider's folders. Those that nothing reads are listed as unmapped."""

    def text(self, path: str) -> str:
        """Read a file, and count it as mapped."""
        self.coverage.mapped.add(path)
        return decode(self.tree.read(path).data)

    def matching(self, patterns: Iterable[str]) -> tuple[str, ...]:
        return matching(self.tree, patterns)

    def still_to_read(self, paths: Iterable[str]) -> list[str]:
        """Leave out the files that were read already, and skip the personal ones."""
        found = []
        for path in paths:
            if not self.with_personal_files and PRIVATE_FILE.search(path):
                self.coverage.skipped[path] = PERSONAL
            elif path not in self.coverage.mapped:
                found.append(path)
        return found

    def collecting(self, path: str) -> AbstractContextManager[None]:
        """Record an error in this file, and go on with the next."""
        return self.findings.collecting(self.tree.shown(path))
