"""A place as one scene uses it: its light, where it stands, and how large it is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..cast.colours import Colour, mix, parse_colour
from ..timeline.scene import Light
from . import contours
from .framing import AHEAD, UP, Framing, to_picture
from .lighting import Exposure, graded
from .painting import Area, Coat, Finish, Motif, Patch, paint
from .places import Furnishing, Place

# A shot of plain moves scales its place: at most this tall, this deep and this much of it seen.
_ACTOR, _DEPTH, _VIEW = 2.2, 4.5, 2.75
_ELBOW_ROOM = 0.15  # between performers and furniture
_LEAST_AREA = (-12.0, -4.0, 12.0, 8.0)  # room for an animator to reframe
_FURNITURE_GRADE = 0.45  # it is lit nearly as well as the cast that sits on it
_SHADOW = parse_colour("#0a1030")
_SHADOW_FINISH, _SHADOW_RIM = Finish(glows=True, opacity=(0.26, 0.26)), 0.1
# Of a picture's height: the actors' feet are this far up it, and this much more may be mirrored.
_FEET, MIRRORED = 0.16, 0.08


@dataclass(frozen=True)
class Setting:
    place: Place
    light: Light = "day"
    origin: tuple[float, float, float] = (0.0, 0.0, 0.0)  # where the actors stand
    unit: float = 1.0  # the world size of one of the place's metres
    set_back: float = 0.0  # its furniture, along the line of sight, which no picture shows

    @property
    def title(self) -> str:
        name = self.place.name.capitalize()
        return name if self.light == "day" else f"{name} {self.light}"

    def tinted(self, colour: Colour) -> Colour:
        """A colour of the furniture."""
        return mix(colour, graded(colour, self.light, self._exposure), _FURNITURE_GRADE)

    def coats(self, area: Area) -> tuple[list[Coat], list[Coat], list[Coat]]:
        """Of the sky, the ground and the scenery."""
        place, light, near = self.place, self.light, self._exposure
        shadows = [_shadow(each) for each in place.furniture if not each.model.is_door]
        return (
            paint(place.sky, area, light, "indoors" if place.indoors else "far"),
            paint([*place.ground, *shadows], area, light, near),
            paint(place.scenery, area, light, near),
        )

    def area_seen(self, framings: Sequence[Framing]) -> Area:
        edges = np.vstack([1.2 * self._edges(framings), _LEAST_AREA])
        return _area(np.floor(edges[:, :2].min(0)), np.ceil(edges[:, 2:].max(0)))

    def picture_area(self, framings: Sequence[Framing]) -> Area:
        """Where the picture hangs: as small as covers all that is seen, with the feet low on it."""
        assert self.place.picture is not None
        edges = self._edges(framings) if framings else np.array([_LEAST_AREA]) / 3
        (left, bottom), (right, top) = edges[:, :2].min(0), edges[:, 2:].max(0)
        aspect = self.place.picture.size[0] / self.place.picture.size[1]
        height = max((right - left) / aspect, top / (1 - _FEET), -bottom / (_FEET + MIRRORED))
        middle, half = (left + right) / 2, height * aspect / 2
        corners = np.array(
            [(middle - half, -_FEET * height), (middle + half, (1 - _FEET) * height)]
        )
        return _area(*corners)

    def _edges(self, framings: Sequence[Framing]) -> Floats:
        x, y = to_picture(self.origin)
        edges = [(f.left - x, f.bottom - y, f.right - x, f.top - y) for f in framings]
        return np.asarray(np.reshape(edges, (-1, 4)) / self.unit)

    @property
    def _exposure(self) -> Exposure:
        return "indoors" if self.place.indoors else "outdoors"


def setting_around(
    place: Place, light: Light, action: Floats, tallest: float, seen: Sequence[Framing]
) -> Setting:
    """For plain moves: scaled to hold the box of the action, with its furniture behind that."""
    (x, y, _), depth = action.mean(axis=0).tolist(), float(np.ptp(action[:, 1]))
    view = max((min(each.width, each.height) for each in seen), default=0.0)
    unit = max(view / _VIEW, tallest / _ACTOR, depth / _DEPTH) or 1.0
    front = min((footprint(each)[:, 1].min() for each in place.furniture), default=math.inf)
    set_back = max(depth / 2 / unit + _ELBOW_ROOM - float(front), 0.0) / float(AHEAD[1])
    return Setting(place, light, (x, y, float(action[0, 2])), unit, set_back)


def footprint(piece: Furnishing, rim: float = 0.0) -> Floats:
    """Its outline on the floor."""
    x, y = np.array(piece.model.size[:2]) / 2 + rim
    return contours.turned(contours.box(-x, -y, x, y, 3 * rim), piece.heading) + piece.at


def _shadow(piece: Furnishing) -> Motif:
    outline = footprint(piece, _SHADOW_RIM) * (1.0, UP[1])
    return Motif((Patch(outline, (_SHADOW, _SHADOW), _SHADOW_FINISH),))


def _area(low: Floats, high: Floats) -> Area:
    return float(low[0]), float(low[1]), float(high[0]), float(high[1])
