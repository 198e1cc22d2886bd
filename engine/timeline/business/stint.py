"""The frames of one piece of business, and what it asks of the body in them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...arrays import Floats
from ...body.aiming import Aim
from ...body.grasps import MOUTH
from ...body.lips import LIPS
from ...body.rotations import unit, vectors
from ...language.channels import HAND_POSES
from ...language.curves import smoothstep
from ...language.program import Move
from ...playback.motion import Channels, value_of
from ...playback.traits import traits_of
from ..figure import Figure, turned_by
from ..role import Role


@dataclass(frozen=True, eq=False)
class Party:
    """An actor at some times."""

    figure: Figure
    posture: Move | None
    places: Floats  # of its origin, as (times, 3)
    headings: Floats

    @property
    def is_flat(self) -> bool:
        """Lying down, so that whoever comes to it has to bend."""
        return self.posture is not None and traits_of(self.posture).ends_flat

    def on_stage(self, points: Floats) -> Floats:
        return np.asarray(self.places + turned_by(points, self.headings))

    def own(self, points: Floats) -> Floats:
        return self.own_way(points - self.places)

    def own_way(self, ways: Floats) -> Floats:
        return turned_by(ways, -self.headings)


def party_of(role: Role, times: Floats, posed_at: float) -> Party:
    x, y, headings = role.course.at(times).T
    places = vectors(x, y, role.course.heights(times))
    return Party(role.build.figure, role.posture_at(posed_at), places, headings)


class OwnChannels(dict[str, Floats]):
    """Copies of a motion's channels, made as they are asked for, that may be written to."""

    def __init__(self, shared: Channels, count: int) -> None:
        self._shared, self._count = shared, count

    def is_shared(self, name: str) -> bool:
        return name in self._shared

    def __missing__(self, name: str) -> Floats:
        self[name] = value_of(self._shared, name) + np.zeros(self._count)
        return self[name]


@dataclass(frozen=True, eq=False)
class Stint:
    me: Party
    times: Floats  # from its start
    seconds: float
    rows: slice  # of the motion
    channels: OwnChannels
    aims: list[Aim]

    def swell(self, rise: float, fall: float, wait: float = 0.0) -> Floats:
        """From 0 to 1 in the first `rise` seconds after `wait`, and back in the last `fall`."""
        return envelope(self.times, wait, wait + rise, self.seconds - fall, self.seconds)

    def add(self, name: str, values: Floats) -> None:
        self.channels[name][self.rows] += values

    def blend(self, name: str, value: Floats | float, weight: Floats) -> None:
        channel = self.channels[name]
        channel[self.rows] += weight * (value - channel[self.rows])

    def fill_mouth(self, opening: Floats | float, weight: Floats) -> None:
        """What is in the mouth muffles any words."""
        self.blend("mouth", opening, weight)
        for name in filter(self.channels.is_shared, LIPS):
            self.blend(name, 0.0, weight)

    def shape_hand(self, part: str, pose: str, weight: Floats) -> None:
        for each in HAND_POSES if part != MOUTH else ():
            self.blend(f"{each}:{part}", float(each == pose), weight)

    def aim(
        self,
        part: str,
        weight: Floats,
        hand: tuple[Floats, Floats, Floats],
        anchor: Literal["stage", "chest", "mouth"] = "stage",
        exact: bool = True,
        supple: float = 0.0,
    ) -> None:
        """`hand` is a point in the body's own space, in metres, then its palm and its fingers."""
        point, palm, fingers = (np.broadcast_to(each, (len(self.times), 3)) for each in hand)
        where = point / self.me.figure.scale, unit(palm), unit(fingers)
        self.aims.append(Aim(part, self.rows, weight, *where, anchor, exact, supple))


def envelope(times: Floats, start: float, full: float, fading: float, end: float) -> Floats:
    rise = smoothstep((times - start) / max(full - start, 1e-6))
    if not np.isfinite(end):
        return rise
    return rise * smoothstep((end - times) / max(end - fading, 1e-6))
