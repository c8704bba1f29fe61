"""Decide which source files a mapping leaves behind on purpose."""

from typing import NamedTuple

from transform.core.patterns import Pattern, pattern
from transform.core.secrets import PRIVATE_FILE
from transform.mapping.declared import LoadedMapping
from transform.sync.units import Inputs

_PRIVATE_REASON = "holds private settings; --allow-secrets copies it"


class _SkipPattern(NamedTuple):
    glob: Pattern
    reason: str
    mapping_file: str


class SkipList:
    """The skip list holds the mapping's `skip` entries, and the files with private settings."""

    def __init__(self, mapping: LoadedMapping, inputs: Inputs) -> None:
        self._allow_secrets = inputs.allow_secrets
        self._patterns: list[_SkipPattern] = []
        for skip in mapping.skips:
            with inputs.findings.collecting(skip.file, skip.line("path")):
                for glob in skip.value.path:
                    self._patterns.append(_SkipPattern(pattern(glob), skip.value.why, skip.file))

    def reason(self, path: str, named_in: str = "") -> str:
        """Return why a file is skipped, or "" if it is not.

        `named_in` is the mapping file of a rule that names this very path. Such a rule outranks
        the wildcards that the same mapping file skips.
        """
        if not self._allow_secrets and PRIVATE_FILE.search(path):
            return _PRIVATE_REASON
        for skip in self._patterns:
            is_outranked = skip.mapping_file == named_in and skip.glob.regex is not None
            if not is_outranked and skip.glob.match(path) is not None:
                return skip.reason
        return ""

    def covers(self, path: str) -> bool:
        """Tell whether the path is a skipped file, or a folder whose files are all skipped."""
        return bool(self.reason(path) or self.reason(f"{path}/*"))
