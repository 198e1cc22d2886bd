"""Eyes and brows: flat drawings stacked on a sphere, on bones that turn about its centre.

The white stretches between the lids. Each lid carries its ink line and a skin-coloured shutter,
which cannot be seen against the head but hides whatever part of the iris lies beyond the lid.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ..arrays import Floats
from ..body.face import Control
from ..body.skeleton import Bone
from .bones import rest_matrix
from .design import Eyes
from .expressions import EXPRESSIONS, Expression, Lids
from .mesh import Piece, grid_triangles, make_mesh, mirrored
from .solids import rotation, unit

# Each layer's height above the skin, as a share of the sphere's radius.
_WHITE, _IRIS, _PUPIL, _GLINT = 0.004, 0.008, 0.011, 0.014
_SHUTTER, _LINE, _BROW = 0.019, 0.024, 0.03
_SAG = 0.012  # how far a point that follows a shut lid only half way cuts into the sphere
MARK_LIFT = 0.022
_Weights = dict[str, Floats | float]
_NAMES = ("eye", "lid.upper", "lid.lower", "pupil", "brow")
_SIDES = ((".L", 1.0), (".R", -1.0))
_BLINK_STEPS = np.linspace(0.0, 1.0, 5)
_GAZE_REACH = (0.36, 0.28)  # as shares of the eye's half width and half height


def eye_bones(eyes: Eyes) -> list[Bone]:
    return [
        Bone(f"face.{name}{side}", "head", rest_matrix(eyes.centre, _axes(eyes, sign)), 0.05)
        for side, sign in _SIDES
        for name in _NAMES
    ]


def eye_pieces(eyes: Eyes) -> list[Piece]:
    left = [_white(eyes), *_lid(eyes, 1.0), *_lid(eyes, -1.0), *_iris(eyes), _brow(eyes)]
    if eyes.lashes:
        left += [_lash(eyes, angle) for angle in (0.3, 0.65)]
    # The glints are not mirrored, since one light makes both.
    right = [*map(mirrored, left), *map(mirrored, _glints(eyes, -1.0))]
    return [*left, *_glints(eyes, 1.0), *right]


def eye_controls(eyes: Eyes) -> Iterator[Control]:
    for side, sign in _SIDES:
        yield from _controls(eyes, side, sign)


def _axes(eyes: Eyes, sign: float) -> Floats:
    """X runs to the character's left, Y into the head and Z up."""
    return rotation((-eyes.toward[1], 0.0, sign * eyes.toward[0]))


def _sheet(
    eyes: Eyes, x: Floats, z: Floats, lift: Floats | float, paint: str, weights: _Weights
) -> Piece:
    """A grid of points on the left eye, given as distances outward and up from its middle."""
    x, z = np.broadcast_arrays(x, z)
    out, up = x.ravel() / eyes.radius, z.ravel() / eyes.radius
    local = np.stack([np.sin(out), -np.cos(out) * np.cos(up), np.cos(out) * np.sin(up)], axis=1)
    normals = local @ _axes(eyes, 1.0).T
    points = eyes.centre + normals * eyes.radius * (
        1.0 + np.broadcast_to(lift, x.shape).reshape(-1, 1)
    )
    triangles = grid_triangles(*x.shape)
    a, b, c = points[triangles].transpose(1, 0, 2)
    areas = (np.cross(b - a, c - a) * normals[triangles[:, 0]]).sum(axis=1)
    triangles = np.where(areas[:, None] < 0, triangles[:, ::-1], triangles)[np.abs(areas) > 1e-10]
    spread = {f"face.{k}.L": np.broadcast_to(v, x.shape).ravel() for k, v in weights.items()}
    return Piece(make_mesh(points, triangles, paint, normals), spread)


def _arc() -> tuple[Floats, Floats]:
    angles = np.linspace(0.0, np.pi, 15)
    return np.cos(angles), np.sin(angles)


def _white(eyes: Eyes) -> Piece:
    across, height = _arc()
    rise = np.linspace(-1.0, 1.0, 5)[:, None] * height
    weights: _Weights = {
        "lid.upper": np.maximum(rise, 0.0),
        "lid.lower": np.maximum(-rise, 0.0),
        "eye": 1.0 - np.abs(rise),
    }
    return _sheet(eyes, across * eyes.size[0], rise * eyes.size[1], _WHITE, "eye white", weights)


def _lid(eyes: Eyes, way: float) -> Iterator[Piece]:
    across, height = _arc()
    x, z = across * eyes.size[0], way * height * eyes.size[1]
    weights: _Weights = {
        "lid.upper" if way > 0 else "lid.lower": height,
        "eye": 1.0 - height,
    }
    rows = np.linspace(0.0, 1.0, 3)[:, None]
    cover = way * eyes.size[1] * (1.25 if way > 0 else 0.8) * (0.6 + 0.4 * height)
    yield _sheet(eyes, x * (1.0 + 0.12 * rows), z + cover * rows, _SHUTTER, eyes.lid, weights)
    outward = unit(np.stack([across / eyes.size[0], way * height / eyes.size[1]], axis=1))
    width = eyes.size[1] * (0.08 + (0.1 if way > 0 else -0.045) * height)
    offsets = np.stack([np.full_like(width, -0.025 * eyes.size[1]), width])
    x, z = x + outward[:, 0] * offsets, z + outward[:, 1] * offsets
    yield _sheet(eyes, x, z, _LINE + (way > 0) * _SAG * 4 * height * (1 - height), "ink", weights)


