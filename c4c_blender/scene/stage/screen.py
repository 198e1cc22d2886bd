"""An empty that stays just in front of whichever camera is active, and carries all that is laid
over the picture. In its space the picture is one unit high, with the origin in its middle.

Blender works out such simple drivers itself, with Python scripts turned off.
"""

from __future__ import annotations

import re
from typing import cast

import bpy
from bpy.types import Mesh, Object, Scene

from ..typed import custom_properties
from .render_settings import aspect_of
from .upkeep import KEY, key_on, remove_objects

LAYERS = {"picture": 0.0, "dissolve": 0.03, "fade": 0.06, "words": 0.09}  # toward the camera
_MOUNT, _SCREEN = "screen mount", "screen"
_ASPECT = "c4c_aspect"  # that what it carries was laid out for
_CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))
_INPUTS = {
    **{f"m{r}{c}": f"camera.matrix_world[{c}][{r}]" for r in range(3) for c in range(4)},
    "kind": "camera.data.type",
    "seen": "camera.data.ortho_scale",
    "lens": "camera.data.lens",
    "near": "camera.data.clip_start",
    "fit": "camera.data.sensor_fit",
    "sw": "camera.data.sensor_width",
    "sh": "camera.data.sensor_height",
    "dx": "camera.data.shift_x",
    "dy": "camera.data.shift_y",
    "x": "render.resolution_x",
    "y": "render.resolution_y",
}
# Blender numbers an orthographic camera 1, and the sensor fits automatic, horizontal, vertical.
_DEPTH = "(2*near+0.04*seen*(kind==1))"
_FITTED_SIDE = "(seen if kind==1 else 2*near*(sh if fit==2 else sw)/lens)"
_HEIGHT = f"{_FITTED_SIDE}*(1 if fit==2 or fit==0 and y>x else y/x)"
_YAW = "atan2(m10,m00)"
# In this form the angles are right even where two of their axes line up.
_TURN = (
    f"atan2(sin({_YAW})*m02-cos({_YAW})*m12,cos({_YAW})*m11-sin({_YAW})*m01)",
    "atan2(-m20,sqrt(m00*m00+m10*m10))",
    _YAW,
)
_FLAT = 0.25  # so that in perspective every layer has nearly the same size


def screen_of(scene: Scene) -> Object:
    """Made if need be. In a picture narrower than the present one, it shrinks to fit."""
    screen = _find(scene)
    if screen is None:
        mount, screen = _empty(scene, "Camera mount", _MOUNT), _empty(scene, "Screen", _SCREEN)
        screen.parent = mount
        _drive(mount, "location", ("m03", "m13", "m23"))
        _drive(mount, "rotation_euler", _TURN)
        _drive(screen, "location", (f"dx*{_FITTED_SIDE}", f"dy*{_FITTED_SIDE}", f"-{_DEPTH}"))
    if custom_properties(screen).get(_ASPECT) != (aspect := aspect_of(scene)):
        custom_properties(screen)[_ASPECT] = aspect
        size = f"{_HEIGHT}*min(1,x/y/{aspect:.7g})"
        _drive(screen, "scale", (size, size, f"{_FLAT}*{size}"))
    return screen


def picture_on(screen: Object, scene: Scene) -> tuple[float, float]:
    """The width and the height that fill the picture, whatever shape that has been given."""
    height = max(custom_properties(screen)[_ASPECT] / aspect_of(scene), 1.0)
    return height * aspect_of(scene), height


def is_on_screen(obj: Object) -> bool:
    return obj.parent is not None and (key_on(obj.parent) == _SCREEN or is_on_screen(obj.parent))


def hang(obj: Object, screen: Object, layer: str, at: tuple[float, float] = (0.0, 0.0)) -> None:
    obj.parent, obj.location = screen, (*at, LAYERS[layer])
    obj.visible_shadow = obj.visible_diffuse = obj.visible_glossy = False
    obj.visible_transmission = False


def drop_bare_screen(scene: Scene) -> None:
    if (screen := _find(scene)) and not screen.children:
        mount = screen.parent
        remove_objects([screen, *([mount] if mount and len(mount.children) == 1 else [])])


def sheet(name: str, left: float, bottom: float, width: float, height: float) -> Mesh:
    mesh = bpy.data.meshes.new(name)
    corners = [(left + x * width, bottom + y * height, 0.0) for x, y in _CORNERS]
    mesh.from_pydata(corners, [], [range(4)])
    mesh.uv_layers.new().data.foreach_set("uv", [each for uv in _CORNERS for each in uv])
    return mesh


def _find(scene: Scene) -> Object | None:
    return next((obj for obj in scene.objects if key_on(obj) == _SCREEN and obj.parent), None)


def _empty(scene: Scene, name: str, key: str) -> Object:
    empty = bpy.data.objects.new(name, None)
    empty.empty_display_size, empty.hide_select = 0.001, True
    custom_properties(empty)[KEY] = key
    scene.collection.objects.link(empty)
    return empty


def _drive(obj: Object, path: str, expressions: tuple[str, str, str]) -> None:
    for index, expression in enumerate(expressions):
        obj.driver_remove(path, index)
        curve = obj.driver_add(path, index)
        curve.keyframe_points.clear()
        driver = cast(bpy.types.Driver, curve.driver)
        # Reading a setting of the scene has it worked out again when another camera is chosen.
        for name in sorted(_INPUTS.keys() & {"x", *re.findall(r"\w+", expression)}):
            variable = driver.variables.new()
            variable.name, variable.type = name, "CONTEXT_PROP"
            (target,) = variable.targets
            target.context_property, target.data_path = "ACTIVE_SCENE", _INPUTS[name]
            target.use_fallback_value, target.fallback_value = True, 1.0
        driver.expression = expression
