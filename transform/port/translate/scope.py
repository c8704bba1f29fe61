"""The local names that the code at hand can see."""

from transform.port.model.symbols import Attribute, Exported

Local = Exported | Attribute


class LocalNames:
    """These are the symbols in scope. Each `with` block on them is a block of the ported code."""

    def __init__(self) -> None:
        self._visible: dict[str, Local | None] = {}
        self._hidden: list[dict[str, Local | None]] = [{}]
        """For each open block, this has what the names that it binds stood for outside it."""
        self.get = self._visible.get

    def __setitem__(self, name: str, symbol: Local) -> None:
        self._hidden[-1].setdefault(name, self.get(name))
        self._visible[name] = symbol

    def __enter__(self) -> None:
        self._hidden.append({})

    def __exit__(self, *exception: object) -> None:
        self._visible.update(self._hidden.pop())
