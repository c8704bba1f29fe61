"""Ported modules as units: for `transform port`, and for the step of a mapping."""

import posixpath
from collections.abc import Iterator, Sequence

from transform.core.diagnostics import Findings, user_error
from transform.core.names import kebab
from transform.core.paths import basename, join, parent, safe_path
from transform.core.patterns import pattern
from transform.formats.text import decode
from transform.port import runtime
from transform.port.model.symbols import PythonSource
from transform.port.translator import translate
from transform.sync.units import Inputs, Origin, Output, Unit


def port(paths: Sequence[str], to: str, inputs: Inputs) -> Output:
    """Port the Python that some files, folders or patterns name into the folder `to`."""
    folder = "" if to in ("", ".") else safe_path(to)
    files = _python_files(paths, inputs)
    common_folder = _common_folder(files)
    modules = []
    for path in files:
        shown = inputs.source.shown(path)
        with inputs.findings.collecting(shown):
            text = decode(inputs.source.read(path).data)
            if basename(path) == "__init__.py" and not text.strip():
                continue
            destination = join(folder, module_path(path.removeprefix(common_folder).lstrip("/")))
            source = PythonSource(path, shown, text, to=destination)
            unit = Unit(destination, b"", Origin("port", 0, (path,)))
            modules.append((source, unit))
    output = Output(list(ported(modules, join(folder, runtime.NAME), inputs.findings)))
    output.coverage.mapped.update(files)
    output.named = tuple(paths)
    return output


def ported(
    modules: Sequence[tuple[PythonSource, Unit]], runtime_path: str, findings: Findings
) -> Iterator[Unit]:
    """Yield each unit with its module's TypeScript in it, and then one for the runtime."""
    sources = [source for source, _ in modules]
    units = [unit for _, unit in modules]
    texts = translate(sources, runtime_path, findings)
    for unit, text in zip(units, texts, strict=True):
        yield unit._replace(content=text.encode())
    if runtime_text := runtime.runtime_for(texts):
        origin = units[0].origin._replace(sources=())
        yield Unit(runtime_path, runtime_text.encode(), origin)


def module_path(path: str) -> str:
    """Return the path of the TypeScript module for that of a Python module."""
    segments = posixpath.splitext(path)[0].split("/")
    if segments[-1] == "__init__":
        segments[-1] = "index"
    return "/".join(kebab(segment) or segment for segment in segments) + ".ts"


def _python_files(paths: Sequence[str], inputs: Inputs) -> list[str]:
    files = []
    for given in paths:
        found = _files_named_by(given, inputs)
        if not found:
            raise user_error("holds no Python file", "correct the path", inputs.source.shown(given))
        files += found
    return list(dict.fromkeys(files))  # each once, in order


def _files_named_by(given: str, inputs: Inputs) -> list[str]:
    source = inputs.source
    if given == ".":
        prefix = ""
    elif source.has(given) and not source.has(given, folders=False):
        prefix = f"{given}/"
    else:
        return [path for path, _ in source.glob(pattern(given))]
    found = [path for path, _ in source.glob(pattern(f"{prefix}**/*.py"))]
    # Hidden folders below the one given hold environments and caches.
    return [path for path in found if not _is_hidden(path[len(prefix) :])]


def _is_hidden(path: str) -> bool:
    return any(segment.startswith(".") for segment in path.split("/"))


def _common_folder(paths: Sequence[str]) -> str:
    common = parent(paths[0])
    while common and not all(path.startswith(f"{common}/") for path in paths):
        common = parent(common)
    return common
