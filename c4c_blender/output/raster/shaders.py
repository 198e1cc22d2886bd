"""Whole shaders: a material's shading, on vertices that bones move and an outline pushes out."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from .drawing import GLAZE, SOLID, Coat, Shader
from .shading import Shading, Side

LAYER_WIDTHS = {"uv": 2, "colour": 4}
_SOLID = 0.995  # of a cut-out's alpha

# Each matrix is stored as its rows. `ink` is the outline's width, and -1 if the object is mirrored.
_TYPES = """
struct Placing {{ vec4 to_clip[4]; vec4 to_world[3]; vec4 turn[3]; vec4 colour; vec4 ink; {} }};
struct Constants {{ vec4 k[{}]; }};
"""
_BY_ROWS = "vec3(dot({0}[0], {1}), dot({0}[1], {1}), dot({0}[2], {1}))"
_SKINNED = """
vec4 x = vec4(0.0), y = vec4(0.0), z = vec4(0.0);
{}
p = vec4(dot(x, p), dot(y, p), dot(z, p), 1.0);
"""
_BY_A_BONE = """
int b{0} = 3 * int(bones.{0});
x += weights.{0} * placing.bones[b{0}];
y += weights.{0} * placing.bones[b{0} + 1];
z += weights.{0} * placing.bones[b{0} + 2];
"""
# By the cofactors, which keep a normal square to a surface that is squashed.
_TURNED = """
n = vec3(dot(cross(y.xyz, z.xyz), n), dot(cross(z.xyz, x.xyz), n), dot(cross(x.xyz, y.xyz), n));
n *= length(direction) / max(length(n), 1e-20);
"""
_SEEN_SIDE = "(gl_FrontFacing ? 1.0 : -1.0)"
# For each input of a shading: what the vertex hands on, and what the fragment makes of it.
_INPUTS = {
    "position": (_BY_ROWS.format("placing.to_world", "p"), "{}"),
    "own_position": ("p.xyz", "{}"),
    "normal": (_BY_ROWS.format("placing.turn", "vec4(n, 0.0)"), f"normalize({{}}) * {_SEEN_SIDE}"),
    "own_normal": ("n * placing.ink.y", f"normalize({{}}) * {_SEEN_SIDE}"),
}
# Blender's `gpu` module sets a texture's filter and wrapping only from version 5.
_WRAPS = {
    "repeated": "mod(at + 0.5, size)",
    "extended": "at",
    "mirrored": "size - abs(mod(at + 0.5, 2.0 * size) - size)",
}
_FETCHING = """
vec4 texel_{0}(sampler2D picture, vec2 at, vec2 size) {{
  return texelFetch(picture, ivec2(clamp({1}, vec2(0.0), size - 0.5)), 0);
}}
vec4 nearest_{0}(sampler2D picture, vec2 uv) {{
  vec2 size = vec2(textureSize(picture, 0));
  return texel_{0}(picture, floor(uv * size), size);
}}
vec4 between_{0}(sampler2D picture, vec2 uv) {{
  vec2 size = vec2(textureSize(picture, 0));
  vec2 at = floor(uv * size - 0.5), part = uv * size - 0.5 - at;
  vec4 low = texel_{0}(picture, at, size), high = texel_{0}(picture, at + vec2(0.0, 1.0), size);
  low = mix(low, texel_{0}(picture, at + vec2(1.0, 0.0), size), part.x);
  high = mix(high, texel_{0}(picture, at + 1.0, size), part.x);
  return mix(low, high, part.y);
}}
"""
_COLOURS = """
vec3 straight(vec4 c) { return c.a > 0.0 ? c.rgb / c.a : c.rgb; }
vec3 linear_light(vec3 c) {
  return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}
"""


class Deformation(NamedTuple):
    """What the vertex shader does to a patch."""

    bones: int  # rows in its object's placing
    weights: int  # bones that move one vertex, at most
    is_hull: bool


def needs_directions(shading: Shading, deformation: Deformation) -> bool:
    return deformation.is_hull or any(name.endswith("normal") for name in shading.inputs)


def coats_for(shading: Shading, deformation: Deformation) -> tuple[Coat, ...]:
    def coat(side: Side, culled: str, solid_parts: bool = False) -> Coat:
        discard = f"\nif (result.a < {_SOLID}) {{ discard; }}\nresult.a = 1.0;" * solid_parts
        shader = _shader(
            side.code + discard,
            tuple(sorted(shading.inputs)),
            tuple(LAYER_WIDTHS[kind] for kind, _ in shading.layers),
            (max(len(shading.constants), 1), len(shading.images)),
            deformation,
            needs_directions(shading, deformation),
        )
        return Coat(shader, culled, SOLID if solid_parts else side.blend)

    both = shading.front == shading.back
    sides = {"NONE": shading.front} if both else {"BACK": shading.front, "FRONT": shading.back}
    shown = [(side, culled) for culled, side in sides.items() if side]
    # What is solid of a cut-out is drawn with its depth, so that its order does not matter.
    solid = [coat(*each, True) for each in shown if shading.cut_out and each[0].blend == GLAZE]
    return (*solid, *(coat(*each) for each in shown))


@lru_cache(maxsize=256)
def _shader(
    code: str,
    inputs: tuple[str, ...],
    layers: tuple[int, ...],
    counts: tuple[int, int],
    deformation: Deformation,
    directions: bool,
) -> Shader:
    (constants, textures), (bones, weights, is_hull) = counts, deformation
    attributes = [("place", 3), *[("direction", 3)] * directions]
    attributes += [("bones", 4), ("weights", 4)] if weights else []
    attributes += [(f"given{n}", width) for n, width in enumerate(layers)]
    varyings = [(f"at_{name}", 3) for name in inputs]
    varyings += [(f"layer{n}", width) for n, width in enumerate(layers)]
    vertex = ["vec4 p = vec4(place, 1.0);", *["vec3 n = direction;"] * directions]
    if weights:
        vertex.append(_SKINNED.format("".join(map(_BY_A_BONE.format, "xyzw"[:weights]))))
        vertex += [_TURNED] * directions
    vertex += ["p.xyz += n * placing.ink.x;", "n = -n;"] * is_hull
    on_screen = _BY_ROWS.format("placing.to_clip", "p")
    vertex.append(f"gl_Position = vec4({on_screen}, dot(placing.to_clip[3], p));")
    vertex += [f"at_{name} = {_INPUTS[name][0]};" for name in inputs]
    vertex += [f"layer{n} = given{n};" for n in range(len(layers))]
    fragment = [f"vec3 {name} = {_INPUTS[name][1].format('at_' + name)};" for name in inputs]
    functions = [_FETCHING.format(*each) for each in _WRAPS.items() if each[0] in code]
    return Shader(
        _TYPES.format(f"vec4 bones[{3 * bones}];" if weights else "", constants),
        _main(vertex),
        "".join([*functions, _COLOURS * bool(textures), _main([*fragment, code])]),
        tuple(attributes),
        tuple(varyings),
        textures,
    )


def _main(lines: list[str]) -> str:
    return "\n".join(["void main() {", *lines, "}\n"])
