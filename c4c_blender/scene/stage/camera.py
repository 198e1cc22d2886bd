"""Cameras, and cuts between them."""

from __future__ import annotations

import math
from typing import Any

import bpy

from ...engine.staging.framing import AHEAD, TILT, Framing

# In picture heights. The floor is seen at a shallow angle, so the bottom of the picture meets it
# far in front of the actors, and the camera must stand further off than that.
_DISTANCE = 8.0


def add_camera(scene: Any, framing: Framing, name: str = "Camera") -> bpy.types.Object:
    """A still camera that sees the framing. The scene's first becomes its active camera."""
    distance = _DISTANCE * max(framing.height, framing.width)
    lens = bpy.data.cameras.new(name)
    lens.type = "ORTHO"
    lens.ortho_scale = max(framing.width, framing.height)
    lens.clip_start, lens.clip_end = distance / 100, distance * 8
    camera = bpy.data.objects.new(name, lens)
    camera.location = tuple(framing.centre - distance * AHEAD)
    camera.rotation_euler = (math.pi / 2 - TILT, 0.0, 0.0)
    scene.collection.objects.link(camera)
    if scene.camera is None:
        scene.camera = camera
    return camera


def cut_to(scene: Any, camera: bpy.types.Object, frame: int, name: str = "") -> None:
    """Switches to the camera from this frame on, with a timeline marker."""
    scene.timeline_markers.new(name or camera.name, frame=frame).camera = camera
