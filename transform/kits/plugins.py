"""Find the plugins of a repository, through its marketplace or its own manifest."""

import posixpath
import re
from typing import NamedTuple

from transform.core.diagnostics import located
from transform.core.models import listed
from transform.core.nodes import Value
from transform.core.paths import basename, join, parent
from transform.core.tree import Tree
from transform.formats import structured
from transform.formats.text import decode
from transform.providers.profile.schema import DocumentKind
from transform.providers.read.context import Reading

PLUGIN_PROFILE = "claude-plugin"
PLUGIN_ROOT = "CLAUDE_PLUGIN_ROOT"
"""The variable for a plugin's folder. It is not set for what stands in a project."""
PLUGIN_FOLDER = "__plugin__"
"""What stands for that folder, below the project's, until its copy has a place."""
_ROOT_VARIABLE = re.compile(rf"\$(?:{PLUGIN_ROOT}\b|\{{{PLUGIN_ROOT}\}})")
_MARKETPLACE = ".claude-plugin/marketplace.json"
_MANIFEST = ".claude-plugin/plugin.json"
_KEYS = {"commands": DocumentKind.COMMAND, "agents": DocumentKind.SUBAGENT}


class Plugin(NamedTuple):
    name: str
    folder: str
    skill_folders: tuple[str, ...]
    other_paths: dict[DocumentKind, list[str]]
    """The path templates that its manifest adds for commands and subagents, from its folder."""


class PluginReading(Reading):
    """The profile takes a plugin's folder for the project's. A kit has to tell the two apart."""

    def text(self, path: str) -> str:
        text = super().text(path)
        if not structured.is_structured(path):
            return text
        return _ROOT_VARIABLE.sub(f"${{{PLUGIN_ROOT}}}/{PLUGIN_FOLDER}", text)


def find_plugins(tree: Tree) -> list[Plugin]:
    """Return the plugins whose files are in this tree. A marketplace may list others too."""
    marketplace = _manifest(tree, _MARKETPLACE)
    start = _table(marketplace.get("metadata")).get("pluginRoot", "")
    plugins = []
    for entry in map(_table, listed(marketplace.get("plugins"))):
        source = entry.get("source")
        folder = _folder(tree, str(start), source)
        if folder is None:
            folder = _folder(tree, "", source)
        if folder is not None:
            plugins.append(_plugin(tree, folder, entry))
    if tree.has(_MANIFEST) and all(plugin.folder for plugin in plugins):
        plugins.insert(0, _plugin(tree, "", {}))
    return plugins


def _plugin(tree: Tree, folder: str, entry: dict[str, Value]) -> Plugin:
    keys = _manifest(tree, join(folder, _MANIFEST)) | entry
    folders = [_folder(tree, folder, path) for path in [*listed(keys.get("skills")), "skills"]]
    skill_folders = tuple(each for each in folders if each is not None)
    other_paths = {
        kind: [_template(path) for path in listed(keys.get(key)) if isinstance(path, str)]
        for key, kind in _KEYS.items()
    }
    return Plugin(str(keys.get("name") or basename(folder)), folder, skill_folders, other_paths)


def _template(path: str) -> str:
    """A manifest names folders or files. A file stands for those beside it too."""
    normal = posixpath.normpath(path)
    return f"{parent(normal)}/{{name}}.md" if normal.endswith(".md") else f"{normal}/{{**name}}.md"


def _manifest(tree: Tree, path: str) -> dict[str, Value]:
    found = tree.find(path)
    if found is None:
        return {}
    with located(tree.shown(found)):
        return _table(structured.parse(path, decode(tree.read(found).data)))


def _folder(tree: Tree, start: str, path: Value) -> str | None:
    """Return the folder of the tree that a manifest names, or None if there is none."""
    if not isinstance(path, str):
        return None
    normal = posixpath.normpath(posixpath.join(start, path))
    return "" if normal == "." else tree.folder(normal)


def _table(value: Value) -> dict[str, Value]:
    return value if isinstance(value, dict) else {}
