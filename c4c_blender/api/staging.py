"""From the timelines in a scene to its seats, shadows, cameras and places."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from bpy.types import Scene

from ..engine.arrays import Floats
from ..engine.problems import Problem, refuse, warning
from ..engine.staging.cameras import FramedShot, frame_shots
from ..engine.staging.framing import frame_bounds, joined_bounds
from ..engine.staging.subtitles import band
from ..engine.timeline.entries import time_of
from ..engine.timeline.recipes import KeysRecipe
from ..engine.timeline.scene import CameraCut, PlaceChange, SceneTimeline
from ..scene.cast import toon
from ..scene.rigs.skin import body_to_world
from ..scene.stage.arranging import line_up
from ..scene.stage.daylight import add_daylight
from ..scene.stage.default_scene import hide_default_cube, is_default_camera
from ..scene.stage.ink import steady_ink
from ..scene.stage.render_settings import DEFAULT_SIZE, aspect_of, check_size, set_up_render
from ..scene.stage.seats import add_seat, seat_under
from ..scene.stage.shadow import add_shadow
from ..scene.stage.upkeep import Upkeep, is_made
from ..scene.stage.visibility import frames_on_stage, show_during
from ..scene.timing import scene_rate
from ..timeline import edits
from ..timeline.actors import build_for
from ..timeline.migration import adopt_old_stage
from ..timeline.near_strips import only_strips_at
from ..timeline.scene import store_timeline, timeline_of
from ..timeline.stored import is_ours
from .cameras import outlines_of, stage_cameras
from .overlays import stage_overlays
from .performers import Performer, cast_of, frames_played, performers_in
from .places import check_place, stage_places
from .props import stage_props
from .words import cards_in, stage_words

_GAP = 0.14  # between neighbours, as a share of the tallest one's height
_FACTORY_RANGE = (1, 250)


@dataclass(frozen=True)
class ShotSettings:
    place: str = "meadow"
    size: tuple[int, int] = DEFAULT_SIZE
    engine: str = "cycles"
    restyle: bool = False  # gives other people's rigs our cel look; without it they get lamps


def is_staged(scene: Scene) -> bool:
    return bool(timeline_of(scene).entries) or (scene.camera is not None and is_made(scene.camera))


def set_up_shot(scene: Scene, settings: ShotSettings) -> list[Problem]:
    """Stages the scene, or brings its stage up to date. A cartoon keeps its own settings."""
    timeline, cast = timeline_of(scene), cast_of(scene)
    if timeline.seconds:
        return kept_warnings(stage(scene))
    if not cast:
        raise refuse("no-clips", "nobody in this scene has a move", "bake one first")
    recipes = [entry.recipe for each in cast.values() for entry in each.entries]
    if any(isinstance(each, KeysRecipe) for each in recipes) and scene.timeline_markers:
        says = "this cartoon was built by an earlier release, and does not hold its script"
        raise refuse("old-cartoon", says, "import the script again, which updates this scene")
    warnings = check_place(settings.place)
    check_size(settings.size)
    for each in cast.values():  # an old shadow is all that marks such keys as ours
        if not all(is_ours(entry.action) for entry in each.entries):
            edits.select(each.armature, None)
    adopt_old_stage(scene, with_seats=False)
    scene.render.film_transparent &= not is_staged(scene)
    set_up_render(scene, settings.size, settings.engine)
    others = (
        each for each in timeline.entries if not (isinstance(each, PlaceChange) and each.planned)
    )
    store_timeline(scene, replace(timeline, entries=(PlaceChange(0.0, settings.place), *others)))
    _stand_apart(scene, cast)
    for each in cast.values() if settings.restyle else ():
        toon.restyle(each.armature)
    scene.camera = None
    return [*warnings, *kept_warnings(stage(scene))]


def has_camera(scene: Scene) -> bool:
    """The start-up file's camera, where nobody has moved it, does not frame a character."""
    chosen = scene.camera and not (is_default_camera(scene.camera) and performers_in(scene))
    return bool(chosen or any(marker.camera for marker in scene.timeline_markers))


def stage_if_needed(scene: Scene, settings: ShotSettings) -> list[Problem]:
    """For a render: at the size that the scene has, and over its frames if they were ever set."""
    if has_camera(scene) or not performers_in(scene):
        return []
    render, share = scene.render, scene.render.resolution_percentage / 100
    size = (int(render.resolution_x * share), int(render.resolution_y * share))
    warnings = set_up_shot(scene, replace(settings, size=size))
    if (scene.frame_start, scene.frame_end) == _FACTORY_RANGE:
        scene.frame_start, scene.frame_end = frames_played(scene)
    says, fix = "the scene had no shot, so one was set up", "change it in the Shot panel"
    return [warning("staged", says, fix), *warnings, *hide_default_cube(scene)]


