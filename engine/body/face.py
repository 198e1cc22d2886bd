"""The face's channels as curves: on the bones of our cast, or on a rig's shape keys."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..language.channels import LOOKS, SIGNS
from ..playback.motion import Motion
from .clip import Curve
from .looks import BROUGHT, GLANCES, STAND_INS

# Each runs from 0 to 1; left and right are the character's own.
_GAZES = {"gaze:left": (0, 1), "gaze:right": (0, -1), "gaze:up": (1, 1), "gaze:down": (1, -1)}
_GIVEN = ("blink", "mouth", *SIGNS, *(f"look:{look}" for look in LOOKS[1:]))
FLOWS = {"flow:1": 0.35, "flow:2": 0.55}  # the tears that it takes for each drop to run
SIGNALS = (*_GIVEN, *_GAZES, "tongue", *FLOWS)  # what can drive a face
_FURTHEST_GLANCE = (1.4, 1.0)
_TEAR_SECONDS = 0.7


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
    signal: str  # one of SIGNALS
    # (looks, even steps of the signal from 0 to 1, components). The looks are the first of LOOKS:
    # one if they make no difference, and fewer than all on a character from an older release.
    poses: Floats
    gaze: Floats | None = None  # (2, components), added for each unit of gaze x and y


@dataclass(frozen=True, eq=False)
class Face:
    controls: tuple[Control, ...] = ()
    shapes: tuple[ShapeKey, ...] = ()


def face_curves(face: Face, motion: Motion) -> list[Curve]:
    """A curve for everything that the face can move, with one row where it stays still."""
    if not (face.controls or face.shapes):
        return []
    signals = {name: _once_if_still(np.clip(motion[name], 0.0, 1.0)) for name in _GIVEN}
    shown = {look: signals[f"look:{look}"] for look in LOOKS[1:] if signals[f"look:{look}"].any()}
    signals["tongue"] = np.zeros(1)
    _add(signals, shown, BROUGHT)
    gaze = _gaze(motion, shown)
    signals |= {name: np.clip(way * gaze[:, axis], 0, 1) for name, (axis, way) in _GAZES.items()}
    signals |= _flows(signals["tears"], motion)
    shapes = list(_shape_curves(face.shapes, signals))
    known = LOOKS[: max((len(each.poses) for each in face.controls), default=len(LOOKS))]
    _add(signals, {look: shown[look] for look in shown if look not in known}, STAND_INS)
    looks = _look_weights(signals, known)
    bones = [
        Curve("bone", each.bone, each.prop, _control_values(each, looks, signals, gaze))
        for each in face.controls
    ]
    return [*bones, *shapes]


def _add(
    signals: dict[str, Floats],
    shown: Mapping[str, Floats],
    table: Mapping[str, Mapping[str, float]],
) -> None:
    """Adds what the table gives each look, so that it takes up that share of the room left."""
    for look, strength in shown.items():
        for name, share in table.get(look, {}).items():
            signals[name] = signals[name] + (1.0 - signals[name]) * share * strength


def _gaze(motion: Motion, shown: Mapping[str, Floats]) -> Floats:
    """(N, 2). A look's sidelong glance changes sides rather than fight the move's own gaze."""
    x, y = (_once_if_still(np.clip(motion[f"gaze:{axis}"], -1.0, 1.0)) for axis in "xy")
    gaze = _columns(x, y)
    for look in filter(GLANCES.__contains__, shown):
        across, up = GLANCES[look]
        side = np.clip(1.0 + 8.0 * x * np.sign(across), -1.0, 1.0)
        gaze = gaze + _columns(across * side * shown[look], up * shown[look])
    return np.clip(gaze, np.negative(_FURTHEST_GLANCE), _FURTHEST_GLANCE)


def _flows(tears: Floats, motion: Motion) -> dict[str, Floats]:
    """How far down the cheek each drop is. A loop holds a whole number of them."""
    if not tears.any():
        return dict.fromkeys(FLOWS, np.zeros(1))
    falls = motion.channels.get("clock", motion.times) / _TEAR_SECONDS
    if motion.loops and falls[-1] > 0:
        falls = falls * max(round(falls[-1]), 1) / falls[-1]
    return {
        name: (falls + number / len(FLOWS)).round(6) % 1.0 * (tears > least)
        for number, (name, least) in enumerate(FLOWS.items())
    }


def _once_if_still(values: Floats) -> Floats:
    return values[:1] if (values == values[:1]).all() else values


def _columns(*arrays: Floats) -> Floats:
    return np.stack(np.broadcast_arrays(*arrays), axis=1)


def _look_weights(signals: Mapping[str, Floats], known: tuple[str, ...]) -> Floats:
    """(N, known) shares that add up to 1; `normal` takes what the others leave."""
    others = _columns(*(signals[f"look:{look}"] for look in LOOKS[1:]))[:, : len(known) - 1]
    others = others / np.maximum(others.sum(axis=1, keepdims=True), 1.0)
    return np.concatenate([1.0 - others.sum(axis=1, keepdims=True), others], axis=1)


def _control_values(
    control: Control, looks: Floats, signals: Mapping[str, Floats], gaze: Floats
) -> Floats:
    steps = control.poses.shape[1]
    position = signals[control.signal][:, None] * (steps - 1)
    looks = looks if len(control.poses) > 1 else np.ones((1, 1))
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
