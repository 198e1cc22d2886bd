"""The mouth: one drawing wrapped onto the head, and bone poses fitted to each of its shapes.

The drawing is a stack of rows from lip to lip, each on a bone of its own, that meet at the corners.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Floats
from ..body.face import Control
from ..body.lips import FURTHEST_APART, LIPS, MANNERS, OPENINGS, SPEAKING
from ..body.skeleton import Bone
from .bones import JAW, rest_matrix
from .design import Mouth
from .expressions import EXPRESSIONS, Lips
from .fitting import fit_shapes
from .lip_marks import Skin, lip_marks
from .mesh import Mesh, Piece, grid_triangles, join_meshes, make_mesh, paint_region
from .solids import Ball, Field, cast_rays, gradient, unit
from .speech_shapes import BEAK_SCALES, spoken_shapes

_PARENT, _WAVE = "face.mouth", "face.wave"
_ROWS = ("lip.upper", "teeth.upper", "throat", "tongue", "teeth.lower", "lip.lower")
_FITTED = ("face.corner.L", "face.corner.R", *(f"face.{row}" for row in _ROWS))
_LAST = len(_ROWS) - 1
_DOWN = np.linspace(0.0, 1.0, len(_ROWS))
_COLUMNS = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 37))  # closer together at the corners
_STEPS = np.linspace(0.0, 1.0, 3)
_LINE_OF_HEAD, _WIDEST_LINE = 0.018, 0.007  # half the width of the lips' ink
_INSIDE_LIFT, _LAYER = 0.0014, 0.0016
_TEETH = 0.24  # their share of the opening
_TONGUE_DOWN = np.array([0.0, 0.6, 0.31, 0.0])
_SPOKEN_SLIDING = 1.0  # a shape of speech is read by its outline, which must not give way
_WAVE_SHARE, _RIPPLES = 0.25, 2.5
_HALFWAY_LIFT = 0.05  # of its height: other pairs of shapes cut deeper than those that are fitted
_SPOKEN_FLATTEST = 0.25
_JAW_DEGREES = 34.0


@dataclass(frozen=True, eq=False)
class DrawnMouth:
    bones: tuple[Bone, ...]
    piece: Piece
    controls: tuple[Control, ...]
    marks: tuple[Piece, ...]


@dataclass(frozen=True, eq=False)
class _Layout:
    """The drawing's points, apart from any one shape of the mouth."""

    across: Floats  # from -1 at the right corner to 1 at the left
    rows: Floats  # (N, rows): its share of each of the two rows that it lies between
    crest: Floats  # from 0 in a wavy mouth's trough to 1 on its crest
    nudge: Floats  # (N, 3) metres sideways, up and off the skin: what gives lines their width


# The right corner and the left, then the middle of each row from the upper lip down.
_LANDMARKS = _Layout(
    np.array([-1.0, 1.0, *[0.0] * len(_ROWS)]),
    np.eye(len(_ROWS))[[0, 0, *range(len(_ROWS))]],
    np.full(2 + len(_ROWS), 0.5),
    np.zeros((2 + len(_ROWS), 3)),
)


