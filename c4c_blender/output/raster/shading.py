"""A material's nodes as GLSL. Its numbers are kept apart, so like materials share a shader."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Image, Material, Node, NodeSocket
from mathutils import Matrix

from ...scene import compat
from .drawing import GLAZE, SOLID, TINT

_CLEAR, _ZERO, _ONE = "vec4(0.0)", "0.0", "1.0"
_LUMINANCE = "vec3(0.2126, 0.7152, 0.0722)"
_MATH = {
    "ADD": "{} + {}",
    "SUBTRACT": "{} - {}",
    "MULTIPLY": "{} * {}",
    "MINIMUM": "min({}, {})",
    "MAXIMUM": "max({}, {})",
    "GREATER_THAN": "float({} > {})",
    "LESS_THAN": "float({} < {})",
    "ROUND": "floor({} + 0.5)",
}
_BLENDS = {"MIX": "{1}", "MULTIPLY": "{0} * {1}", "ADD": "{0} + {1}"}
_WRAPS = {"REPEAT": "repeated", "EXTEND": "extended", "MIRROR": "mirrored"}
_GEOMETRY = {"Position": "position", "Normal": "normal"}
_COORDINATES = {"Normal": "own_normal", "Object": "own_position"}
_GLSL_TYPES = {"VALUE": "float", "RGBA": "vec3", "VECTOR": "vec3", "SHADER": "vec4"}


class Undrawable(Exception):
    """Its text says what only Blender's own renderer can do."""


class Side(NamedTuple):
    """What one side of a surface shows. The last line of `code` sets `result`."""

    code: str
    blend: str  # how it joins what is behind it


@dataclass
class Shading:
    front: Side | None = None  # None lets all light through
    back: Side | None = None
    constants: dict[tuple[NodeSocket | Node, int], tuple[float, ...]] = field(default_factory=dict)
    images: list[Image] = field(default_factory=list)
    layers: list[tuple[str, str]] = field(default_factory=list)  # `uv` or `colour`, and its name
    inputs: set[str] = field(default_factory=set)  # of the shader's variables, such as `normal`
    cut_out: bool = False  # a picture's alpha makes holes in it

    @property
    def is_solid(self) -> bool:
        return all(side.blend == SOLID for side in (self.front, self.back) if side)

    @property
    def tints(self) -> bool:
        return any(side and side.blend == TINT for side in (self.front, self.back))


def shading_of(material: Material | None) -> Shading:
    tree = material.node_tree if material and compat.uses_nodes(material) else None
    output = tree.get_output_node("CYCLES") if tree else None
    if output is None:
        raise Undrawable("needs light")
    if any(socket.is_linked for socket in output.inputs[1:]):
        raise Undrawable("has a volume or a displacement")
    shading = Shading()
    shading.front, shading.back = (
        _Translator(shading, back).side(output.inputs[0]) for back in (False, True)
    )
    return shading


