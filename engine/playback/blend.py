"""Blends between moves: the fade from one into the next, and one layered on another."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ..arrays import Floats
from ..language.channels import HAND_POSES, POSTURES, SIGNS
from ..problems import refuse
from .motion import QUATERNION, Channels, value_of

_ARM, _LEG = ("arm", "forearm", "hand"), ("leg", "shin", "foot")
_FACE = ("look", "blink", "mouth", "gaze", *SIGNS)
_WHOLE = ("forward", "left", "down", "root", "sx", "sy", "speed", "hit", *POSTURES)
_SHUFFLE, _HIGHEST_STEP = 0.05, 0.1  # leg lengths
_NOT_LAYERED = ("facing", "leg")

# The units that each group stands for. A layer takes a unit over only if its move writes to it.
GROUPS: dict[str, tuple[str, ...]] = {
    "whole": _WHOLE,
    "body": ("hips", "torso", "spine"),
    "head": ("head",),
    "arms": ("arm.L", "arm.R", "fingers.L", "fingers.R", "wings", "hit"),
    "left arm": ("arm.L", "fingers.L"),
    "right arm": ("arm.R", "fingers.R"),
    "legs": ("leg.L", "leg.R"),
    "tail": ("tail",),
    "ears": ("ear.L", "ear.R"),
    "face": _FACE,
    **{feature: (feature,) for feature in _FACE},
}
USUAL_LAYER = ("arms", "head", "face")


def unit_of(channel: str) -> str:
    """The limb, feature or whole-body channel that a motion's channel belongs to."""
    aspect, _, part = channel.partition(":")
    if not part or aspect in (*_FACE, *POSTURES):
        return aspect
    base, dot, side = part.partition("#")[0].partition(".")
    base = base.rstrip("0123456789")
    if base in ("wing", "fin"):
        return "wings"
    if base == "hand" and (aspect in (*HAND_POSES, "palm") or aspect.startswith("curl")):
        return "fingers" + dot + side
    return ("arm" if base in _ARM else "leg" if base in _LEG else base) + dot + side


def layered_units(groups: Iterable[str], written: Iterable[str]) -> set[str]:
    units: set[str] = set()
    for group in groups:
        if group not in GROUPS:
            fix = f"use one of: {', '.join(GROUPS)}"
            raise refuse("unknown-part", f"no part `{group}` to layer a move on", fix)
        units.update(GROUPS[group])
    taken = {unit_of(name) for name in written if name not in _NOT_LAYERED}
    # An arm takes its fingers with it, but fingers alone leave the arm swinging.
    return units & (taken | {unit.replace("arm.", "fingers.") for unit in taken})


def aligned(turns: Channels, like: Channels) -> Channels:
    """The recorded turns of the one, each with the sign that is nearer to the other's."""
    found: Channels = {}
    for part in {name[3:] for name in (*turns, *like) if name.startswith("qw:")}:
        names = [f"{it}:{part}" for it in QUATERNION]
        own, other = (
            [value_of(it, name) + (name == names[0]) for name in names] for it in (turns, like)
        )
        sign = np.where(sum(a * b for a, b in zip(own, other, strict=True)) < 0, -1.0, 1.0)
        found |= {name: sign * it - (name == names[0]) for name, it in zip(names, own, strict=True)}
    return found


def turned_back(pose: Channels) -> Channels:
    """What changes in a pose when its heading becomes the way ahead."""
    shift = value_of(pose, "left") - 1j * value_of(pose, "forward")
    shift = shift * np.exp(-1j * np.radians(pose["twist:root"]))
    return {"left": shift.real, "forward": -shift.imag, "twist:root": 0 * shift.real}


def fade_in(new: Channels, first: Channels, previous: Channels, remaining: Floats) -> Channels:
    """`new`, starting from the pose `previous` in place of its own `first`.

    Only the difference between the two fades, so a move that begins where the last one ended
    plays exactly as written.
    """
    faded, previous = dict(new), previous | aligned(previous, first)
    for name in sorted(first.keys() | previous.keys()):
        gap = float(value_of(previous, name)[0] - value_of(first, name)[0])
        if name in ("facing", "twist:root", "pitch:hips", "roll:hips"):
            gap = (gap + 180) % 360 - 180
        if abs(gap) > 1e-9:
            faded[name] = value_of(new, name) + gap * remaining
    for side in ".L", ".R":
        # Angles and height that blend on their own would push the feet through the floor.
        gap_at_start = ankle(previous, side) - ankle(first, side)
        drift = ankle(new, side) + gap_at_start * remaining - ankle(faded, side)
        if np.abs(drift).max() > 1e-9:
            for name, shift in zip((f"step:foot{side}", f"lift:foot{side}"), drift, strict=True):
                faded[name] = value_of(faded, name) + shift
        # A foot that must change its place between two poses at a standstill steps there.
        moving = any(value_of(each, "speed")[0] for each in (first, previous))
        spread = value_of(previous, f"spread:foot{side}") - value_of(first, f"spread:foot{side}")
        way = float(np.hypot(gap_at_start[0], spread)[0])
        if way > _SHUFFLE and not moving and abs(gap_at_start[1, 0]) < _SHUFFLE:
            lift = min(way / 2, _HIGHEST_STEP) * np.sqrt(4 * remaining * (1 - remaining))
            faded[f"lift:foot{side}"] = value_of(faded, f"lift:foot{side}") + lift
    return faded


def ankle(channels: Channels, side: str) -> Floats:
    """How far forward and up the reference body's ankle is from its place at rest."""

    def get(name: str) -> Floats:
        return value_of(channels, name)

    thigh = np.radians(get("pitch:hips") + get(f"pitch:leg{side}"))
    shin = thigh - np.radians(get(f"pitch:shin{side}"))
    free = 1 - np.clip(get(f"plant:foot{side}"), 0, 1)
    forward = free * (get("forward") + (np.sin(thigh) + np.sin(shin)) / 2)
    up = free * (1 - get("down") - (np.cos(thigh) + np.cos(shin)) / 2)
    return np.stack(
        np.broadcast_arrays(forward + get(f"step:foot{side}"), up + get(f"lift:foot{side}"))
    )
