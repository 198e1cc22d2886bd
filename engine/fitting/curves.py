"""What a program should write on each frame, for a body to play it as it plays the recording."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..body.kinematics import Pose, hip_line
from ..body.rig import Rig
from ..body.rotations import (
    X,
    Z,
    about,
    angle_about,
    between,
    continuous,
    cross,
    dot,
    inverse,
    multiply,
    norm,
    rotate,
    unit,
)
from ..body.treading import ball_of
from ..language.channels import CHANNELS
from ..language.program import Move
from ..language.tweaks import with_settings
from ..playback.clock import TICKS
from ..playback.motion import Channels
from ..playback.recorded.angles import CLEARANCE, PIXELS, SIDES, angles_of, off_its_feet, rate_of
from ..playback.recorded.cutting import Cut, cut_of
from ..playback.recorded.tracks import Tracks, heading_of, smoothed
from .closeness import posed, resampled

_STEPS = ((6.0, 0.02), (24.0, 0.04), (math.inf, 0.05))  # up to so many seconds, between frames
_LOW, _STILL = 0.03, 0.5  # leg lengths, and those a second
_ALOFT, _SQUAT = 0.3, 70.0  # leg lengths; pixels
_DEEP = 0.25 * PIXELS  # a shift back and forth that is worth the side view
_QUICK, _LETTING_GO = 0.06, 0.15  # seconds
_STRAIGHT = 0.15  # radians: a knee that bends less says little of where it points
_FROM_THE_POSE = ("forward", "left", "dy", "speed", "course", "step", "lift", "spread", "lag")


@dataclass(frozen=True, eq=False)
class Curves:
    times: Floats
    channels: Channels  # by key
    # For a foot's `step`, `spread` and `lift`: which of its stands each frame is in, or 0.
    stands: dict[str, Ints]
    drifts: dict[str, float]  # how fast the floor takes a standing foot back, in pixels a second
    view: str
    cut: Cut
    loses_its_way: bool  # blocks have one axis to travel along, so a winding way is left out

    @property
    def seconds(self) -> float:
        return float(self.times[-1])

    @property
    def speed(self) -> float:
        return float(round(float(norm(self.cut.speed)) * PIXELS))


def curves_of(move: Move, rig: Rig) -> Curves:
    cut = cut_of(move.program)
    winds = bool(cut.tracks["way"].any() and cut.tracks["heading"].any())
    if winds:
        move = with_settings(move, {"travel": 0.0})
        cut = cut_of(move.program)
    if cut.tracks["heading"].any():  # the hips' own twist would take the knees from the toes
        heading = smoothed(heading_of(cut.tracks["turn:hips"]), _QUICK * rate_of(cut))
        cut = replace(cut, tracks=cut.tracks | {"heading": heading})
    times = _times(cut.ticks / TICKS)
    own = np.linspace(0, cut.ticks / TICKS, len(cut.tracks["place"]))
    played = posed(move, rig, 1 / max(times[1], 0.02))
    cut = replace(cut, tracks=cut.tracks | _legs_as_played(*played, own))
    angles = angles_of(cut, rig.is_humanlike)
    channels = {key: np.interp(times, own, it) for key, it in angles.items()}
    channels = {k: it for k, it in channels.items() if k.partition(":")[0] not in _FROM_THE_POSE}
    if "stretch" in cut.tracks:
        channels["sy"] = 1.0 + np.interp(times, own, cut.tracks["stretch"][:, 0])
    reader = _Places(*played, times, channels, cut)
    channels |= reader.body() | reader.feet() | reader.knees()
    # Legs that never come down, as in a swim, are better told by their angles.
    off = smoothed(off_its_feet(cut)[:, None], _QUICK * rate_of(cut), cut.loops)
    off = np.interp(times, own, np.clip(off[:, 0], 0, 1))
    lifts = [it.min() for key, it in channels.items() if key.startswith("lift")]
    floats = min(lifts, default=0) > _ALOFT * PIXELS
    loose, legs = np.maximum(off, floats), ("leg", "shin", *("arm", "forearm") * (rig.legs >= 4))
    # A leg has its angles before its foot is let go, or it would drop through the floor.
    near = np.clip(8 * smoothed(loose[:, None], _LETTING_GO / times[1])[:, 0], loose, 1)
    for key in list(channels) if rig.legs else ():
        aspect, part = CHANNELS[key].aspect, CHANNELS[key].part
        if aspect in ("plant", "step", "lift", "spread"):
            channels[key] = channels[key] * (1 - loose)
        elif part.startswith(legs):  # a planted leg bends by itself
            planted = channels[key] if key in reader.twists else 0.0
            channels[key] = planted + near * (np.interp(times, own, angles[key]) - planted)
    # Down low, a stouter body than this one would be in the floor.
    low = np.clip((channels["dy"] - _SQUAT) / 20, 0, 1) * bool(rig.legs)
    channels["grounded"] = np.maximum(near * off.any(), low) * reader.on_the_floor()
    return Curves(times, channels, reader.stands, reader.drifts, reader.view, cut, winds)


def _times(seconds: float) -> Floats:
    """Round ones. The end is rounded down, so that it never spills into one more frame."""
    step = next(step for most, step in _STEPS if seconds <= most)
    end = max(math.floor(seconds * 1000 + 0.01), 2) / 1000
    if (count := round(seconds / step)) < 2:
        return np.array([0, end / 2, end])
    return np.append(np.arange(count) * step, end)


def _legs_as_played(own: Floats, pose: Pose, times: Floats) -> Tracks:
    """The floor and the rig's proportions bend them otherwise than the performer's."""
    turns = Tracks()
    for name in (it for limb in pose.rig.hind_legs + pose.rig.front_legs for it in limb[:2]):
        above = pose.frames[pose.rig.links[name].parent or name]
        turn = continuous(multiply(inverse(above), pose.frames[name]))
        turns[f"turn:{name}"] = unit(resampled(turn, own, times))
    return turns


class _Places:
    """Where the rig's hips and feet really are, in pixels."""

    def __init__(self, own: Floats, pose: Pose, times: Floats, angles: Channels, cut: Cut) -> None:
        self._own, self._pose, rig = own, pose, pose.rig
        self._rig, self._times, self._scale = rig, times, PIXELS / rig.leg_length
        self._speed = cut.speed * PIXELS
        self._turn = about(Z, np.radians(angles["turn"]))
        self._hips = self._hips_of(self._pose, angles.get("sy", np.ones(len(times))))
        sway = np.ptp(self._hips, axis=0)
        is_deep = sway[1] > max(sway[0], _DEEP) and not angles["turn"].any()
        side_on = rig.legs >= 4 or cut.speed.any() or is_deep
        self.view = "side" if side_on else "front"
        # The hips cannot shift toward the viewer, so the feet make up for it.
        self._lost = self._hips * ((1, 0, 0) if side_on else (0, 1, 0))
        # Its spot is the one that the program starts from, wherever the performer stood.
        start = self._hips.mean(axis=0) if cut.loops else self._hips[0]
        self._lost = self._lost + start * ((0, 1, 0) if side_on else (1, 0, 0))
        self.twists = [f"twist:leg:{it}" for _, it, _ in SIDES if rig.is_humanlike]
        self.stands: dict[str, Ints] = {}
        self.drifts: dict[str, float] = {}

    def _at(self, values: Floats) -> Floats:
        return resampled(values, self._own, self._times)

    def _hips_of(self, pose: Pose, height: Floats) -> Floats:
        joints = [pose.joint(it[0]) for it in self._rig.hind_legs] or [pose.joint("hips")]
        pivot = rotate(self._turn, hip_line(self._rig)) * np.where(Z, height[:, None], 1)
        return np.asarray((self._at(np.mean(joints, axis=0)) - pivot) * self._scale)

    def body(self) -> Channels:
        x, y, z = (self._hips - self._lost).T
        return {"dx": -y if self.view == "side" else x, "dy": -z}

    def on_the_floor(self) -> Floats:
        lowest = np.min([self._pose.lowest(it) for it in self._rig.links], axis=0)
        return np.clip(2 - self._at(lowest[:, None])[:, 0] / self._rig.leg_length / 0.08, 0, 1)

    def feet(self) -> Channels:
        channels = Channels()
        for *_, foot in self._rig.hind_legs + self._rig.front_legs:
            _, number, outward = SIDES[foot.endswith(".R")]
            places, stands = self._foot(foot)
            drifts = {"step": self._speed[1], "spread": -outward * self._speed[0], "lift": 0.0}
            for aspect, values in zip(drifts, places * [[-1], [outward], [1]], strict=True):
                key = f"{aspect}:{foot[:-2]}:{number}"
                channels[key], self.stands[key] = values, stands
                self.drifts[key] = float(drifts[aspect])
        return channels

    def knees(self) -> Channels:
        """The twists at which planted legs bend their knees the way that they really point."""
        pose, channels = self._pose, Channels()
        for key, (hip, knee, ankle) in zip(self.twists, self._rig.hind_legs, strict=False):
            back = inverse(pose.frames["hips"])
            thigh, shin = (
                unit(rotate(back, pose.places[b] - pose.places[a]))
                for a, b in ((hip, knee), (knee, ankle))
            )
            hinge = cross(thigh, shin) + _STRAIGHT * rotate(multiply(back, pose.frames[hip]), X)
            bend = about(X, np.arccos(np.clip(dot(thigh, shin), -1, 1)) / 2)
            twist = np.zeros(len(hinge))
            for _ in range(3):  # the leg bends as it hangs, and then swings to its foot
                hung = multiply(about(Z, twist), bend)
                aimed = multiply(between(rotate(hung, -Z), thigh + shin), hung)
                twist = twist + angle_about(-unit(thigh + shin), rotate(aimed, X), hinge)
            channels[key] = np.clip(np.degrees(self._at(twist[:, None])[:, 0]), -90, 90)
        return channels

    def _foot(self, foot: str) -> tuple[Floats, Ints]:
        """How far back, left and up it is, and its stands."""
        pose, rig, times = self._pose, self._rig, self._times
        ankle = self._at(pose.joint(foot)) * self._scale
        ball = rotate(multiply(pose.root.rotation, pose.frames[foot]), ball_of(rig, foot))
        ball = ankle + self._at(ball) * self._scale
        sole = self._at(pose.lowest(foot)[:, None])[:, 0] - rig.links[foot].sole
        sole = np.maximum(sole * self._scale, 0)
        slips = (np.gradient(it, times, axis=0) + self._speed for it in (ankle, ball))
        slip = np.min([norm(it[:, :2]) for it in slips], axis=0)
        down = (sole < _LOW * PIXELS) & (slip < max(_STILL * PIXELS, norm(self._speed) / 4))
        stands = np.cumsum(np.diff(down, prepend=False) & down) * down
        back = self._turn * (1, -1, -1, -1)
        x, y, z = (rotate(back, ankle - self._lost) - rig.standing[foot] * self._scale).T
        # A tipped foot stands on its toe with no lift, and that raises the ankle by itself.
        lift = np.clip(z, 0, sole / CLEARANCE) * ~down
        travel = self._speed * times[:, None]
        held = (_held(it + way, stands) - way for it, way in ((y, travel[:, 1]), (x, travel[:, 0])))
        return np.array([*held, lift]), stands


def _held(values: Floats, stands: Ints) -> Floats:
    """Each stand has one value. The difference is made up while the foot is in the air."""
    if not len(down := np.flatnonzero(stands)):
        return values
    means = np.bincount(stands, values) / np.maximum(np.bincount(stands), 1)
    return np.asarray(
        values + np.interp(np.arange(len(values)), down, means[stands[down]] - values[down])
    )
