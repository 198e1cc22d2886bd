"""How a body with no legs gets about."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..skeleton import Travel
from .blades import Hull
from .forelimbs import Forelimbs
from .joints import Joint, distance, points_of

_SNAKE = 9  # times as long as it is thick
_SNAKE_BONES = 10


def find_travel(
    hull: Hull, parts: Mapping[str, list[Joint]], others: Forelimbs
) -> tuple[Travel, float]:
    """The way, and how clear it is: under 0.3, swimming and slithering are a toss-up."""
    travels = hull.anatomy.travels
    if parts.get("leg.L") or others.wings or "fly" in travels:
        return "hover", 1.0
    if others.fins or travels == {"swim"}:
        return "swim", 1.0
    spine = [it for part in ("tail", "hips", "torso", "head") for it in parts.get(part, ())]
    length = sum(distance(joint.head, joint.tip) for joint in spine)
    girths = [joint.girth for joint in spine if len(joint.skin) > 3]
    slim = (
        length / (np.quantile(girths, 0.75) + 1e-9) / _SNAKE
        if girths
        else len(spine) / _SNAKE_BONES
    )
    heights = points_of(hull.flesh) @ hull.up
    grounded = abs(heights.min()) < 0.04 * length
    if len(spine) < 3 or not (hull.is_level or (slim > 0.8 and grounded and len(spine) > 5)):
        return "hover", 1.0
    merit = 1.5 * float(np.clip(np.log(slim + 1e-9), -1, 1)) + (0.5 if grounded else -0.5)
    merit -= 1.5 * hull.tail_fin
    merit += 2 * bool(travels & {"slither", "walk"})
    merit -= 2 * any(joint.role == "fin" for joint in hull.anatomy.joints)
    return "slither" if merit > 0 else "swim", abs(merit)
