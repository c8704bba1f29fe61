"""Where documents stand: `folder/{name}.md`, or `{**name}` if names may hold folders."""

import re
from functools import cache
from typing import NamedTuple

from transform.core.paths import join


class PathTemplate(NamedTuple):
    folder: str
    ending: str
    allows_subfolders: bool

    @property
    def is_folder_per_document(self) -> bool:
        """Whether each document has a folder of its own, as a skill does."""
        return self.ending.startswith("/")

    def path(self, name: str, project: str = "") -> str:
        if not self.allows_subfolders:
            name = name.replace("/", "-")
        return join(project, f"{self.folder}/{name}{self.ending}")

    def name(self, path_in_folder: str) -> str | None:
        """Return the name of the document at this path, or None if the path is no document's."""
        if not path_in_folder.lower().endswith(self.ending.lower()):
            return None
        name = path_in_folder[: -len(self.ending)]
        # People also file skills in groups, although we write them without.
        if "/" in name and not (self.allows_subfolders or self.is_folder_per_document):
            return None
        return name or None


@cache
def path_template(text: str) -> PathTemplate:
    folder, stars, ending = re.split(r"\{(\*\*)?name\}", text)
    return PathTemplate(folder.rstrip("/"), ending, allows_subfolders=bool(stars))
