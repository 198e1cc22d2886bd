"""A scene's frame rate and range."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

import bpy

from ..engine.playback.clock import frame_rate


def current_scene() -> bpy.types.Scene:
    scene = bpy.context.scene
    assert scene is not None  # only an add-on that is being registered has none
    return scene


def current_layer() -> bpy.types.ViewLayer:
    layer = bpy.context.view_layer
    assert layer is not None
    return layer


def scene_rate(scene: bpy.types.Scene) -> Fraction:
    return frame_rate(scene.render.fps / scene.render.fps_base)


def set_rate(scene: bpy.types.Scene, fps: Fraction) -> None:
    scene.render.fps = round(fps)
    scene.render.fps_base = float(round(fps) / fps)


def last_frame(seconds: float, fps: Fraction, start_frame: float = 1) -> int:
    """The first whole frame that shows the end."""
    return math.ceil(start_frame + seconds * fps - 1e-6)


def scene_of(obj: bpy.types.Object) -> bpy.types.Scene:
    """The current scene, unless the object is only in others."""
    scene = current_scene()
    return scene if scene.objects.get(obj.name) == obj else next(iter(obj.users_scene), scene)


@contextmanager
def working_in(scene: bpy.types.Scene) -> Iterator[None]:
    """Makes it the context's scene for a while."""
    if scene == current_scene():
        yield
        return
    active = bpy.context.view_layer.objects.active if bpy.context.view_layer else None
    if active is not None and active.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        yield


def metres_per_unit(scene: bpy.types.Scene) -> float:
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else units.scale_length
