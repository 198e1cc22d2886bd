"""Channels that stand for many others: a stance, a stride, and an elbow that is carried bent."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from ..arrays import Floats
from ..language.channels import CHANNELS, CHANNELS_BY_NAME, STANCES
from ..language.curves import arch, smoothstep, stride
from ..language.formula import body_kind
from .motion import DISTANCES, REFERENCE_HEIGHT, REFERENCE_LEG
from .sample import Samples
from .views import SIDE, views_of

_SIDES = (("-1", 1.0), ("1", -1.0))  # each key's ending, and the sign of X on that side
_FULLY_ACROSS = 5.0  # degrees inward
Additions = Iterator[tuple[str, Floats | float]]


def spelt_out(
    samples: Samples, settings: Mapping[str, float], legs: int, view: str, at_ease: bool
) -> Samples:
    """Unless it is `at_ease`, the relaxed stance is left out: a layer's base has its own."""
    given, kind = samples.channels, body_kind(legs)
    size = settings.get("h", REFERENCE_HEIGHT) / REFERENCE_HEIGHT
    size *= settings.get("leg", REFERENCE_LEG) / REFERENCE_LEG
    channels = {k: it for k, it in given.items() if not k.startswith(("stance:", "stride"))}
    added = [
        *_stances(given, kind, size, at_ease),
        *(_strides(given, kind) if kind and "stride:length" in given else ()),
        *(_carried_elbows(given, views_of(samples, view) != SIDE) if kind < 4 else ()),
    ]
    for key, values in added:
        channels[key] = channels.get(key, np.full(len(samples.view), CHANNELS[key].rest)) + values
    return replace(samples, channels=channels)


def _stances(given: Mapping[str, Floats], kind: int, size: float, at_ease: bool) -> Additions:
    for name in STANCES:
        if (weight := given.get(f"stance:{name}")) is not None and (at_ease or name != "relaxed"):
            for key, value in _stance(name, kind):
                is_distance = key in ("dx", "dy") or CHANNELS[key].aspect in DISTANCES
                yield key, weight * value * (size if is_distance else 1.0)


@cache
def _stance(name: str, kind: int) -> list[tuple[str, float]]:
    values = []
    for words, value in (*STANCES[name]["all"].items(), *STANCES[name][str(kind)].items()):
        left = CHANNELS_BY_NAME[words.replace("both", "left")]
        values.append((left.key, value))
        if words.startswith("both"):
            right = CHANNELS_BY_NAME[words.replace("both", "right")]
            values.append((right.key, -value if right.aspect in ("roll", "twist") else value))
    return values


def _strides(given: Mapping[str, Floats], kind: int) -> Additions:
    def get(key: str) -> Floats | float:
        return given.get(key, CHANNELS[key].rest)

    grounded, course = np.clip(get("stride:grounded"), 0.05, 0.95), np.radians(get("course"))
    # With time in the air, a foot reaches further than it pushes, and its heel kicks up behind.
    flight = np.clip(5.5 * (0.5 - grounded), 0.0, 1.1)
    for limb, lag in (("foot", 0.0), ("hand", get("stride:lag")))[: kind // 2]:
        for side, outward in _SIDES:
            cycles = np.asarray(get("stride") + lag + (outward < 0) * get("stride:skew"))
            place, height = stride(cycles, grounded), arch(cycles, grounded)
            along = given["stride:length"] * grounded * place * (1 + flight * height)
            ahead = place * np.cos(course)
            yield f"plant:{limb}:{side}", 1.0
            yield f"step:{limb}:{side}", along * np.cos(course)
            yield f"spread:{limb}:{side}", along * np.sin(course) * outward
            yield f"lift:{limb}:{side}", get("stride:lift") * height * (1 - 0.45 * flight * ahead)
            toes = ahead - 0.3 * flight if kind == 2 else 0.4 * ahead - 0.5
            swing = "part" if limb == "foot" else "pitch"
            yield f"{swing}:{limb}:{side}", get("stride:roll") * height**1.5 * toes


def _carried_elbows(given: Mapping[str, Floats], in_the_picture: Floats) -> Additions:
    """A flat picture's arm that swings in, with nothing said of its forearm, crosses the belly.

    The upper arm comes forward, which leaves its angle in the picture as it is.
    """
    for side, outward in _SIDES:
        others = (k for k in given if k.endswith((f"arm:{side}", f"hand:{side}")))
        if [*others] == [key := f"part:arm:{side}"]:
            inward = np.maximum(given[key] * outward, 0.0) * in_the_picture
            if inward.any():
                carried = smoothstep(inward / _FULLY_ACROSS)
                across, far = smoothstep(inward / 24), smoothstep(inward / 90)
                yield f"pitch:arm:{side}", carried * (8 + 16 * across + 40 * far)
                yield f"twist:arm:{side}", -outward * carried * (4 + 50 * across)
                yield f"pitch:forearm:{side}", carried * (72 + 22 * across - 70 * far)
