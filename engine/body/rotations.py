"""Quaternions (w, x, y, z) and vectors over time. One row stands for a value that never changes."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Ints

IDENTITY: Floats = np.array([[1.0, 0.0, 0.0, 0.0]])
X, Y, Z = np.eye(3)
_CONJUGATE = np.array([1.0, -1.0, -1.0, -1.0])
# Up to this many rows numpy's calls cost more than its arithmetic, so each formula is a table,
# applied at once to every product of two components.
_FEW = 200
_CROSS = np.cross(np.eye(3)[:, None], np.eye(3)).reshape(9, 3)


def _by_table(a: Floats, b: Floats, table: Floats) -> Floats:
    products = a[..., :, None] * b[..., None, :]
    return np.asarray(products.reshape(*products.shape[:-2], len(table)) @ table)


def vectors(*components: Floats | float) -> Floats:
    # Each component is kept contiguous, as most of the work is done a component at a time.
    stacked = np.empty((*np.broadcast(*components).shape, len(components)), order="F")
    for index, component in enumerate(components):
        stacked[..., index] = component
    return stacked


def dot(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.einsum("...i,...i", a, b))


def norm(a: Floats) -> Floats:
    return np.sqrt(dot(a, a))


def unit(a: Floats) -> Floats:
    return np.asarray(a / np.maximum(norm(a), 1e-30)[..., None])


def cross(a: Floats, b: Floats) -> Floats:
    if a.size + b.size <= 6 * _FEW:
        return _by_table(a, b, _CROSS)
    ax, ay, az, bx, by, bz = a[..., 0], a[..., 1], a[..., 2], b[..., 0], b[..., 1], b[..., 2]
    return vectors(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)


def about(axis: Floats, radians: Floats) -> Floats:
    half = np.atleast_1d(radians) / 2
    sine = np.sin(half)
    if half.ndim == axis.ndim == 1 and len(half) <= _FEW:
        return np.concatenate([np.cos(half)[:, None], sine[:, None] * axis], axis=1)
    return vectors(np.cos(half), axis[..., 0] * sine, axis[..., 1] * sine, axis[..., 2] * sine)


def _is_identity(q: Floats) -> bool:
    return len(q) == 1 and q[0, 0] == 1.0


def _left_matrix(q: Floats) -> Floats:
    w, x, y, z = q.tolist()
    return np.array([[w, x, y, z], [-x, w, z, -y], [-y, -z, w, x], [-z, y, -x, w]])


def _right_matrix(q: Floats) -> Floats:
    w, x, y, z = q.tolist()
    return np.array([[w, x, y, z], [-x, w, -z, y], [-y, z, w, -x], [-z, -y, x, w]])


_PRODUCT = np.concatenate([_left_matrix(each) for each in np.eye(4)])
_TURN = np.zeros((4, 4, 3, 3))  # less the identity
_TURN[0, 1:] = 2 * _CROSS.reshape(3, 3, 3).swapaxes(1, 2)
_TURN[1:, 1:] = 2 * (np.eye(9) - np.outer(np.eye(3), np.eye(3))).reshape(3, 3, 3, 3)
_TURN, _UNTURNED = _TURN.reshape(16, 9), np.eye(3).ravel()


def _product(a: Floats, b: Floats) -> Floats:
    if _is_identity(a) or _is_identity(b):
        return b if _is_identity(a) else a
    if len(a) + len(b) <= 2 * _FEW:
        return _by_table(a, b, _PRODUCT)
    if len(a) == 1:
        return (_left_matrix(a[0]).T @ b.T).T
    if len(b) == 1:
        return (_right_matrix(b[0]).T @ a.T).T
    (aw, ax, ay, az), (bw, bx, by, bz) = a.T, b.T
    product = np.empty_like(a)
    product[:, 0] = aw * bw - ax * bx - ay * by - az * bz
    product[:, 1] = aw * bx + ax * bw + ay * bz - az * by
    product[:, 2] = aw * by - ax * bz + ay * bw + az * bx
    product[:, 3] = aw * bz + ax * by - ay * bx + az * bw
    return product


def multiply(first: Floats, *others: Floats) -> Floats:
    """The rotation that does the last one first."""
    for other in others:
        first = _product(first, other)
    return first


def inverse(q: Floats) -> Floats:
    return np.asarray(q * _CONJUGATE)


def to_matrices(q: Floats) -> Floats:
    if len(q) <= _FEW:
        return (_by_table(q, q, _TURN) + _UNTURNED).reshape(-1, 3, 3)
    w, x, y, z = q.T
    entries = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
        [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
        [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
    ]
    return np.array(entries).reshape(3, 3, -1).transpose(2, 0, 1)


def rotate(q: Floats, v: Floats) -> Floats:
    v = np.atleast_2d(v)
    if _is_identity(q):
        return v
    if len(q) == 1:
        return np.asarray(to_matrices(q)[0] @ v.T).T
    if len(q) <= _FEW:
        return np.asarray((to_matrices(q) @ v[..., None])[..., 0])
    twice = 2 * cross(q[:, 1:], v)
    return v + q[:, :1] * twice + cross(q[:, 1:], twice)


def from_matrix(matrix: Floats) -> Floats:
    """The rotation of one 3x3 matrix, whatever its scale."""
    candidates = _candidates(*(matrix / norm(matrix.T)).ravel().tolist())
    return unit(candidates[np.argmax(np.diag(candidates))][None])


def from_matrices(matrices: Floats) -> Floats:
    """As `from_matrix`, for (times, 3, 3)."""
    candidates = _candidates(*unit(matrices.transpose(0, 2, 1)).transpose(2, 1, 0).reshape(9, -1))
    best = np.argmax(np.einsum("iin->ni", candidates), axis=1)
    return unit(candidates[best, :, np.arange(len(best))])


def _candidates(*entries: Floats | float) -> Floats:
    """Four multiples of a matrix's quaternion. The largest is the most exact."""
    a, b, c, d, e, f, g, h, i = entries
    return np.array(
        [
            [1 + a + e + i, h - f, c - g, d - b],
            [h - f, 1 + a - e - i, b + d, c + g],
            [c - g, b + d, 1 - a + e - i, f + h],
            [d - b, c + g, f + h, 1 - a - e + i],
        ]
    )


