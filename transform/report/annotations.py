"""The syntax of the workflow commands with which GitHub Actions annotates a file."""

import os
from typing import Literal, NamedTuple

from transform.core.git import git_root
from transform.core.paths import inside
from transform.report.terminal import escape_unsafe

Level = Literal["error", "warning", "notice"]

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


class Annotation(NamedTuple):
    level: Level
    title: str
    message: str
    path: str = ""
    """The path is relative to the target."""
    line: int = 0

    def workflow_command(self, target: str) -> str:
        """Return the line to print. A file outside the repository is named in the message."""
        properties = {}
        message = self.message
        if self.path:
            path_from_root = _path_in_repository(target, self.path)
            if path_from_root:
                properties["file"] = path_from_root
                properties["line"] = str(self.line or 1)
            elif self.line:
                message = f"{self.path}:{self.line}: {message}"
            else:
                message = f"{self.path}: {message}"
        properties["title"] = self.title

        assignments = ",".join(
            f"{name}={escape_unsafe(value).translate(_PROPERTY_ESCAPES)}"
            for name, value in properties.items()
        )
        message = escape_unsafe(message).translate(_MESSAGE_ESCAPES)
        return f"::{self.level} {assignments}::{message}\n"


def _path_in_repository(target: str, path: str) -> str | None:
    """Return a file's path from the git root, or None if the repository has no such file."""
    location = os.path.normpath(os.path.join(target, path))
    if not os.path.isfile(location):
        return None
    return inside(git_root(target) or target, location)
