"""Eyes and brows: flat drawings stacked on a sphere, on bones that turn about its centre.

The white stretches between the lids. Each lid carries its ink line and a skin-coloured shutter,
which cannot be seen against the head but hides whatever part of the iris lies beyond the lid.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats
from ..body.face import Control
from ..body.rotations import X, Y, about, multiply
from ..body.skeleton import Bone
from .bones import rest_matrix
from .design import Eyes
from .expressions import EXPRESSIONS, Expression, Lids
from .mesh import Piece, grid_triangles, make_mesh, mirrored
from .solids import rotation, unit

# Each layer's height above the skin, as a share of the sphere's radius.
_WHITE, _IRIS, _PUPIL, _GLINT = 0.001, 0.005, 0.007, 0.009
_SHUTTER, _LINE, _BROW = 0.017, 0.02, 0.027
MARK_LIFT = 0.02
_SOCKET, _DEEPEST_SOCKET = 0.011, 0.06
_Weights = dict[str, Floats | float]
_NAMES = ("eye", "lid.upper", "lid.lower", "white", "pupil", "brow")
_SIDES = ((".L", 1.0), (".R", -1.0))
_BLINK_STEPS = 5
_GAZE_REACH = (0.32, 0.28)  # as shares of the eye's half width and half height


def eye_bones(eyes: Eyes) -> list[Bone]:
    return [
        Bone(f"face.{name}{side}", "head", rest_matrix(eyes.centre, _axes(eyes, sign)), 0.05)
        for side, sign in _SIDES
        for name in _NAMES
    ]


def eye_pieces(eyes: Eyes) -> list[Piece]:
    left = [_white(eyes), *_iris(eyes), _brow(eyes)]
    left += [draw(eyes, way) for draw in (_shutter, _lid_line) for way in (1.0, -1.0)]
    if eyes.lashes:
        left += [_lash(eyes, angle) for angle in (0.3, 0.65)]
    # The glints are not mirrored, since one light makes both.
    right = [*map(mirrored, left), *map(mirrored, _glints(eyes, -1.0))]
    return [*left, *_glints(eyes, 1.0), *right]


def eye_controls(eyes: Eyes) -> Iterator[Control]:
    for side, sign in _SIDES:
        yield from _controls(eyes, side, sign)


def with_sockets(points: Floats, eyes: Eyes) -> Floats:
    """The head's points, sunk a little under each eye so that a moving white never dips into it."""
    offsets = points - eyes.centre
    distances = np.linalg.norm(offsets, axis=1) / eyes.radius
    for _, sign in _SIDES:
        local = unit(offsets) @ _axes(eyes, sign)
        reach = np.linalg.norm(local[:, ::2] * eyes.radius / eyes.size, axis=1)
        share = np.clip((1.9 - reach) / 0.6, 0.0, 1.0) * (local[:, 1] < 0.0)
        distances = distances - share * np.clip(distances - 1.0 + _SOCKET, 0.0, _DEEPEST_SOCKET)
    sunk: Floats = eyes.centre + unit(offsets) * distances[:, None] * eyes.radius
    return sunk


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
    triangles = grid_triangles(x.shape[0], x.shape[1])
    a, b, c = points[triangles].transpose(1, 0, 2)
    areas = (np.cross(b - a, c - a) * normals[triangles[:, 0]]).sum(axis=1)
    triangles = np.where(areas[:, None] < 0, triangles[:, ::-1], triangles)[np.abs(areas) > 1e-10]
    spread = {f"face.{k}.L": np.broadcast_to(v, x.shape).ravel() for k, v in weights.items()}
    return Piece(make_mesh(points, triangles, paint, normals), spread)


def _arc() -> tuple[Floats, Floats]:
    angles = np.linspace(0.0, np.pi, 13)
    return np.cos(angles), np.sin(angles)


def _sag(weight: Floats) -> Floats:
    """How far a point cuts into the sphere when it only partly follows a shut lid."""
    return 0.05 * weight * (1.0 - weight)


def _white(eyes: Eyes) -> Piece:
    across, height = _arc()
    rise = np.linspace(-1.0, 1.0, 7)[:, None] * height
    weights: _Weights = {
        "lid.upper": np.maximum(rise, 0.0),
        "lid.lower": np.maximum(-rise, 0.0),
        "white": height - np.abs(rise),
        "eye": 1.0 - height,
    }
    return _sheet(eyes, across * eyes.size[0], rise * eyes.size[1], _WHITE, "eye white", weights)


def _on_lid(height: Floats, way: float) -> _Weights:
    return {"lid.upper" if way > 0 else "lid.lower": height, "eye": 1.0 - height}