def between(a: Floats, b: Floats) -> Floats:
    """The shortest turn from direction `a` to direction `b`.

    Opposite ones turn about the axis nearest to Y, or about Z if they lie along Y.
    """
    a, b = unit(np.atleast_2d(a)), unit(np.atleast_2d(b))
    q = np.concatenate([1 + dot(a, b)[:, None], cross(a, b)], axis=1)
    if (opposite := q[:, 0] < 1e-12).any():
        start = np.broadcast_to(a, (len(q), 3))[opposite]
        axis = Y - start * start[:, 1:2]
        q[opposite] = np.pad(np.where(norm(axis)[:, None] < 1e-4, Z, axis), ((0, 0), (1, 0)))
    return unit(q)


def angle_about(axis: Floats, start: Floats, end: Floats) -> Floats:
    """From `start` to `end`, about `axis`."""
    flat = dot(start, end) - dot(start, axis) * dot(end, axis)
    return np.asarray(np.arctan2(dot(cross(start, end), axis), flat))


def blend(a: Floats, b: Floats, weight: Floats) -> Floats:
    b = b * np.where(dot(a, b) < 0, -1.0, 1.0)[:, None]
    return unit(a + (b - a) * weight[:, None])


def continuous(q: Floats) -> Floats:
    """The same rotations, with signs chosen so that each is next to the one before."""
    if len(q) == 1 and q[0, 0] >= 0:
        return q
    steps = np.append(q[0, 0] + 1e-9, dot(q[1:], q[:-1]))
    if steps.min() >= 0:
        return q
    return np.asarray(q * np.cumprod(np.where(steps < 0, -1.0, 1.0))[:, None])


def to_axis_angle(q: Floats) -> Floats:
    """Rows of angle and axis, with no jump as the angle passes through 0 or a full turn."""
    sine = norm(q[:, 1:])
    turned = np.flatnonzero(sine > 1e-7)
    if len(turned) == 0:
        return np.array([[0.0, 0.0, 1.0, 0.0]])
    axes = continuous(unit(q[turned, 1:]))[_latest(turned, len(q))]
    angles = 2 * np.unwrap(np.arctan2(dot(q[:, 1:], axes), q[:, 0]))
    return np.concatenate([angles[:, None], axes], axis=1)


def to_euler(q: Floats, order: str) -> Floats:
    """X, Y and Z angles for Blender's rotation mode `order`, with no flips."""
    i, j, k = ("XYZ".index(axis) for axis in order)
    sign = 1.0 if (j - i) % 3 == 1 else -1.0
    m = to_matrices(q)
    cosine = np.hypot(m[:, i, i], m[:, j, i])
    middle = np.arctan2(-m[:, k, i], cosine)
    first = np.arctan2(m[:, k, j], m[:, k, k])
    # In gimbal lock the first angle is free, so it stays where it was.
    free = np.flatnonzero(cosine > 1e-6)
    first = first[free][_latest(free, len(q))] if len(free) else np.zeros(len(q))
    s, c = np.sin(first), np.cos(first)
    last = np.arctan2(s * m[:, i, k] - c * m[:, i, j], c * m[:, j, j] - s * m[:, j, k])

    one = vectors(first, middle, last)
    other = vectors(first + np.pi, np.pi - middle, last + np.pi)
    before = np.concatenate([np.zeros((1, 3)), one[:-1]])
    switched = np.cumsum(_apart(other, before) < _apart(one, before)) % 2 == 1
    angles = np.where(switched[:, None], other, one)
    angles = np.unwrap((angles + np.pi) % (2 * np.pi) - np.pi, axis=0)
    return np.asarray(sign * angles[:, np.argsort([i, j, k])])


def _apart(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.abs((a - b + np.pi) % (2 * np.pi) - np.pi).sum(axis=1))


def _latest(rows: Ints, count: int) -> Ints:
    """For each of `count` rows, the position in `rows` of the latest one at or before it."""
    return np.maximum(np.searchsorted(rows, np.arange(count), side="right") - 1, 0)


def heading_of(to_world: Floats) -> float:
    return float(headings_of(to_world[None])[0])


def headings_of(to_world: Floats) -> Floats:
    """The angle about Z from -Y to the way that a body faces, also if its object is mirrored."""
    # Leaning back or forward leaves the line across the body as it was.
    left = to_world[:, :2, 0].T * np.copysign(1.0, np.linalg.det(to_world[:, :3, :3]))
    return np.asarray(np.arctan2(left[1], left[0]))
