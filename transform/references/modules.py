"""The dotted names of Python modules, before and after their files move."""

from functools import cached_property

from transform.core.paths import ancestors, basename, join, parent, path_from
from transform.references.index import FileIndex
from transform.references.moves import MovedFiles

_PACKAGE_FILE = "__init__.py"
_SOURCE_FOLDER = "src"


class Modules:
    def __init__(self, moves: MovedFiles) -> None:
        self._moves = moves
        self._moved = [path for path in moves.files if path.endswith(".py")]

    def __bool__(self) -> bool:
        return bool(self._moved)

    @cached_property
    def stems(self) -> set[str]:
        return {basename(_without_ending(path)) for path in self._moved}

    @cached_property
    def renamed(self) -> dict[str, str]:
        """The new name of each module in a package, by its old one."""
        renamed = {}
        for path in self._moved:
            root = _import_root(path, self._moves.before)
            old = _dotted(root, path)
            new = self._absolute(path, root) if root != parent(path) else None
            if old and new and new != old:
                renamed[old] = new
        return renamed

    def followed(self, name: str, path: str, to: str) -> str | None:
        """Return what the file `path` must import at `to` in place of `name`, or None."""
        dotted = name.lstrip(".")
        level = len(name) - len(dotted)
        parts = dotted.split(".") if dotted else []
        bases = ancestors(parent(path))[level - 1 : level] if level else self._search_path(path)
        for base in bases:
            # The last parts may name something inside a module, so the longest prefix counts.
            for length in range(len(parts), -1 if level else 0, -1):
                if module := self._module_at(join(base, "/".join(parts[:length]))):
                    if self._moves.destination(module) == module and parent(to) == parent(path):
                        return name
                    if level:
                        new = self._relative(module, path, to)
                    else:
                        new = self._reachable(module, base, path, to)
                    return None if new is None else _with_attributes(new, parts[length:])
        return name

    def _search_path(self, importer: str) -> list[str]:
        before = self._moves.before
        above = [each for each in ancestors(parent(importer)) if not _is_package(each, before)]
        return [*above, "", _SOURCE_FOLDER, *self._package_roots]

    @cached_property
    def _package_roots(self) -> list[str]:
        before = self._moves.before
        packaged = [path for path in self._moved if _is_package(parent(path), before)]
        return sorted({_import_root(path, before) for path in packaged})

    def _module_at(self, path: str) -> str | None:
        """Return the file of a module or package, or the folder of one that has no such file."""
        for file in (f"{path}.py", join(path, _PACKAGE_FILE)):
            if file in self._moves.before.files:
                return file
        return path if path in self._namespaces else None

    @cached_property
    def _namespaces(self) -> set[str]:
        return {parent(path) for path in self._moved} & self._moves.folders.keys()

    def _reachable(self, module: str, base: str, path: str, to: str) -> str | None:
        """A loose module is found only from the folders below its own."""
        is_loose = base in ancestors(parent(path)) and base == parent(module) != ""
        new_base = self._moves.destination(base)
        if is_loose and new_base not in ancestors(parent(to)):
            new = self._moves.destination(module) or ""
            return _dotted(parent(to), new) if parent(new) == parent(to) else None
        return self._absolute(module, base)

    def _absolute(self, module: str, base: str) -> str | None:
        new = self._moves.destination(module)
        if new is None:
            return None
        if new == module:
            return _dotted(base, new)
        top = join(base, path_from(base, module).partition("/")[0])
        heir = self._moves.folders.get(top)
        if heir and _is_package(top, self._moves.before):
            return _dotted(_import_root(join(heir, _PACKAGE_FILE), self._moves.after), new)
        new_base = self._moves.destination(base) or base
        source_folder = join(new_base, _SOURCE_FOLDER)
        if new.startswith(f"{source_folder}/") and not module.startswith(f"{source_folder}/"):
            return _dotted(source_folder, new)
        return _dotted(new_base, new) or self._in_its_package(new)

    def _in_its_package(self, path: str) -> str | None:
        root = _import_root(path, self._moves.after)
        return _dotted(root, path) if root != parent(path) else None

    def _relative(self, module: str, path: str, to: str) -> str | None:
        new = self._moves.destination(module)
        if new is None:
            return None
        segments = path_from(parent(to), _without_ending(new)).split("/")
        steps_up = segments.count("..")
        shared = ancestors(parent(to))[steps_up]
        root = _import_root(path, self._moves.before)
        stays_inside = _is_package(shared, self._moves.after) or (root == parent(path) and shared)
        if not stays_inside and (new, to) != (module, path):
            return self._absolute(module, root)
        names = [name for name in segments if name.strip(".")]
        if not all(name.isidentifier() for name in names):
            return None
        return "." * (steps_up + 1) + ".".join(names)


def _is_package(folder: str, index: FileIndex) -> bool:
    return join(folder, _PACKAGE_FILE) in index.files


def _import_root(path: str, index: FileIndex) -> str:
    """Return the folder that holds a file's outermost package, or else the file's own."""
    root = parent(path)
    if root and not _is_package(root, index) and _is_package(parent(root), index):
        root = parent(root)  # a package's subfolder needs no file of its own
    while root and _is_package(root, index):
        root = parent(root)
    return root


def _without_ending(path: str) -> str:
    return parent(path) if basename(path) == _PACKAGE_FILE else path.removesuffix(".py")


def _dotted(root: str, path: str) -> str | None:
    names = path_from(root, _without_ending(path)).split("/")
    return ".".join(names) if all(name.isidentifier() for name in names) else None


def _with_attributes(module: str, attributes: list[str]) -> str:
    separator = "." if attributes and not module.endswith(".") else ""
    return module + separator + ".".join(attributes)
