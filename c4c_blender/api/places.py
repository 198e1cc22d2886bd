"""The places of a scene's timeline and their furniture, each shown in its own frames."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from bpy.types import Object

from ..engine.arrays import Floats
from ..engine.problems import Problem
from ..engine.staging.cameras import FramedShot
from ..engine.staging.framing import Framing
from ..engine.staging.lighting import split_light
from ..engine.staging.painting import Area
from ..engine.staging.places import find_place, find_setting
from ..engine.staging.setting import Setting, setting_around
from ..engine.timeline.entries import frames_between
from ..engine.timeline.scene import DoorOpen, Light, PlaceChange, PropPlaced, SceneTimeline
from ..scene.stage.backdrop import at_hand, check_picture
from ..scene.stage.doors import leaf_among, swing_door
from ..scene.stage.furniture import add_furnishing
from ..scene.stage.place import build_place
from ..scene.stage.upkeep import Upkeep
from ..scene.stage.visibility import show_during
from ..scene.timing import scene_rate

_Times = list[tuple[float, float]]  # starts and ends, in seconds


def check_place(phrase: str) -> list[Problem]:
    """Its warnings. A place that could not be built is refused here, before a scene changes."""
    place, _ = find_setting(phrase)
    if place.picture:
        check_picture(place.picture)
    return list(place.warnings)


def check_places(timeline: SceneTimeline) -> None:
    for name in {each.place for each in timeline.all(PlaceChange)}:
        check_place(name)


def stage_places(
    upkeep: Upkeep,
    timeline: SceneTimeline,
    shots: Sequence[FramedShot],
    whole: Floats,
    tallest: float,
    floor: float,
) -> None:
    fps, titles = scene_rate(upkeep.scene), Counter[str]()
    for (name, light), times in _times_shown(timeline).items():
        with at_hand(name) as found:
            place, seen = find_place(found), _seen_during(shots, times)
            if timeline.seconds:
                setting = Setting(place, light, (0.0, 0.0, floor))
            else:
                action = whole.copy()
                action[0, 2] = floor
                setting = setting_around(place, light, action, tallest, seen)
            title = place.name if light == "day" else f"{place.name} {light}"
            titles[title] += 1  # two files can have one name
            key = f"place {title}" + f" {titles[title]}" * (titles[title] > 1)
            area = setting.picture_area(seen) if place.picture else setting.area_seen(seen)
            objects = _stage_place(upkeep, key, setting, area, timeline, times)
            show_during(objects, [frames_between(*span, fps) for span in times])


def _times_shown(timeline: SceneTimeline) -> dict[tuple[str, Light], _Times]:
    changes, times = timeline.all(PlaceChange), dict[tuple[str, Light], _Times]()
    edges = pairwise([-math.inf, *(each.start for each in changes[1:]), math.inf])
    for change, span in zip(changes, edges, strict=False):
        name, light = split_light(change.place)
        times.setdefault((name, light or change.light), []).append(span)
    return times


def _seen_during(shots: Sequence[FramedShot], times: _Times) -> list[Framing]:
    during = (e for e in shots if any(a < e.end - 1e-6 and e.cut.start < b for a, b in times))
    return [framing for shot in during for framing in shot.framings]


def _stage_place(
    upkeep: Upkeep, key: str, setting: Setting, area: Area, timeline: SceneTimeline, times: _Times
) -> list[Object]:
    fps, placed = float(scene_rate(upkeep.scene)), (setting.origin, setting.unit, setting.set_back)
    opened = [e for e in timeline.all(DoorOpen) if any(a <= e.start < b for a, b in times)]
    keys = {each.door for each in opened}
    brought = sorted({e.at[1] for e in timeline.all(PropPlaced) if e.at and e.key in keys})
    make = partial(build_place, upkeep.scene, setting, area, upkeep.collection, brought)
    objects = list(upkeep.have(key, (setting.place.checksum, area, placed, brought), make))
    for piece in setting.place.furniture:
        make = partial(add_furnishing, piece, setting, upkeep.collection)
        parts = upkeep.have(f"{key}: {piece.name}", (piece, placed, setting.place.indoors), make)
        objects += parts
        if leaf := leaf_among(parts):
            spans = ((e.start, e.start + e.seconds) for e in opened if e.door == piece.name)
            swing_door(leaf, [(1 + start * fps, 1 + end * fps) for start, end in spans])
    return objects
