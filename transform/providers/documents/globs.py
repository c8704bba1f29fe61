"""The patterns that scope a rule."""

import re

from transform.core.diagnostics import user_error
from transform.core.nodes import Value

EVERYTHING = frozenset({"**", "**/*"})
_MOST = 1000
_BRACKETED = re.compile(r"\[(?![\w!^-]+\].).*\]")  # and not a glob such as [Mm]akefile.[ch]
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")


def parsed(value: Value) -> tuple[str, ...]:
    """From a list, a comma list, or a list in brackets that is not valid YAML."""
    if value is None:
        return ()
    if isinstance(value, dict):
        raise user_error("the globs are a mapping of keys", "write a list of patterns")
    if isinstance(value, str) and _BRACKETED.fullmatch(value):
        value = value[1:-1]
    found = (
        glob.strip().strip("\"'")
        for entry in (value if isinstance(value, list) else [value])
        if entry is not None
        for glob in _split(str(entry))
    )
    return tuple(dict.fromkeys(filter(None, found)))


def _split(text: str) -> list[str]:
    """At the commas outside braces."""
    if "{" not in text:
        return text.split(",")
    globs: list[list[str]] = []
    depth = 0
    for piece in text.split(","):
        if depth <= 0:
            globs.append([])
            depth = 0
        globs[-1].append(piece)
        depth += piece.count("{") - piece.count("}")
    return [",".join(pieces) for pieces in globs]


def expanded(globs: tuple[str, ...]) -> list[str]:
    """Without braces, for agents that split at every comma."""
    if "{" not in "".join(globs):
        return list(globs)
    done: dict[str, None] = {}
    pending, steps = list(reversed(globs)), 0
    while pending:
        glob = pending.pop()
        if "{" not in glob or not (braces := _BRACES.search(glob)):
            done[glob] = None
            continue
        choices = braces[1].split(",")
        if (steps := steps + len(choices) - 1) >= _MOST:
            raise user_error(
                f"the globs expand to more than {_MOST:,} patterns", "use fewer braces"
            )
        before, after = glob[: braces.start()], glob[braces.end() :]
        pending += (before + choice.strip() + after for choice in reversed(choices))
    return list(done)


def hoisted(globs: tuple[str, ...], folder: str) -> tuple[str, ...]:
    """A nested project's globs, as seen from the root."""
    base = re.sub(r"[\[\]*?{}]", r"\\\g<0>", folder)
    return tuple(
        f"{'!' * glob.startswith('!')}{base}/{glob.lstrip('!').removeprefix('./').lstrip('/')}"
        for glob in globs
    )