def draw_mouth(mouth: Mouth, head: Field, head_radius: float) -> DrawnMouth:
    line = min(_LINE_OF_HEAD * head_radius, _WIDEST_LINE)
    flat, layout = _drawing(mouth, line)
    looks = [
        Lips(*(np.array(look.quiet) * (1 - step) + np.array(look.loud) * step))
        for look in EXPRESSIONS
        for step in _STEPS
    ]
    spoken = spoken_shapes(mouth)
    halfway = (np.mean([spoken[it].lips for it in pair], axis=0) for pair in FURTHEST_APART)
    shapes = [*looks, *(shape.lips for shape in spoken), *map(Lips._make, halfway)]
    count = len(looks)
    drawn = np.stack([_shaped(mouth, layout, lips) for lips in shapes])
    skin = _skin_under(mouth, head, drawn[:count])
    landmarks = np.stack([_shaped(mouth, _LANDMARKS, lips) for lips in shapes[count:]])
    # The flat triangles of a tall mouth, or of clenched teeth, cut further across the curve.
    extra = _INSIDE_LIFT * (np.array([lips.grit for lips in shapes]) + 0.25) * mouth.size[1] / 0.1
    extra[count:] = np.maximum(extra[count:], _sags(skin, landmarks[:, 2:]))
    extra[-2:] += _HALFWAY_LIFT * mouth.size[1]
    points, normals = skin(drawn)
    wrapped = points + normals * (layout.nudge[:, 2:] + extra[:, None, None])
    rest, weights = wrapped[0], _weights(layout)
    middle = rest.mean(axis=0) * (0.0, 1.0, 1.0)
    waves = _waves(mouth, layout, shapes, normals)
    targets = wrapped - middle - weights[_WAVE][:, None] * waves[:, None]
    fitted = np.stack([weights[bone] for bone in _FITTED], axis=1)
    fit = partial(fit_shapes, rest - middle, fitted, slack=_INSIDE_LIFT / 4)
    of_looks = fit(targets[:count], normals[:count])
    of_speech = fit(
        targets[count:], normals[count:], sliding=_SPOKEN_SLIDING, flattest=_SPOKEN_FLATTEST
    )
    moves, scales = map(np.concatenate, zip(of_looks, of_speech, strict=True))
    moves = np.concatenate([moves, waves[:, None]], axis=1)
    moves[:count] /= scales[:count, None]
    tops = extra[count:-2, None] + _INSIDE_LIFT + _LAYER * np.array([1.2, 0.0])
    marks = lip_marks(mouth, spoken, landmarks[:-2, [0, 1, 2, -1]], tops, skin, line)
    (bones, pieces, controls), children = zip(*marks, strict=True), (*_FITTED, _WAVE)
    return DrawnMouth(
        (
            Bone(_PARENT, "head", rest_matrix(middle), 0.05),
            *(Bone(name, _PARENT, rest_matrix(middle), 0.03) for name in children),
            *bones,
        ),
        Piece(Mesh(rest, normals[0], flat.triangles, flat.paints), weights),
        (
            _control(_PARENT, "scale", scales),
            *(_control(bone, "location", moves[:, index]) for index, bone in enumerate(children)),
            *controls,
        ),
        pieces,
    )


def _control(bone: str, prop: str, rows: Floats) -> Control:
    looks, spoken, halfway = np.split(rows, [len(EXPRESSIONS) * len(_STEPS), -2])
    bulge = halfway - spoken[np.array(FURTHEST_APART)].mean(axis=1)
    poses = looks.reshape(len(EXPRESSIONS), len(_STEPS), 3)
    lips, under = spoken.reshape(len(MANNERS), len(LIPS), 3), _PARENT * (bone != _PARENT)
    return Control(bone, prop, "mouth", poses, lips=lips, bulge=bulge, under=under)


def beak_controls() -> tuple[Control, Control]:
    def turns(openings: Floats) -> Floats:
        half = np.radians(_JAW_DEGREES) / 2 * openings
        return np.stack([np.cos(half), np.sin(half), 0 * half, 0 * half], axis=-1)

    poses, each = turns(np.array([(look.jaw, 1.0) for look in EXPRESSIONS])), (len(MANNERS), 1, 1)
    return (
        Control(JAW, "rotation_quaternion", "mouth", poses, lips=np.tile(turns(OPENINGS), each)),
        Control(JAW, "scale", SPEAKING, np.ones((1, 1, 3)), lips=np.tile(BEAK_SCALES, each)),
    )


def on_surface(head: Field, centre: Floats, toward: Floats, x: Floats, z: Floats) -> Floats:
    """Wraps a flat drawing onto the head, round `centre`, with its origin `toward` (degrees)."""

    def hits(out: Floats, up: Floats) -> Floats:
        rays = np.stack([np.sin(out) * np.cos(up), -np.cos(out) * np.cos(up), np.sin(up)], axis=1)
        return cast_rays(head, centre, rays, reach=1.0)

    out, up = np.radians(toward)[:, None]
    radius = np.linalg.norm(hits(out, up) - centre)
    return hits(out + x / radius / np.cos(up + z / radius), up + z / radius)


