"""The face's channels as curves: on the bones of our cast, or on a rig's shape keys."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
from ..language.channels import LOOKS, SIGNS
from ..playback.motion import Motion
from ..problems import Problem, warning
from ..suggest import quote
from .clip import Curve
from .lips import (
    BROWS,
    FROWNING,
    LIPS,
    MANNER_OF_LOOKS,
    OPENINGS,
    SPEAKING,
    UNSHAPED,
    WHOLE,
    betweenness,
)
from .looks import BROUGHT, GLANCES, STAND_INS
from .rotations import about

if TYPE_CHECKING:
    from .rig import Rig

# Each runs from 0 to 1; left and right are the character's own.
_GAZES = {"gaze:left": (0, 1), "gaze:right": (0, -1), "gaze:up": (1, 1), "gaze:down": (1, -1)}
_GIVEN = ("blink", "mouth", *SIGNS, *(f"look:{look}" for look in LOOKS[1:]))
FLOWS = {"flow:1": 0.35, "flow:2": 0.55}  # the tears that it takes for each drop to run
_SPOKEN = (SPEAKING, WHOLE, BROWS, UNSHAPED, *LIPS)
SIGNALS = (*_GIVEN, *_GAZES, "tongue", *FLOWS, *_SPOKEN)  # what can drive a face
_FURTHEST_GLANCE = (1.4, 1.0)
_NEARLY_WHOLE = 0.88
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
    lips: Floats | None = None  # (MANNERS, LIPS, components): its values in speech
    lift: Floats | None = None  # (components), added as the brows are lifted
    # (2, components), added by `betweenness`: a straight way between shapes cuts through the face.
    bulge: Floats | None = None
    # A parent whose scale is controlled too. `lips` and `bulge` already have that scale in them,
    # since a mix of locations times a mix of scales would not lie between the shapes.
    under: str = ""

    def mapped(self, change: Callable[[Floats], Floats]) -> Control:
        """With each table of values changed, but for the gaze's."""
        lips, lift, bulge = (
            None if it is None else change(it) for it in (self.lips, self.lift, self.bulge)
        )
        return replace(self, poses=change(self.poses), lips=lips, lift=lift, bulge=bulge)


@dataclass(frozen=True, eq=False)
class Jaw:
    """A bone of a user's rig, which turns about its own `axis` to open the mouth."""

    bone: str
    rotation_mode: str
    axis: Floats
    widest: float  # radians

    def turns(self, motion: Motion) -> Floats:
        opening = motion[UNSHAPED] + _columns(*(motion[name] for name in LIPS)) @ OPENINGS
        return about(self.axis, self.widest * _once_if_still(opening))


@dataclass(frozen=True, eq=False)
class Face:
    controls: tuple[Control, ...] = ()
    shapes: tuple[ShapeKey, ...] = ()
    jaw: Jaw | None = None
    style: str = ""  # the convention that its shape keys for speech follow


def speaks_with(rig: Rig) -> str:
    """What shows its speech, in words; empty if nothing does."""
    face = rig.face or Face()
    if any(each.signal == "mouth" for each in face.controls):
        return "its own mouth"
    keys = ", ".join(dict.fromkeys(quote(it.key) for it in face.shapes if it.signal in LIPS))
    ways = [f"{face.style} shape keys" if face.style else keys and f"the shape key {keys}"]
    ways += [f"the jaw bone {quote(face.jaw.bone)}"] if face.jaw else []
    return " and ".join(filter(None, ways))


def mute_warning(rig: Rig, name: str) -> Problem | None:
    """For a character that has lines to say."""
    if speaks_with(rig):
        return None
    says = f"{quote(name)} has no mouth shape keys and no jaw bone, so its lips will not move"
    fix = "give it VRM, ARKit or Oculus shape keys, a key named `mouthOpen`, or a bone named `jaw`"
    return warning("no-mouth", says, fix)


def face_curves(face: Face, motion: Motion) -> list[Curve]:
    """A curve for everything that the face can move, with one row where it stays still."""
    if not (face.controls or face.shapes):
        return []
    signals = {name: _once_if_still(np.clip(motion[name], 0.0, 1.0)) for name in _GIVEN}
    shown = {look: signals[f"look:{look}"] for look in LOOKS[1:] if signals[f"look:{look}"].any()}
    signals["tongue"] = np.zeros(1)
    _add(signals, shown, BROUGHT)
    speaks = SPEAKING in motion.channels
    signals |= _speech(signals, motion) if speaks else {}
    gaze = _gaze(motion, shown)
    signals |= {name: np.clip(way * gaze[:, axis], 0, 1) for name, (axis, way) in _GAZES.items()}
    signals |= _flows(signals["tears"], motion)
    shapes = list(_shape_curves([it for it in face.shapes if it.signal in signals], signals))
    known = LOOKS[: max((len(each.poses) for each in face.controls), default=len(LOOKS))]
    _add(signals, {look: shown[look] for look in shown if look not in known}, STAND_INS)
    looks = _look_weights(signals, known)
    scales = {each.bone: each for each in face.controls if each.prop == "scale"}
    bones = [
        Curve("bone", each.bone, each.prop, _control_values(each, looks, signals, gaze, scales))
        for each in face.controls
        if each.signal in signals
    ]
    return [*bones, *shapes]


