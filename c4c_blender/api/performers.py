"""The characters that a scene's staging is for, and what their timelines ask of it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from bpy.types import Object, Scene

from ..engine.body.rig import Rig
from ..engine.playback.mix import perform
from ..engine.staging.seats import SeatKind, seat_of, sittings
from ..engine.timeline.entries import frames_between, is_acted
from ..engine.timeline.plain import PlainArrangement
from ..engine.timeline.role import Role
from ..engine.timeline.scene import SceneStart, SceneTimeline
from ..scene.measure import rendered_objects
from ..scene.stage.visibility import Frames
from ..timeline.actors import armatures_by_key, role_for
from ..timeline.edits import span_of
from ..timeline.recent_rig import recent_rig
from ..timeline.stored import KeyedEntry, entries_of, has_timeline


@dataclass(frozen=True, eq=False)
class Performer:
    armature: Object
    rig: Rig
    entries: list[KeyedEntry]  # those that play
    role: Role | None  # for an actor

    def seats_needed(
        self, timeline: SceneTimeline, fps: Fraction
    ) -> Iterator[tuple[SeatKind, float, Frames]]:
        """Each seat's kind, a frame on which it is sat on, and the frames in which it stands."""
        if self.role is None:
            yield from self._seats_of_moves(fps)
            return
        # An actor's stands from the start of its scene, and serves each time it is sat on.
        edges = [-math.inf, *(each.start for each in timeline.all(SceneStart)[1:]), math.inf]
        placed = set()
        for sitting in self.role.sittings:
            kind, scene = seat_of(sitting.pose), sum(edge <= sitting.start for edge in edges)
            spot = (scene, kind, *(round(each, 1) for each in sitting.seat))
            if kind and not sitting.furnished and spot not in placed:
                placed.add(spot)
                shown = frames_between(edges[scene - 1], edges[scene], fps)
                yield kind, 1 + sitting.start * float(fps), [shown]

    def _seats_of_moves(self, fps: Fraction) -> Iterator[tuple[SeatKind, float, Frames]]:
        if not any(seat_of(cue.move) for entry in self.entries for cue in entry.recipe.cues):
            return
        start = self.entries[0].start
        whole = PlainArrangement(self.entries, self.rig, fps).whole(start)
        motion = perform(whole.cues, fps, self.rig.legs, whole.seconds)
        for use in sittings(whole.cues, motion):
            first, last = (start + time * float(fps) for time in (use.first, use.last))
            first = math.ceil(first - 1e-6) if use.first > 0 else -math.inf
            last = math.floor(last + 1e-6) if use.last < motion.times[-1] else math.inf
            yield use.kind, start + use.seated * float(fps), [(first, last)]


def performers_in(scene: Scene) -> dict[str, Object]:
    """The armatures that render and have a timeline that plays, by their keys."""
    shown = {obj for obj in rendered_objects(scene) if not obj.hide_render}
    found = armatures_by_key(scene).items()
    return {key: obj for key, obj in found if obj in shown and has_timeline(obj)}


def cast_of(scene: Scene) -> dict[str, Performer]:
    cast = {}
    for key, armature in performers_in(scene).items():
        rig, entries = recent_rig(armature), [e for e in entries_of(armature) if not e.muted]
        role = role_for(armature, entries, rig) if is_acted(entries) else None
        cast[key] = Performer(armature, rig, entries, role)
    return cast


def frames_played(scene: Scene) -> tuple[int, int]:
    spans = [span for obj in performers_in(scene).values() if (span := span_of(obj))]
    spans = spans or [(scene.frame_start, scene.frame_end)]
    return min(first for first, _ in spans), max(last for _, last in spans)
