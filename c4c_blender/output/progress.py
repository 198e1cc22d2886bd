"""How far a long job has come."""

from dataclasses import dataclass

from ..engine.problems import Problem


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    doing: str = "Rendering"
    kept: int = 0  # of those done: the frames that were there already
    warnings: tuple[Problem, ...] = ()  # worth knowing before the wait. The result has them too
