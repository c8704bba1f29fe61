"""Refuse characters in other people's text that a model reads and a reviewer does not see."""

from collections.abc import Iterable

from transform.core.diagnostics import Findings
from transform.core.lazy_regex import lazy_regex
from transform.core.tree import Tree
from transform.formats import markdown
from transform.formats.text import as_text
from transform.sync.units import Unit

# The flags of England, Scotland and Wales are the only emoji that are spelt with tags.
_REGIONS = "gbeng", "gbsct", "gbwls"
_TAG_OFFSET = 0xE0000
_FLAGS = lazy_regex(
    "|".join(
        "\U0001f3f4" + "".join(chr(_TAG_OFFSET + ord(letter)) for letter in region) + "\U000e007f"
        for region in _REGIONS
    )
)
_TAGS = "[\U000e0000-\U000e007f]"
_OVERRIDES = "[\u202d\u202e]"
_SELECTOR_RUNS = "[\ufe00-\ufe0f\U000e0100-\U000e01ef]{3}"
_HIDING = lazy_regex(f"{_TAGS}|{_OVERRIDES}|{_SELECTOR_RUNS}")
# Right-to-left text needs these. In a line without such letters they can only mislead.
_EMBEDDINGS = lazy_regex("[\u202a\u202b\u2066-\u2068]")
_RIGHT_TO_LEFT = lazy_regex("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


def refuse_invisible_text(units: Iterable[Unit], source: Tree, findings: Findings) -> None:
    """Report the first such character of each unit, in its source file if it stands there."""
    for unit in units:
        found = _first_hidden(unit.path, unit.content)
        if found is None:
            continue
        file = unit.path
        for path in unit.origin.sources:
            if in_source := _first_hidden(path, source.read(path).data):
                file, found = source.shown(path), in_source
                break
        line, character = found
        cause = f"holds the invisible character U+{ord(character):04X}, which can hide instructions"
        findings.error(cause, "leave that item out, or have its author remove it", file, line)


def _first_hidden(path: str, data: bytes) -> tuple[int, str] | None:
    if data.isascii():
        return None
    text = as_text(data)
    if text is None and not markdown.is_markdown(path):
        return None  # it is binary
    # An agent reads on past a bad byte.
    content = text.content if text else data.decode(errors="replace")
    if not _HIDING.search(content) and not _EMBEDDINGS.search(content):
        return None
    for number, line in enumerate(_FLAGS.sub("", content).split("\n"), start=1):
        found = _HIDING.search(line)
        if found is None and not _RIGHT_TO_LEFT.search(line):
            found = _EMBEDDINGS.search(line)
        if found:
            return number, found[0][0]
    return None
