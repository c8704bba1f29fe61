"""Where the running transform was installed from, as a GitHub workflow names an action."""

import json
import re

from transform.core.diagnostics import user_error

INSTALLED = "transform@installed"
"""A variable with this value gets OWNER/REPO@COMMIT in its place."""

_ON_GITHUB = re.compile(
    r"\w+://(?:[^/]*@)?(?:\w+\.)?github\.com(?::\d+)?/(?P<name>[\w-]+/[\w.-]+?)(?:\.git)?/?",
    re.IGNORECASE,
)


def installed_action(variable: str) -> str:
    """Return OWNER/REPO@COMMIT, from the record that pip and uv keep of a git install."""
    from importlib.metadata import distribution  # it is slow to import

    origin = json.loads(distribution("agent-transform").read_text("direct_url.json") or "{}")
    repository = _ON_GITHUB.fullmatch(origin.get("url", ""))
    commit = origin.get("vcs_info", {}).get("commit_id")
    if not repository or not commit:
        cause = "transform was not installed from GitHub, so its repository and commit are unknown"
        fix = (
            'install it with "pip install --force-reinstall git+https://github.com/OWNER/REPO",'
            f" or pass --var {variable}=OWNER/REPO@COMMIT"
        )
        raise user_error(cause, fix)
    folder = origin.get("subdirectory", "")
    return f"{repository['name']}/{folder}".rstrip("/") + f"@{commit}"
