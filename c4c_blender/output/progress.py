"""How far a long job has come."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    doing: str = "Rendering"
    kept: int = 0  # of those done: the frames that were there already