def stage(scene: Scene) -> list[str]:
    """Makes or updates all that the timelines call for. Lists what the user had changed."""
    timeline, cast, fps = timeline_of(scene), cast_of(scene), scene_rate(scene)
    upkeep = Upkeep(scene, "seat", "shadow", "camera", "place", "prop")
    floor = min((_floor_under(each) for each in cast.values()), default=0.0)
    boxes = []
    seated = [at for each in cast.values() for _, at, _ in each.seats_needed(timeline, fps)]
    with only_strips_at(scene, seated):
        for number, each in enumerate(cast.values()):
            _shadow(upkeep, each, floor, number)
            boxes += _seats(upkeep, timeline, each, floor)
    toon.light_if_needed(scene, [each.armature for each in cast.values()])
    first, last = frames_played(scene)
    span = min(time_of(first, fps), 0.0), max(time_of(last + 1, fps), timeline.seconds)
    outlines, cards = outlines_of(scene, timeline, cast), cards_in(scene, cast)
    boxes += (each.body for each in outlines.values())
    tallest = max((each.height for each in outlines.values()), default=0.0)
    outlines |= stage_props(upkeep, timeline, cast)
    whole = joined_bounds(boxes or [np.array([[-1.0, 0.0, floor], [1.0, 0.0, floor + 2]])])
    whole[0, 2] = min(whole[0, 2], floor)
    if timeline.all(CameraCut):
        # The framing leaves room for captions either way, so that an .srt fits the same pictures.
        shots = frame_shots(timeline, span, outlines, cards, aspect_of(scene))
    else:
        framing = frame_bounds(whole, aspect_of(scene), below=band(cards, aspect_of(scene)))
        shots = [FramedShot(CameraCut(span[0]), span[1], framing, 0)]
    kept = stage_cameras(upkeep, shots, cast, marked=bool(timeline.all(CameraCut)))
    stage_places(upkeep, timeline, shots, whole, tallest, floor)
    # Captions first leave any camera that is about to go.
    kept += [*stage_words(scene, cast), *upkeep.close()]
    steady_ink(scene.objects)
    add_daylight(scene)
    return [*kept, *stage_overlays(scene, cast)]


def kept_warnings(kept: Sequence[str]) -> list[Problem]:
    return [warning("kept", f"kept {each}", "delete it to have it made afresh") for each in kept]


def _floor_under(performer: Performer) -> float:
    return round(float(body_to_world(performer.armature, performer.rig)[2, 3]), 5) + 0.0


def _stand_apart(scene: Scene, cast: Mapping[str, Performer]) -> None:
    """Moves the characters into a row, if some stand in each other. An actor has its marks."""
    row = sorted((e for e in cast.values() if e.role is None), key=lambda e: e.armature.session_uid)
    places = {tuple(body_to_world(each.armature, each.rig)[:3, 3].round(2)) for each in row}
    if len(places) == len(row):
        return
    timeline, fps = timeline_of(scene), scene_rate(scene)
    outlines = outlines_of(scene, timeline, {each.armature.name: each for each in row})
    row, boxes = [each for each in row if each.armature.name in outlines], []
    for each in row:
        needed = each.seats_needed(timeline, fps)
        seats = (seat_under(scene, each.armature, each.rig, k, at, 0.0) for k, at, _ in needed)
        boxes.append(joined_bounds([outlines[each.armature.name].body, *(s.bounds for s in seats)]))
    gap = _GAP * max(each.height for each in outlines.values())
    line_up([each.armature for each in row], boxes, gap)
    scene.view_layers[0].update()


def _shadow(upkeep: Upkeep, performer: Performer, floor: float, number: int) -> None:
    armature, rig = performer.armature, performer.rig
    source = (build_for(armature, rig), floor, number)
    make = partial(add_shadow, upkeep.scene, armature, rig, floor, number)
    shadow = upkeep.have(f"shadow {armature.name}", source, lambda: [make()])
    show_during(shadow, frames_on_stage(armature))


def _seats(
    upkeep: Upkeep, timeline: SceneTimeline, performer: Performer, floor: float
) -> list[Floats]:
    """Gives their bounds."""
    scene, armature, rig = upkeep.scene, performer.armature, performer.rig
    boxes = []
    for number, (kind, at, shown) in enumerate(performer.seats_needed(timeline, scene_rate(scene))):
        seat = seat_under(scene, armature, rig, kind, at, floor)
        source = (seat.planks, seat.location, seat.turn)
        key = f"seat {armature.name} {number}"
        show_during(upkeep.have(key, source, partial(add_seat, scene, seat)), shown)
        boxes.append(seat.bounds)
    return boxes
