"""Fill in the TypeScript of a row of the library table.

The table has few templates and a port uses each many times, so their analysis is cached.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from transform.port.code import OPERATORS, Code, Precedence
from transform.port.layout import bracketed
from transform.port.model.types import Type

PLACEHOLDER = re.compile(r'(\$\w+|(?<!")#\w+)')
_LONGEST_FIRST = sorted(OPERATORS, key=len, reverse=True)
_OPERATOR = f" ({'|'.join(map(re.escape, _LONGEST_FIRST))}) "
_UNDEFINED_ENTRY = re.compile(r"\w+: undefined(?:, )?")
_TRAILING_UNDEFINED = re.compile(r"(?:(?:, |(?<=\())(?:undefined|\{  \}))+(?=[)\]])")


class _Slot(NamedTuple):
    placeholder: str
    precedence: int
    """A value needs this precedence to stand here without parentheses."""
    following: str


class _Template(NamedTuple):
    start: str
    slots: list[_Slot]
    arguments: list["_Template"] | None
    """If the template ends in a call, its text ends at the parenthesis that these follow."""


class _TrimmedTemplate(NamedTuple):
    whole: _Template
    precedence: Precedence
    spread: _Template | None
    """For a template of the form `[...items]`, this is the template of the items."""


def fill(template: str, values: Mapping[str, Code], result: Type) -> Code:
    """Return the code for a template. `values` maps placeholders such as "$name" to code."""
    if template in values:
        return values[template]._replace(type=result)
    shorthands = [value.text for name, value in values.items() if value.text == name[1:]]
    trimmed = _trim(template, tuple(values), tuple(shorthands))
    return Code(
        _substitute(trimmed.whole, values),
        result,
        trimmed.precedence,
        bare=_substitute(trimmed.spread, values) if trimmed.spread else "",
        needs_context=trimmed.whole.start == "[]" and not trimmed.whole.slots,
    )


@cache
def _trim(template: str, given: tuple[str, ...], shorthands: tuple[str, ...]) -> _TrimmedTemplate:
    """Drop the arguments that were not given, and write `{ key }` for `{ key: key }`."""
    text = PLACEHOLDER.sub(lambda found: found[0] if found[0] in given else "undefined", template)
    text = _UNDEFINED_ENTRY.sub("", text).replace(",  }", " }")
    text = _TRAILING_UNDEFINED.sub("", text)
    for name in shorthands:
        text = re.sub(rf"\b{name}: \${name}\b", name, text)
    spread = _spread_in(text)
    return _TrimmedTemplate(_parse(text), _precedence_of(text), _parse(spread) if spread else None)


def _precedence_of(template: str) -> Precedence:
    operators = re.findall(_OPERATOR, _outline(template))
    if operators:
        return min(OPERATORS[operator] for operator in operators)
    return Precedence.UNARY if template.startswith(("!", "-")) else Precedence.MEMBER


def _spread_in(template: str) -> str:
    is_one_array = template.startswith("[...") and not _outline(template).strip("[_]")
    if not is_one_array:
        return ""
    items = template.removeprefix("[...").removesuffix("]")
    return "" if "," in _outline(items) else items


def _substitute(template: _Template, values: Mapping[str, Code]) -> str:
    """Put the values in. If the template ends in a call, let its arguments be broken into lines."""
    text = template.start
    for placeholder, precedence, following in template.slots:
        text += values[placeholder].operand(precedence) + following
    if template.arguments is None:
        return text
    arguments = [_substitute(argument, values) for argument in template.arguments]
    return text.removesuffix("(") + bracketed("(", arguments, ")")


def _parse(template: str) -> _Template:
    arguments = None
    opening = _outline(template).rindex("(") if template.endswith(")") else 0
    if opening:
        arguments = [_parse(argument) for argument in _split_arguments(template[opening + 1 : -1])]
        template = template[: opening + 1]  # the parenthesis tells what the callee has to be
    pieces = PLACEHOLDER.split(template)
    texts = pieces[0::2]
    slots = [
        _Slot(placeholder, _precedence_between(before, after), after)
        for placeholder, (before, after) in zip(pieces[1::2], pairwise(texts), strict=True)
    ]
    return _Template(texts[0], slots, arguments)


def _precedence_between(before: str, after: str) -> int:
    """Return the precedence that an expression needs to stand between two texts."""
    if after.startswith((".", "[", "(", "!")):
        return Precedence.MEMBER
    needed: list[int] = [Precedence.ARROW]
    if before.endswith(("!", "-", " ?? ")):
        needed.append(Precedence.UNARY)
    elif operator := re.search(_OPERATOR + "$", before):
        needed.append(OPERATORS[operator[1]] + 1)
    if operator := re.match(_OPERATOR, after):
        needed.append(OPERATORS[operator[1]])
    return max(needed)


def _outline(template: str) -> str:
    """Return a template with "_" for each character that is inside brackets."""
    outline = ""
    depth = 0
    for character in template:
        if character in ")]}":
            depth -= 1
        outline += "_" if depth else character
        if character in "([{":
            depth += 1
    return outline


def _split_arguments(arguments: str) -> Iterator[str]:
    if not arguments:
        return
    start = 0
    for outlined in _outline(arguments).split(", "):
        end = start + len(outlined)
        yield arguments[start:end]
        start = end + len(", ")
