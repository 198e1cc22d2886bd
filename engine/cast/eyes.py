"""Eyes and brows: flat drawings stacked on a sphere, on bones that turn about its centre.

The white and the iris are whole ovals. Each lid carries its ink line and a skin-coloured shutter,
which cannot be seen against the head but hides whatever of them lies beyond the lid.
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
from .expressions import EXPRESSIONS, Eye, Lids
from .mesh import Piece, grid_triangles, make_mesh, mirrored
from .solids import rotation, unit

# Each layer's height above the sphere, as a share of its radius. They stay low, so that at the
# head's edge they do not cover its outline.
_SKIN, _WHITE, _IRIS, _GLINT = -0.002, 0.0002, 0.0022, 0.0034
_SHUTTER, _LINE, _BROW = 0.0062, 0.0078, 0.0092
_DEEPEST_SOCKET = 0.06
_Weights = dict[str, Floats | float]
_TURNING = ("eye", "lid.upper", "lid.lower", "white")
_LIDS = {1.0: "upper", -1.0: "lower"}
SIDES = ((".L", 1.0), (".R", -1.0))
_BLINK_STEPS = np.linspace(0.0, 1.0, 3)
_IRIS_IN_A_BLINK = (2.0, 2.0, 0.65)  # at its largest: under shut lids it must fit any gaze
_BROW_LIFT = 0.45  # on a stressed word, in half heights of the eye
_GAZE_REACH = (0.32, 0.28)  # as shares of the eye's half width and half height
_IRIS_AT = np.array([-0.15, 0.03])  # toward the nose, or eyes on a round head would stare apart
# Where each lash leaves the lid and the way that it ends up pointing, in radians, and its length.
_LASHES = ((0.24, 0.85, 0.66), (0.58, 1.15, 0.6), (0.92, 1.45, 0.48))


def eye_bones(eyes: Eyes) -> list[Bone]:
    bones = []
    for side, sign in SIDES:
        rest = rest_matrix(eyes.centre, eye_axes(eyes, sign))
        bones += [Bone(f"face.{it}{side}", "head", rest, 0.05) for it in (*_TURNING, "pupil")]
        bones.append(Bone(f"face.brow{side}", "head", rest, 0.05))
        bones += [
            Bone(f"face.arch.{it}{side}", f"face.eye{side}", rest, 0.03) for it in _LIDS.values()
        ]
        out, up = np.degrees(_IRIS_AT * eyes.size / eyes.radius)
        axes = eye_axes(eyes, sign) @ rotation((-up, 0.0, sign * out))
        middle = eyes.centre - axes[:, 1] * eyes.radius * (1.0 + _IRIS)
        bones.append(Bone(f"face.iris{side}", f"face.pupil{side}", rest_matrix(middle, axes), 0.03))
    return bones


def eye_pieces(eyes: Eyes) -> list[Piece]:
    left = [_white(eyes), *_iris(eyes), _brow(eyes)]
    left += [draw(eyes, way) for draw in (_shutter, _lid_line) for way in _LIDS]
    left += [_corner(eyes, way) for way in (1.0, -1.0)]
    if eyes.lashes:
        left += [_lash(eyes, *lash) for lash in _LASHES]
    # The glints are not mirrored, since one light makes both.
    right = [*map(mirrored, left), *map(mirrored, _glints(eyes, -1.0))]
    return [*left, *_glints(eyes, 1.0), *right]


def eye_controls(eyes: Eyes) -> Iterator[Control]:
    for side, sign in SIDES:
        poses = [look.left if sign > 0 else look.right or look.left for look in EXPRESSIONS]
        yield from _controls(eyes, poses, side, sign)


def with_sockets(points: Floats, eyes: Eyes) -> Floats:
    """The head's points, eased onto the sphere under each eye, where a cheek would rise over it."""
    offsets = points - eyes.centre
    distances = np.linalg.norm(offsets, axis=1) / eyes.radius
    for _, sign in SIDES:
        local = unit(offsets) @ eye_axes(eyes, sign)
        reach = np.linalg.norm(local[:, ::2] * eyes.radius / eyes.size, axis=1)
        share = np.clip((2.0 - reach) / 0.8, 0.0, 1.0) * (local[:, 1] < 0.0)
        share = share * share * (3.0 - 2.0 * share)
        distances = distances - share * np.clip(distances - 1.0 - _SKIN, 0.0, _DEEPEST_SOCKET)
    sunk: Floats = eyes.centre + unit(offsets) * distances[:, None] * eyes.radius
    return sunk


def eye_axes(eyes: Eyes, sign: float) -> Floats:
    """X runs to the character's left, Y into the head and Z up."""
    return rotation((-eyes.toward[1], 0.0, sign * eyes.toward[0]))


def from_left_eye(eyes: Eyes, x: Floats, z: Floats) -> Floats:
    """Directions from the sphere's centre, for distances outward and up from the eye's middle."""
    out, up = x / eyes.radius, z / eyes.radius
    local = np.stack([np.sin(out), -np.cos(out) * np.cos(up), np.cos(out) * np.sin(up)], axis=-1)
    rays: Floats = local @ eye_axes(eyes, 1.0).T
    return rays


