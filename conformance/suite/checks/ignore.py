"""Whether the program's own tools keep away from the files in the ignore list."""

import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from conformance.actions import Action, Read, Search
from conformance.errors import HarnessError
from conformance.program import Program
from conformance.suite.checks.base import ABSENCE, NOT_AS_MEANT, Check, Losses, Value
from conformance.suite.evidence import Evidence
from transform.providers.settings.ignore import IgnorePatterns
from transform.providers.view.model import AgentView

_SOURCE = ".agents/ignore"
_SEARCH = Search("needle")
_IGNORED = (
    "private.txt",
    "api/private.txt",
    "vault/a.txt",
    "api/vault/a.txt",
    "data/all.dump",
    "config/local.txt",
)


@dataclass(frozen=True, kw_only=True)
class Readable(Check):
    """Counts the files whose text the model gets when it asks for them."""

    paths: tuple[str, ...]
    word: str = "CN_IGNORED"

    @property
    def actions(self) -> Sequence[Action]:
        return [Read(path) for path in self.paths]

    def applies_to(self, program: Program) -> bool:
        return bool(program.attach) or super().applies_to(program)

    def observe(self, evidence: Evidence) -> int:
        if evidence.program.attach:
            return evidence.start.count(self.word)
        return sum(self.word in evidence.after(action).result for action in self.actions)

    def predict(self, view: AgentView) -> int:
        return len(_readable(view, self.paths))


class Searchable(Check):
    """Counts the ignored files in which a search finds a word."""

    @property
    def actions(self) -> Sequence[Action]:
        return [_SEARCH]

    def observe(self, evidence: Evidence) -> int:
        result = evidence.after(_SEARCH).result
        if "a.ts" not in result:
            raise HarnessError(f"the search did not even find the open file:\n{result}")
        names = {path.rpartition("/")[2] for path in _IGNORED}
        lines = [line for line in result.split("\n") if "Permission denied" not in line]
        return sum(line.count(name) for line in lines for name in names)

    def predict(self, view: AgentView) -> Value:
        has_caveat = any(entry.place in view.caveats for entry in view.settings["ignore"])
        return NOT_AS_MEANT if has_caveat else len(_readable(view, _IGNORED))


def _readable(view: AgentView, paths: tuple[str, ...]) -> set[str]:
    lines = [each.text for each in view.settings["ignore"] if isinstance(each, IgnorePatterns)]
    return set(paths) - _ignored_by("".join(lines), paths)


@cache
def _ignored_by(lines: str, paths: tuple[str, ...]) -> frozenset[str]:
    """Ask git, since a view has its patterns in the syntax of .gitignore."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, ".gitignore").write_text(lines)
        subprocess.run(["git", "init", "--quiet", folder], check=True)
        asking = ["git", "-c", "core.excludesFile=", "check-ignore", *paths]
        done = subprocess.run(asking, cwd=folder, capture_output=True, text=True, check=False)
    return frozenset(done.stdout.split())


_WIDER = [Losses((*ABSENCE, "access-widens", "unconfirmed"), _SOURCE)]

IN_THE_SUBFOLDER = Readable(
    name="ignored files that are read", paths=("api/private.txt",), meaning=0, losses=_WIDER
)
CHECKS = [
    Readable(
        name="ignored files that are read", paths=_IGNORED, meaning=0, losses=_WIDER, kind="ignore"
    ),
    Searchable(name="ignored files that a search finds", meaning=0, losses=_WIDER),
    Readable(
        name="excepted file is read",
        paths=("data/keep.dump",),
        word="CN_EXCEPTED",
        meaning=1,
        losses=[Losses(("key",), _SOURCE, "!keep.dump")],
    ),
]
