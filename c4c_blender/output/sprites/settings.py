"""What a sprite sheet is to hold. It needs no Blender, so a mistake is reported at once."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ...engine.problems import refuse
from ...engine.staging.framing import TILT

LAYOUTS = ("aseprite", "phaser", "pixi")
DIRECTIONS = (1, 4, 8)
DEFAULT_SIZE = (256, 256)
DEFAULT_ELEVATION = math.degrees(TILT)
_COMPASS = ("s", "se", "e", "ne", "n", "nw", "w", "sw")  # south is toward the viewer


@dataclass(frozen=True)
class SpriteSettings:
    size: tuple[int, int] | None = None  # of a cell; by default, what `scale` needs
    scale: float | None = None  # pixels for a metre; by default, what fills the cell
    atlas: str = "aseprite"
    trim: bool | None = None
    directions: int | None = None
    angle: float | None = None  # degrees from facing the viewer, toward screen right
    elevation: float = DEFAULT_ELEVATION
    engine: str = "cycles"

    def __post_init__(self) -> None:
        checks = (
            ("atlas", self.atlas in LAYOUTS, f"one of {', '.join(LAYOUTS)}"),
            ("directions", self.directions in (None, *DIRECTIONS), "1, 4 or 8"),
            ("angle", abs(self.angle or 0) <= 360, "degrees from -360 to 360; 90 faces right"),
            ("elevation", 0 <= self.elevation <= 90, "degrees from 0 (level) to 90 (from above)"),
            ("scale", self.scale is None or 0 < self.scale < 1e9, "pixels for a metre, as in 64"),
        )
        for name, is_right, wanted in checks:
            if not is_right:
                says = f"a sprite sheet's {name} cannot be `{getattr(self, name)}`"
                raise refuse("bad-option", says, f"give {wanted}")

    @property
    def trims(self) -> bool:
        """The first layout is a grid unless asked, as programs slice it without its atlas."""
        return self.atlas != "aseprite" if self.trim is None else self.trim

    @property
    def cell_size(self) -> tuple[int, int] | None:
        return self.size or (None if self.scale else DEFAULT_SIZE)

    @property
    def turns(self) -> bool:
        """Whether the sheet chooses which way the character faces, and not the scene or a move."""
        return self.directions is not None or self.angle is not None

    @property
    def views(self) -> dict[str, float]:
        """The angle of each, by its point of the compass. A lone view has no name."""
        first, count = self.angle or 0.0, self.directions or 1
        if count == 1:
            return {"": first}
        nearest, step = math.floor(first / 45 + 0.5), len(_COMPASS) // count
        return {_COMPASS[(nearest + n * step) % 8]: first + n * step * 45 for n in range(count)}