def _speech(signals: Mapping[str, Floats], motion: Motion) -> dict[str, Floats]:
    """The signals of speech. `mouth` is left with only what the shapes do not account for."""
    spoken = {it: _once_if_still(np.clip(motion[it], 0.0, 1.0)) for it in _SPOKEN}
    mouth = np.maximum(signals["mouth"] - _lips(spoken) @ OPENINGS, 0.0).round(9)
    raised = signals["look:surprised"] + signals["look:scared"] + signals["look:confused"]
    return spoken | {
        "mouth": mouth,
        BROWS: spoken[BROWS] * (1.0 - 0.6 * np.minimum(raised, 1.0)),
        "tongue": signals["tongue"] * (1.0 - spoken[SPEAKING]),
    }


def _lips(signals: Mapping[str, Floats]) -> Floats:
    return _columns(*(signals[name] for name in LIPS))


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
    control: Control,
    looks: Floats,
    signals: Mapping[str, Floats],
    gaze: Floats,
    scales: Mapping[str, Control],
) -> Floats:
    amount = signals[control.signal]
    if SPEAKING in signals and (control.lips is not None or control.signal == "mouth"):
        values = _spoken_values(control, looks, amount, _lips(signals), scales.get(control.under))
    else:
        values = _looked_up(control, looks, amount)
    if control.lift is not None and BROWS in signals:
        values = values + signals[BROWS][:, None] * control.lift
    if control.gaze is not None:
        values = values + gaze @ control.gaze
    if control.prop == "rotation_quaternion":
        values = values / np.linalg.norm(values, axis=1, keepdims=True)
    return _once_if_still(values)


def _looked_up(control: Control, looks: Floats, amount: Floats) -> Floats:
    steps = control.poses.shape[1]
    position = amount[:, None] * (steps - 1)
    looks = looks if len(control.poses) > 1 else np.ones((1, 1))
    values = looks @ control.poses[:, 0]
    if position.any():
        for step in range(1, steps):
            change = looks @ (control.poses[:, step] - control.poses[:, step - 1])
            values = values + change * np.clip(position - (step - 1), 0.0, 1.0)
    return values


def _spoken_values(
    control: Control, looks: Floats, amount: Floats, lips: Floats, parent: Control | None = None
) -> Floats:
    if control.signal == WHOLE:  # half out of the skin, it would only speckle
        lips = (lips > _NEARLY_WHOLE) * 1.0
    left = 1.0 - lips.sum(axis=1, keepdims=True)
    if control.lips is None:
        # A face from before the shapes only opens. To shut, it takes a look that rests shut.
        frown = looks @ np.isin(LOOKS[: looks.shape[1]], FROWNING)
        shut = np.zeros_like(looks)
        shut[:, LOOKS.index("sad") % looks.shape[1]] = frown
        shut[:, 0] += 1.0 - frown
        looks = looks + lips[:, :1] * (shut - looks)
        return _looked_up(control, looks, amount * left[:, 0] + lips @ OPENINGS)
    values: Floats = left * _looked_up(control, looks, amount)
    values = values * _looked_up(parent, looks, amount) if parent else values
    manners = looks @ MANNER_OF_LOOKS[: looks.shape[1]]
    for manner in np.flatnonzero(manners.any(axis=0)):
        values = values + manners[:, manner, None] * (lips @ control.lips[manner])
    if control.bulge is not None:
        values = values + betweenness(lips) @ control.bulge
    return values / _spoken_values(parent, looks, amount, lips) if parent else values


def _shape_curves(shapes: list[ShapeKey], signals: Mapping[str, Floats]) -> Iterator[Curve]:
    totals: dict[tuple[str, str], Floats] = {}
    spoken = {(it.mesh, it.key) for it in shapes if it.signal in LIPS or it.signal == "mouth"}
    left = 1.0 - _lips(signals).sum(axis=1) if SPEAKING in signals else 1.0
    for shape in shapes:
        target, share = (shape.mesh, shape.key), shape.amount * signals[shape.signal]
        if target in spoken and shape.signal.startswith("look:"):
            share = share * left  # or a look that holds the jaw open would keep the lips apart
        totals[target] = totals.get(target, np.zeros(1)) + share
    for (mesh, key), total in totals.items():
        yield Curve("shape", mesh, key, _once_if_still(np.clip(total, 0.0, 1.0))[:, None])
