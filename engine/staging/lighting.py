"""How evening and night change a place's colours, which are written as they are by day."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

import numpy as np

from ..cast.colours import Colour, mix, parse_colour
from ..timeline.scene import Light

LIGHTS: tuple[Light, ...] = get_args(Light)
Exposure = Literal["far", "outdoors", "indoors"]  # what light falls on a thing

_ASKED = re.compile(
    rf"(.*?\S)(?:\s*[,-]\s*|\s+(?:(?:at|by|in|during)\s+)?(?:the\s+)?)({'|'.join(LIGHTS)})\s*",
    re.IGNORECASE | re.ASCII,
)
_LONGEST_PHRASE = 1000
_BRIGHTNESS = (0.3, 0.55, 0.15)


class _Wash(NamedTuple):
    """A colour is filtered, then drawn toward the light's own tone of the same brightness."""

    filter: Colour
    tones: tuple[str, ...]  # from the darkest to the lightest
    share: float


_WASHES: dict[tuple[Light, Exposure], _Wash] = {
    ("evening", "far"): _Wash((1.0, 0.8, 0.76), ("#2c2050", "#6b4a8c", "#c9708a", "#ffc796"), 0.45),
    ("evening", "outdoors"): _Wash(
        (1.0, 0.83, 0.72), ("#2a1c48", "#5c3f72", "#c47a62", "#ffd6a0"), 0.28
    ),
    ("evening", "indoors"): _Wash(
        (1.0, 0.88, 0.76), ("#2e1c3c", "#74485e", "#c98468", "#ffdcb0"), 0.22
    ),
    ("night", "far"): _Wash((0.36, 0.44, 0.68), ("#0c1030", "#182456", "#2a3f80", "#5a6cb4"), 0.5),
    ("night", "outdoors"): _Wash(
        (0.42, 0.55, 0.8), ("#0e1236", "#1c2c62", "#34558e", "#8496d2"), 0.36
    ),
    ("night", "indoors"): _Wash(
        (0.74, 0.66, 0.76), ("#1a1438", "#40346a", "#7a5f8e", "#b9a2bc"), 0.34
    ),
}


@lru_cache(maxsize=4096)
def graded(colour: Colour, light: Light, exposure: Exposure) -> Colour:
    if (wash := _WASHES.get((light, exposure))) is None:
        return colour
    along = float(np.dot(colour, _BRIGHTNESS)) * (len(wash.tones) - 1)
    darker = min(int(along), len(wash.tones) - 2)
    low, high = map(parse_colour, wash.tones[darker : darker + 2])
    tone = mix(low, high, along - darker)
    red, green, blue = (part * share for part, share in zip(colour, wash.filter, strict=True))
    return mix((red, green, blue), tone, wash.share)


def split_light(phrase: str) -> tuple[str, Light | None]:
    """The place and the light of "street at night". Without such an ending there is no light."""
    found = _ASKED.fullmatch(phrase) if len(phrase) < _LONGEST_PHRASE else None
    if found is None:
        return phrase, None
    return found[1], next(light for light in LIGHTS if light == found[2].lower())
