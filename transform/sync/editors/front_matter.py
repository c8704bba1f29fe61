"""Edit the keys that we own in the front matter of a Markdown file of the user's."""

import json

from transform.core.files import File
from transform.formats.front_matter import Page
from transform.formats.text import Text
from transform.sync.editors.base import Scaffolds
from transform.sync.editors.keys import KeyEditor


class FrontMatterEditor(KeyEditor):
    """This editor has the values edited as JSON, and then splices in those that changed."""

    def __init__(self, file: File | None, scaffolds: Scaffolds) -> None:
        self._markdown_file = file
        self._text = Text.decode(file.data) if file else Text()
        self._page = Page.split(self._text.content)
        values = json.dumps(self._page.meta(), default=str).encode()
        super().__init__("front-matter.json", File(values, file.mode) if file else None, scaffolds)

    def result(self) -> File | None:
        edited = super().result()
        if edited == self._file:
            return self._markdown_file

        old = self._original_value
        new = json.loads(edited.data) if edited else {}
        changed = {key: value for key, value in new.items() if key not in old or old[key] != value}
        page = self._page.edited(changed, drop=old.keys() - new.keys())
        if edited is None and not page.text.strip():
            return None
        mode = self._markdown_file.mode if self._markdown_file else 0o644
        return File(self._text.encode(page.text), mode)
