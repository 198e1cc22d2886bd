"""Finds room on the stage for a recording that leaves its spot."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...playback.mix import Cue
from ...timeline.roaming import roam_of
from .blocking import Blocking

_HEADINGS = (0.0, 30.0, -30.0, 55.0, -55.0, 80.0, -80.0)
_DEPTH = (-1.2, 0.5)  # metres toward the camera and away, beyond which a set has no clear floor


def set_off(blocking: Blocking, who: str, cue: Cue, time: float) -> tuple[float, str | None]:
    """Turns the actor the way that has most room. Gives when, and anyone still in its way."""
    role = blocking.roles[who]
    if (roam := roam_of(cue, role.build)) is None:
        return time, None
    others = {key: blocking.roles[key] for key in blocking.here if key != who}

    def path(heading: float) -> NDArray[np.complex128]:
        return np.asarray(
            complex(*role.course.mark) + roam.places * np.exp(1j * np.radians(heading))
        )

    def overlaps(heading: float) -> dict[str, float]:
        return {
            key: role.build.radius
            + it.build.radius
            - np.abs(path(heading) - complex(*it.course.mark)).min()
            for key, it in others.items()
        }

    def cost(heading: float) -> float:
        depths = path(heading).imag
        strays = np.abs(depths - np.clip(depths, *_DEPTH)).max()
        bumps = sum(max(it, 0.0) for it in overlaps(heading).values())
        return float(10 * bumps + strays + abs(heading - role.course.heading) / 300)

    heading = min((role.course.heading, *_HEADINGS), key=cost)
    for x in (path(heading).real.min(), path(heading).real.max()):
        blocking.note(who, (float(x), role.course.mark[1]))
    bumped = (key for key, depth in overlaps(heading).items() if depth > role.build.radius)
    return blocking.turn(who, time, heading), next(bumped, None)
