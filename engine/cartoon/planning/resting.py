"""Sits and lays actors on the furniture that a script names, or has them there from the start."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from ...language.library import usual_move
from ...language.program import Move
from ...language.tweaks import with_settings
from ...playback.traits import traits_of
from ...problems import refuse
from ...timeline.recipes import Point
from ...timeline.role import on_same_seat
from ..model import Does
from .actors import Actor
from .blocking import Blocking
from .bystanders import make_way
from .furniture import Piece
from .postures import GLANCE
from .seating import Berth, bed_on, seats_on

_AT_HAND = 2.5  # metres to a seat


class Resting:
    def __init__(self, actors: Mapping[str, Actor], blocking: Blocking) -> None:
        self._actors, self._blocking, self._things = actors, blocking, blocking.things
        self._booked: dict[str, Berth] = {}  # for those who open the scene there

    def book(self, block: Does) -> Berth | None:
        """Before the cast takes its marks, which keep out of the way of it."""
        if berth := self._berth(self._actors[block.who], block):
            self._booked[block.who] = berth
        return berth

    def begin(self, block: Does, time: float) -> None:
        actor, berth = self._actors[block.who], self._booked.pop(block.who, None)
        actor.begin_in(self._suited(actor, block, berth), berth, time)

    def do(self, actor: Actor, block: Does, time: float) -> float:
        traits = traits_of(block.move)
        if traits.starts_lying and traits.lies_down and actor.role.seated and not block.on:
            return actor.do(replace(block, move=usual_move("dozing")), time)
        if actor.way_up and traits.at_rest and not (traits.starts_lying or block.on):
            return time + GLANCE  # it is lying down already
        berth = self._berth(actor, block)
        if berth is None:
            return actor.do(block, time)
        half = berth.piece.half_width if traits.lies_down else actor.role.build.radius
        middle = berth.piece.at[0] if traits.lies_down else berth.at[0]
        make_way(self._actors, self._blocking, (middle - half, middle + half), [actor.key], time)
        return actor.settle(self._suited(actor, block, berth), berth, time)

    def _berth(self, actor: Actor, block: Does) -> Berth | None:
        """None where it stays as it is, is on the floor, or has a chair made to measure."""
        traits = traits_of(block.move)
        sits = traits.sits_down or traits.seated
        near = actor.role.course.mark if actor.role.here else (0.0, 0.0)
        pieces = self._pieces(actor, block, near) if sits or traits.lies_down else []
        is_there = actor.berth and actor.berth.piece in pieces and actor.role.seated == sits
        if is_there or not pieces:
            return None
        berths = sorted(
            (each for piece in pieces for each in self._berths(actor, piece, block.move)),
            key=lambda each: math.dist(each.at, near),
        )
        others = [it.berth for it in self._actors.values() if it.berth and it is not actor]
        others += (berth for key, berth in self._booked.items() if key != actor.key)
        for berth in (it for it in berths if not any(map(it.meets, others))):
            self._blocking.show(berth.piece)
            return berth
        if block.any_seat or (sits and pieces[0].prop.name == "chair"):
            return None
        says = f"there is no room left on the {pieces[0].prop.name}, so this is not acted"
        raise refuse("not-acted", says, "have someone get up first, or name another seat")

    def _pieces(self, actor: Actor, block: Does, near: Point) -> list[Piece]:
        """Those that it may use. Indoors, a person who is told only to sit finds a seat."""
        things, key = self._things, block.on
        if key and things.is_furniture(key):
            return (
                things.own_pieces(key) if things.prop(key).name == "chair" else things.pieces(key)
            )
        is_a_person = actor.role.build.figure.rig.is_humanlike and not actor.role.seated
        if not (block.any_seat and is_a_person and things.furniture.place.indoors):
            return []
        return [
            it for it in things.furniture.pieces if it.prop.seats and it.distance(near) < _AT_HAND
        ]

    def _berths(self, actor: Actor, piece: Piece, move: Move) -> Iterator[Berth]:
        build, furniture = actor.role.build, self._things.furniture
        if traits_of(move).lies_down:
            yield bed_on(piece, build, move, furniture)
            return
        pose = on_same_seat("sitting", _for_a_seat(actor, move))
        seats = [piece]
        if piece.prop.top and not piece.prop.seats:
            seats = furniture.seats_at(piece) or [
                self._things.add_chair(piece, it) for it in (-1, 1)
            ]
            self._blocking.show(piece)
        for each in seats:
            yield from seats_on(each, build, pose, furniture)

    def _suited(self, actor: Actor, block: Does, berth: Berth | None) -> Does:
        return replace(block, move=_for_a_seat(actor, block.move)) if berth else block


def _for_a_seat(actor: Actor, move: Move) -> Move:
    """A person's legs hang over the edge. Any other body sits up there as it does on the floor."""
    if "on" not in move.program.values:
        return move
    return with_settings(move, {"on": float(actor.role.build.figure.rig.is_humanlike)})
