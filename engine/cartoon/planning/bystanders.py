"""Those who only stand by get out of the way of an action, and out of its picture."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from ...language.library import usual_move
from ...playback.mix import Cue
from ...problems import NOWHERE
from .actors import BRISK, Actor
from .blocking import Blocking

_OVERLAP = 0.3  # of a body's radius, which may stay in front


def make_way(
    actors: Mapping[str, Actor],
    blocking: Blocking,
    span: tuple[float, float],
    players: Collection[str],
    time: float,
) -> None:
    """`span` is the part of the picture that the `players` need, from left to right."""
    middle, half = sum(span) / 2, (span[1] - span[0]) / 2
    for key in sorted(blocking.here, key=lambda key: -abs(blocking.x(key) - middle)):
        actor = actors[key]
        is_free = actor.can_make_way and key not in players
        if (
            is_free
            and abs(blocking.x(key) - middle) < half + (1 - _OVERLAP) * actor.role.build.radius
        ):
            point = blocking.clear_of(key, middle, half)
            heading = blocking.heading_toward(key, middle - point[0])
            actor.walk(
                max(time, actor.free_at),
                point,
                Cue(usual_move("walking"), speed=BRISK),
                heading,
                NOWHERE,
            )
