"""How much memory a bake will take, worked out before any key is written.

The sizes are measured. Blender plays a copy of an action, so holds those that it plays twice.
"""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

import numpy as np

from ..body.animate import clip_of
from ..body.pose import PoseOptions, pose_body
from ..body.rig import Rig
from ..limits import MAX_BAKE_BYTES
from ..playback.motion import Motion
from ..problems import refuse
from .cues import Spans
from .recipes import Keys
from .role import Role

_BLENDER, _CHARACTER, _ACTION, _KEY = 500e6, 10e6, 125e3, 78  # bytes
_MOST_CURVES_OF_A_BONE = 10
_FEWEST = 0.2  # the share of a move's keys that `--keys fewest` leaves
_SAMPLES = 400
# An actor's keys on each frame, at rest, in a line and in anything else.
_ACTORS_KEYS = {"every": (26, 200, 110), "fewest": (13, 60, 30)}
_REST_SECONDS = 20


def require_memory(needed: float, what: str, fix: str) -> None:
    if (needed := _BLENDER + needed) > MAX_BAKE_BYTES:
        says = (
            f"{what} would take about {np.ceil(needed / 1e8) / 10:,.1f} GB of memory,"
            f" and the limit is {MAX_BAKE_BYTES / 1e9:g} GB"
        )
        raise refuse("too-much-memory", says, fix)


def surely_fits(frames: int, clips: int, rig: Rig) -> bool:
    """Even if every bone moved in every way."""
    keys = frames * len(rig.skeleton.bones) * _MOST_CURVES_OF_A_BONE
    return _BLENDER + 2 * (clips * _ACTION + keys * _KEY) <= MAX_BAKE_BYTES


def bytes_of_clip(motion: Motion, frames: int, rig: Rig, options: PoseOptions, keys: Keys) -> float:
    """It poses some moments, with each channel's extremes among them, to count what moves."""
    count = len(motion.times)
    moving = {name: values for name, values in motion.channels.items() if len(values) > 1}
    extremes = [pick(values) for values in moving.values() for pick in (np.argmin, np.argmax)]
    scattered = np.arange(_SAMPLES) * (5**0.5 - 1) / 2 % 1 * count  # in step with no cycle
    rows = np.unique(np.concatenate([scattered, [0, count - 1], extremes]).astype(int))
    channels = {**motion.channels, **{name: values[rows] for name, values in moving.items()}}
    few = Motion(motion.times[rows], motion.holds[rows], channels)
    clip = clip_of(pose_body(few, rig, replace(options, springs=False)), few)
    curves = sum(int((np.ptp(curve.values, axis=0) > 1e-7).sum()) for curve in clip.curves)
    return 2 * (_ACTION + frames * curves * _KEY * (_FEWEST if keys == "fewest" else 1.0))


def bytes_of_actor(role: Role, seconds: float, fps: Fraction, keys: Keys, played: bool) -> float:
    """For a usual body, in a cartoon of this length, of which all or little is `played`."""
    lines = [(at, at + speech.seconds) for at, speech in role.lines]
    others = [(act.cue.start, act.end) for act in role.acts]
    others += [(it.start, it.end) for it in role.course.steps if it.rounds]
    others += [(start, end) for start, end, _ in role.business]
    busy = Spans([*lines, *others])
    stays = ((max(stay.start, 0.0), min(stay.end, seconds)) for stay in role.stays)
    rests = [gap for stay in stays for gap in busy.gaps(*stay)]
    # What plays during a line has the line's keys too.
    spoken = Spans(lines)
    shared = [span for span in others if spoken.touches(*span)]
    apart = [span for span in others if not spoken.touches(*span)]
    lengths = [sum(end - start for start, end in it) for it in (rests, lines + shared, apart)]
    actions = len(lines) + len(others) + len(rests) + lengths[0] / _REST_SECONDS
    once = actions * _ACTION + np.dot(lengths, _ACTORS_KEYS[keys]) * fps * _KEY
    return float(_CHARACTER + once * (1 + played))
