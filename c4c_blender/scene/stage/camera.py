"""Cameras, and the markers that cut between them."""

from __future__ import annotations

import json
import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from operator import eq
from typing import NamedTuple

import bpy
from bpy.types import Object, Scene, TimelineMarker

from ...engine.staging.cameras import FramedShot
from ...engine.staging.framing import AHEAD, TILT, UP, Framing
from ..typed import custom_properties
from .keys import Key, set_keys
from .upkeep import key_on

# In picture heights. The floor is seen at a shallow angle, so the bottom of the picture meets it
# far in front of the actors, and the camera must stand further off than that.
_DISTANCE = 8.0
_ON_TOP = "c4c_captions_on_top"  # on a camera
_CUTS = "c4c_cuts"  # on the scene: each marker that was laid, as it was last seen


class _State(NamedTuple):
    name: str
    frame: float
    camera: str  # its key
    changed: bool  # by the user


_DELETED = _State("", 0.5, "?", True)  # like no marker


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
    camera.location = _position(framing)
    camera.rotation_euler = (math.pi / 2 - TILT, 0.0, 0.0)
    return camera


def film(camera: Object, shot: FramedShot, fps: Fraction) -> None:
    """Aims it, and keys its move. A shake is an offset, so that either can be edited alone."""
    aim(camera, max(shot.framings, key=lambda each: each.height))  # for its clipping
    channels: dict[tuple[str, int], list[Key]] = defaultdict(list)
    sizes: list[Key] = []
    for time, framing in shot.path:
        frame = 1 + time * float(fps)
        sizes.append((frame, max(framing.width, framing.height), "smooth"))
        for axis, value in enumerate(_position(framing)):
            channels["location", axis].append((frame, value, "smooth"))
    for time, across, up in shot.jolts:
        for axis, value in enumerate((across, up * UP[1], up * UP[2])):
            channels["delta_location", axis].append((1 + time * float(fps), value, "linear"))
    set_keys(camera, channels, {("ortho_scale", 0): sizes})
    if not shot.path:
        aim(camera, shot.framing)
    camera.delta_location = (0.0, 0.0, 0.0)
    custom_properties(camera)[_ON_TOP] = shot.captions_on_top


def raised_captions(scene: Scene) -> Callable[[float], bool]:
    """Tells whether the camera of a frame has its captions at the top."""
    cuts = {marker.frame: marker.camera for marker in scene.timeline_markers if marker.camera}
    frames = sorted(cuts)
    raised = [False, *(bool(custom_properties(cuts[frame]).get(_ON_TOP)) for frame in frames)]
    return lambda frame: raised[bisect_right(frames, frame)]


def _position(framing: Framing) -> list[float]:
    return list(framing.centre - _DISTANCE * max(framing.height, framing.width) * AHEAD)


def add_camera(scene: Scene, framing: Framing) -> Object:
    """The scene's first becomes its active camera."""
    camera = aim(new_camera("Camera", scene.collection)[0], framing)
    scene.camera = scene.camera or camera
    return camera


def lay_cuts(scene: Scene, cuts: Mapping[str, MarkedCut], new: Collection[Object]) -> list[str]:
    """A marker for each. One that the user moved or bound elsewhere stays, and this lists those.

    One that they deleted comes back only with a `new` camera.
    """
    laid, kept = _laid(scene), list[str]()
    for key, marker in _found(scene).items():
        lost_its_camera = marker.camera is None and (key not in cuts or cuts[key].camera in new)
        if lost_its_camera or laid[key] == _state(marker, changed=False):
            del laid[key]
            scene.timeline_markers.remove(marker)
        else:
            laid[key] = _state(marker, changed=True)
            kept.append(f"your change to the cut `{marker.name}`, on frame {marker.frame}")
    present = _found(scene, laid)
    laid = {key: state for key, state in laid.items() if key in present or key in cuts}
    for key, cut in cuts.items():
        if key not in laid or (key not in present and cut.camera in new):
            marker = scene.timeline_markers.new(cut.name, frame=cut.frame)
            marker.camera = cut.camera
            laid[key] = _state(marker, changed=False)
        elif key not in present:
            laid[key] = _DELETED
            kept.append(f"the cut `{cut.name}` on frame {cut.frame} deleted")
    custom_properties(scene)[_CUTS] = json.dumps(laid)
    return kept


def users_markers(scene: Scene) -> list[TimelineMarker]:
    ours = _found(scene).values()
    return [marker for marker in scene.timeline_markers if marker not in ours]


def _state(marker: TimelineMarker, changed: bool) -> _State:
    return _State(
        marker.name, marker.frame, key_on(marker.camera) if marker.camera else "", changed
    )


def _laid(scene: Scene) -> dict[str, _State]:
    stored = json.loads(custom_properties(scene).get(_CUTS, "{}"))
    return {key: _State(*state) for key, state in stored.items()}


def _found(scene: Scene, laid: Mapping[str, _State] | None = None) -> dict[str, TimelineMarker]:
    """A marker holds no properties, so it is known by two of its name, frame and camera."""
    free = {marker: _state(marker, False) for marker in scene.timeline_markers}
    found: dict[str, TimelineMarker] = {}
    for needed in (3, 2):
        for key, state in (_laid(scene) if laid is None else laid).items():
            alike = (m for m, now in free.items() if sum(map(eq, now[:3], state[:3])) == needed)
            if key not in found and (marker := next(alike, None)) is not None:
                found[key] = marker
                del free[marker]
    return found