def _drawing(mouth: Mouth, line: float) -> tuple[Mesh, _Layout]:
    sheets = [*_inside(mouth), *_gaps_in_teeth(line), *_lips(line)]
    sheets += _fangs(mouth, line) if mouth.teeth == "fangs" else ()
    flat = join_meshes([mesh for mesh, _ in sheets])
    nudge = np.concatenate([nudges for _, nudges in sheets])
    rows = np.maximum(1.0 - np.abs(flat.points[:, 1:2] - np.arange(len(_ROWS))), 0.0)
    crest = (1.0 + np.cos(np.pi * _RIPPLES * flat.points[:, 0])) / 2
    # A point between two rows can only be one or the other, or it would have five weights.
    crest = np.where(rows.max(axis=1) < 1.0, np.round(crest), crest)
    return flat, _Layout(flat.points[:, 0], rows, crest, nudge)


def _flat_grid(across: Floats, row: Floats, paint: str) -> Mesh:
    across, row = np.broadcast_arrays(across, row)
    points = np.stack([across.ravel(), row.ravel(), np.zeros(across.size)], axis=1)
    return make_mesh(points, grid_triangles(across.shape[0], across.shape[1]), paint)


def _inside(mouth: Mouth) -> Iterator[tuple[Mesh, Floats]]:
    """The upper teeth, the throat and tongue, and teeth that only show when they are clenched."""
    tongue = Ball(np.array([0.0, 4.0, 0.0]), np.array([0.7, 1.7, 1.0]), np.eye(3))
    throat = _flat_grid(_COLUMNS, np.arange(4.0, 0.0, -1.0)[:, None], "mouth")
    teeth = "eye white" if mouth.teeth == "row" else "mouth"
    for mesh in (
        _flat_grid(_COLUMNS, np.array([[1.0], [0.0]]), teeth),
        paint_region(throat, [tongue], "tongue"),
        _flat_grid(_COLUMNS, np.array([[5.0], [4.0]]), "eye white"),
    ):
        yield mesh, np.tile((0.0, 0.0, _INSIDE_LIFT), (len(mesh.points), 1))


def _gaps_in_teeth(line: float) -> Iterator[tuple[Mesh, Floats]]:
    for at in _COLUMNS[[10, 14, 18, 22, 26]]:
        nudge = [(way * 0.4 * line, 0.0, _INSIDE_LIFT + _LAYER) for way in (-1, 1, -1, 1)]
        yield _flat_grid(np.full(2, at), np.array([[5.0], [4.0]]), "ink"), np.array(nudge)


def _lips(line: float) -> Iterator[tuple[Mesh, Floats]]:
    """Each lip's line. Its outer edge fans round the corners, which rounds the line's ends."""
    across = np.pad(_COLUMNS, 3, mode="edge")
    fan = np.sign(across) * np.abs(across) ** 3 * 0.8
    fan[-4:] = np.linspace(0.8, np.pi / 2, 4)
    fan[:4] = -fan[:-5:-1]
    for row, way in ((0.0, 1.0), (_LAST, -1.0)):
        outer = np.stack([np.sin(fan), way * np.cos(fan)], axis=1) * line
        edges = np.concatenate([-0.6 * outer, outer] if way > 0 else [outer, -0.6 * outer])
        lift = np.full((len(edges), 1), _INSIDE_LIFT + _LAYER * 1.2)
        yield _flat_grid(across, np.full((2, 1), row), "ink"), np.hstack([edges, lift])


def _fangs(mouth: Mouth, line: float) -> Iterator[tuple[Mesh, Floats]]:
    down = np.sin(np.linspace(np.pi / 2, 0.0, 8))[:, None]
    half = np.sqrt(1.0 - down**1.5) * np.array([-1.0, 1.0])
    for at in (-0.5, 0.5):
        for layer, (paint, grow) in enumerate((("ink", line), ("eye white", 0.0)), start=2):
            across = at + half * (0.13 + grow / mouth.size[0])
            drop = -down * (0.24 * mouth.size[1] + 2 * grow) - 0.6 * (line - grow)
            nudge = np.broadcast_arrays(0 * across, drop, _INSIDE_LIFT + _LAYER * 1.4 * layer)
            yield _flat_grid(across, 0 * down, paint), np.stack(nudge, -1).reshape(-1, 3)


def _fullness(across: Floats) -> Floats:
    """How much of the lips' curve a point takes; the rest it takes from its corner."""
    fullness: Floats = np.maximum(1.0 - across**2, 0.0) ** 0.58
    return fullness