class _Translator:
    """A shader's value is its light, and how much it hides of what is behind."""

    def __init__(self, shading: Shading, back: bool) -> None:
        self._shading, self._back = shading, back
        self._lines: list[str] = []
        self._known: dict[NodeSocket, str] = {}
        self._opaque: set[str] = set()
        self._tints: set[str] = set()  # for these, the value is what they let through

    def side(self, surface: NodeSocket) -> Side | None:
        value = self._input(surface)
        code = "\n".join([*self._lines, f"result = {value};"])
        blend = SOLID if value in self._opaque else TINT if value in self._tints else GLAZE
        return None if value == _CLEAR else Side(code, blend)

    def _input(self, socket: NodeSocket) -> str:
        links = [link for link in socket.links or () if link.is_valid and not link.is_muted]
        if not links:
            return self._solid("vec3(0.0)") if socket.type == "SHADER" else self._default(socket)
        source = links[0].from_socket
        assert source is not None
        value, kinds = self._output(source), (source.type, socket.type)
        if not _GLSL_TYPES.keys() >= set(kinds):
            raise Undrawable("has a link of whole numbers")
        if socket.type == "SHADER" and source.type != "SHADER":
            return self._solid(f"vec3({value})")
        if kinds == ("RGBA", "VALUE"):
            return f"dot({value}, {_LUMINANCE})"
        if kinds == ("VECTOR", "VALUE"):
            return f"dot({value}, vec3(1.0 / 3.0))"
        return f"vec3({value})" if source.type == "VALUE" != socket.type else value

    def _output(self, socket: NodeSocket) -> str:
        if socket not in self._known:
            node = socket.node
            assert node is not None
            translate: Callable[[Node, str], str | None] | None
            translate = getattr(self, f"_{node.type.lower()}_node", None)
            value = translate(node, socket.identifier) if translate and not node.mute else None
            if value is None and node.type.startswith("BSDF"):
                raise Undrawable("needs light")
            if value is None:
                raise Undrawable(f"has a {node.bl_label} node")
            if value not in (_CLEAR, _ZERO, _ONE, *self._opaque, *self._tints):
                value = self._named(_GLSL_TYPES[socket.type], value)
            self._known[socket] = value
        return self._known[socket]

    def _named(self, kind: str, value: str) -> str:
        self._lines.append(f"{kind} v{len(self._lines)} = {value};")
        return f"v{len(self._lines) - 1}"

    def _solid(self, light: str) -> str:
        self._opaque.add(name := self._named("vec4", f"vec4({light}, 1.0)"))
        return name

    def _default(self, socket: NodeSocket) -> str:
        value = np.resize(np.array(getattr(socket, "default_value", 0.0), float), 4)
        return self._constant(socket, 0, value) + (".x" if socket.type == "VALUE" else ".xyz")

    def _constant(self, owner: NodeSocket | Node, row: int, values: Any) -> str:
        constants = self._shading.constants
        constants[owner, row] = tuple(values)
        return f"constants.k[{list(constants).index((owner, row))}]"

    def _variable(self, name: str | None) -> str | None:
        self._shading.inputs.update([name] if name else [])
        return name

    def _layer(self, kind: str, name: str) -> str:
        layers = self._shading.layers
        layers += [] if (kind, name) in layers else [(kind, name)]
        return f"layer{layers.index((kind, name))}"

    def _inputs(self, node: Node) -> list[str]:
        return [self._input(socket) for socket in node.inputs if socket.enabled]

    # A method for each type of node gives the value of one output, or None if it cannot.
    # The stubs lack the settings of many nodes.

    def _emission_node(self, node: Node, _: str) -> str:
        return self._solid(f"{self._input(node.inputs[0])} * {self._input(node.inputs[1])}")

    def _bsdf_transparent_node(self, node: Any, _: str) -> str:
        if not node.inputs[0].is_linked and node.inputs[0].default_value[:3] == (1, 1, 1):
            return _CLEAR
        self._tints.add(name := self._named("vec4", f"vec4({self._input(node.inputs[0])}, 1.0)"))
        return name

    def _mix_shader_node(self, node: Node, _: str) -> str:
        share = self._input(node.inputs[0])
        if share in (_ZERO, _ONE):
            return self._input(node.inputs[1 if share == _ZERO else 2])
        one, other = map(self._input, node.inputs[1:3])
        if self._tints & {one, other}:
            raise Undrawable("mixes a tint with another shader")
        mixed = f"mix({one}, {other}, clamp({share}, 0.0, 1.0))"
        return self._solid(f"{mixed}.rgb") if {one, other} <= self._opaque else mixed

    def _new_geometry_node(self, _: Node, output: str) -> str | None:
        if output == "Backfacing":
            return _ONE if self._back else _ZERO
        return self._variable(_GEOMETRY.get(output))

    def _tex_coord_node(self, node: Any, output: str) -> str | None:
        if output == "UV":
            return f"vec3({self._layer('uv', '')}, 0.0)"
        return None if node.object else self._variable(_COORDINATES.get(output))

    def _uvmap_node(self, node: Any, _: str) -> str:
        return f"vec3({self._layer('uv', node.uv_map)}, 0.0)"

    def _vertex_color_node(self, node: Any, output: str) -> str:
        return self._layer("colour", node.layer_name) + (".a" if output == "Alpha" else ".rgb")

    def _object_info_node(self, _: Node, output: str) -> str | None:
        return {"Color": "placing.colour.rgb", "Alpha": "placing.colour.a"}.get(output)

    def _value_node(self, node: Node, _: str) -> str:
        return self._default(node.outputs[0])

    _rgb_node = _value_node

    def _reroute_node(self, node: Node, _: str) -> str:
        return self._input(node.inputs[0])

    def _math_node(self, node: Any, _: str) -> str | None:
        if node.operation not in _MATH:
            return None
        return _clamped(_MATH[node.operation].format(*self._inputs(node)), node.use_clamp)

    def _vect_math_node(self, node: Any, _: str) -> str | None:
        is_dot = node.operation == "DOT_PRODUCT"
        return "dot({}, {})".format(*self._inputs(node)) if is_dot else None

    def _mix_rgb_node(self, node: Any, _: str) -> str | None:
        return self._mixed(node, node.blend_type, True, node.use_clamp)

    def _mix_node(self, node: Any, _: str) -> str | None:
        blend = {"RGBA": node.blend_type, "FLOAT": "MIX"}.get(node.data_type, "")
        return self._mixed(node, blend, node.clamp_factor, node.clamp_result and blend != "MIX")

    def _mixed(self, node: Node, blend: str, clamp_share: bool, clamp: bool) -> str | None:
        if blend not in _BLENDS:
            return None
        share, one, other = self._inputs(node)
        toward = _BLENDS[blend].format(one, other)
        return _clamped(f"mix({one}, {toward}, {_clamped(share, clamp_share)})", clamp)

    def _sepxyz_node(self, node: Node, output: str) -> str:
        return f"{self._input(node.inputs[0])}.{output.lower()}"

    def _separate_color_node(self, node: Any, output: str) -> str | None:
        return f"{self._input(node.inputs[0])}.{output[0].lower()}" if node.mode == "RGB" else None

    def _mapping_node(self, node: Any, _: str) -> str | None:
        point, *settings = node.inputs
        if node.vector_type != "POINT" or any(each.is_linked for each in settings):
            return None
        offset, turn, scale = (each.default_value for each in settings)
        rows = list(Matrix.LocRotScale(offset, turn, scale).row)[:3]
        place = self._named("vec4", f"vec4({self._input(point)}, 1.0)")
        dots = (f"dot({self._constant(node, *each)}, {place})" for each in enumerate(rows))
        return f"vec3({', '.join(dots)})"

    def _tex_image_node(self, node: Any, output: str) -> str | None:
        image, mapping, images = node.image, node.texture_mapping, self._shading.images
        moved = any(mapping.translation) or any(mapping.rotation) or set(mapping.scale) != {1}
        if image is None or moved or node.projection != "FLAT" or node.extension not in _WRAPS:
            return None
        space = image.colorspace_settings
        known = space.is_data or space.name in ("sRGB", "Linear Rec.709")
        if image.source not in ("FILE", "GENERATED") or not known or not image.size[0]:
            raise Undrawable("has a picture that moves, is missing or is not in sRGB")
        images += [] if image in images else [image]
        linked = any(not link.is_muted for link in node.inputs[0].links)
        place = f"{self._input(node.inputs[0])}.xy" if linked else self._layer("uv", "")
        fetch = "nearest" if node.interpolation == "Closest" else "between"
        texel = f"{fetch}_{_WRAPS[node.extension]}(picture{images.index(image)}, {place})"
        if output == "Alpha":
            self._shading.cut_out = True
            return f"{texel}.a"
        # Cycles divides the alpha out again only where it is used.
        straight = node.outputs[1].is_linked and is_premultiplied(image)
        colour = f"straight({texel})" if straight else f"{texel}.rgb"
        return f"linear_light({colour})" if space.name == "sRGB" and not image.is_float else colour


def is_premultiplied(image: Any) -> bool:
    """Whether Cycles multiplies its colours by its alpha before it blends between pixels."""
    return not image.colorspace_settings.is_data and image.alpha_mode in ("STRAIGHT", "PREMUL")


def _clamped(value: str, clamp: bool) -> str:
    return f"clamp({value}, 0.0, 1.0)" if clamp else value
