"""The Accounted guard: each file and key of a provider is converted, or else it is listed.

The readers note what they have understood. This module knows nothing of any format, and reports
all the rest. So a file or key that a vendor adds tomorrow is listed too.
"""

import posixpath
from collections.abc import Iterator

from transform.core.lazy_regex import lazy_regex
from transform.core.nodes import Value
from transform.core.paths import basename, join
from transform.core.tree import Tree
from transform.providers.losses import short_list
from transform.providers.model import AgentConfig
from transform.providers.profile.tiers import Tier
from transform.providers.profiles import OWN_PROFILES
from transform.providers.read.context import CLUTTER, LINKED, NOT_FOR_AN_AGENT, Reading
from transform.providers.values import as_names, dotted
from transform.sync.target import KIT_FILES, OVERLAY
from transform.sync.units import item_identity

_KeyPath = tuple[str, ...]

_HEADER_KEYS = "$schema", "$comment", "version", "description"
_MENTIONED_PATH = lazy_regex(r"(?<![\w.-])[\w.-]+(?:/[\w.-]+)+")


def report_unread(reading: Reading, config: AgentConfig, projects: list[str], target: Tree) -> None:
    """Report the keys and files that were not read, and list those files as unmapped."""
    for path in reading.matching(reading.profile.unread):
        with reading.collecting(path):
            reading.settings(path)
    with_errors = {error.file for error in reading.findings.errors}
    for path, consumed in reading.consumed.items():
        if reading.tree.shown(path) not in with_errors:
            _report_keys(reading, path, consumed)

    coverage = reading.coverage
    files = _files_in_its_folders(reading, projects)
    if reading.profiles.tier is Tier.PROJECT:
        files = (path for path in files if not _is_in_the_overlay(path, reading.tree))
    found = reading.still_to_read(path for path in files if not path.startswith(f"{KIT_FILES}/"))
    unread = {*coverage.unmapped, *found} - coverage.mapped - coverage.skipped.keys()
    unread = {path for path in unread if reading.tree.shown(path) not in with_errors}
    coverage.skipped |= _harmless(reading, config, unread, target)
    coverage.unmapped = sorted(unread - coverage.skipped.keys())
    for path in coverage.unmapped:
        cause = "the file has no neutral form, or a name that no agent loads"
        reading.loss_reporter(path)("unread", cause, "it stays behind")


def _is_in_the_overlay(path: str, tree: Tree) -> bool:
    return path.startswith(f"{OVERLAY}/") and path not in tree.checkout.gitignore.tracked


def _report_keys(reading: Reading, path: str, consumed: set[_KeyPath]) -> None:
    if () in consumed:
        return
    consumed = consumed | {(key,) for key in _HEADER_KEYS}
    holders = {keys[:depth] for keys in consumed for depth in range(len(keys))}
    unread = [
        keys
        for keys, value in _rest(reading.settings(path), (), consumed, holders)
        if value not in (None, [], {}) and not _names_what_was_read(reading, value)
    ]
    if unread:
        cause = f"{short_list(map(dotted, unread))} has no neutral form"
        names = [".".join(keys) for keys in unread]
        reading.loss_reporter(path)("unread", cause, "those keys stay behind", names)


def _rest(
    value: Value, keys: _KeyPath, consumed: set[_KeyPath], holders: set[_KeyPath]
) -> Iterator[tuple[_KeyPath, Value]]:
    """Yield the largest parts of a value of which nothing was understood, each with its keys."""
    if keys in consumed:
        return
    if keys not in holders:
        yield keys, value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _rest(inner, (*keys, key), consumed, holders)
    elif isinstance(value, list):
        yield keys, [item for item in value if (*keys, item_identity(item)) not in consumed]
    else:
        yield keys, value


def _names_what_was_read(reading: Reading, value: Value) -> bool:
    """Whether a value only points to files and folders that were read anyway."""
    names = as_names(value) if isinstance(value, str | list) else ()
    for name in names:
        prefix = posixpath.normpath(name) + "/"
        if not any(f"{path}/".startswith(prefix) for path in reading.coverage.mapped):
            return False
    return bool(names)


def _files_in_its_folders(reading: Reading, projects: list[str]) -> Iterator[str]:
    tree, profile = reading.tree, reading.profile
    for project in projects:
        for name in (*profile.signs, *profile.folders):
            path = join(project, name)
            if folder := tree.folder(path):
                yield from tree.walk(folder)
            elif tree.has(path, folders=False):
                yield tree.find(path) or path


def _harmless(
    reading: Reading, config: AgentConfig, paths: set[str], target: Tree
) -> dict[str, str]:
    """Return those of the unread files that no other agent misses, each with the reason."""
    if not paths:
        return {}
    tree = reading.tree
    ignored = tree.ignored(paths)
    read = {tree.locate(path) for path in reading.coverage.mapped}
    mentioned = _mentioned_files(config)
    reasons = {}
    for path in paths:
        if path in ignored:
            reasons[path] = "git ignores it"
        elif basename(path).lower() in CLUTTER or path.startswith(f"{OWN_PROFILES}/"):
            reasons[path] = NOT_FOR_AN_AGENT
        elif tree.locate(path) in read:
            reasons[path] = LINKED
        elif _folder_and_name(path) in mentioned and target.has(path):
            reasons[path] = "what is converted refers to it"
    return reasons


def _mentioned_files(config: AgentConfig) -> set[str]:
    texts = [text.body for text in config.instructions]
    texts += [document.body for document in config.documents]
    for entries in config.settings.values():
        texts += [str(entry.command_line) for entry in entries]
    mentions = _MENTIONED_PATH.findall("\n".join(texts))
    return {_folder_and_name(mention.rstrip(".")) for mention in mentions}


def _folder_and_name(path: str) -> str:
    """Return the end of a path, which is the same from wherever a text refers to the file."""
    return "/".join(path.split("/")[-2:])
