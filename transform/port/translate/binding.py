"""Which argument of a call goes to which parameter, in each row of the library table."""

import ast
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from transform.port.translate import table

POSITIONAL = ""
STARRED = "*"


class BoundParameter(NamedTuple):
    parameter: ast.arg
    indexes: list[int]
    """These are the places of its arguments in the call. Only a starred parameter has several."""


@dataclass(eq=False, slots=True)
class Binding:
    row: table.TableRow
    parameters: list[BoundParameter]


@cache
def bindings(name: str, forms: tuple[str, ...]) -> list[Binding]:
    """Return the rows of a name that can be called with arguments of these forms.

    A form is a keyword, `POSITIONAL` or `STARRED`.
    """
    found = []
    for row in table.rows(name):
        bound = _bind(row.parameters, forms)
        if bound is not None:
            found.append(Binding(row, bound))
    return found


def _bind(parameters: ast.arguments, forms: tuple[str, ...]) -> list[BoundParameter] | None:
    """Give each argument to its parameter as Python would, or return None if it would fail."""
    positional = []
    by_name = {}
    for index, form in enumerate(forms):
        if form in (POSITIONAL, STARRED):
            positional.append(index)
        else:
            by_name[form] = index
    required = len(parameters.args) - len(parameters.defaults)
    bound = []
    for place, parameter in enumerate(parameters.args):
        if positional:
            index = positional.pop(0)
            if forms[index] == STARRED:
                return None
            bound.append(BoundParameter(parameter, [index]))
        elif parameter.arg in by_name:
            bound.append(BoundParameter(parameter, [by_name.pop(parameter.arg)]))
        elif place < required:
            return None
    if positional:
        if parameters.vararg is None:
            return None
        bound.append(BoundParameter(parameters.vararg, positional))
    for parameter, default in zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True):
        if parameter.arg in by_name:
            bound.append(BoundParameter(parameter, [by_name.pop(parameter.arg)]))
        elif default is None:
            return None
    return None if by_name else bound