def _shutter(eyes: Eyes, way: float) -> Piece:
    """It reaches past the eye's corners too, for a sidelong look."""
    across, height = _arc()
    across, height = np.pad(across, 1, constant_values=(1.55, -1.55)), np.pad(height, 1)
    rows = np.linspace(0.0, 1.0, 5 if way > 0 else 4)[:, None]
    cover = (1.5 if way > 0 else 1.0) * (0.75 + 0.25 * height) * rows
    lift = np.where((rows < 1.0) & (np.abs(across) < 1.5), _SHUTTER, 0.0)
    # Away from the lid its columns spread evenly: thin triangles would speckle as they stretch.
    spread = across + (np.linspace(1.5, -1.5, len(across)) - across) * np.minimum(3 * rows, 1.0)
    x, z = spread * eyes.size[0], way * (height + cover) * eyes.size[1]
    return _sheet(eyes, x, z, lift, eyes.lid, _on_lid(height, way))


def _lid_line(eyes: Eyes, way: float) -> Piece:
    across, height = _arc()
    outward = unit(np.stack([across / eyes.size[0], way * height / eyes.size[1]], axis=1))
    width = 0.08 + (0.1 if way > 0 else -0.04) * height
    offsets = np.stack([np.full_like(width, -0.025), width]) * eyes.size[1]
    x = across * eyes.size[0] + outward[:, 0] * offsets
    z = way * height * eyes.size[1] + outward[:, 1] * offsets
    return _sheet(eyes, x, z, _LINE + _sag(height), "ink", _on_lid(height, way))


def _lash(eyes: Eyes, angle: float) -> Piece:
    angles = angle + np.array([[-0.14, 0.14], [0.06, 0.06]])
    reach = np.array([[1.04], [1.46]])
    x, z = reach * np.cos(angles) * eyes.size[0], reach * np.sin(angles) * eyes.size[1]
    share = float(np.sin(angle))
    return _sheet(eyes, x, z, _BROW + 0.004, "ink", {"lid.upper": share, "eye": 1.0 - share})


def _disc(eyes: Eyes, at: tuple[float, float], size: float, lift: float, paint: str) -> Piece:
    """An oval on the pupil's bone, placed and sized in radii of the iris."""
    angles = np.linspace(0.0, 2 * np.pi, 21 if size > 0.5 else 11)
    rings = size * np.linspace(0.0, 1.0, 3 if size > 0.5 else 2)[:, None]
    wide = eyes.iris * eyes.size[0]
    tall = eyes.iris * eyes.size[1]
    # A little toward the nose, or eyes on a round head would stare apart.
    x = wide * (at[0] + rings * np.cos(angles)) - 0.15 * eyes.size[0]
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
    step = float(eyes.size[1]) / eyes.radius  # the eye's half height, in radians
    turn = "rotation_quaternion"
    lids = np.array(
        [
            [_lid_turns(look.open_eye, step, sign), _lid_turns(look.shut_eye, step, sign)]
            for look in EXPRESSIONS
        ]
    )
    for index, name in enumerate(_NAMES[:4]):
        yield Control(f"face.{name}{side}", turn, "blink", lids[:, :, index])
    brows = [_brow_turn(eyes, look, sign) for look in EXPRESSIONS]
    yield Control(f"face.brow{side}", turn, "blink", np.array(brows))
    wide, tall = eyes.size * _GAZE_REACH / eyes.radius / 2
    gaze = np.array([[0.0, 0.0, 0.0, wide], [0.0, -tall, 0.0, 0.0]])
    glances = np.array([_raise(look.glance * step) for look in EXPRESSIONS])
    yield Control(f"face.pupil{side}", turn, "blink", glances, gaze)
    scales = np.array([_pupil_scales(look.pupil, step) for look in EXPRESSIONS])
    yield Control(f"face.pupil{side}", "scale", "blink", scales)


def _lid_turns(lids: Lids, step: float, sign: float) -> list[Floats]:
    """For the eye's corners, its two lids and the middle of its white."""
    rises = lids.corners, lids.top - 1.0, lids.bottom + 1.0, (lids.top + lids.bottom) / 2
    return [multiply(_tilt(sign * lids.tilt), _raise(rise * step))[0] for rise in rises]


def _brow_turn(eyes: Eyes, look: Expression, sign: float) -> Floats:
    height = float(eyes.size[1] + eyes.brow_size[2]) / eyes.radius
    lifted = _raise(height + look.brow_lift * float(eyes.size[1]) / eyes.radius)
    return multiply(lifted, _tilt(sign * look.brow_tilt), _raise(-height))


def _pupil_scales(size: float, step: float) -> Floats:
    """At each step of a blink. In the last one the pupil sinks into the head, out of sight."""
    # A smaller drawing keeps its curve, so it must rise to stay clear of the white.
    rise = 0.36 * step**2 * max(0.0, 1.0 - size**2)
    heights = [*(1.0 + rise * np.linspace(1.0, 0.3, _BLINK_STEPS - 1)), 0.96]
    return np.array([(size, height, size) for height in heights])


def _raise(radians: float) -> Floats:
    return about(-X, np.array(radians))


def _tilt(degrees: float) -> Floats:
    return about(-Y, np.radians(degrees))
