"""Type assertions, which tell TypeScript what inference knows and change no value."""

from transform.port.code import Code, asserted
from transform.port.model.kinds import PRIMITIVES
from transform.port.model.types import Type
from transform.port.translate.context import Context


def cast(context: Context, code: Code, target: Type) -> Code:
    only_drops_none = code.type != target and code.type.without_none == target
    if only_drops_none:
        return Code(f"{code.primary}!", target)
    return asserted(code, context.spell(target), target)


def typed(context: Context, code: Code) -> Code:
    """Prepare code for a position that gives TypeScript no type to go by."""
    return cast(context, code, code.type) if code.needs_context else code


def typed_as_array(context: Context, code: Code) -> Code:
    """Prepare code like `typed`, but let a tuple of like items pass for an array."""
    if code.type.kind == "tuple":
        kinds = {cell.type.kind for cell in code.type.cells}
        if len(kinds) == 1 and kinds <= PRIMITIVES:
            return code
    return typed(context, code)


def non_null(code: Code) -> Code:
    """Prepare code for a use at which Python would fail on None."""
    if "None" in code.type.kinds and code.type.without_none.atoms:
        return Code(f"{code.primary}!", code.type.without_none)
    return code