def _lash(eyes: Eyes, angle: float) -> Piece:
    angles = angle + np.array([[-0.14, 0.14], [0.06, 0.06]])
    reach = np.array([[1.04], [1.46]])
    x, z = reach * np.cos(angles) * eyes.size[0], reach * np.sin(angles) * eyes.size[1]
    share = float(np.sin(angle))
    return _sheet(eyes, x, z, _LINE, "ink", {"lid.upper": share, "eye": 1.0 - share})


def _disc(eyes: Eyes, at: tuple[float, float], size: float, lift: float, paint: str) -> Piece:
    """An oval on the pupil's bone, placed and sized in radii of the iris."""
    angles = np.linspace(0.0, 2 * np.pi, 21 if size > 0.5 else 11)
    rings = size * np.linspace(0.0, 1.0, 3 if size > 0.8 else 2)[:, None]
    wide = eyes.iris * eyes.size[0]
    tall = eyes.iris * eyes.size[1]
    # A little toward the nose, or eyes on a round head would stare apart.
    x = wide * (at[0] + rings * np.cos(angles)) - 0.17 * eyes.size[0]
    z = tall * (at[1] + rings * np.sin(angles)) + 0.03 * eyes.size[1]
    return _sheet(eyes, x, z, lift, paint, {"pupil": 1.0})


def _iris(eyes: Eyes) -> list[Piece]:
    return [_disc(eyes, (0, 0), 1.0, _IRIS, "iris"), _disc(eyes, (0, 0.14), 0.76, _PUPIL, "ink")]


def _glints(eyes: Eyes, sign: float) -> list[Piece]:
    return [
        _disc(eyes, (0.33 * sign, 0.36), 0.31, _GLINT, "eye white"),
        _disc(eyes, (-0.32 * sign, -0.36), 0.13, _GLINT, "eye white"),
    ]


def _brow(eyes: Eyes) -> Piece:
    along, _ = _arc()
    length, thickness, gap = eyes.brow_size
    half = thickness * (1.0 - along**4) ** 0.5 * (1.0 - 0.25 * along)
    middle = eyes.size[1] + gap + length * (0.24 * (0.5 - along**2) - 0.1 * along)
    z = middle + np.array([[-1.0], [1.0]]) * half
    return _sheet(eyes, along * length, z, _BROW, eyes.brow, {"brow": 1.0})


def _controls(eyes: Eyes, side: str, sign: float) -> Iterator[Control]:
    step = float(eyes.size[1]) / eyes.radius

    def table(value: Callable[[Expression, float], Floats]) -> Floats:
        return np.array([[value(look, blink) for blink in _BLINK_STEPS] for look in EXPRESSIONS])

    def lid(edge: int, rest: float) -> Floats:
        def value(look: Expression, blink: float) -> Floats:
            lids = Lids(
                *(a + (b - a) * blink for a, b in zip(look.open_eye, look.shut_eye, strict=True))
            )
            return _product(_tilt(sign * lids.tilt), _raise((lids[edge] - rest) * step))

        return table(value)[:, [0, -1]]

    def brow(look: Expression, blink: float) -> Floats:
        height = step + float(eyes.brow_size[2]) / eyes.radius
        lifted = _raise(height + (look.brow_lift - 0.12 * blink) * step)
        return _product(_product(lifted, _tilt(sign * look.brow_tilt)), _raise(-height))

    def pupil_scale(look: Expression, blink: float) -> Floats:
        # A smaller drawing keeps its curve, so it must rise to clear the white; shut, it sinks.
        rise = 0.5 * step**2 * max(0.0, 1.0 - look.pupil**2)
        return np.array([look.pupil, 0.96 if blink == 1.0 else 1.0 + rise, look.pupil])

    turn = "rotation_quaternion"
    for edge, (name, rest) in enumerate(zip(_NAMES[:3], (0.0, 1.0, -1.0), strict=True)):
        yield Control(f"face.{name}{side}", turn, "blink", lid(edge, rest))
    yield Control(f"face.brow{side}", turn, "blink", table(brow)[:, [0, -1]])
    wide, tall = eyes.size * _GAZE_REACH / eyes.radius / 2
    gaze = np.array([[0.0, 0.0, 0.0, wide], [0.0, -tall, 0.0, 0.0]])
    glances = table(lambda look, _: _raise(look.glance * step))[:, :1]
    yield Control(f"face.pupil{side}", turn, "blink", glances, gaze)
    yield Control(f"face.pupil{side}", "scale", "blink", table(pupil_scale))


def _raise(radians: float) -> Floats:
    return np.array([np.cos(radians / 2), -np.sin(radians / 2), 0.0, 0.0])


def _tilt(degrees: float) -> Floats:
    half = np.radians(degrees) / 2
    return np.array([np.cos(half), 0.0, -np.sin(half), 0.0])


def _product(first: Floats, second: Floats) -> Floats:
    w, x, y, z = first
    matrix = np.array([[w, -x, -y, -z], [x, w, -z, y], [y, z, w, -x], [z, -y, x, w]])
    product: Floats = matrix @ second
    return product
