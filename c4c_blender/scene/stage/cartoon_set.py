"""Everything in a cartoon's scene apart from its cast: cameras, places and seats."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import bpy

from ...engine.cartoon.planning.plan import Plan
from ...engine.staging.cameras import FramedShot
from ...engine.staging.framing import Framing
from ...engine.staging.seats import seat_of
from ..cast.actors import Player
from ..timing import last_frame, scene_rate
from .camera import add_camera, cut_to
from .place import build_place, show_during
from .seats import add_seat

PLACE_VIEW = 2.75  # how many of its own metres of a place are painted to fill a wide shot
_SMALLEST_PLACE = 0.8  # any smaller, and its scenery would stand among the cast
_SHOT_NAMES = {"wide": "Wide", "two": "Two-shot", "close": "Close-up"}


def frames_between(start: float, end: float, fps: Fraction) -> tuple[int, int]:
    """The first and the last frame that show a time from `start` up to `end`."""
    return last_frame(start, fps), last_frame(end, fps) - 1


def show_in(scene: Any, objects: Iterable[Any], spans: Iterable[tuple[float, float]]) -> None:
    """Shows the objects only in these stretches of time. What always shows gets no keys."""
    merged: list[tuple[int, int]] = []
    for first, last in sorted(frames_between(*span, scene_rate(scene)) for span in spans):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(last, merged[-1][1]))
        elif first <= last:
            merged.append((first, last))
    if merged != [(scene.frame_start, scene.frame_end)]:
        show_during(objects, merged)


def new_collection(scene: Any, name: str) -> Any:
    collection = bpy.data.collections.new(name)
    scene.collection.children.link(collection)
    return collection


def add_cameras(
    scene: Any, takes: Sequence[FramedShot], players: Mapping[str, Player]
) -> list[Any]:
    """The camera of each take, bound to a marker. Takes with the same framing share one."""
    collection = new_collection(scene, "Cameras")
    cameras: dict[Framing, Any] = {}
    for take in takes:
        names = ", ".join(players[key].armature.name for key in take.shot.on)
        single = take.shot.kind == "two" and len(take.shot.on) == 1
        name = f"{'Medium' if single else _SHOT_NAMES[take.shot.kind]} {names}".strip()
        if take.framing not in cameras:
            cameras[take.framing] = camera = add_camera(scene, take.framing, name)
            scene.collection.objects.unlink(camera)
            collection.objects.link(camera)
        first, last = frames_between(take.shot.start, take.shot.end, scene_rate(scene))
        if first <= last:
            cut_to(scene, cameras[take.framing], first, name)
    return [cameras[take.framing] for take in takes]


def add_places(scene: Any, plan: Plan, takes: Sequence[FramedShot], instead: str | None) -> None:
    spans: dict[str, list[tuple[float, float]]] = defaultdict(list)
    ends = [*(start for start, _ in plan.places[1:]), plan.seconds]
    for (start, place), end in zip(plan.places, ends, strict=True):
        spans[instead or place].append((start, end))
    framings = [take.framing for take in takes]
    for place, times in spans.items():
        shots = [take for take in takes if any(a <= take.shot.start < b for a, b in times)]
        widest = max((min(e.framing.width, e.framing.height) for e in shots), default=PLACE_VIEW)
        unit = max(widest / PLACE_VIEW, _SMALLEST_PLACE)
        show_in(scene, build_place(scene, place, framings, unit=unit), times)


def add_seats(scene: Any, plan: Plan, key: str, player: Player) -> None:
    """A seat stands from the start of its scene, and serves each time it is sat on."""
    placed = set()
    for sitting in plan.roles[key].sittings:
        kind = seat_of(sitting.pose)
        spot = (sitting.scene, kind, *(round(each, 1) for each in sitting.seat))
        if kind and spot not in placed:
            placed.add(spot)
            seated = 1 + sitting.start * float(scene_rate(scene))
            seat = add_seat(scene, player.armature, player.rig, kind, seated)
            span = plan.scenes[sitting.scene]
            show_in(scene, [seat], [(span.start, span.end)])
