"""Ranges of versions, for the tags of a source and for transform itself."""

import re
from collections.abc import Iterable
from contextlib import suppress

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion, Version

from transform.core.diagnostics import user_error

_SHORTHAND = re.compile(r"([~^])v?(\d+(?:\.\d+){0,2})")


def newest_tag(tags: Iterable[str], wanted: str) -> str | None:
    """Return the tag with the highest version in a range. Pre-releases do not count."""
    allowed = _range(wanted)
    versions = {}
    for tag in tags:
        with suppress(InvalidVersion):
            versions[Version(tag)] = tag
    newest = max(allowed.filter(versions, prereleases=False), default=None)
    return versions[newest] if newest else None


def refuse_older_program(needed: str) -> None:
    from importlib.metadata import version  # it is slow to import

    installed = version("agent-transform")
    try:
        is_older = Version(installed) < Version(needed)
    except InvalidVersion:
        raise user_error(f'"{needed}" is not a version', "write one such as 0.2") from None
    if is_older:
        cause = f"needs transform {needed} or later, and this is {installed}"
        raise user_error(cause, "upgrade transform")


def _range(text: str) -> SpecifierSet:
    """Take Python's spellings of a range, and npm's `^1.2` and `~1.2`."""
    if shorthand := _SHORTHAND.fullmatch(text):
        sign, least = shorthand.groups()
        numbers = least.split(".")
        # A caret fixes all up to the first number that is not zero.
        leading_zeros = len(least) - len(least.lstrip("0."))
        fixed = 2 if sign == "~" else least[:leading_zeros].count(".") + 1
        text = f">={least},=={'.'.join(numbers[:fixed])}.*"
    try:
        return SpecifierSet(text)
    except InvalidSpecifier:
        fix = 'write one such as "^1.2" or ">=1.2,<2"'
        raise user_error(f'"{text}" is not a range of versions', fix) from None
