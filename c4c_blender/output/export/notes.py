"""What a game is told about each clip: whether it loops, its ground speed and its events."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...engine.arrays import Floats
from ...engine.body.links import Link
from ...engine.body.rig import Rig
from .clips import GameClip
from .tracks import Notes, Take

VERSION = 1
_DOWN, _LIFTED = 0.008, 0.03  # of a leg's length, above the lowest that the foot gets
_ON_THE_FLOOR = 0.04  # of the height


def soles_of(rig: Rig) -> dict[str, Link]:
    """For each foot, the link whose skin meets the floor."""
    soles = {}
    for limb in rig.all_legs:
        shape = rig.shapes[limb]
        links = (rig.links[name] for name in (limb[2], shape.peg or shape.chain[-2]))
        soles[rig.links[limb[2]].part] = next(link for link in links if link.bones)
    return soles


def notes_on(
    clip: GameClip, rig: Rig, times: Floats, moves: Mapping[str, Floats], metres: float
) -> Notes:
    """`moves` carry each bone of `soles_of` from rest. `metres` is the size of the rig's unit."""
    events: list[dict[str, object]] = [
        {"name": "footstep", "time": time, "foot": foot}
        for foot, link in soles_of(rig).items()
        for time in _landings(rig, link, moves[link.bones[0]], times, clip.loops)
    ]
    named = [*(("hit", it) for it in (clip.course.hits if clip.course else ())), *clip.markers]
    events += ({"name": name, "time": time} for name, time in named if 0 <= time <= clip.seconds)
    events.sort(key=lambda each: float(str(each["time"])))
    speed = clip.course.distance * metres / clip.seconds if clip.course and clip.seconds else 0.0
    rounded = [each | {"time": round(float(str(each["time"])), 4)} for each in events]
    return {"v": VERSION, "loop": clip.loops, "speed": round(speed, 4), "events": rounded}


def _landings(rig: Rig, link: Link, moves: Floats, times: Floats, loops: bool) -> Iterator[float]:
    skin = np.column_stack([link.skin, np.ones(len(link.skin))])
    heights = (np.linalg.inv(rig.to_armature)[2] @ moves @ rig.to_rest @ skin.T).min(axis=1)
    floor = min(max(heights.min(), 0.0), _ON_THE_FLOOR * rig.height)
    raised = ((heights - floor) / rig.leg_length).tolist()
    # A loop's first frame is its last, and whether a foot comes down there depends on its end.
    rows = [*range(len(times) - 1)] * 2 if loops else [*range(len(times))]
    in_the_air = False
    for number, row in enumerate(rows):
        if in_the_air and raised[row] < _DOWN and not (loops and 2 * number < len(rows)):
            yield float(times[row])
        in_the_air = raised[row] > (_DOWN if in_the_air else _LIFTED)


def notes_text(takes: Sequence[Take]) -> str:
    """The file that goes beside an .fbx."""
    clips = [
        {"name": take.name, "seconds": round(float(take.times[-1]), 6)}
        | {name: value for name, value in take.notes.items() if name != "v"}
        for take in takes
    ]
    data = {"v": VERSION, "kind": "clip_notes", "clips": clips}
    return json.dumps(data, indent=1, ensure_ascii=False) + "\n"
