"""Finds a recording's floor and when each foot bears on it, and stills the feet that do."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ...arrays import Bools, Floats
from ...language.curves import smoothstep
from ...language.recording import HEEL, STOOD
from ...playback.recorded.tracks import Tracks, from_vectors, smoothed, to_vectors
from ..links import Limb
from ..rig import Rig
from ..rotations import X, Y, Z, about, between, continuous, inverse, multiply, norm, rotate, unit
from ..treading import ball_of, home_of

# In leg lengths, and seconds.
_STILL, _STILL_ALOFT = 0.35, 0.12  # speeds, on the floor and on a step
_NEAR_FLOOR, _TOUCHING = 0.12, 0.035
_MOST_DRIFT = 0.12  # a foot that creeps further than this in one stand is sliding on purpose
_SHORTEST, _JITTER, _EASE = 0.07, 0.02, 0.12
_HEEL = 0.3  # of the way to the ball, behind the ankle
_PLAIN_SOLE = np.array([[0, -0.18, -0.11], [0, 0.05, -0.11]])  # its ball and heel, from the ankle
_MOST_TILT = np.radians(35)
_FLAT_TURN = np.radians(14)  # a foot that turns further as it stands is pivoting
_PIVOTING = np.radians(50)  # a second
_PLAIN_LEG = 0.45  # of the height
_PINNED = 0.15  # a speed, in lengths of such a leg
_MOST_HEEL, _MOST_FLEX, _TOES_UNDER = np.radians([40, 35, 140])
_HIPS_TILT = 0.03  # what they can make up between two feet
_UPRIGHT_LEG = 0.7  # from the ankle up to the hip


def is_bare(rig: Rig) -> bool:
    return not any(len(bone.skin) for bone in rig.skeleton.bones)


def read_feet(
    rig: Rig,
    joints: Mapping[str, Floats],
    frames: Mapping[str, Floats],
    heading: Floats,
    rate: float,
) -> tuple[Tracks, float]:
    """The feet's tracks, and how high the floor was."""
    bare = is_bare(rig)
    feet = {it: _Foot(rig, it, joints[it], frames[it], rate, bare) for *_, it in rig.all_legs}
    if not feet:
        return {}, 0.0
    lowest = np.min([it.height for it in feet.values()], axis=0)
    still = np.concatenate([it.height[it.speed < _STILL] for it in feet.values()])
    floor = float(np.percentile(lowest, 5))
    if len(still := still[still < floor + _NEAR_FLOOR]):
        floor = float(np.median(still))
    if not bare and floor > -_NEAR_FLOOR:  # a made clip has the floor of its model, and may fly
        floor = floor * (floor < _TOUCHING)
    elif not bare:  # or dip through it, for a moment or with its toes
        ankles = min(joints[it][:, 2].min() for it in feet)
        floor *= bool(ankles < 0 and np.percentile(lowest, 25) < -_NEAR_FLOOR)
    for _, knee, name in rig.hind_legs if rig.is_humanlike and not bare else ():
        feet[name].lift_toes_to(floor, joints[knee] - joints[name])
    tracks, hovering = Tracks(), _hovering(rig, joints, feet) if rig.is_humanlike else {}
    for limb in rig.all_legs:
        name = limb[2]
        peculiar = _peculiar(rig, limb, joints, heading)
        own = feet[name].tracks(floor, heading, peculiar, hovering.get(name, 0.0))
        if rig.is_humanlike:
            own |= feet[name].heel(floor, hovering[name], joints[limb[0]][:, 2] / rig.leg_length)
        tracks |= {kind.replace("FOOT", rig.links[name].part): it for kind, it in own.items()}
    return tracks, floor * rig.leg_length


def _hovering(
    rig: Rig, joints: Mapping[str, Floats], feet: Mapping[str, _Foot]
) -> dict[str, Floats]:
    """How far each sole would be above the lower one, on a plain body with these angles."""
    soles = {
        foot: (unit(joints[knee] - joints[hip]) + unit(joints[foot] - joints[knee]))[:, 2] / 2
        + np.min([rotate(feet[foot].turns, it)[:, 2] for it in _PLAIN_SOLE], axis=0)
        for hip, knee, foot in rig.hind_legs
    }
    return {foot: it - np.min(list(soles.values()), axis=0) for foot, it in soles.items()}


