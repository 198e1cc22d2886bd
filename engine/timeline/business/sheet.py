"""All of an actor's business, as it falls in a stretch of frames."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ...arrays import Floats
from ...body.aiming import Aim
from ...playback.motion import Channels
from ..expression import Partners
from ..holds import Hold
from ..recipes import HandleRecipe, PointRecipe, TouchRecipe
from ..role import Busy, Role
from .carrying import EASE, Demands, carry
from .contact import touch
from .handling import handle, point_at
from .stint import OwnChannels, Stint, party_of


class BusinessSheet:
    def __init__(self, role: Role, key: str, partners: Partners) -> None:
        self._role, self._key, self._partners = role, key, partners

    @cached_property
    def _demands(self) -> Demands:
        return Demands(self._role)

    def facts(self, first: float, last: float) -> Iterator[object]:
        """All that the business of these times depends on, apart from the actor's own course."""
        for hold in self._holds(first, last):
            times = np.round(np.clip([hold.start, hold.end], first - 1, last + 1), 6).tolist()
            yield times, hold.taken.action, hold.taken.hand, hold.taken.grip
            yield hold.left.action if hold.left and hold.end < last else None
        for start, end, recipe in self._business(first, last):
            yield round(start, 6), {k: v for k, v in vars(recipe).items() if k != "cues"}
            if other := self._other(recipe):
                party = party_of(other, np.linspace(start, end, 5), (start + end) / 2)
                yield other.build, party.places.round(4).tolist(), party.headings.round(2).tolist()
                yield party.posture and party.posture.slug, self._their_hand(other, start, recipe)
        if (heights := self._role.course.heights(np.linspace(first, last, 9))).any():
            yield heights.round(4).tolist()

    def play(self, channels: Channels, times: Floats) -> list[Aim]:
        """Changes the channels in place."""
        role, own, aims = self._role, OwnChannels(channels, len(times)), list[Aim]()

        def stints(start: float, end: float) -> Iterator[Stint]:
            rows = slice(*np.searchsorted(times, [start, end]))
            if rows.start < rows.stop:
                me = party_of(role, times[rows], min((start + end) / 2, times[-1]))
                yield Stint(me, times[rows] - start, end - start, rows, own, aims)

        for hold in self._holds(times[0], times[-1]):
            for stint in stints(hold.start - EASE, hold.end + EASE):
                carry(stint, hold, self._demands, hold.start - EASE)
        for start, end, recipe in self._business(times[0], times[-1]):
            for stint in stints(start, end):
                self._do(stint, recipe, start)
        if (sunk := np.maximum(-role.course.heights(times), 0.0)).any():
            own["sunk"] = sunk / role.build.figure.scale
        channels.update(own)
        return aims

    def _do(self, stint: Stint, recipe: Busy, start: float) -> None:
        other, middle = self._other(recipe), start + stint.seconds / 2
        party = party_of(other, start + stint.times, middle) if other else None
        if isinstance(recipe, PointRecipe):
            point_at(stint, recipe)
        elif isinstance(recipe, HandleRecipe):
            handle(stint, recipe, party, self._their_hand(other, start, recipe) if other else "R")
        elif other and party:
            ours, theirs = (_head_across(it, middle) for it in (self._role, other))
            full = (each.full_hand(middle) for each in (self._role, other))
            touch(stint, recipe, party, 1 if theirs > ours else -1, *full)

    def _other(self, recipe: Busy) -> Role | None:
        meets = isinstance(recipe, TouchRecipe) or (
            isinstance(recipe, HandleRecipe) and recipe.action in ("give", "receive")
        )
        return self._partners(getattr(recipe, "other", "")) if meets else None

    def _their_hand(self, other: Role, time: float, recipe: Busy) -> str:
        if isinstance(recipe, TouchRecipe):
            return other.full_hand(time + recipe.seconds / 2)
        near = (it for start, _, it in other.business if abs(start - time) < 1)
        hands = (it.hand for it in near if isinstance(it, HandleRecipe) and it.other == self._key)
        return next(hands, "R")

    def _holds(self, first: float, last: float) -> list[Hold]:
        return [it for it in self._role.holds if it.start - EASE < last and it.end + EASE > first]

    def _business(self, first: float, last: float) -> list[tuple[float, float, Busy]]:
        return [each for each in self._role.business if each[0] < last and each[1] > first]


def _head_across(role: Role, time: float) -> float:
    """Someone who lies is far from their own origin, which is at their feet."""
    party = party_of(role, np.array([time]), time)
    head = party.figure.shape(party.posture).head.mean(axis=0) * party.is_flat
    return float(party.on_stage(head)[0, 0])
