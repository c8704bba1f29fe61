"""The files of the project that a server or a hook runs."""

from contextlib import suppress

from transform.core.diagnostics import TransformError
from transform.core.lazy_regex import lazy_regex
from transform.providers.convert.context import Conversion
from transform.providers.losses import short_list
from transform.providers.model import Entry, Item
from transform.providers.values import without_repeats

_PATH_IN_A_COMMAND = lazy_regex(r"(?:\./|\}/|\"/|_DIR/|(?<![\w/.$-]))((?:[\w.-]+/)+[\w.-]+)")


def report_missing_scripts(conversion: Conversion, entry: Entry) -> None:
    """Report those that only the source tree has."""
    target = conversion.inputs.target
    if missing := [path for path in _scripts(conversion, entry) if not target.has(path)]:
        cause = f"it runs {short_list(missing)}, which the target lacks"
        report_loss = conversion.losses.reporter(Item(entry.place.path), None)
        report_loss("missing-file", cause, "copy it", missing)


def read_scripts(conversion: Conversion, entry: Entry) -> bytes:
    """Read them past the tree, since nothing of them is written and they are no sources."""
    source = conversion.inputs.source
    contents = []
    for path in _scripts(conversion, entry):
        with suppress(TransformError):  # one that is too large to read is no script
            if file := source.checkout.read(source.locate(source.spelling(path)), path):
                contents.append(file.data)
    return b"\n".join(contents)


def _scripts(conversion: Conversion, entry: Entry) -> list[str]:
    mentioned = _PATH_IN_A_COMMAND.findall(str(entry.command_line))
    paths = without_repeats(path.removeprefix("./") for path in mentioned)
    return [path for path in paths if conversion.inputs.source.has(path, folders=False)]
