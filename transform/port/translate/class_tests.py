"""isinstance, and the classes that it or an `except` names."""

import ast

from transform.port.code import FALSE, Code, Precedence, call_text, infix
from transform.port.model.kinds import CLASSES, ERROR_KINDS, ERRORS, NUMBERS
from transform.port.model.source import unsupported
from transform.port.model.symbols import Class, class_of, library_kind
from transform.port.model.types import ANY, BOOL, STR, Atom, Type, join, make_type
from transform.port.quoting import quoted
from transform.port.translate.context import Context
from transform.port.translate.narrowing import Narrowing

TestedClass = Class | str
"""A tested class is a ported one, or the kind of one of the library's."""

_TYPEOF_RESULTS = {"str": "string", "bool": "boolean", "int": "number", "float": "number"}
_NATIVE_CLASSES = {"dict": "Map", "set": "Set", "bytes": "Buffer"}
_ARRAY_KINDS = {"list": "list", "tuple": "tuples"}
_TESTABLE = {*_TYPEOF_RESULTS, *_NATIVE_CLASSES, *_ARRAY_KINDS, *CLASSES.values(), *ERROR_KINDS}
_ALSO_INSTANCE_OF = {"tuples": "tuple", "bool": "int", "whole": "float"}
_ALIKE_IN_JAVASCRIPT = (("float", "int"), ("list", "tuple"))
_CELL_COUNTS = {"list": 1, "tuple": 1, "set": 1, "Pattern": 2, "Match": 2}


def tested_classes(context: Context, node: ast.expr) -> list[TestedClass]:
    """Return the classes that `A`, `(A, B)` or `A | B` names."""
    if isinstance(node, ast.Tuple):
        return [tested for item in node.elts for tested in tested_classes(context, item)]
    if isinstance(node, ast.BinOp):
        return tested_classes(context, node.left) + tested_classes(context, node.right)
    symbol = context.symbol(node)
    if isinstance(symbol, Class):
        return [symbol]
    name = context.library_name(node)
    kind = CLASSES.get(name) or ERRORS.get(name) or name
    if kind not in _TESTABLE:
        raise unsupported(node, f"a test for {ast.unparse(node)}")
    if kind == "CalendarDate":  # in Python, a datetime is a date
        return [kind, "DateTime"]
    return [kind]


def is_exception(tested: TestedClass) -> bool:
    kind = tested.origin if isinstance(tested, Class) else tested
    return kind in ERROR_KINDS


def isinstance_(context: Context, node: ast.Call) -> Code:
    value_node, classes_node = node.args
    value = context.expression(value_node)
    classes = tested_classes(context, classes_node)
    _check_distinguishable(node, value.type, classes)
    if len(classes) > 1 and context.may_have_effects(value_node):
        raise unsupported(node, "testing a call for several types", "give its result a name")
    for atom in value.type.atoms:
        if atom.fields:
            atom.fields.make_map()
    if "int" in classes and "bool" in value.type.kinds:
        classes.append("bool")
    tests = [_test(context, value, tested) for tested in classes]
    distinct = {test.text: test for test in tests}
    return infix("||", distinct.values(), BOOL)


def _check_distinguishable(node: ast.Call, value: Type, classes: list[TestedClass]) -> None:
    kinds = set(value.kinds)
    if "tuples" in kinds:
        kinds.add("tuple")
    if "whole" in kinds:
        kinds |= NUMBERS
    for first, second in _ALIKE_IN_JAVASCRIPT:
        may_be_either = first in kinds and second in kinds
        tests_only_one = (first in classes) != (second in classes)
        if may_be_either and tests_only_one:
            raise unsupported(node, f"telling {first} from {second}", "test for both")


def _test(context: Context, value: Code, tested: TestedClass) -> Code:
    if isinstance(tested, Class):
        return _instanceof(value, context.reference(tested))
    if value.type is ANY and tested in (*NUMBERS, *_ARRAY_KINDS):
        return Code(call_text(f"py.is{tested.title()}", value.text), BOOL)
    if not any(_is_instance(atom, tested) or _may_be(atom, tested) for atom in value.type.atoms):
        return FALSE
    if tested in _TYPEOF_RESULTS:
        actual = Code(f"typeof {value.operand(Precedence.UNARY)}", STR, Precedence.UNARY)
        expected = Code(quoted(_TYPEOF_RESULTS[tested]), STR)
        return infix("===", [actual, expected], BOOL)
    if tested in _ARRAY_KINDS:
        return Code(call_text("Array.isArray", value.text), BOOL)
    return _instanceof(value, _NATIVE_CLASSES.get(tested, f"py.{tested}"))


def _instanceof(value: Code, class_name: str) -> Code:
    return infix("instanceof", [value, Code(class_name, ANY)], BOOL)


def narrow(context: Context, node: ast.Call) -> tuple[Narrowing, Narrowing]:
    """Return what holds if a call of isinstance is true, and what holds if it is false."""
    classes = tested_classes(context, node.args[1])
    variable = context.tested_variable(node.args[0])
    if variable is None:
        return context.narrowing, context.narrowing
    current = context.current_type(variable)
    certain = []
    others = []
    for atom in current.atoms:
        if any(_is_instance(atom, tested) for tested in classes):
            certain.append(atom)
        else:
            others.append(atom)
    if_true = join(current.only(certain), _possible_instances(context, node, others, classes))
    if_false = current.only(others)
    return context.narrowing_with(variable, if_true), context.narrowing_with(variable, if_false)


def _possible_instances(
    context: Context, node: ast.Call, atoms: list[Atom], classes: list[TestedClass]
) -> Type:
    """Return the union of those classes of which the atoms may turn out to be instances."""
    instances = []
    for tested in classes:
        if any(_may_be(atom, tested) for atom in atoms):
            instances.append(_instance(context, tested, node))
    return join(*instances)


def _is_instance(atom: Atom, tested: TestedClass) -> bool:
    if isinstance(tested, Class):
        owner = class_of(atom)
        return owner is not None and tested in owner.lineage
    return tested in (atom.kind, _ALSO_INSTANCE_OF.get(atom.kind))


def _may_be(atom: Atom, tested: TestedClass) -> bool:
    """Return whether an atom is wide enough to hold an instance of the tested class."""
    if atom.kind == "Any":
        return True
    if isinstance(tested, Class) and class_of(atom) in tested.lineage:
        return True
    return library_kind(atom) in ERROR_KINDS and is_exception(tested)


def _instance(context: Context, tested: TestedClass, node: ast.Call) -> Type:
    if isinstance(tested, Class):
        return tested.instance
    if tested in NUMBERS:  # it may be boxed, or a bigint
        return ANY
    anything = context.solver.fixed(ANY)
    if tested == "dict":
        return context.solver.dict_type(node, anything, anything, is_map=True)
    cells = [anything] * _CELL_COUNTS.get(tested, 0)
    return make_type(_ARRAY_KINDS.get(tested, tested), *cells)
