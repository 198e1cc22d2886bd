"""Reads the parts and the paints of a character or a garment. docs/character-files.md has them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..body.drapes import BACK, FRONT
from ..files.fields import Fields
from .bones import MOST_BONES
from .caps import Cap
from .colours import parse_colour, to_hex
from .curves import Trace
from .design import Marking, Paint, Part
from .drawings import Drawing
from .frames import METRES, Frame
from .mesh import LINE
from .shapes import Blob
from .solids import Ball, Beyond, Rod, rotation, unit
from .sphere import directions
from .sweeps import Band, Loft, Tube

LARGEST = 10.0  # metres; a mesh's triangles grow with its size
_SMALLEST_SIZE = 1e-4
_PARALLEL = 0.995
_MOST_POINTS = 200
_SMALLEST_CAP = 0.2  # radians across
_FLIP = np.array([-1.0, 1.0, 1.0])
_SHARED = (
    *("name", "in", "paint", "bones", "soft", "patches", "opening", "lines", "panels", "mirror"),
    *("outline", "detail", "bareheaded"),
)
_OF_A_SHAPE = {
    "cap": ("cap", "over", "thick", "blob", "melt", "lips"),
    "blob": ("blob", "melt"),
    "loft": ("loft", "turn", "square", "bands", "skirt"),
    "tube": ("tube", "flat", "thin", "square", "bands", "buried"),
}


def colour_of(fields: Fields, name: str) -> str:
    return to_hex(parse_colour(fields.needed(name).raw(), fields.at(name)))


def point_of(fields: Fields, name: str) -> Floats:
    return fields.numbers(name, (3,), -LARGEST, LARGEST)


def angles_of(fields: Fields, name: str, count: int) -> Floats:
    return fields.numbers(name, (count,), -360, 360)


def sizes_of(fields: Fields, name: str, count: int) -> Floats:
    """One number may stand for all."""
    shape = (count,) if isinstance(fields.raw(name), list) else ()
    return fields.numbers(name, shape, _SMALLEST_SIZE, LARGEST) * np.ones(count)


def path_of(fields: Fields, name: str, columns: int) -> Floats:
    if len(fields.listed(name, least=2)) > _MOST_POINTS:
        raise fields.refuse("there are too many points", f"give up to {_MOST_POINTS}", name)
    path = fields.numbers(name, (-1, columns), -LARGEST, LARGEST)
    if columns == 4 and not (path[:, 3] > 0).all():
        fix = "give each point as [x, y, z, radius]"
        raise fields.refuse("a radius is not positive", fix, name)
    return _apart(path, fields.needed(name))


def paints_of(owner: Fields, slots: Collection[str]) -> dict[str, Paint]:
    own = owner.child("paints")
    return {key: _paint(own.needed(key), slots) for key, _ in own.items()}


def _paint(paint: Fields, slots: Collection[str]) -> Paint:
    paint.only("slot", "tint", "share", "flat")
    slot, share = paint.one_of("slot", slots, ""), paint.number("share", low=0, high=1)
    return Paint(slot, colour_of(paint, "tint"), share or 0.0, paint.flag("flat"))


def _apart(path: Floats, owner: Fields) -> Floats:
    steps = np.diff(path if path.shape[1] > 4 else path[:, :3], axis=0)
    if np.linalg.norm(steps, axis=1).min() < 1e-3:
        raise owner.refuse("two points in a row are in one place", "move them apart")
    return path


def _direction(fields: Fields, name: str) -> Floats:
    length = float(np.linalg.norm(way := point_of(fields, name)))
    if length < 1e-6:
        raise fields.wrong((name,), "a direction, such as [0, 0, 1]")
    return way / length


@dataclass(frozen=True, eq=False)
class PartReader:
    paints: Collection[str]
    bones: Collection[str]
    frames: Mapping[str, Frame]
    head: Blob | None = None  # what a cap lies on
    frame: Frame = METRES  # of a part that names none

    def within(self, fields: Fields) -> PartReader:
        if not fields.name("in"):
            return self
        return replace(self, frame=self.frames[fields.one_of("in", self.frames)])

    def part(self, part: Fields) -> Part:
        kind = part.name(*_OF_A_SHAPE) or "tube"
        part.only(*_OF_A_SHAPE[kind], *_SHARED)
        return self.within(part)._part(part, kind)

    def _part(self, part: Fields, kind: str) -> Part:
        chain = tuple(bone.choice(self.bones) for bone in part.children("bones", least=1))
        if len(set(chain)) != len(chain) or len(chain) > MOST_BONES:
            fix = f"name up to {MOST_BONES} bones, each once"
            raise part.refuse("a part cannot follow these bones", fix, "bones")
        if part.flag("skirt") and not (
            "skirt" in self.frames and {f"{FRONT}.L", f"{BACK}.L"} <= {*self.bones}
        ):
            fix = f"give the body a `figure`, and the joints `{FRONT}` and `{BACK}`"
            raise part.refuse("this skirt has nothing to hang from", fix, "skirt")
        detail = part.number("detail", low=0.25, high=4) or 1.0
        readers: dict[str, Callable[[Fields], Blob | Cap | Loft | Tube]]
        readers = {"cap": self._cap, "blob": self._blob, "loft": self._loft, "tube": self._tube}
        return Part(
            part.needed_text("name"),
            replace(readers[kind](part), detail=detail),
            part.one_of("paint", self.paints),
            chain,
            part.number("soft", low=1e-3, high=LARGEST) or 0.05,
            tuple(map(self._patch, part.children("patches"))),
            self._region(part.children("opening")),
            part.flag("mirror"),
            part.flag("outline", default=True),
            tuple(self._drawings(part)),
            part.flag("bareheaded"),
            part.flag("skirt"),
            part.flag("lips"),
        )

    def _blob(self, part: Fields) -> Blob:
        solids = [it for each in part.children("blob", least=1) for it in self._solids(each)]
        return Blob(tuple(solids), self._length(part, "melt"))

    def _length(self, part: Fields, name: str) -> float:
        scale = float(self.frame.units(np.zeros((1, 3))).mean())
        return (part.number(name, low=0, high=LARGEST) or 0.0) * scale

    def _cap(self, part: Fields) -> Cap:
        if self.head is None:
            raise part.refuse("a cap cannot be the head", "make the head a `blob`", "cap")
        half = _trace(part, "cap", least=3)
        if half.points[[0, -1], 0].tolist() == [0, 180]:  # only its left half
            whole = np.vstack([half.points, half.points[-2:0:-1] * (-1, 1) + (360, 0)])
            half = Trace(whole, np.append(half.corners, half.corners[-2:0:-1]))
        if np.ptp(directions(half.points), axis=0).max() < _SMALLEST_CAP:
            raise part.refuse("this edge encloses nothing", "move its points apart", "cap")
        over = angles_of(part, "over", 2) if part.name("over") else np.array([0.0, 90.0])
        solids = tuple(it for each in part.children("blob") for it in self._solids(each))
        thick, melt = self._length(part, "thick"), self._length(part, "melt")
        return Cap(self.head, replace(half, closed=True), directions(over), thick, solids, melt)

    def _loft(self, part: Fields) -> Loft:
        given = path_of(part, "loft", 5)
        if (given[:, 3:] < 0).any() or not given[:, 3:].any():
            fix = "give each ring as [x, y, z, half width, half depth]"
            raise part.refuse("these rings have no size", fix, "loft")
        turn = rotation(angles_of(part, "turn", 3) if part.name("turn") else np.zeros(3))
        centres = self.frame.place(given[:, :3] @ turn.T)
        rows = np.hstack([centres, given[:, 3:] * self.frame.units(given[:, :3])[:, :2]])
        square = part.number("square", low=0, high=1) or 0.0
        axes, bands = self.frame.axes @ turn, self._bands(part)
        return Loft(rows, axes, levels=given[:, 2], bands=bands, square=square)

    def _tube(self, part: Fields) -> Tube:
        given = path_of(part, "tube", 4)
        radii = given[:, 3] * self.frame.units(given[:, :3])[:, :2].mean(axis=1)
        path = np.column_stack([self.frame.place(given[:, :3]), radii])
        steps = unit(np.diff(path[:, :3], axis=0))
        thin = np.eye(3)[np.abs(steps).max(axis=0).argmin()]  # any way across suits a round one
        if part.name("thin", "flat"):
            thin = self.frame.axes @ (_direction(part, "thin") if part.name("thin") else (1, 0, 0))
        if np.abs(steps @ thin).max() > _PARALLEL:
            raise part.refuse("`thin` runs along this tube", "give it a direction across the tube")
        flat = part.number("flat", low=0.05, high=4) or 1.0
        square = part.number("square", low=0, high=1) or 0.0
        buried = tuple(end.choice(("start", "end")) for end in part.children("buried"))
        bands = self._bands(part)
        return Tube(path, thin, flat, buried, levels=given[:, 2], bands=bands, square=square)

    def _bands(self, part: Fields) -> tuple[Band, ...]:
        bands = [
            Band(
                band.only("below", "paint", "grow", "line").needed_number("below"),
                band.one_of("paint", self.paints),
                band.number("grow", low=0.1, high=4) or 1.0,
                band.flag("line"),
            )
            for band in part.children("bands")
        ]
        return tuple(sorted(bands, key=lambda band: -band.below))

    def _drawings(self, part: Fields) -> Iterator[Drawing]:
        panels = part.children("panels")
        for number, each in enumerate([*panels, *part.children("lines")]):
            if number < len(panels):
                trace = _trace(each.only("round", "paint", "line", "mirror"), "round", least=3)
                paint, width = each.one_of("paint", self.paints), LINE * each.flag("line")
                drawing = Drawing(replace(trace, closed=True), paint, width, min(number, 3))
            else:
                trace = _trace(each.only("through", "paint", "width", "mirror"), "through", least=2)
                width = LINE * (each.number("width", low=0.2, high=20) or 1.0)
                paint = each.one_of("paint", self.paints, "ink")
                drawing = Drawing(trace, paint, width, min(len(panels), 3))
            yield drawing
            if each.flag("mirror"):
                yield replace(drawing, trace=drawing.trace.mirrored())

    def _patch(self, patch: Fields) -> Marking:
        region = self._region(patch.only("paint", "in", "line").children("in", least=1))
        return Marking(region, patch.one_of("paint", self.paints), LINE * patch.flag("line"))

    def beyond(self, plane: Fields) -> Beyond:
        at = self.frame.place(point_of(plane.only("at", "toward"), "at")[None])[0]
        return Beyond(at, self.frame.axes @ _direction(plane, "toward"))

    def _region(self, given: list[Fields]) -> tuple[Ball | Rod | Beyond, ...]:
        region: list[Ball | Rod | Beyond] = []
        for each in given:
            region += [self.beyond(each)] if each.name("toward") else self._solids(each)
        return tuple(region)

    def _solids(self, solid: Fields) -> Iterator[Ball | Rod]:
        solid.only("at", "size", "mirror", solid.name("to") or "turn")
        given = np.array([point_of(solid, name) for name in ("at", solid.name("to")) if name])
        ends, units = self.frame.place(given), self.frame.units(given)
        for flip in (np.ones(3), _FLIP)[: 1 + solid.flag("mirror")]:
            if solid.name("to"):
                radii = sizes_of(solid, "size", 2) * units[:, :2].mean(axis=1)
                yield Rod(_apart(ends, solid) * flip, radii)
            else:
                turn = rotation(angles_of(solid, "turn", 3) if solid.name("turn") else np.zeros(3))
                axes = self.frame.axes @ turn * flip[:, None] * flip
                yield Ball(ends[0] * flip, sizes_of(solid, "size", 3) * units[0], axes)


def _trace(owner: Fields, name: str, least: int) -> Trace:
    spots = owner.children(name, least=least)
    if len(spots) > _MOST_POINTS:
        raise owner.refuse("there are too many points", f"give up to {_MOST_POINTS}", name)
    points, corners = [], []
    for spot in spots:
        first, second, *rest = spot.children(least=2)
        points.append([it.needed_number(low=-360, high=360) for it in (first, second)])
        corners.append(any(each.choice(["corner"]) for each in rest))
    return Trace(_apart(np.array(points), owner.needed(name)), np.array(corners))
