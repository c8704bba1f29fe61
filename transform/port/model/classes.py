"""What a class declares: its base, its methods, and the attributes that its code sets."""

import ast

from transform.port.model import syntax
from transform.port.model.declarer import Declarer
from transform.port.model.kinds import ERRORS
from transform.port.model.solver import FloatCell
from transform.port.model.source import FunctionNode, plain_name, unsupported
from transform.port.model.symbols import Attribute, Class, Function, FunctionRole
from transform.port.model.types import Cell, Stage

_DATACLASS_OPTIONS = ("frozen", "slots", "kw_only", "order")
_BASES_WITHOUT_EFFECT = ("object", "abc.ABC")
_ROLES_WITH_SELF = (FunctionRole.METHOD, FunctionRole.PROPERTY, FunctionRole.SETTER)


def describe(declarer: Declarer, class_: Class) -> None:
    """Fill in the base and the members of a class, and before that those of its base."""
    if class_.is_described:
        return
    class_.is_described = True
    with declarer.reporting(class_.module):
        class_.is_refused = True  # it stays so if one of the next two steps raises
        _read_decorators(declarer, class_)
        _read_base(declarer, class_)
        class_.is_refused = class_.base is not None and class_.base.is_refused
    for node in class_.node.body:
        if isinstance(node, FunctionNode):
            _add_method(declarer, class_, node)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            _add_class_attribute(declarer, class_, node)
    for method in class_.methods.values():
        if method.role in _ROLES_WITH_SELF and method.node.args.args:
            _add_instance_attributes(declarer, class_, method.node)


def _read_decorators(declarer: Declarer, class_: Class) -> None:
    for decorator in class_.node.decorator_list:
        call = decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], [])
        name = declarer.imports.library_name(class_.module, call.func)
        has_known_options = all(keyword.arg in _DATACLASS_OPTIONS for keyword in call.keywords)
        if name != "dataclasses.dataclass" or not has_known_options:
            raise unsupported(decorator, f"the decorator @{ast.unparse(decorator)}")
        class_.is_dataclass = True
        options = [ast.unparse(keyword) for keyword in call.keywords]
        class_.is_ordered = "order=True" in options
        class_.is_frozen = "frozen=True" in options
        class_.is_inspected = class_.is_ordered


def _read_base(declarer: Declarer, class_: Class) -> None:
    imports = declarer.imports
    bases = [
        base
        for base in class_.node.bases
        if imports.library_name(class_.module, base) not in _BASES_WITHOUT_EFFECT
    ]
    if len(bases) > 1 or class_.node.keywords:
        raise unsupported(class_.node, "a class with several bases or a metaclass", "keep one base")
    if not bases:
        return
    (node,) = bases
    base = imports.resolve(class_.module, node)
    name = imports.library_name(class_.module, node)
    if isinstance(base, Class) and class_ not in base.lineage:
        describe(declarer, base)
        class_.base = base
        base.subclasses.append(class_)
    elif name in ERRORS:
        class_.library_base = ERRORS[name]
    elif name == "enum.Enum":
        class_.library_base = "Enum"
    else:
        raise unsupported(node, f"a subclass of {ast.unparse(node)}", "drop the base")


def _add_method(declarer: Declarer, class_: Class, node: FunctionNode) -> None:
    method = declarer.function(class_.module, node, class_)
    class_.methods[node] = method
    inherited = class_.member(node.name)
    if isinstance(inherited, Function):
        _share_types(method, inherited)
    class_.members.setdefault(node.name, method)


def _share_types(method: Function, inherited: Function) -> None:
    """Give a method and the one it overrides the same types, as a call may reach either."""
    if method.name == "__init__" or method.role != inherited.role:
        return
    own_cells = [method.result, *method.cells]
    inherited_cells = [inherited.result, *inherited.cells]
    for cell, other in zip(own_cells, inherited_cells, strict=False):
        if isinstance(cell, FloatCell) and isinstance(other, FloatCell):
            cell.follow(other)
        elif not cell.is_fixed and not other.is_fixed:
            cell.merge(other)


def _add_class_attribute(
    declarer: Declarer, class_: Class, node: ast.Assign | ast.AnnAssign
) -> None:
    if isinstance(node, ast.AnnAssign):
        targets: list[ast.expr] = [node.target]
        annotation = node.annotation
        is_field = class_.is_dataclass or node.value is None
        is_static = not is_field or "ClassVar" in ast.unparse(annotation)
    else:
        targets = node.targets
        annotation = None
        is_static = True
    name = ast.unparse(targets[0])
    inherited = class_.member(name)
    if class_.is_enum:
        cell = declarer.solver.fixed(class_.instance)
    elif isinstance(inherited, Attribute) and annotation is None:
        cell = inherited.cell
        is_static = inherited.is_static
    else:
        cell = _attribute_cell(declarer, class_, node, annotation)
    if name.isidentifier() and len(targets) == 1:
        attribute = Attribute(name, class_, cell, is_static=is_static, node=node)
        class_.members[name] = attribute
        class_.attributes[node] = attribute


def _add_instance_attributes(declarer: Declarer, class_: Class, method: FunctionNode) -> None:
    self_name = method.args.args[0].arg
    annotations: dict[ast.expr, ast.expr] = {}
    for node in syntax.walk(method):
        if isinstance(node, ast.AnnAssign):
            annotations[node.target] = node.annotation
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            if plain_name(node.value) != self_name:
                continue
            member = class_.member(node.attr)
            if member is None:
                cell = _attribute_cell(declarer, class_, node, annotations.get(node))
                class_.members[node.attr] = Attribute(node.attr, class_, cell)
            elif isinstance(member, Attribute):
                _make_per_instance(member)


def _attribute_cell(
    declarer: Declarer, class_: Class, site: ast.AST, annotation: ast.expr | None
) -> Cell:
    declared = declarer.annotated_type(class_.module, annotation)
    return declarer.public_cell(declared, site, Stage.VARIABLES)


def _make_per_instance(attribute: Attribute) -> None:
    """Turn the values that all related classes give an attribute into defaults of instances."""
    top = attribute.owner.lineage[-1]
    for relative in (top, *top.descendants()):
        member = relative.members.get(attribute.name)
        if isinstance(member, Attribute):
            member.is_static = False
