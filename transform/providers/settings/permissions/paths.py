"""Patterns for paths.

A neutral one starts with `/` for the project, `~/` for the home folder, or `//`. In it `*` stays
within a name, and `**` crosses folders.
"""

import re

from transform.core.lazy_regex import lazy_regex
from transform.providers.settings.path_globs import may_be_a_folder, to_loose_globs
from transform.providers.settings.permissions.model import (
    ABSOLUTE,
    HOME,
    PROJECT,
    Fit,
    PermissionFormat,
    Spelling,
    Verdict,
)

_STARTS = {"absolute": ABSOLUTE, "home": HOME, "project": PROJECT}
_MOST_LOOSE_STARS = 4
_SAME_IF_LOOSE = lazy_regex(r"[^*?]*|(?:[^*?]+/)?\*\*(?:/\*[^*?/]*)?|\*\*/[^*?]+(?:/\*\*)?")


def spell(pattern: str, verdict: Verdict, fmt: PermissionFormat) -> Spelling | None:
    anchor = next(name for name, start in _STARTS.items() if pattern.startswith(start))
    prefix = {str(name): text for name, text in fmt.anchors.items()}.get(anchor)
    glob = pattern.removeprefix(_STARTS[anchor])
    if prefix is None or (fmt.paths != "gitignore" and not set("[{!").isdisjoint(glob)):
        return None
    if fmt.paths == "loose":
        line = glob if glob.startswith("**/") else f"/{glob}"
        fit = Fit.SAME if _SAME_IF_LOOSE.fullmatch(glob) else Fit.WIDER
        return Spelling([re.sub(r"\*+", "*", each) for each in to_loose_globs(line)], fit)
    if fmt.paths == "plain":
        path = glob.removesuffix("/**")
        # Closing a path in a folder that some machine lacks would keep a sandbox from starting.
        is_safe = not prefix or "/" not in path
        return Spelling([prefix + path]) if is_safe and set("*?").isdisjoint(path) else None
    if fmt.paths == "glob" and verdict is not Verdict.ALLOW and may_be_a_folder(glob):
        return Spelling([prefix + glob, f"{prefix}{glob}/**"])
    return Spelling([prefix + glob])


def understand(text: str, verdict: Verdict, fmt: PermissionFormat) -> list[str]:
    """Return the neutral patterns for one of an agent's, if it has any."""
    text = text.strip()
    if text.startswith("!") or ".." in text.split("/"):
        return []
    if text.endswith("/"):
        text += "**"
    globs = _from_loose(text) if fmt.paths == "loose" else [text]
    return [_anchored(glob, verdict, fmt) for glob in globs]


def _from_loose(text: str) -> list[str]:
    """Return globs that together match what this does, where each `*` may cross folders."""
    first, *pieces = re.split(r"\*+", text)
    if len(pieces) > _MOST_LOOSE_STARS:
        return []
    globs = [first]
    for piece in pieces:
        stars = ["**/*"] if f"/{globs[0]}".endswith("/") else ["*", "*/**/*"]
        globs = [glob + star + piece for glob in globs for star in stars]
    return [re.sub(r"\*\*/\*$", "**", glob) for glob in globs]


def _anchored(text: str, verdict: Verdict, fmt: PermissionFormat) -> str:
    absolute = fmt.anchors.get("absolute", "/")
    if text.startswith(absolute):
        return ABSOLUTE + text.removeprefix(absolute)
    if text.startswith((HOME, PROJECT)):
        return text
    if text.startswith("./"):
        return text.removeprefix(".")
    name = text if verdict is Verdict.ALLOW else text.removesuffix("/**")
    is_at_any_depth = fmt.paths == "gitignore" and "/" not in name and name != "**"
    return f"/**/{text}" if is_at_any_depth else f"/{text}"
