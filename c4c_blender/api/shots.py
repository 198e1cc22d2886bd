"""From baked characters to a staged scene."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import bpy
import numpy as np

from ..engine.arrays import Floats
from ..engine.playback.mix import Cue
from ..engine.staging.framing import Framing, frame_bounds, moved_bounds, to_picture
from ..engine.staging.places import Place, find_place
from ..engine.staging.seats import sittings
from ..output.render.frames import Progress
from ..output.render.sprites import Animation, write_sprites
from ..output.render.tracing import check_renderable
from ..output.targets import render_target
from ..scene.actions import assign
from ..scene.cast import toon
from ..scene.stage.camera import add_camera
from ..scene.stage.place import build_place, show_during
from ..scene.stage.render_settings import DEFAULT_SIZE, aspect_of, make_transparent, set_up_render
from ..scene.stage.seats import add_seat
from ..scene.stage.shadow import add_shadow
from ..scene.stage.shot import body_to_world, joined_bounds, line_up, object_bounds
from ..scene.timing import last_frame, scene_rate
from .baking import Baked
from .rendering import finish

Performer = tuple[bpy.types.Object, Baked]

_GAP = 0.14  # between neighbours, as a share of the tallest one's height
# A place is scaled to hold the action: at most this tall, this deep and this much of it seen.
_PLACE_ACTOR, _PLACE_DEPTH, _PLACE_VIEW = 2.2, 4.5, 2.75
_SPRITE_MARGIN = 0.03


def stage_shot(
    scene: bpy.types.Scene,
    performers: Sequence[Performer],
    cues: Sequence[Cue] = (),
    place: Place | str = "meadow",
    size: tuple[int, int] = DEFAULT_SIZE,
    engine: str = "cycles",
    restyle: bool = False,
    start_frame: int = 1,
    own_cues: Sequence[Sequence[Cue]] = (),
    row: bool = True,
) -> None:
    """Adds a camera that holds the whole motion, a place, shadows, and the seats that `cues` need.

    Several performers are moved into a `row`, and may each have their `own_cues`. `restyle` gives
    other people's rigs our cel look; without it they get lamps.
    """
    place = find_place(place) if isinstance(place, str) else place
    set_up_render(scene, size, engine)
    scene.view_layers[0].update()
    floor = float(min(body_to_world(each, baked.rig)[2, 3] for each, baked in performers))
    tallest = max(_height(*performer) for performer in performers)
    seats = [
        _add_seats(scene, *performer, played, floor, start_frame)
        for performer, played in zip(performers, own_cues or [cues] * len(performers), strict=True)
    ]
    boxes = [
        joined_bounds([_bounds(*performer), *map(object_bounds, own)])
        for performer, own in zip(performers, seats, strict=True)
    ]
    if row and len(performers) > 1:
        groups = [(each, *own) for (each, _), own in zip(performers, seats, strict=True)]
        boxes = line_up(groups, boxes, _GAP * tallest)
        scene.view_layers[0].update()
    for armature, baked in performers:
        add_shadow(scene, armature, baked.rig, floor)
        if restyle:
            toon.restyle(armature)
    toon.light_if_needed(scene, [armature for armature, _ in performers])
    whole = joined_bounds(boxes)
    whole[0, 2] = min(whole[0, 2], floor)
    framing = frame_bounds(whole, aspect_of(scene))
    scene.camera = add_camera(scene, framing)
    view, depth = min(framing.width, framing.height), float(whole[1, 1] - whole[0, 1])
    unit = max(tallest / _PLACE_ACTOR, view / _PLACE_VIEW, depth / _PLACE_DEPTH)
    x, y, _ = whole.mean(axis=0)
    build_place(scene, place, [framing], (float(x), float(y), floor), unit)


def frames_of(baked: Baked, scene: bpy.types.Scene) -> range:
    """What to render of a bake at frame 1. A loop leaves out the frame that repeats its first."""
    last = last_frame(baked.clip.seconds, scene_rate(scene))
    return range(1, max(last - baked.clip.loops, 1) + 1)


def render_sprites(
    scene: bpy.types.Scene,
    armature: bpy.types.Object,
    clips: Sequence[tuple[str, Baked]],
    path: str | os.PathLike[str],
    size: tuple[int, int] = (256, 256),
    engine: str = "cycles",
    progress: Callable[[Progress], object] | None = None,
) -> None:
    """Stages the scene, and writes each named bake to one transparent sheet with a JSON atlas."""
    target = render_target(path, sprites=True)
    set_up_render(scene, size, engine)
    make_transparent(scene)
    bounds = joined_bounds([_bounds(armature, baked) for _, baked in clips])
    framing = frame_bounds(bounds, aspect_of(scene), _SPRITE_MARGIN)
    scene.camera = add_camera(scene, framing)
    toon.light_if_needed(scene, [armature])
    check_renderable(scene)
    animations = [
        Animation(name, frames_of(b, scene), b.clip.loops, partial(assign, armature, b.action))
        for name, b in clips
    ]
    pivot = _share_of(framing, body_to_world(armature, clips[0][1].rig)[:3, 3])
    finish(write_sprites(scene, target.path, animations, pivot), progress)


def _bounds(armature: Any, baked: Baked) -> Floats:
    return joined_bounds([moved_bounds(baked.pose.bounds(), body_to_world(armature, baked.rig))])


def _height(armature: Any, baked: Baked) -> float:
    return baked.rig.height * float(np.linalg.norm(body_to_world(armature, baked.rig)[:3, 2]))


def _add_seats(
    scene: Any, armature: Any, baked: Baked, cues: Sequence[Cue], floor: float, start: int
) -> list[Any]:
    fps, seats = scene_rate(scene), []
    for sitting in sittings(cues, baked.motion):
        seated = start + sitting.seated * float(fps)
        seats.append(add_seat(scene, armature, baked.rig, sitting.kind, seated, floor))
        if sitting.first > 0 or sitting.last < baked.clip.seconds:
            first, last = (last_frame(time, fps, start) for time in (sitting.first, sitting.last))
            ends_early = (
                sitting.last < baked.clip.seconds and last > start + sitting.last * fps + 1e-6
            )
            show_during(seats[-1:], [(first, last - ends_early)])
    return seats


def _share_of(framing: Framing, point: Floats) -> tuple[float, float]:
    x, y = to_picture(point)
    return float((x - framing.left) / framing.width), float((framing.top - y) / framing.height)
