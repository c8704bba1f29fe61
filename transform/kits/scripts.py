"""The files that a kit's servers and hooks run. They come along, and the commands follow them."""

import re
from collections.abc import Iterable
from dataclasses import replace

from transform.core.nodes import Value
from transform.core.paths import join, parent
from transform.core.tree import Tree
from transform.kits.plugins import PLUGIN_FOLDER
from transform.providers.model import PROJECT_DIR, Entry
from transform.providers.settings.base import KeyedEntry

_ROOT = rf"(?P<root>\$(?:{PROJECT_DIR}|\{{{PROJECT_DIR}\}}))(?P<quote>\"?)/"
_START_OF_A_WORD = r"(?<![\w/.$}-])(?:\./)?"
_MENTION = re.compile(rf"(?:{_ROOT}|{_START_OF_A_WORD})(?P<path>[\w./-]+)")
_COMMAND_KEYS = "command", "args", "cwd", "env"


class Scripts:
    def __init__(self, source: Tree, folder: str, destination: str, *, in_home: bool) -> None:
        """`folder` is where the source's commands start, and `destination` its copy."""
        self.copies: dict[str, str] = {}
        """The path in the target for each file of the source that is needed."""
        self._source = source
        self._folder = folder
        self._destination = destination
        self._in_home = in_home

    def moved(self, entry: Entry) -> Entry:
        if not isinstance(entry, KeyedEntry):
            return entry
        commands = {key: entry.fields[key] for key in _COMMAND_KEYS if key in entry.fields}
        return replace(entry, fields=entry.fields | self._value(commands))

    def _value(self, value: Value) -> Value:
        if isinstance(value, dict):
            return {key: self._value(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self._value(each) for each in value]
        return _MENTION.sub(self._mention, value) if isinstance(value, str) else value

    def _mention(self, mention: re.Match[str]) -> str:
        first, _, rest = mention["path"].partition("/")
        script = self._source.spelling(join(self._folder, mention["path"]))
        if first == PLUGIN_FOLDER:  # its programs may use any file of the plugin
            path = rest
            self._take(
                each for each in self._source.walk(self._folder) if not self._is_hidden(each)
            )
        elif "/" in mention[0] and self._source.has(script, folders=False):
            path = mention["path"]
            self._take(self._source.walk(parent(script)) if rest else [script])
        else:
            return mention[0]  # a bare name, such as package.json, is the project's file
        root = "${HOME}" if self._in_home else mention["root"]
        start = f"{root}{mention['quote'] or ''}/" if root else ""
        return start + join(self._destination, path)

    def _is_hidden(self, path: str) -> bool:
        return self._inner(path).startswith(".")

    def _inner(self, path: str) -> str:
        return path[len(self._folder) :].lstrip("/")

    def _take(self, paths: Iterable[str]) -> None:
        for path in sorted(paths):
            self.copies[path] = join(self._destination, self._inner(path))
