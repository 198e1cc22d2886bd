"""Takes in a body of the user's own, and refuses one that would take too long to mesh."""

from __future__ import annotations

import json
from dataclasses import replace

import numpy as np

from .. import limits
from ..files.fields import Fields
from ..problems import InputError, Where, refuse
from .caps import Cap
from .characters import load_character, rig_of
from .curves import STRAY
from .description import Description
from .design import Character, Part
from .drawings import Drawing
from .shapes import Blob
from .sweeps import Loft, Tube

_CAP_TRIANGLES = 2500
_RING_STEP, _STROKE_STEP = 0.2, 0.02  # metres


def checked_body(pack: Fields, name: str) -> Description:
    """It is built here once, so that whatever is wrong with it is said about its file."""
    text = json.dumps(pack.raw(), ensure_ascii=False, separators=(",", ":"))
    who = Description(name, own_body=text)
    try:
        require_small(who)
        _build(who)
    except InputError as error:
        raise InputError(
            replace(each, where=_inside(pack, each.where), source="") for each in error.problems
        ) from None
    return who


def _build(who: Description) -> None:
    try:
        with np.errstate(all="ignore"):
            sound = np.isfinite(rig_of(who).height)
    except (ValueError, IndexError, ArithmeticError):  # numpy's, for a shape with no surface
        sound = False
    if not sound:
        fix = "check that each part has a size, and that no opening takes all of one"
        raise refuse("bad-shape", "these parts do not make a body", fix, Where(path="parts"))


def _inside(pack: Fields, where: Where) -> Where:
    paths = (each for each in (pack.path(), where.path) if each not in ("", "$"))
    return Where(path=".".join(paths) or "$")


def _too_large(what: str, where: Where) -> InputError:
    fix = "use fewer or smaller parts, solids and lines, or less `detail`"
    return refuse("too-large", f"this body has {what}", fix, where)


def require_small(who: Description) -> None:
    longest, most = limits.MAX_BODY_CHARACTERS, limits.MAX_BODY_OBJECTS
    if len(who.own_body) > longest or who.own_body.count("{") > most:
        limit = f"{longest:,} characters or {most:,} objects"
        raise _too_large(f"more than the limit of {limit}", Where(path="$"))
    body = load_character(who)
    if sum(map(len, body.joints.values())) > limits.MAX_BODY_JOINTS:
        raise _too_large(
            f"more than the limit of {limits.MAX_BODY_JOINTS} joints", Where(path="joints")
        )
    if len(body.marks) > limits.MAX_BODY_MARKS:
        raise _too_large(
            f"more than the limit of {limits.MAX_BODY_MARKS} marks", Where(path="face.marks")
        )
    triangles, work = mesh_cost(body)
    if not (triangles <= limits.MAX_BODY_TRIANGLES and work <= limits.MAX_BODY_WORK):
        raise _too_large("more detail than the limit of what can be meshed", Where(path="parts"))


def mesh_cost(body: Character) -> tuple[float, float]:
    """Roughly how many triangles it has, and how many times one is tested against a solid."""
    triangles = work = 0.0
    for part in body.parts:
        own = _triangles(part) + sum(_drawn(each, part) for each in part.drawings)
        regions = len(part.opening) + sum(1 + len(each.region) for each in part.patches)
        around = sum(_solids(it) for it in body.parts if it.bones == part.bones)
        triangles += own * (1 + regions / 8)
        work += own * (1 + regions / 8) * (_solids(part) + regions + around / 20)
    return triangles, work


def _solids(part: Part) -> int:
    shape = part.shape
    if isinstance(shape, Cap):
        return len(shape.solids) + len(shape.head.solids)
    return len(shape.solids) if isinstance(shape, Blob) else 1


def _extent(part: Part) -> tuple[float, float, float]:
    """Its radius, and for a run of rings its length and its longest step."""
    shape = part.shape
    if isinstance(shape, Cap):
        return float(Blob((*shape.head.solids, *shape.solids)).size.max()) + shape.thick, 0.0, 0.0
    if isinstance(shape, Blob):
        return float(shape.size.max()), 0.0, 0.0
    rows = shape.path if isinstance(shape, Tube) else shape.rows
    steps = np.linalg.norm(np.diff(rows, axis=0), axis=1)
    wider = 1.0 if isinstance(shape, Loft) else max(shape.flat, 1.0)
    return float(rows[:, 3:].max()) * wider, float(steps.sum()), float(steps.max())


def _triangles(part: Part) -> float:
    shape, (radius, length, step) = part.shape, _extent(part)
    if isinstance(shape, Cap):
        return _CAP_TRIANGLES * max(shape.detail, 1.0) ** 2 * (1 + len(shape.edge.points) / 40)
    if isinstance(shape, Blob):
        evenly = 3.4 * radius / STRAY
        return 80 + evenly * (shape.detail**2 + (len(shape.solids) > 1))
    bends = shape.detail * (len(shape.levels) * (length + radius) / (8 * STRAY)) ** 0.5
    near_joints = len(part.bones) * (6 + step / part.soft / 2)
    rings = length / _RING_STEP + bends + near_joints + 4 * len(shape.bands)
    return float(2 * rings * max(6.0, np.pi * shape.detail * (radius / STRAY) ** 0.5))


def _drawn(drawing: Drawing, part: Part) -> float:
    radius, length, _ = _extent(part)
    turns = np.abs(np.diff(drawing.trace.points, axis=0))
    levels = part.shape.levels if isinstance(part.shape, Tube | Loft) else None
    down = np.radians(turns[:, 1]) * radius
    if levels is not None:
        down = np.minimum(turns[:, 1] / (np.ptp(levels) + 1e-9), 1.0) * length
    along = float((np.radians(turns[:, 0]) * radius + down).sum())
    stations = 8 * len(drawing.trace.points) + along / _STROKE_STEP
    return 2 * stations * (1 + drawing.trace.closed * min(along, 2 * radius) / _STROKE_STEP / 6)
