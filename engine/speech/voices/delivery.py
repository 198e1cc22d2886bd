"""All that decides how a line sounds, apart from its words."""

from __future__ import annotations

from dataclasses import dataclass

from .words import table

PITCHES = (-12.0, 12.0)
PACES = (0.5, 2.0)


@dataclass(frozen=True)
class Manner:
    """A change to a voice. Two of them add up."""

    pitch: float = 0.0  # semitones
    pace: float = 1.0
    tune: float = 1.0  # how far the pitch rises and falls; 0 is a monotone
    loudness: float = 0.0  # decibels

    def __add__(self, other: Manner) -> Manner:
        return Manner(
            round(self.pitch + other.pitch, 3),
            round(self.pace * other.pace, 3),
            round(self.tune * other.tune, 3),
            round(self.loudness + other.loudness, 3),
        )


@dataclass(frozen=True)
class Delivery:
    voice: str  # its key, with "#" and a speaker where it has several
    hertz: float = 0.0  # the usual pitch that it is brought to; with none it keeps its own
    own: Manner = Manner()  # the character's, whose pitch changes the size of the throat too
    mood: Manner = Manner()  # this line's
    seconds: float = 0.0  # that it is stretched to, to keep time with others who say it


def manner_of_look(look: str, strength: float) -> Manner:
    full = Manner(**table("moods").get(look, {}))
    return Manner() + Manner(
        full.pitch * strength, full.pace**strength, full.tune**strength, full.loudness * strength
    )
