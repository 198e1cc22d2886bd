"""Cameras, and the markers that cut between them."""

from __future__ import annotations

import json
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import bpy
from bpy.types import Object, Scene, TimelineMarker

from ...engine.staging.framing import AHEAD, TILT, Framing
from ..typed import custom_properties
from .upkeep import FINGERPRINT, key_on, stamp

# In picture heights. The floor is seen at a shallow angle, so the bottom of the picture meets it
# far in front of the actors, and the camera must stand further off than that.
_DISTANCE = 8.0
_CUTS = "c4c_cuts"  # on the scene: the keys of the markers that were laid


@dataclass(frozen=True)
class MarkedCut:
    frame: int
    name: str
    camera: Object


def new_camera(name: str, collection: bpy.types.Collection) -> list[Object]:
    camera = bpy.data.objects.new(name, bpy.data.cameras.new(name))
    collection.objects.link(camera)
    return [camera]


def aim(camera: Object, framing: Framing) -> Object:
    distance, lens = _DISTANCE * max(framing.height, framing.width), camera.data
    assert isinstance(lens, bpy.types.Camera)
    lens.type = "ORTHO"
    lens.ortho_scale = max(framing.width, framing.height)
    lens.clip_start, lens.clip_end = distance / 100, distance * 8
    camera.location = tuple(framing.centre - distance * AHEAD)
    camera.rotation_euler = (math.pi / 2 - TILT, 0.0, 0.0)
    return camera


def add_camera(scene: Scene, framing: Framing) -> Object:
    """The scene's first becomes its active camera."""
    camera = aim(new_camera("Camera", scene.collection)[0], framing)
    scene.camera = scene.camera or camera
    return camera


def lay_cuts(scene: Scene, cuts: Mapping[str, MarkedCut], new: Collection[Object]) -> list[str]:
    """A marker for each. One that the user moved or bound elsewhere stays, and this lists those.

    One that they deleted comes back only with a `new` camera.
    """
    markers, kept = scene.timeline_markers, list[str]()
    before = set(json.loads(custom_properties(scene).get(_CUTS, "[]")))
    found = {key_on(marker): marker for marker in reversed(markers[:]) if key_on(marker)}
    for key, marker in found.items():
        if custom_properties(marker)[FINGERPRINT] != _fingerprint(marker):
            kept.append(f"your change to the cut `{marker.name}`, on frame {marker.frame}")
        else:
            before.discard(key)
            markers.remove(marker)
    for key, cut in cuts.items():
        if key not in before or (key not in found and cut.camera in new):
            marker = markers.new(cut.name, frame=cut.frame)
            marker.camera = cut.camera
            stamp(marker, key, "", _fingerprint(marker))
        elif key not in found:
            kept.append(f"the cut `{cut.name}` on frame {cut.frame} deleted")
    custom_properties(scene)[_CUTS] = json.dumps(list(cuts))
    return kept


def cameras_between(
    scene: Scene, first: float, last: float
) -> dict[Object, list[tuple[float, float]]]:
    """Each camera that shows some of these frames, with its share of them."""
    cuts = sorted((m for m in scene.timeline_markers if m.camera), key=lambda marker: marker.frame)
    starts = [-math.inf, *(marker.frame for marker in cuts[1:]), math.inf]
    shown: dict[Object, list[tuple[float, float]]] = {}
    for index, camera in enumerate([marker.camera for marker in cuts] or [scene.camera]):
        span = max(first, starts[index]), min(last, starts[index + 1] - 1)
        if camera is not None and camera.type == "CAMERA" and span[0] <= span[1]:
            shown.setdefault(camera, []).append(span)
    return shown


def _fingerprint(marker: TimelineMarker) -> str:
    return f"{marker.frame} {key_on(marker.camera) if marker.camera else None}"