def _peculiar(rig: Rig, limb: Limb, joints: Mapping[str, Floats], heading: Floats) -> Floats:
    """How much of an ankle's place comes of a hip that slides, or a thigh longer than its shin."""
    if not rig.is_humanlike:
        return np.zeros((len(heading), 3))
    hips, (hip, knee, ankle) = [it for it, _, _ in rig.hind_legs], (joints[it] for it in limb)
    stood = rig.standing[limb[0]] - np.mean([rig.standing[it] for it in hips], axis=0)
    plain = np.mean([joints[it] for it in hips], axis=0) + rotate(about(Z, heading[:, 0]), stood)
    return np.asarray(
        (ankle - plain) / rig.leg_length - (unit(knee - hip) + unit(ankle - knee)) / 2
    )


class _Foot:
    def __init__(
        self, rig: Rig, name: str, ankle: Floats, turns: Floats, rate: float, bare: bool
    ) -> None:
        self._rate, self._ankle = rate, ankle / rig.leg_length
        self._is_a_persons = rig.is_humanlike
        self._offset = ball_of(rig, name) / rig.leg_length
        self._home = home_of(rig, name) / rig.leg_length + self._offset
        self.turns = self._levelled(turns) if bare else turns
        self._ball = self._ankle + rotate(self.turns, self._offset)
        link = rig.links[name]
        self._skin = rotate(link.neutral, link.skin - link.joint) / rig.leg_length
        behind = -_HEEL * self._offset[1] if bare else max(0.8 * float(self._skin[:, 1].max()), 0.0)
        # On stubby legs, what is a mere creep for the body is a good part of a leg.
        self._size = max(_PLAIN_LEG * rig.height / rig.leg_length, 1.0)
        heel = self._ankle + rotate(self.turns, self._offset * Z + behind * Y)
        self.height = np.minimum(self._ball[:, 2], heel[:, 2]) - self._home[2]
        self.speed = np.minimum(self._speed(self._ball), self._speed(heel))

    def _speed(self, places: Floats) -> Floats:
        steady = smoothed(places, _JITTER * self._rate)
        return norm(np.gradient(steady, axis=0)) * self._rate

    def _levelled(self, turns: Floats) -> Floats:
        """A bare skeleton's rest pose says little of its soles. They are flat when it stands."""
        low = self._ankle[:, 2] < np.percentile(self._ankle[:, 2], 10) + _TOUCHING
        flat = low & (self._speed(self._ankle) < _STILL)
        up = np.median(rotate(inverse(turns[flat]), Z), axis=0) if flat.sum() > 2 else Z
        return multiply(turns, between(Z, up)) if unit(up)[2] > np.cos(_MOST_TILT) else turns

    def lift_toes_to(self, floor: float, shin: Floats) -> None:
        """Toes that bend would go under the floor if they did not."""
        toes = self._skin[self._skin[:, 1] < self._offset[1]]
        if not len(toes):
            return
        _, back, up = rotate(inverse(self.turns), Z).T
        tipped = np.arctan2(back, up)
        reach = np.hypot(back, up)[:, None] * norm(toes[:, 1:]) + 1e-9
        room = self._ankle[:, 2:] - floor - min(self._home[2], 0.0)
        steep = tipped[:, None] + np.arctan2(-toes[:, 2], -toes[:, 1])
        sine = np.clip(room / reach, -1, 1)
        needed = ((steep - np.arcsin(sine)) * smoothstep(8 * (1 - sine))).max(axis=1)
        _, behind, above = rotate(inverse(self.turns), shin).T
        most = np.minimum(tipped, _MOST_FLEX + np.arctan2(behind, above))
        angle = np.maximum(np.minimum(needed, most), 0)
        angle = angle * smoothstep((_TOES_UNDER - tipped) / _MOST_HEEL)
        self.turns = multiply(self.turns, about(-X, angle))

    def heel(self, floor: float, hovering: Floats, hip: Floats) -> Tracks:
        """A standing foot that a plain leg would not get down to the floor is on its toes."""
        stands = self._stands(floor)
        rise = hip - self._ankle[:, 2]
        upright = smoothstep(np.asarray((rise - _UPRIGHT_LEG) / 0.1 + 1, float))
        short = self._held((upright * hovering - (self.height - floor).clip(0))[:, None], stands)
        short = self._spread(np.maximum(short - _HIPS_TILT, 0), stands)[:, 0]
        angle = np.minimum(short / -_PLAIN_SOLE[0, 1], _MOST_HEEL)
        return {f"turn:FOOT{HEEL}": about(X, angle)} if angle.any() else {}

    def _stands(self, floor: float) -> list[slice]:
        height = self.height - floor
        is_low = height < _NEAR_FLOOR
        is_still = self.speed < np.where(is_low, _STILL, _STILL_ALOFT)
        is_still |= self._marked(self._pinned(floor, self._ankle), len(height))
        return self._runs(is_still & (is_low | self._is_on_a_step(height)))

    def _pinned(self, floor: float, ankle: Floats) -> list[slice]:
        """When a person's ankle stays put, however the foot turns."""
        is_low = self._is_a_persons & (self.height - floor < _NEAR_FLOOR)
        steps = norm(np.diff(smoothed(ankle, _JITTER * self._rate), axis=0)) * self._rate
        slowest = np.minimum(np.append(steps, np.inf), np.append(np.inf, steps))
        runs = self._runs(is_low & (slowest < _PINNED * self._size))
        return [it for it in runs if norm(np.ptp(ankle[it], 0)) < _MOST_DRIFT * self._size]

    def tracks(
        self, floor: float, heading: Floats, peculiar: Floats, hovering: Floats | float
    ) -> Tracks:
        height, count = self.height - floor, len(heading)
        is_low = height < _NEAR_FLOOR
        limit = np.where(is_low, _STILL, _STILL_ALOFT)
        stands = self._stands(floor)
        rolls = self._runs(self._speed(self._ball) < limit, within=stands)
        flats = self._runs(self._speed(self._ankle) < limit, within=stands)
        # Where the floor is a little uneven, or the capture is, a standing foot is on it.
        sunk = np.where(is_low, height, height - self._held(height[:, None], stands)[:, 0])
        height = height - self._spread(sunk[:, None], stands)[:, 0]
        turns = self.turns
        flats = [it for run in flats for it in self._unturned(run)]
        wanted = unit(self._held(turns, flats))
        fix = self._spread(to_vectors(multiply(wanted, inverse(turns))), flats)
        turns = continuous(multiply(from_vectors(fix), turns))
        # The ball is where the ankle puts it, and then is held itself for as long as it is still.
        ball = self._ankle + rotate(turns, self._offset)
        held = self._runs(self._marked([*rolls, *flats], count))
        held = [it for it in held if norm(np.ptp(ball[it, :2], axis=0)) < _MOST_DRIFT]
        ball = ball + self._spread(self._held(ball, held) - ball, held)
        bearing = heading + self._spread(self._held(heading, stands) - heading, stands, 3 * _EASE)
        peculiar = peculiar + self._spread(
            self._held(peculiar, stands) - peculiar, stands, 3 * _EASE
        )
        tread = ball - rotate(about(Z, bearing[:, 0]), self._home) - peculiar
        tracks = {"bearing:FOOT": bearing, "turn:FOOT": turns}
        if self._is_a_persons:  # so that a foot of any length is laid from the same ankle
            pinned = [*self._pinned(floor, self._ankle), *self._pinned(floor, self._ankle[:, :2])]
            pinned = self._runs(self._marked(pinned, count))
            stood = self._stood(turns, stands, pinned)
            tread += rotate(about(Z, bearing[:, 0]), self._offset) - rotate(stood, self._offset)
            ankle = tread + rotate(about(Z, bearing[:, 0]), self._home - self._offset)
            tread += self._spread(self._held(ankle, pinned) - ankle, pinned)
            tracks[f"turn:FOOT{STOOD}"] = stood
        standing = self._spread(np.ones((count, 1)), stands)
        # A big boot brushes the floor where a plain foot would be well off it.
        lifted = (1 - standing[:, 0]) * (hovering - _NEAR_FLOOR / 2)
        tread[:, 2] = np.maximum(np.maximum(height, lifted), 0.0)
        touches = 1 - smoothstep(np.asarray(tread[:, 2:] / _TOUCHING - 1, float))
        return {"tread:FOOT": tread, "contact:FOOT": np.maximum(standing, touches), **tracks}

    def _stood(self, turns: Floats, stands: list[slice], pinned: list[slice]) -> Floats:
        """It is held while the foot rolls on its ball, and follows one that turns on its ankle."""
        stood, is_pinned = self._held(turns, stands), self._marked(pinned, len(turns))
        runs = self._runs(is_pinned | self._marked(stands, len(turns)))
        for frames in (np.arange(it.start, it.stop) for it in runs):
            if len(known := frames[is_pinned[frames]]):
                stood[frames] = np.transpose(
                    [np.interp(frames, known, it) for it in turns[known].T]
                )
        fix = to_vectors(multiply(unit(stood), inverse(turns)))
        return continuous(multiply(from_vectors(self._spread(fix, runs)), turns))

    def _unturned(self, run: slice) -> list[slice]:
        """The stand itself or, where the foot pivots in it, the stretches in which it does not."""

        def stays(part: slice) -> bool:
            mean = unit(self.turns[part].mean(axis=0, keepdims=True))
            return bool(
                norm(to_vectors(multiply(mean, inverse(self.turns[part])))).max() < _FLAT_TURN
            )

        if stays(run):
            return [run]
        slow = self._runs(2 * self._speed(self.turns[run]) < _PIVOTING)
        return list(
            filter(stays, (slice(run.start + it.start, run.start + it.stop) for it in slow))
        )

    def _is_on_a_step(self, height: Floats) -> Bools:
        """A sole that is level, and still for a good while."""
        level = rotate(self.turns, Z)[:, 2] > np.cos(_MOST_TILT)
        runs = self._runs(level & (self.speed < _STILL_ALOFT))
        long = [it for it in runs if it.stop - it.start > 3 * _SHORTEST * self._rate]
        return self._marked(long, len(height))

    def _runs(self, marked: Bools, within: list[slice] | None = None) -> list[slice]:
        marked = marked if within is None else marked & self._marked(within, len(marked))
        edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)
        runs: list[slice] = []
        for start, stop in edges.tolist():
            if runs and start - runs[-1].stop <= _JITTER * self._rate:
                start = runs.pop().start
            runs.append(slice(start, stop))
        return [it for it in runs if it.stop - it.start > _SHORTEST * self._rate]

    @staticmethod
    def _marked(runs: list[slice], count: int) -> Bools:
        marked = np.zeros(count, bool)
        for run in runs:
            marked[run] = True
        return marked

    @staticmethod
    def _held(values: Floats, runs: list[slice]) -> Floats:
        held = values.copy()
        for run in runs:
            held[run] = np.median(values[run], axis=0)
        return held

    def _spread(self, changes: Floats, runs: list[slice], seconds: float = _EASE) -> Floats:
        """As given within the runs. Between two, each one's last value dies away."""
        spread, frames = np.zeros_like(changes), np.arange(float(len(changes)))
        reach = seconds * self._rate
        for before, after in zip([None, *runs], [*runs, None], strict=True):
            gap = slice(before.stop if before else 0, after.start if after else len(frames))
            length = min(reach, gap.stop - gap.start + 1) if before and after else reach
            for edge in (*([gap.start - 1] if before else ()), *([gap.stop] if after else ())):
                fading = 1 - smoothstep(np.abs(frames[gap] - edge) / length)
                spread[gap] += fading[:, None] * changes[edge]
            if after:
                spread[after] = changes[after]
        return spread
