"""What an armature's drivers would give with its switches at other values. No script is run."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Iterable, Mapping

import bpy
from bpy.types import Driver, DriverVariable, FCurve, Object

from ..typed import custom_properties, pose_bones_of

Switch = tuple[str, str]  # a bone and one of its custom properties

_QUOTED = r'"((?:[^"\\]|\\.)*)"'
_BONE_PATH = re.compile(rf"pose\.bones\[{_QUOTED}\]\.?(.*)", re.DOTALL)
_CUSTOM = re.compile(rf"\[{_QUOTED}\]")

_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_COMBINATIONS: dict[str, Callable[[list[float]], float]] = {
    "SUM": sum,
    "MIN": min,
    "MAX": max,
    "AVERAGE": lambda values: sum(values) / len(values),
}


def drivers_of(armature: Object) -> dict[str, FCurve]:
    """The armature's working drivers, by data path."""
    data = armature.animation_data
    return {each.data_path: each for each in data.drivers if not each.mute} if data else {}


def driver_of(curve: FCurve) -> Driver:
    assert curve.driver is not None  # only an action's curves have none
    return curve.driver


def switches_in(curve: FCurve, armature: Object) -> list[Switch]:
    """The switches that a driver reads."""
    found = (_switch(variable, armature) for variable in driver_of(curve).variables)
    return [switch for switch in found if switch is not None]


def driven_value(curve: FCurve, armature: Object, values: Mapping[Switch, float]) -> float | None:
    """The driver's result, or None if it is more than arithmetic on switches."""
    driver, inputs = driver_of(curve), {}
    for variable in driver.variables:
        switch = _switch(variable, armature)
        if switch is None:
            return None
        inputs[variable.name] = values.get(switch, pose_bones_of(armature)[switch[0]][switch[1]])
    try:
        if driver.type == "SCRIPTED":
            result = _arithmetic(ast.parse(driver.expression.strip(), mode="eval").body, inputs)
        else:
            result = _COMBINATIONS[driver.type](list(inputs.values()))
    except (SyntaxError, KeyError, ValueError, ArithmeticError):
        return None
    return float(curve.evaluate(result) if curve.keyframe_points or curve.modifiers else result)


def is_switch(armature: Object, bone: str, name: str) -> bool:
    owner = pose_bones_of(armature).get(bone)
    return owner is not None and isinstance(custom_properties(owner).get(name), int | float)


def bone_properties(paths: Iterable[str]) -> list[tuple[str, str]]:
    """The bone's name and the rest of the path, for each data path that leads to a bone."""
    found = filter(None, map(_BONE_PATH.fullmatch, dict.fromkeys(paths)))
    return [(bpy.utils.unescape_identifier(each[1]), each[2]) for each in found]


def _switch(variable: DriverVariable, armature: Object) -> Switch | None:
    target = variable.targets[0]
    if variable.type == "SINGLE_PROP" and target.id == armature:
        for bone, prop in bone_properties([target.data_path]):
            if custom := _CUSTOM.fullmatch(prop):
                name = bpy.utils.unescape_identifier(custom[1])
                return (bone, name) if is_switch(armature, bone, name) else None
    return None


def _arithmetic(node: ast.expr, names: Mapping[str, float]) -> float:
    def apply(kind: ast.AST, *operands: ast.expr) -> float:
        return float(_OPERATORS[type(kind)](*(_arithmetic(each, names) for each in operands)))

    match node:
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.Name(name):
            return float(names[name])
        case ast.UnaryOp(kind, operand):
            return apply(kind, operand)
        case ast.BinOp(left, kind, right) | ast.Compare(left, [kind], [right]):
            return apply(kind, left, right)
        case ast.IfExp(test, body, otherwise):
            return _arithmetic(body if _arithmetic(test, names) else otherwise, names)
    raise ValueError("not arithmetic")
