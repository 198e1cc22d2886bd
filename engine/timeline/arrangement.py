"""How a timeline is cut into clips, one for each entry."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence

from ..body.clip import Clip
from ..body.reduce import reduce_keys
from ..body.rig import Rig
from .entries import Entry


class Arrangement(ABC):
    """Each entry's clip starts on the entry's frame, and joins those around it."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig

    @abstractmethod
    def frames(self, entry: Entry) -> int:
        """How long the entry is when nothing cuts it short."""

    @abstractmethod
    def signature(self, entry: Entry) -> str:
        """It changes whenever the entry's keys would, and costs far less than they do."""

    @abstractmethod
    def _play(self, entries: Sequence[Entry]) -> dict[Entry, Clip]: ...

    def clips(self, entries: Sequence[Entry]) -> dict[Entry, Clip]:
        return {
            entry: reduce_keys(clip, self._rig) if entry.recipe.keys == "fewest" else clip
            for entry, clip in self._play(entries).items()
        }


def digest(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]
