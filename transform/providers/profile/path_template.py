"""Where documents stand: `folder/{name}.md`, with `{**name}` if names may hold folders."""

import re
from functools import cache
from typing import NamedTuple


class PathTemplate(NamedTuple):
    folder: str
    ending: str
    deep: bool

    def path(self, name: str, project: str = "") -> str:
        flat = name if self.deep else name.replace("/", "-")
        path = f"{self.folder}/{flat}{self.ending}"
        return f"{project}/{path}" if project else path

    @property
    def holds_folders(self) -> bool:
        return self.ending.startswith("/")

    def name(self, within: str) -> str | None:
        """The name of the document at a path inside the folder, if it is one."""
        name = within[: -len(self.ending)]
        # Skills are also filed in groups, and are written without them.
        fits = self.deep or self.holds_folders or "/" not in name
        return name if name and fits and within.lower().endswith(self.ending.lower()) else None


@cache
def path_template(place: str) -> PathTemplate:
    folder, stars, ending = re.split(r"\{(\*\*)?name\}", place)
    return PathTemplate(folder.rstrip("/"), ending, bool(stars))
