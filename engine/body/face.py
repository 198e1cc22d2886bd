"""Looks, blink, mouth and gaze as curves: on the bones of our cast, or on a rig's shape keys."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..language.channels import LOOKS
from ..playback.motion import Motion
from .clip import Curve

_GAZES = {
    "gaze:left": ("gaze:x", 1.0),
    "gaze:right": ("gaze:x", -1.0),
    "gaze:up": ("gaze:y", 1.0),
    "gaze:down": ("gaze:y", -1.0),
}
# What can drive a face. Each runs from 0 to 1; left and right are the character's own.
SIGNALS = ("blink", "mouth", *_GAZES, *(f"look:{look}" for look in LOOKS[1:]))


@dataclass(frozen=True)
class ShapeKey:
    """Shape key `key` of mesh object `mesh` gains `amount` times one of `SIGNALS`."""

    mesh: str
    key: str
    signal: str
    amount: float = 1.0


@dataclass(frozen=True, eq=False)
class Control:
    """One property of a face bone, as a table of its values."""

    bone: str
    prop: str  # location, rotation_quaternion or scale
    signal: str  # "blink" or "mouth"
    poses: Floats  # (LOOKS, even steps of the signal from 0 to 1, components)
    gaze: Floats | None = None  # (2, components), added for each unit of gaze x and y


@dataclass(frozen=True, eq=False)
class Face:
    controls: tuple[Control, ...] = ()
    shapes: tuple[ShapeKey, ...] = ()


def face_curves(face: Face, motion: Motion) -> list[Curve]:
    """A curve for everything that the face can move, with one row where it stays still."""
    signals = {name: _signal(motion, name) for name in SIGNALS}
    looks = _look_weights(signals)
    gaze = _columns(
        signals["gaze:left"] - signals["gaze:right"], signals["gaze:up"] - signals["gaze:down"]
    )
    bones = [
        Curve("bone", each.bone, each.prop, _control_values(each, looks, signals, gaze))
        for each in face.controls
    ]
    return [*bones, *_shape_curves(face.shapes, signals)]


def _signal(motion: Motion, name: str) -> Floats:
    key, sign = _GAZES.get(name, (name, 1.0))
    return _once_if_still(np.clip(sign * motion[key], 0.0, 1.0))


def _once_if_still(values: Floats) -> Floats:
    return values[:1] if (values == values[:1]).all() else values


def _columns(*arrays: Floats) -> Floats:
    return np.stack(np.broadcast_arrays(*arrays), axis=1)


def _look_weights(signals: Mapping[str, Floats]) -> Floats:
    """(N, LOOKS) shares that add up to 1; `normal` takes what the others leave."""
    others = _columns(*(signals[f"look:{look}"] for look in LOOKS[1:]))
    others = others / np.maximum(others.sum(axis=1, keepdims=True), 1.0)
    return np.concatenate([1.0 - others.sum(axis=1, keepdims=True), others], axis=1)


def _control_values(
    control: Control, looks: Floats, signals: Mapping[str, Floats], gaze: Floats
) -> Floats:
    steps = control.poses.shape[1]
    position = signals[control.signal][:, None] * (steps - 1)
    values = looks @ control.poses[:, 0]
    if position.any():
        for step in range(1, steps):
            change = looks @ (control.poses[:, step] - control.poses[:, step - 1])
            values = values + change * np.clip(position - (step - 1), 0.0, 1.0)
    if control.gaze is not None:
        values = values + gaze @ control.gaze
    if control.prop == "rotation_quaternion":
        values = values / np.linalg.norm(values, axis=1, keepdims=True)
    return _once_if_still(values)


def _shape_curves(shapes: tuple[ShapeKey, ...], signals: Mapping[str, Floats]) -> Iterator[Curve]:
    totals: dict[tuple[str, str], Floats] = {}
    for shape in shapes:
        target = shape.mesh, shape.key
        totals[target] = totals.get(target, np.zeros(1)) + shape.amount * signals[shape.signal]
    for (mesh, key), total in totals.items():
        yield Curve("shape", mesh, key, _once_if_still(np.clip(total, 0.0, 1.0))[:, None])