def _sheet(
    eyes: Eyes, x: Floats, z: Floats, lift: Floats | float, paint: str, weights: _Weights
) -> Piece:
    """A grid of points on the left eye."""
    x, z = np.broadcast_arrays(x, z)
    normals = from_left_eye(eyes, x.ravel(), z.ravel())
    heights = 1.0 + np.broadcast_to(lift, x.shape).reshape(-1, 1)
    points = eyes.centre + normals * eyes.radius * heights
    triangles = grid_triangles(x.shape[0], x.shape[1])
    a, b, c = points[triangles].transpose(1, 0, 2)
    areas = (np.cross(b - a, c - a) * normals[triangles[:, 0]]).sum(axis=1)
    triangles = np.where(areas[:, None] < 0, triangles[:, ::-1], triangles)[np.abs(areas) > 1e-10]
    spread = {f"face.{k}.L": np.broadcast_to(v, x.shape).ravel() for k, v in weights.items()}
    return Piece(make_mesh(points, triangles, paint, normals), spread)


def _arc(segments: int, turns: float = 0.5) -> tuple[Floats, Floats]:
    angles = np.linspace(0.0, 2 * np.pi * turns, segments + 1)
    return np.cos(angles), np.sin(angles)


def _white(eyes: Eyes) -> Piece:
    """As large as the widest eye."""
    across, height = _arc(18, turns=1.0)
    rings = np.linspace(0.0, 1.0, 5)[:, None]
    x, z = 1.13 * rings * across * eyes.size[0], 1.2 * rings * height * eyes.size[1]
    return _sheet(eyes, x, z, _WHITE, "eye white", {"white": 1.0})


def _on_lid(height: Floats, way: float) -> _Weights:
    """A point that partly follows a lid would cut into the sphere, so the arch lifts it back."""
    height = np.clip(height, 0.0, 1.0)
    return {
        f"lid.{_LIDS[way]}": height,
        f"arch.{_LIDS[way]}": height * (1.0 - height),
        "eye": (1.0 - height) ** 2,
    }


def _shutter(eyes: Eyes, way: float) -> Piece:
    """It reaches past the eye's corners too, for a sidelong look."""
    across, height = _arc(10)
    across, height = np.concatenate([[1.5, 1.25], across, [-1.25, -1.5]]), np.pad(height, 2)
    rows = np.linspace(0.0, 1.0, 7 if way > 0 else 6)[:, None]
    # Past the lid its points spread evenly and move alike: sheared slivers would speckle.
    even = np.linspace(1.5, -1.5, len(across)) * (1.0 - 0.42 * rows**2)
    across = np.where(rows > 0.0, even, across)
    height = np.where(rows > 0.0, np.cos(even) ** 1.5, height)
    # The two overlap beside the corners, so that no crack shows there.
    cover = (1.62 if way > 0 else 1.2) * rows - 0.04 * (rows == 0.0) * (np.abs(across) > 1.1)
    x, z = across * eyes.size[0], way * (height + cover) * eyes.size[1]
    return _sheet(eyes, x, z, _SHUTTER + 0.0002 * way, eyes.lid, _on_lid(height, way))


def _lid_line(eyes: Eyes, way: float) -> Piece:
    across, height = _arc(28)
    outward = unit(np.stack([across / eyes.size[0], way * height / eyes.size[1]], axis=1))
    width = 0.065 + (0.105 if way > 0 else -0.025) * height
    if eyes.lashes and way > 0:  # a line that swells toward the outer corner, as if made up
        width = width + 0.11 * np.sqrt(np.abs(height)) * ((1.0 + across) / 2) ** 1.5
    offsets = np.stack([np.full_like(width, -0.035), width]) * eyes.size[1]
    x = across * eyes.size[0] + outward[:, 0] * offsets
    z = way * height * eyes.size[1] + outward[:, 1] * offsets
    return _sheet(eyes, x, z, _LINE, "ink", _on_lid(height, way))


def _corner(eyes: Eyes, way: float) -> Piece:
    """A dot that joins the two lines, and rounds the end of a shut eye."""
    across, height = _arc(10, turns=1.0)
    rings = np.array([[0.0], [0.05]]) * eyes.size[1]
    x = way * (eyes.size[0] + 0.015 * eyes.size[1]) + rings * across
    return _sheet(eyes, x, rings * height, _LINE, "ink", {"eye": 1.0})


def _lash(eyes: Eyes, root: float, tip: float, length: float) -> Piece:
    """It leaves the lid's line sideways, and curls up to a point."""
    along = np.linspace(0.0, 1.0, 8)
    heading = tip - 1.25 * (1.0 - along)
    steps = np.stack([np.cos(heading), np.sin(heading)])
    middle = (np.cumsum(steps, axis=1) - steps) * length * eyes.size[1] / (len(along) - 1)
    middle += (1.07 * eyes.size * (np.cos(root), np.sin(root)))[:, None]
    half = 0.1 * eyes.size[1] * (1.0 - along) ** 0.85 * np.array([[-1.0], [1.0]])
    x, z = middle[0] - half * steps[1], middle[1] + half * steps[0]
    return _sheet(eyes, x, z, _BROW + 0.001, "ink", _on_lid(np.array(np.sin(root)), 1.0))


