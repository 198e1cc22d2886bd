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
_LIFT, _LAYER = 0.0016, 0.0005
_LONGEST = 0.045
_LONGEST_TAPER = 0.02


@dataclass(frozen=True, eq=False)
class Drawing:
    """A line, or a panel if its trace is closed."""

    trace: Trace
    paint: str
    width: float = LINE  # of a line, or of the ink round a panel
    layer: int = 0


def draw(drawings: Sequence[Drawing], surface: Surface) -> Iterator[Mesh]:
    runs = [(drawing, run) for drawing in drawings for run in drawing.trace.runs()]
    kept: dict[Drawing, list[Floats]] = {drawing: [] for drawing in drawings}
    for (drawing, run), (points, _) in zip(runs, _on(surface, [it for _, it in runs]), strict=True):
        longest = _LONGEST / 1.5
        kept[drawing].append(rows_at(run, stations(points, STRAY, longest))[bool(kept[drawing]) :])
    spots = [np.concatenate(each) for each in kept.values()]
    for drawing, edge, (points, normals) in zip(drawings, spots, _on(surface, spots), strict=True):
        lift, widths = _LIFT + 2 * _LAYER * drawing.layer, np.full(len(edge), drawing.width)
        if drawing.trace.closed:
            yield _panel(edge[:-1], np.ptp(points, axis=0), surface, lift, drawing.paint)
        else:
            widths *= _taper(points, drawing.width)
        if drawing.width:
            paint = "ink" if drawing.trace.closed else drawing.paint
            yield ribbon(points + (lift + _LAYER) * normals, normals, widths, paint)


def _on(surface: Surface, groups: list[Floats]) -> list[tuple[Floats, Floats]]:
    """All in one go, since asking a blob costs the same for a few points as for many."""
    if not groups:
        return []
    ends = np.cumsum([len(each) for each in groups])[:-1]
    points, normals = surface(np.concatenate(groups))
    return list(zip(np.split(points, ends), np.split(normals, ends), strict=True))


def _taper(points: Floats, width: float) -> Floats:
    """A stroke thins at its ends, as a brush's does."""
    along = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))
    return np.asarray(
        np.clip(0.25 + np.minimum(along, along[-1] - along) / min(4 * width, _LONGEST_TAPER), 0, 1)
    )


def _panel(edge: Floats, size: Floats, surface: Surface, lift: float, paint: str) -> Mesh:
    """Rings from its edge in to its middle, from where all of that edge must be in sight."""
    middle = edge.mean(axis=0)
    shares = np.linspace(1.0, 0.0, 2 + int(size.max() / _LONGEST))[:, None, None]
    points, normals = surface((middle + shares * (edge - middle)).reshape(-1, 2))
    triangles = grid_triangles(len(shares), len(edge), closed=True)
    return facing_out(welded(make_mesh(points + lift * normals, triangles, paint, normals)))
