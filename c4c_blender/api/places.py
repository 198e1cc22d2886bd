"""The places of a scene's timeline, each shown in its own frames."""

from __future__ import annotations

import math
import zlib
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..engine.arrays import Floats
from ..engine.staging.cameras import FramedShot
from ..engine.staging.places import find_place
from ..engine.timeline.entries import frames_between
from ..engine.timeline.scene import PlaceChange, SceneTimeline
from ..scene.stage.place import area_seen, build_place
from ..scene.stage.upkeep import Upkeep
from ..scene.stage.visibility import show_during
from ..scene.timing import scene_rate

# A place is scaled to hold the action: at most this tall, this deep and this much of it seen.
_PLACE_ACTOR, _PLACE_DEPTH, _PLACE_VIEW = 2.2, 4.5, 2.75
_SMALLEST_PLACE = 0.8  # in a cartoon; any smaller, and its scenery would stand among the cast


def stage_places(
    upkeep: Upkeep,
    timeline: SceneTimeline,
    shots: Sequence[FramedShot],
    whole: Floats,
    tallest: float,
    floor: float,
) -> None:
    scene, changes = upkeep.scene, timeline.all(PlaceChange)
    edges = pairwise([-math.inf, *(each.start for each in changes[1:]), math.inf])
    spans: dict[str, list[tuple[float, float]]] = {}
    for change, span in zip(changes, edges, strict=False):
        spans.setdefault(change.place, []).append(span)
    framings, (x, y, _) = [shot.framing for shot in shots], whole.mean(axis=0).tolist()
    for name, times in spans.items():
        seen = [
            e.framing for e in shots if any(a < e.end - 1e-6 and e.cut.start < b for a, b in times)
        ]
        unit = max((min(each.width, each.height) for each in seen), default=0.0) / _PLACE_VIEW
        if timeline.seconds:
            origin, unit = (0.0, 0.0, floor), max(round(unit, 2), _SMALLEST_PLACE)
        else:
            depth = float(np.ptp(whole[:, 1]))
            origin, unit = (x, y, floor), max(unit, tallest / _PLACE_ACTOR, depth / _PLACE_DEPTH)
        place, area = find_place(name), area_seen(framings, origin, unit)
        painted = zlib.crc32(Path(name).read_bytes()) if name.lower().endswith(".json") else name
        make = partial(build_place, scene, place, area, origin, unit, upkeep.collection)
        flats = upkeep.have(f"place {place.name}", (painted, area, origin, unit), make)
        show_during(flats, [frames_between(*span, scene_rate(scene)) for span in times])
