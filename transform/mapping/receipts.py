"""What a migration remembers, if a second run would move or edit its files once more.

Most need nothing: a moved file no longer matches, and a replaced text is gone. One that shifts
headings or swaps two names cannot tell from the files that it has run.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from transform.core.diagnostics import user_error
from transform.core.models import Model
from transform.sync.units import digest

_VERSION = 1


@dataclass(slots=True)
class Receipt:
    """The files that each rule is done with. A rule that is reworded counts as a new one."""

    variables: Mapping[str, str]
    done: dict[str, set[str]] = field(default_factory=dict)

    @classmethod
    def parse(cls, content: bytes, variables: Mapping[str, str]) -> "Receipt":
        if not content:
            return cls(variables)
        try:
            stored = json.loads(content)
            if stored["version"] == _VERSION:
                return cls(variables, {key: set(paths) for key, paths in stored["done"].items()})
        except (ValueError, LookupError, TypeError, AttributeError):
            pass
        cause = "the record of this migration is damaged, or was written by a newer transform"
        raise user_error(cause, "restore it with git, or upgrade transform")

    def content(self) -> bytes:
        done = {key: sorted(paths) for key, paths in sorted(self.done.items()) if paths}
        stored = {"version": _VERSION, "done": done}
        return json.dumps(stored, indent=2, ensure_ascii=False).encode() + b"\n"

    def of(self, part: Model) -> set[str]:
        """Return the files that a part of the mapping is done with. More can be added."""
        wording = [part.model_dump(exclude_defaults=True, by_alias=True), self.variables]
        key = digest(json.dumps(wording, sort_keys=True, default=str).encode())
        return self.done.setdefault(key, set())
