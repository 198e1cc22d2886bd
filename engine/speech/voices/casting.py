"""Gives each speaker a voice that fits its body, and that stands apart from the others'."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from .catalogue import Listed
from .delivery import Delivery, Manner
from .wishes import Wish
from .words import table

_APART = 2.4  # semitones between two who could be mistaken for each other
_OTHER_THROAT = 1.0  # what having another voice counts for, in semitones
_GROWN_UPS = {"female": "woman", "male": "man"}
_PACES = (1.0, 1.06, 0.95)


@dataclass(frozen=True)
class Speaker:
    body: str  # any that has no row in the table speaks as a grown-up
    sex: str = ""  # that its name suggests
    wish: Wish = field(default_factory=Wish)  # its `name` is a voice's key by now


def cast_voices(speakers: Mapping[str, Speaker], voices: Sequence[Listed]) -> dict[str, Delivery]:
    """Each choice depends only on those before it, so a newcomer changes nobody's voice."""
    cast: dict[str, Delivery] = {}
    sexes: list[str] = []
    for key, speaker in speakers.items():
        wish, kinds = speaker.wish, table("kinds")
        sex = speaker.sex or min(_GROWN_UPS, key=sexes.count)
        kind = kinds.get(wish.kind or speaker.body) or kinds[_GROWN_UPS[sex]]
        hertz, sex = kind["hertz"], kind["sex"]
        if (other := kind.get(f"as a {_GROWN_UPS.get(speaker.sex)}")) is not None:
            hertz, sex = other, speaker.sex
        sexes.append(sex)
        if wish.name:
            cast[key] = Delivery(wish.name, own=wish.manner)
            continue
        fitting = [it for it in voices if it.sex == sex] or [it for it in voices if not it.sex]
        options = list(_options(fitting or voices, hertz, *kind["semitones"]))
        taken = [each for each in cast.values() if each.hertz]
        voice, hertz, turn = max(options, key=lambda it: _room(it[0], it[1], taken))
        manner = Manner(pace=kind.get("pace", 1.0) * _PACES[turn], tune=kind.get("tune", 1.0))
        cast[key] = Delivery(voice, hertz, manner + wish.manner)
    return cast


def _options(
    voices: Sequence[Listed], hertz: float, lowest: float, highest: float
) -> Iterator[tuple[str, float, int]]:
    """A voice, a pitch and which pace goes with it, from the most natural to the least."""
    steps = range(round(4 * lowest), round(4 * highest) + 1)
    for step in sorted(steps, key=lambda step: (abs(step), -step)):
        for voice in voices:
            yield voice.key, round(hertz * 2 ** (step / 48), 1), (step > 0) + 2 * (step < 0)


def _room(voice: str, hertz: float, taken: Sequence[Delivery]) -> float:
    gaps = (
        abs(12 * math.log2(hertz / each.hertz)) + _OTHER_THROAT * (each.voice != voice)
        for each in taken
    )
    return min([*gaps, _APART])
