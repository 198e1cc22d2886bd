"""Colours as people write them, and the shade tone that goes with each."""

from __future__ import annotations

import colorsys
import re

from ..problems import NOWHERE, Where, refuse
from ..suggest import nearest, quote

Colour = tuple[float, float, float]  # sRGB, from 0 to 1

INK: Colour = (43 / 255, 27 / 255, 46 / 255)

# Paint-box versions: a pure #ff0000 or #000000 leaves no room for shade and ink.
NAMED = {
    "red": "#e8483f",
    "crimson": "#c92a4b",
    "maroon": "#86293d",
    "coral": "#ff7a66",
    "pink": "#ff9ec0",
    "magenta": "#dd4bb0",
    "orange": "#ff9433",
    "ginger": "#e0702c",
    "auburn": "#9c4226",
    "peach": "#ffcfa8",
    "yellow": "#ffd23f",
    "gold": "#f2b230",
    "blond": "#f5ce6b",
    "blonde": "#f5ce6b",
    "cream": "#fff1d6",
    "beige": "#e9d3ae",
    "tan": "#d9a066",
    "brown": "#8a5434",
    "olive": "#8a9440",
    "lime": "#a4dc4a",
    "green": "#4cb860",
    "mint": "#8fe3bd",
    "teal": "#1fa9a0",
    "turquoise": "#3bd0cc",
    "cyan": "#4fd4ee",
    "blue": "#3f86e8",
    "navy": "#334679",
    "indigo": "#5349b8",
    "purple": "#8d5bd4",
    "violet": "#a877ea",
    "lavender": "#c6b2f2",
    "white": "#fbfaf7",
    "silver": "#c9ced8",
    "grey": "#9298a6",
    "gray": "#9298a6",
    "black": "#413a4d",
}
_HEX = re.compile(r"#?([0-9a-f]{6}|[0-9a-f]{3})")
_TINTS = {"light": (1.0, 0.45), "pale": (1.0, 0.6), "dark": (0.0, 0.35)}


def parse_colour(text: object, where: Where = NOWHERE) -> Colour:
    """Reads `#rrggbb`, `#rgb` or a name, which may start with light, pale or dark."""
    word = re.sub(r"[\s_-]+", "", text.lower()) if isinstance(text, str) else ""
    for prefix, (toward, share) in _TINTS.items():
        if word.startswith(prefix) and word[len(prefix) :] in NAMED:
            return mix(parse_colour(word[len(prefix) :]), (toward, toward, toward), share)
    found = _HEX.fullmatch(NAMED.get(word, text.strip().lower() if isinstance(text, str) else ""))
    if found is None:
        guess = nearest(word, NAMED) or "teal"
        fix = f"write a hex code such as #3f86e8, or a name such as {guess}"
        raise refuse("bad-colour", f"{quote(str(text))} is not a colour", fix, where)
    digits = found[1] if len(found[1]) == 6 else "".join(2 * digit for digit in found[1])
    red, green, blue = bytes.fromhex(digits)
    return red / 255, green / 255, blue / 255


def to_hex(colour: Colour) -> str:
    return "#" + bytes(round(255 * part) for part in colour).hex()


def to_linear(colour: Colour) -> Colour:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in colour
    )
    return red, green, blue


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (a + (b - a) * share for a, b in zip(colour, other, strict=True))
    return red, green, blue


def shade_of(colour: Colour) -> Colour:
    """Darker, richer and turned toward violet, as a painter would; plain darkening looks muddy."""
    hue, saturation, value = colorsys.rgb_to_hsv(*colour)
    if saturation < 0.1:
        return colour[0] * 0.82, colour[1] * 0.82, colour[2] * 0.9
    way_to_violet = (0.75 - hue + 0.5) % 1.0 - 0.5
    hue += 0.022 if way_to_violet > 0 else -0.022
    darker = value * (0.93 - 0.14 * saturation)
    return colorsys.hsv_to_rgb(hue % 1.0, min(1.0, saturation + 0.09), darker)
