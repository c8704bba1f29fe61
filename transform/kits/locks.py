"""Read the sources from the lock files of the skills CLI, rulesync and apm."""

import posixpath
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import NamedTuple

from transform.core.diagnostics import Findings, located, user_error
from transform.core.nodes import Value
from transform.core.paths import basename
from transform.core.tree import Tree
from transform.formats import structured
from transform.kits.items import ALL, ItemId, ItemKind

_GITHUB = "github.com"
# JavaScript sorts paths by the root locale: these signs first, in this order, and case aside.
_SIGNS_IN_ORDER = {ord(sign): rank for rank, sign in enumerate(" _-,;:!?.'\"()[]{}@*/")}


class Locked(NamedTuple):
    """One source of a lock file."""

    url: str
    ref: str = ""
    folder: str = ""
    commit: str = ""
    items: tuple[str, ...] = (ALL,)
    checksums: dict[str, str] = {}  # noqa: RUF012  (it is never changed)
    """For each skill, what `is_as_installed` compares it with."""


def is_lock_file(path: str) -> bool:
    return basename(path).lower() in _READERS


def read_lock(path: str, text: str, findings: Findings) -> list[Locked]:
    """Return the sources in git. Any other gets a warning."""
    name = basename(path).lower()
    with located(path):
        lock = structured.parse("lock.yaml" if name.startswith("apm") else "lock.json", text)
    sources = []
    try:
        for source in _READERS[name](lock):
            if isinstance(source, str):
                findings.warn("unknown", f"{source} is not in git", "add it by hand", path)
            else:
                sources.append(source)
    except (AttributeError, KeyError, TypeError):
        fix = "have its tool write it anew, or add each source by its address"
        raise user_error("does not have the form of that lock file", fix, path) from None
    return sources


def is_as_installed(tree: Tree, folder: str, checksum: str) -> bool:
    """Whether nobody has edited a skill since the skills CLI put it there."""
    start = len(folder) + 1
    found = sha256()
    for path in sorted(tree.walk(folder), key=lambda each: each.lower().translate(_SIGNS_IN_ORDER)):
        found.update(path[start:].encode() + tree.read(path).data)
    return found.hexdigest() == checksum


def _skills_cli(lock: Value) -> Iterator[Locked | str]:
    checksums: dict[tuple[str, str], dict[str, str]] = {}
    for name, skill in lock["skills"].items():
        if skill.get("sourceType", "github") not in ("github", "gitlab", "git"):
            yield f'the skill "{name}"'
            continue
        source = _url(skill.get("sourceUrl") or skill["source"]), skill.get("ref") or ""
        checksums.setdefault(source, {})[name] = skill.get("computedHash", "")
    for (url, ref), skills in checksums.items():
        yield Locked(url, ref, items=_ids(ItemKind.SKILL, skills), checksums=skills)


def _rulesync(lock: Value) -> Iterator[Locked | str]:
    for key, source in lock["sources"].items():
        address, folder = key, ""
        if "://" not in key and "@" not in key:
            address, _, folder = key.removeprefix("github:").partition(":")
        items = _ids(ItemKind.SKILL, source.get("skills", {}))
        items += _ids(ItemKind.RULE, source.get("rules", {}))
        if items:
            ref = source.get("requestedRef") or ""
            yield Locked(_url(address), ref, folder, source["resolvedRef"], items)


def _apm(lock: Value) -> Iterator[Locked | str]:
    for entry in lock["dependencies"]:
        name = entry["repo_url"]
        folder = entry.get("virtual_path") or ""
        is_one_file = bool(posixpath.splitext(folder)[1])
        if not entry.get("resolved_commit") or is_one_file:
            yield posixpath.join(name, folder).rstrip("/")
            continue
        url = _url(name, entry.get("host") or _GITHUB)
        items = _ids(ItemKind.SKILL, entry.get("skill_subset") or ()) or (ALL,)
        ref = entry.get("resolved_ref") or ""
        yield Locked(url, ref, folder, entry["resolved_commit"], items)


def _ids(kind: ItemKind, names: Value) -> tuple[str, ...]:
    return tuple(str(ItemId(kind, name)) for name in names)


def _url(address: str, host: str = _GITHUB) -> str:
    if ":" in address:
        return address
    has_host = "." in address.partition("/")[0]
    return f"https://{address}" if has_host else f"https://{host}/{address}"


_READERS: dict[str, Callable[[Value], Iterator[Locked | str]]] = {
    "skills-lock.json": _skills_cli,
    "rulesync.lock": _rulesync,
    "apm.lock": _apm,
    "apm.lock.yaml": _apm,
}
