"""Bends a spine along its whole length, from the nose to the tip of the tail."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from ..playback.motion import Motion
from .kinematics import Pose, swing_of, turned
from .rig import Rig
from .rotations import X, Z, about, multiply, norm, rotate

_SNAKE_WAVES, _FISH_WAVES = 2.0, 0.85  # in the body's length
_LINKS_A_WAVE = 5  # fewer would zigzag
_SNAKE_CURVE, _SNAKE_GAIN = 26.0, 1.6  # degrees that it lies in at rest; against a fish's wave
_STIFF_TRUNK = 0.35  # the share of the wave that a trunk with limbs takes
_REARED, _REARED_LENGTH = 42.0, 0.24
_FLUKES = 1.4  # a tail that is this much wider than tall beats up and down


def spine_bends(motion: Motion, rig: Rig) -> dict[str, Floats]:
    """Each link's turn out of line, within the root."""
    sway, ripple = motion["sway:spine"], motion["ripple:spine"]
    if not (rig.is_long or sway.any() or ripple.any() or motion["arch:spine"].any()):
        return {}
    stations = _stations(rig)
    if rig.is_long and rig.bone_map.travel == "slither":
        return _snake(motion, rig, stations)
    back = np.array([0.0, np.sin(rig.slope), np.cos(rig.slope)])
    axis = rotate(swing_of(motion, "hips"), X if rig.is_long and _has_flukes(rig) else back)
    bends = {}
    for name, at in stations.items():
        part = rig.links[name].part
        if rig.is_long:
            size = 0.22 + 1.1 * at**2
        else:  # a body that hovers is carried along, and only trails its tail
            size = {"tail": 1.0, "head": _STIFF_TRUNK / 2}.get(part, _STIFF_TRUNK)
            size *= 1.0 if rig.legs else 0.5 * (part == "tail")
        bends[name] = turned(axis, size * _wave(sway, ripple, _FISH_WAVES * at))
        arched = _arch_share(rig, name) if rig.legs else 1 - 2 * at
        bends[name] = multiply(bends[name], turned(X, motion["arch:spine"] * arched))
    return bends


def _arch_share(rig: Rig, name: str) -> float:
    """From 1 at the shoulders to -1 at the hips. The head stays level."""
    if rig.links[name].part != "torso":
        return 0.0 if rig.links[name].part == "head" else -1.0
    hips, neck = rig.links["hips"].joint, rig.links["head"].joint
    along = (_middle(rig, name) - hips) @ (neck - hips) / (norm(neck - hips) ** 2 + 1e-30)
    return float(np.clip(2 * along - 1, -1, 1))


def _wave(sway: Floats, ripple: Floats, waves: float) -> Floats:
    return np.asarray(sway * np.cos(2 * np.pi * waves) + ripple * np.sin(2 * np.pi * waves))


def _snake(motion: Motion, rig: Rig, stations: dict[str, float]) -> dict[str, Floats]:
    sway, ripple = motion["sway:spine"], motion["ripple:spine"]
    width, length, height = np.ptp([_middle(rig, name) for name in stations], axis=0)
    if width < 0.1 * length:  # it was made straight, as no snake lies
        sway = sway + _SNAKE_CURVE * (1 - smoothstep(np.hypot(sway, ripple) / _SNAKE_CURVE))
    rear = _REARED * motion["rear:spine"] * (height < 0.08 * length)
    # An open jaw may hang below the belly.
    jaw = max(-float(rig.skin_of("head")[:, 2].min()), 0.0)
    rear = np.maximum(rear, np.degrees(2 * jaw / (_REARED_LENGTH * length + 1e-30)))
    waves = min(_SNAKE_WAVES, max(len(stations) / _LINKS_A_WAVE, _FISH_WAVES))
    skull = next(iter(stations.values()))
    bends = {}
    for name, at in stations.items():
        neck = (at - skull) / _REARED_LENGTH
        yaw = _SNAKE_GAIN * _wave(sway, ripple, waves * at) * (0.25 + 0.75 * min(neck, 1.0))
        yaw = yaw + motion["turn:spine"] * max(1 - neck, 0.0)
        pitch = rear * np.sin(np.pi * min(neck, 1.0)) - motion["arch:spine"] * (1 - 2 * at)
        bends[name] = multiply(about(Z, np.radians(yaw)), about(-X, np.radians(pitch)))
    return bends


def _middle(rig: Rig, name: str) -> Floats:
    skin = rig.links[name].skin
    return np.asarray((skin.min(axis=0) + skin.max(axis=0)) / 2)


def _stations(rig: Rig) -> dict[str, float]:
    """How far along the body each link of the spine is, from 0 at the head to 1."""
    names = [*rig.named("head")[::-1], *rig.named("torso")[::-1], "hips", *rig.named("tail")]
    names = [name for name in names if rig.links[name].bones] or ["hips"]
    middles = np.array([_middle(rig, name) for name in names])
    along = np.append(0.0, np.cumsum(norm(np.diff(middles, axis=0))))
    return dict(zip(names, (along / (along[-1] or 1.0)).tolist(), strict=True))


def _has_flukes(rig: Rig) -> bool:
    skin = rig.skin_of("hips", "torso", "tail", "fin")
    width, _, height = np.ptp(skin[skin[:, 1] >= skin[:, 1].max() - 0.15 * np.ptp(skin[:, 1])], 0)
    return bool(width > _FLUKES * height)


def centre_long_body(pose: Pose) -> None:
    """Its skeleton may start anywhere, and a wave must not swing all of it from one end."""
    drifts = np.array(np.broadcast_arrays(*(_drift(pose, name) for name in _stations(pose.rig))))
    drift = drifts.mean(axis=0)
    if pose.rig.bone_map.travel == "slither":
        drift[:, 2] = drifts[len(drifts) // 2 :, :, 2].min(axis=0)  # what it lies on
        drift[:, 2] += max(pose.rig.skin_of("hips", "torso", "tail")[:, 2].min(), 0.0)
    pose.shift(-drift)


def _drift(pose: Pose, name: str) -> Floats:
    middle = _middle(pose.rig, name)
    offset = rotate(pose.frames[name], middle - pose.rig.standing[name])
    return np.asarray(pose.places[name] + offset - middle)