def _oval(eyes: Eyes, x: Floats, z: Floats, lift: float, paint: str) -> Piece:
    """Part of the iris, in its radii."""
    x, z = (
        (eyes.iris * x + _IRIS_AT[0]) * eyes.size[0],
        (eyes.iris * z + _IRIS_AT[1]) * eyes.size[1],
    )
    return _sheet(eyes, x, z, lift, paint, {"iris": 1.0})


def _iris(eyes: Eyes) -> list[Piece]:
    """A ring, and the pupil that fills it."""
    across, height = _arc(40, turns=1.0)
    rings, rises = np.array([[0.0], [0.4], [0.76], [1.0]]), np.array([[0.14]] * 3 + [[0.0]])
    x, z = rings * across, rings * height + rises
    return [_oval(eyes, x[2:], z[2:], _IRIS, "iris"), _oval(eyes, x[:3], z[:3], _IRIS, "ink")]


def _glints(eyes: Eyes, sign: float) -> Iterator[Piece]:
    for x, z, size, segments in ((0.33, 0.36, 0.31, 24), (-0.32, -0.36, 0.13, 14)):
        across, height = _arc(segments, turns=1.0)
        rings = np.array([[0.0], [size]])
        yield _oval(eyes, x * sign + rings * across, z + rings * height, _GLINT, "eye white")


def _brow(eyes: Eyes) -> Piece:
    along = np.sin(np.pi / 2 * _arc(26)[0]) * 0.5 + 0.5 * _arc(26)[0]  # closer at its round ends
    length, thickness, gap = eyes.brow_size
    half = thickness * np.maximum(1.0 - along**4, 0.0) ** 0.5 * (1.0 - 0.25 * along)
    middle = eyes.size[1] + gap + length * (0.24 * (0.5 - along**2) - 0.1 * along)
    z = middle + np.array([[-1.0], [1.0]]) * half
    return _sheet(eyes, along * length, z, _BROW, eyes.brow, {"brow": 1.0})


def _controls(eyes: Eyes, poses: list[Eye], side: str, sign: float) -> Iterator[Control]:
    step = float(eyes.size[1]) / eyes.radius  # the eye's half height, in radians
    turn = "rotation_quaternion"
    lids = Lids(*np.array([(eye.open, eye.shut) for eye in poses]).transpose(2, 0, 1))
    # The white of a narrow eye stays a little high, since the upper shutter is the longer.
    white = (lids.top + lids.bottom) / 2 + 0.1 * np.maximum(2.0 - lids.top + lids.bottom, 0.0)
    rises = lids.corners, lids.top - 1.0, lids.bottom + 1.0, white
    for name, rise in zip(_TURNING, rises, strict=True):
        turns = multiply(_tilt(sign * lids.tilt), _raise(rise * step))
        yield Control(f"face.{name}{side}", turn, "blink", turns)
    for name, rise in zip(_LIDS.values(), rises[1:3], strict=True):
        apart = (rise - lids.corners) * step @ np.stack([1.0 - _BLINK_STEPS, _BLINK_STEPS])
        lift = (1.0 - np.cos(apart))[..., None] * eyes.radius * (0.0, -1.0, 0.0)
        yield Control(f"face.arch.{name}{side}", "location", "blink", lift)
    brows = [_brow_turn(eyes, eye, sign) for eye in poses]
    lift = _raise(_BROW_LIFT * step) - _raise(0.0)
    yield Control(f"face.brow{side}", turn, "blink", np.array(brows), lift=lift[0])
    wide, tall = eyes.size * _GAZE_REACH / eyes.radius / 2
    gaze = np.array([[0.0, 0.0, 0.0, wide], [0.0, -tall, 0.0, 0.0]])
    # As the eye shuts, the pupil rolls to where the shutters cover it.
    glances = np.stack([[look.glance for look in EXPRESSIONS], white[:, 1]], axis=1)
    yield Control(f"face.pupil{side}", turn, "blink", _raise(glances * step), gaze)
    # A smaller iris must be flatter too, to lie on the sphere.
    sizes = np.minimum.outer([look.pupil for look in EXPRESSIONS], _IRIS_IN_A_BLINK)
    yield Control(f"face.iris{side}", "scale", "blink", sizes[..., None] ** np.array([1, 2, 1]))


def _brow_turn(eyes: Eyes, eye: Eye, sign: float) -> Floats:
    height = float(eyes.size[1] + eyes.brow_size[2]) / eyes.radius
    lifted = _raise(height + eye.brow_lift * float(eyes.size[1]) / eyes.radius)
    return multiply(lifted, _tilt(sign * eye.brow_tilt), _raise(-height))


def _raise(radians: Floats | float) -> Floats:
    return _turns(-X, np.array(radians))


def _tilt(degrees: Floats | float) -> Floats:
    return _turns(-Y, np.array(np.radians(degrees)))


def _turns(axis: Floats, radians: Floats) -> Floats:
    return about(axis, radians.ravel()).reshape(*(radians.shape or (1,)), 4)
