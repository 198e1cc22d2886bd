"""A character as a user asks for it: a body, what it wears, its colours and its size."""

from __future__ import annotations

from dataclasses import dataclass

HEIGHTS = (0.2, 5.0)  # metres


@dataclass(frozen=True)
class Description:
    body: str = "person"  # one of the cast, or the name of `own_body`
    upright: bool = False  # an animal, on two legs
    wears: tuple[tuple[str, str], ...] = ()  # spots, each with a garment or `none`
    palette: int = 0  # which of the body's matched colours lie under `colours`
    colours: tuple[tuple[str, str], ...] = ()  # slots, each with a colour
    height: float | None = None  # in metres, to the top of the hair and not of a hat
    build: float = 0.0  # from -1, slim, to 1, stout
    stature: float = 0.0  # from -1, short, to 1, tall: the trunk and limbs, but not the head
    own_body: str = ""  # the text of a user's pack
