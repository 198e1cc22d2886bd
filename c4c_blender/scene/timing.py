"""A scene's frame rate and range."""

from __future__ import annotations

import math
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
