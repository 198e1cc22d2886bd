"""Lines and panels drawn on a shape: seams, lapels, pockets and strands of hair.

They lie just above it, so they are as smooth as they need to be on a mesh of any fineness.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .curves import STRAY, Trace, rows_at, stations
from .mesh import LINE, Mesh, facing_out, grid_triangles, make_mesh, ribbon, welded

Surface = Callable[[Floats], tuple[Floats, Floats]]  # a shape's points and normals, at spots
_LIFT, _LAYER = 0.0018, 0.0006
_LONGEST = 0.045


@dataclass(frozen=True, eq=False)
class Drawing:
    """A line, or a panel if its trace is closed."""

    trace: Trace
    paint: str
    width: float = LINE  # of a line, or of the ink round a panel
    layer: int = 0


def draw(drawings: Sequence[Drawing], surface: Surface) -> Iterator[Mesh]:
    for drawing in drawings:
        lift, runs = _LIFT + 2 * _LAYER * drawing.layer, drawing.trace.runs()
        dense = np.split(surface(np.concatenate(runs))[0], np.cumsum([len(it) for it in runs]))
        kept = [
            rows_at(run, stations(points, STRAY, _LONGEST / (1 if drawing.trace.closed else 2)))
            for run, points in zip(runs, dense, strict=False)
        ]
        spots = np.concatenate([kept[0][:1], *(run[1:] for run in kept)])
        points, normals = surface(spots)
        widths = np.full(len(spots), drawing.width)
        if drawing.trace.closed:
            yield _panel(spots[:-1], np.ptp(points, axis=0), surface, lift, drawing.paint)
        else:
            widths *= _taper(points, drawing.width)
        if drawing.width:
            paint = "ink" if drawing.trace.closed else drawing.paint
            yield ribbon(points + (lift + _LAYER) * normals, normals, widths, paint)


def _taper(points: Floats, width: float) -> Floats:
    """A stroke thins at its ends, as a brush's does."""
    along = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))
    return np.asarray(np.clip(0.25 + np.minimum(along, along[-1] - along) / (4 * width), 0, 1))


def _panel(edge: Floats, size: Floats, surface: Surface, lift: float, paint: str) -> Mesh:
    """Rings from its edge in to its middle, from where all of that edge must be in sight."""
    middle = edge.mean(axis=0)
    shares = np.linspace(1.0, 0.0, 2 + int(np.sort(size)[1] / _LONGEST / 1.5))[:, None, None]
    points, normals = surface((middle + shares * (edge - middle)).reshape(-1, 2))
    triangles = grid_triangles(len(shares), len(edge), closed=True)
    return facing_out(welded(make_mesh(points + lift * normals, triangles, paint, normals)))
