"""Read source files, and present them to steps and templates."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any

from transform.core.captures import unambiguous
from transform.core.diagnostics import Findings, located
from transform.core.nodes import Value
from transform.core.paths import basename, parent, without_suffix
from transform.core.patterns import pattern
from transform.core.tree import Tree
from transform.formats import markdown, structured
from transform.formats.edits import KeyPath
from transform.formats.front_matter import Meta, Page
from transform.formats.front_matter_syntax import find_head, refuse_unclosed_head
from transform.formats.text import decode
from transform.mapping import shapes
from transform.mapping.titles import title_of

Values = dict[str, Any]
"""The variables of a template, by name."""

SOURCE_PATH = "source file"
"""The key of a source file's path in its values. With its space, no variable can shadow it."""

# Markdown would take this for a heading that is underlined.
_LACKS_ITS_OPENING_LINE = re.compile(
    r"(?=name:|description:|title:)(?:[\w-]+: .*\n(?:[ \t].*\n)*){2,}---[ \t]*\n"
)


def page_of(path: str, text: str) -> Page:
    """Split a text into front matter and body. Only Markdown has front matter."""
    if not markdown.is_markdown(path):
        return Page("", text)
    if head := find_head(path, text):
        return Page(head, text[len(head) :])
    if _LACKS_ITS_OPENING_LINE.match(text):
        return Page.split(f"---\n{text}")
    return Page.split(text)


def meta_of(path: str, page: Page) -> Meta:
    """Return the values of a page's front matter. One that never closes is an error."""
    if not page.head and markdown.is_markdown(path):
        refuse_unclosed_head(path, page.body)
    return page.meta()


def path_values(path: str) -> Values:
    """Return the variables that every source file gets from its path."""
    filename = basename(path)
    return {
        SOURCE_PATH: path,
        "path": path,
        "folder": parent(path),
        "filename": filename,
        "stem": without_suffix(filename),
    }


class SourceFile:
    """A source file is what a template gets as `file`, and as each of `files`.

    Jinja falls back on `__getitem__`, so the file's captures read as attributes too. A new
    public attribute would hide the capture of that name.
    """

    def __init__(
        self, documents: "Documents", values: Values, read: Callable[[], str], to: str | None
    ) -> None:
        self.path: str = values[SOURCE_PATH]
        self.to = to
        """The path that the mapping gives this file, or None."""
        self._documents = documents
        self._values = values
        self._read = read
        self._shown = documents.shown(self.path)

    def __getitem__(self, name: str) -> Any:
        return unambiguous(self._values[name])

    @cached_property
    def text(self) -> str:
        with located(self._shown):
            return self._read()

    @cached_property
    def body(self) -> str:
        return page_of(self.path, self.text).body

    @cached_property
    def meta(self) -> Meta:
        with located(self._shown):
            return meta_of(self.path, page_of(self.path, self.text))

    @cached_property
    def title(self) -> str:
        """Return the front matter's title, or else that of the text, or else the file's stem."""
        if title := self.meta.get("title"):
            return str(title)
        return title_of(self.body) or str(self["stem"])

    @cached_property
    def data(self) -> Value:
        """Return the value of a JSON, TOML or YAML file."""
        return self._documents.parse(self.path, self.text)

    def line(self, *keys: str | int) -> int:
        """Return the line of a key in the data or in the front matter."""
        if structured.is_structured(self.path):
            return _line_of_key(self.path, self.text, keys)
        return page_of(self.path, self.text).line_of(str(keys[0]))


class Documents:
    """Reads the files of a source, and checks their data against the mapping's shapes."""

    def __init__(self, source: Tree, shapes_by_glob: Mapping[str, Value]) -> None:
        self._source = source
        self._shapes = [(pattern(glob), shape) for glob, shape in shapes_by_glob.items()]

    def shown(self, path: str) -> str:
        return self._source.shown(path)

    def file(
        self, values: Values, read: Callable[[], str] | None = None, to: str | None = None
    ) -> SourceFile:
        """Return the file that `values` describe. `read` may give it another text than its own."""
        if read is None:
            read = partial(self.read, values[SOURCE_PATH])
        return SourceFile(self, values, read, to)

    def read(self, path: str) -> str:
        with located(self.shown(path)):
            return decode(self._source.read(path).data)

    def parse(self, path: str, text: str) -> Value:
        """Return the data of a JSON, TOML or YAML file, in the shape that is declared for it."""
        with located(self.shown(path)):
            value = structured.parse(path, text)
        shape = self._shape_of(path)
        if shape is None:
            return value

        value, mismatches = shapes.conform(value, shape)
        findings = Findings()
        for mismatch in mismatches:
            line = _line_of_key(path, text, mismatch.keys)
            findings.error(mismatch.cause, mismatch.fix, self.shown(path), line)
        findings.raise_errors()
        return value

    def empty_data(self, path: str) -> Value:
        """Return the data that stands in for a missing file."""
        return shapes.empty(self._shape_of(path) or {})

    def _shape_of(self, path: str) -> Value:
        for glob, shape in self._shapes:
            if glob.match(path) is not None:
                return shape
        return None


def _line_of_key(path: str, text: str, keys: KeyPath) -> int:
    root = structured.locate(path, text)
    return root.at(keys).line if root else 0