def _weights(layout: _Layout) -> dict[str, Floats]:
    """A share of each point stays behind, on the wave's bone at a crest and else on the parent."""
    full, left, crest = _fullness(layout.across), layout.across > 0, layout.crest
    fitted = (1 - full) * left, (1 - full) * ~left, *(1 - _WAVE_SHARE) * full * layout.rows.T
    behind = {_WAVE: _WAVE_SHARE * full * crest, _PARENT: _WAVE_SHARE * full * (1 - crest)}
    return dict(zip(_FITTED, fitted, strict=True)) | behind


def _waves(mouth: Mouth, layout: _Layout, shapes: Sequence[Lips], normals: Floats) -> Floats:
    """The wave bone's place in each shape: it draws the crests up along the skin."""
    facing = unit(normals[:, np.abs(layout.across) < 0.8].mean(axis=1))
    heights = np.array([lips.wave for lips in shapes]) * mouth.size[1] * 2 / _WAVE_SHARE
    upward: Floats = np.cross(facing, (1.0, 0.0, 0.0)) * heights[:, None]
    return upward


def _skin_under(mouth: Mouth, head: Field, drawn: Floats) -> Skin:
    """One grid of rays serves every shape, which is many times faster than a ray for each point."""
    low, high, cells = drawn.min(axis=(0, 1)), drawn.max(axis=(0, 1)), 40
    x, z = np.meshgrid(*np.linspace(low, high, cells + 1).T, indexing="ij")
    points = on_surface(head, mouth.centre, np.array([0.0, mouth.up]), x.ravel(), z.ravel())
    grid = np.hstack([points, gradient(head, points)])

    def skin(flat: Floats) -> tuple[Floats, Floats]:
        place = (flat - low) / (high - low) * (cells - 1e-6)
        cell = np.clip(np.floor(place), 0, cells - 1)
        first, share = (cell @ (cells + 1, 1)).astype(int), place - cell
        u, v = share[..., :1], share[..., 1:]
        near, far = (grid[at] * (1 - v) + grid[at + 1] * v for at in (first, first + cells + 1))
        found = near * (1 - u) + far * u
        return found[..., :3], unit(found[..., 3:])

    return skin


def _sags(skin: Skin, rows: Floats) -> Floats:
    """For each shape, how far the skin rises over the straight way from one row to the next."""
    ends, (between, normals) = skin(rows)[0], skin((rows[:, 1:] + rows[:, :-1]) / 2)
    return np.asarray(((between - (ends[:, 1:] + ends[:, :-1]) / 2) * normals).sum(2).max(axis=1))


def _shaped(mouth: Mouth, layout: _Layout, lips: Lips) -> Floats:
    across, full = layout.across, _fullness(layout.across)
    teeth = _TEETH if mouth.teeth == "row" else 0.25
    teeth += lips.bite * (0.98 - teeth if lips.bite > 0 else teeth - 0.005)
    inside = np.linspace(teeth, 1.0, _LAST - 1)
    inside += lips.hollow * (1.0 - teeth) * _TONGUE_DOWN
    # Shut lips and hidden teeth keep a hair's height, so that no triangle is empty.
    rows = np.append(0.0, inside) * (0.995 - 0.98 * lips.grit)
    down = layout.rows @ np.append(rows, 1.0)
    middle = lips.top + (min(lips.bottom, lips.top - 0.01) - lips.top) * down
    middle = middle + lips.wave * (2 * layout.crest - 1)
    # A long mouth, such as a dog's, needs its corners to move further for the same smile.
    reach = max(1.0, 0.8 * mouth.size[0] / mouth.size[1]) if lips.corners > 0 else 1.0
    height = middle * full + (lips.corners + lips.skew * np.sign(across)) * reach * (1 - full)
    cleft = (
        mouth.cleft
        * np.maximum(1.0 - np.abs(across) / 0.45, 0.0) ** 2
        * (1.0 - layout.rows @ _DOWN)
    )
    x = (across * mouth.size[0] + layout.nudge[:, 0]) * lips.width
    z = height * mouth.size[1] + cleft + layout.nudge[:, 1]
    return np.stack([x + lips.side * mouth.size[0] * (1 - full), z], axis=1)
