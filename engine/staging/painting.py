"""A place is a flat painting without edges. This cuts out the part that the cameras see."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..cast.colours import Colour
from ..problems import refuse
from ..timeline.scene import Light
from .lighting import LIGHTS, Exposure, graded

MAX_POLYGONS = 400_000
_MAX_BAND_STEPS = 6000
_SHEER_PLANES = 5
_GLOW_RINGS = np.array([1.0, 0.8, 0.6, 0.4, 0.2, 0.001])

Fill = tuple[Colour, Colour]  # at a shape's bottom and at its top
Area = tuple[float, float, float, float]  # left, bottom, right, top


@dataclass(frozen=True)
class Finish:
    """How a shape's paint answers to the light."""

    when: tuple[Light, ...] = LIGHTS
    fills: tuple[tuple[Light, Fill], ...] = ()  # in place of the graded one
    glows: bool = False  # so no light changes it
    lights: bool = False  # brightens what is under it, in place of covering it
    outside: bool = False  # seen through a window
    opacity: tuple[float, float] = (1.0, 1.0)  # at its bottom and at its top


@dataclass(frozen=True, eq=False)
class Patch:
    """One outline and its colour."""

    points: Floats
    fill: Fill
    finish: Finish = Finish()
    soft: bool = False  # fades to nothing from its middle to its outline


@dataclass(frozen=True)
class Motif:
    """Patches painted in order, and how they repeat."""

    patches: tuple[Patch, ...]
    every: float = 0.0  # repeats this far apart across the picture
    rows: tuple[float, float] | None = None  # each further row: this far across, this far up


@dataclass(frozen=True)
class Band:
    """Paint across the whole picture between two heights. None is the picture's edge."""

    low: float | None
    high: float | None
    fill: Fill
    waves: tuple[tuple[float, ...], ...] = ()  # of both edges: height, length, x of a crest
    finish: Finish = Finish()


@dataclass(frozen=True, eq=False)
class Coat:
    """Polygons (copies, corners, 2) that do not overlap, and how far up its fill each corner is."""

    polygons: Floats
    blend: Floats
    fill: Fill
    opacity: tuple[float, float] = (1.0, 1.0)
    lights: bool = False

    @property
    def is_solid(self) -> bool:
        return min(self.opacity) == 1 and not self.lights


_Painted = tuple[Patch | Band, Floats, Floats]  # a shape, its polygons and their blend


def paint(
    pieces: Sequence[Motif | Band],
    area: Area,
    light: Light = "day",
    exposure: Exposure = "outdoors",
) -> list[Coat]:
    """The coats that cover the area, the undermost first."""
    coats: list[Coat] = []
    count = 0
    for piece in pieces:
        shapes = _band(piece, area) if isinstance(piece, Band) else _motif(piece, area, light)
        for shape, polygons, blend in shapes:
            if light in shape.finish.when:
                count += len(polygons)
                _check_count(count)
                fill, (low, high) = _lit(shape, light, exposure), shape.finish.opacity
                soft = isinstance(shape, Patch) and shape.soft
                opacity = (0.0 if soft else low, high)
                coats.append(Coat(polygons, blend, fill, opacity, shape.finish.lights))
    return coats


def _lit(shape: Patch | Band, light: Light, exposure: Exposure) -> Fill:
    finish, (low, high) = shape.finish, shape.fill
    if own := dict(finish.fills).get(light):
        return own
    if finish.glows or finish.lights:
        return shape.fill
    exposure = "far" if finish.outside else exposure
    return graded(low, light, exposure), graded(high, light, exposure)


def _motif(motif: Motif, area: Area, light: Light) -> Iterator[_Painted]:
    patches = [patch for patch in motif.patches if light in patch.finish.when]
    shifts = _repeats(motif, area) if patches else np.zeros((0, 2))
    for patch in patches if len(shifts) else ():
        shape, blend = _rings(patch.points) if patch.soft else _upward(patch.points)
        _check_count(len(shifts) * len(shape))
        # Copies that show through each other cannot share a plane.
        sheer = patch.soft or patch.finish.lights or min(patch.finish.opacity) < 1
        planes = min(_SHEER_PLANES if sheer else 1, len(shifts))
        for some in (shifts[first::planes] for first in range(planes)):
            polygons = (shape + some[:, None, None]).reshape(-1, *shape.shape[1:])
            yield patch, polygons, np.tile(blend, (len(some), 1))


def _upward(outline: Floats) -> tuple[Floats, Floats]:
    heights = outline[:, 1] - outline[:, 1].min()
    return outline[None], heights[None] / max(float(heights.max()), 1e-9)


def _rings(outline: Floats) -> tuple[Floats, Floats]:
    """Quads from the outline to its middle, and a blend that rises smoothly over them."""
    middle = outline.mean(axis=0)
    points = middle + _GLOW_RINGS[:, None, None] * (outline - middle)
    strength = np.broadcast_to((1 - _GLOW_RINGS[:, None] ** 1.5) ** 3, points.shape[:2])

    def quads(grid: Floats) -> Floats:
        beside = np.roll(grid, -1, axis=1)
        corners = np.stack([grid[:-1], beside[:-1], beside[1:], grid[1:]], axis=2)
        return np.asarray(corners.reshape(-1, *corners.shape[2:]))

    return quads(points), quads(strength)


def _repeats(motif: Motif, area: Area) -> Floats:
    """The shift of each copy that touches the area."""
    points = np.concatenate([patch.points for patch in motif.patches])
    least, most = area[:2] - points.max(axis=0), area[2:] - points.min(axis=0)
    across, up = motif.rows or (0.0, 0.0)
    rows = max(math.floor((most[1] if up > 0 else least[1]) / up) + 1, 0) if up else 1
    columns = math.floor((most[0] - least[0]) / motif.every) + 1 if motif.every else 1
    _check_count(rows * columns)
    x, y = np.arange(rows)[:, None] * across, np.arange(rows)[:, None] * up
    if motif.every:
        x = least[0] + (x - least[0]) % motif.every + np.arange(columns) * motif.every
    shifts = np.stack(np.broadcast_arrays(x, y), axis=-1).reshape(-1, 2)
    return np.asarray(shifts[((shifts >= least) & (shifts <= most)).all(axis=1)])


def _band(band: Band, area: Area) -> Iterator[_Painted]:
    left, bottom, right, top = area
    step = min((wave[1] / 40 for wave in band.waves), default=right - left)
    step = max(step, (right - left) / _MAX_BAND_STEPS)
    # Steps count from x = 0, so a wider area has the same corners where the two meet.
    x = np.arange(math.floor(left / step), math.ceil(right / step) + 1) * step
    ripple = np.zeros_like(x)
    for height, length, crest in band.waves:
        ripple += height * np.cos(2 * np.pi * (x - crest) / length)
    low = np.full_like(x, bottom) if band.low is None else band.low + ripple
    high = np.full_like(x, top) if band.high is None else band.high + ripple
    if (high > low).any():
        under, over = np.stack([x, low], -1), np.stack([x, np.maximum(high, low)], -1)
        quads = np.stack([under[:-1], under[1:], over[1:], over[:-1]], axis=1)
        yield band, quads, np.broadcast_to([0.0, 0.0, 1.0, 1.0], quads.shape[:2])


def _check_count(polygons: int) -> None:
    if polygons > MAX_POLYGONS:
        says = f"the place needs more than {MAX_POLYGONS:,} shapes to fill this picture"
        raise refuse("place-size", says, "repeat its shapes less often, or frame a smaller area")
