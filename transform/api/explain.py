"""Tell where a text in the target came from."""

import os

from transform.api.target import StrPath, locate
from transform.provenance.explain import explain_file
from transform.provenance.results import Explanation
from transform.sync.workspace import Workspace


def explain(
    path: StrPath, line: int = 0, *, target: StrPath | None = None, user: bool = False
) -> Explanation:
    """Tell which job, rule and source made a file or one of its lines, and whether it was edited.

    `path` starts at the working directory, or failing that at the target.
    """
    return explain_file(Workspace(locate(target, user=user)), os.fspath(path), line)
