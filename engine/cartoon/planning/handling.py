"""Plays what a script does with props: it fetches, frees a hand and walks over as it must."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

from ...language.library import usual_move
from ...playback.mix import Cue
from ...problems import InputError, refuse
from ...staging.carrying import flight_seconds
from ...timeline.holds import moment_of
from ...timeline.recipes import Action, Hand, HandleRecipe, Point3
from ..model import Handle, Lay
from .actors import SIDES, Actor
from .blocking import Blocking
from .bystanders import make_way
from .contacts import Contacts, Passer, best_hand
from .fetching import Fetching
from .furniture import Piece
from .things import Item, Things

_JUST_ARRIVED = 2.5  # seconds on stage, within which a prop was in the hand all along
_HANDY_TABLE = 1.3  # metres
_THROWING_TURN = 68.0
_ROOM_TO_STOOP = 0.5
_SHORTEST_THROW = 0.7
_THROW = 2.4  # metres, at nobody


class Handling:
    def __init__(
        self, actors: Mapping[str, Actor], blocking: Blocking, things: Things, contacts: Contacts
    ) -> None:
        self._actors, self._blocking = actors, blocking
        self._things, self._contacts = things, contacts
        self._fetching = Fetching(actors, blocking)

    def lay(self, block: Lay, time: float) -> None:
        things, key = self._things, block.thing
        if things.is_furniture(key):
            self._blocking.show(things.piece(key))
            return
        if (item := things.items.get(key)) and item.holder:
            self._work(self._actors[item.holder], item, "lose", time)
        piece = things.piece(block.on) if block.on and things.is_furniture(block.on) else None
        if block.on and not piece:  # on another prop
            under = self.find(block.on, None)
            at, piece = under.at and (*under.at[:2], under.at[2] + under.prop.size[2]), under.on
        else:
            at = things.spot_on(piece, key) if piece else None
        item = things.introduce(key, at or self._blocking.floor_for(key, block.at), piece, time)
        self._blocking.show(item)

    def find(self, key: str, who: str | None) -> Item:
        """One that was not seen yet has been lying in sight: on a table, if it belongs on one."""
        things = self._things
        if key not in things.items:
            near = self._blocking.roles[who].course.mark if who else (0.0, 0.0)
            prop = things.prop(key)
            tables = [it for it in things.furniture.pieces if it.prop.top and it.distance(near) < 4]
            if tables and (prop.use or (prop.upright and prop.carry == "hand")):
                table = min(tables, key=lambda each: each.distance(near))
                things.introduce(key, things.spot_on(table, key, near if who else None), table)
            else:
                things.introduce(key, self._blocking.floor_near(key, who))
            self._blocking.show(things.items[key])
        return things.items[key]

    def play(self, block: Handle, time: float, is_last: bool) -> tuple[Item, float]:
        """Gives what was handled, and the end. `is_last` says that nothing names it again."""
        actor, other = self._actors[block.who], self._actors.get(block.other or "")
        key = block.thing or self._usual(
            block, other if block.action == "take" and other else actor
        )
        if other and block.action == "take" and key not in self._things.items:
            time = self._have(other, key, time)
        is_unseen = key not in self._things.items and block.action in ("pick_up", "take")
        if is_unseen and self._things.is_furniture(block.other):
            self.lay(Lay(key, block.other), time)
        if block.action in ("pick_up", "take"):
            self.find(key, actor.key)
        if block.action in ("eat", "drink"):
            end = self._consume(actor, key, block, time, is_last)
            return self._things.items[key], end
        time = self._have(actor, key, time)
        item = self._things.items[key]
        if block.action == "give" and other and other is not actor:
            time = self._pass(actor, other, item, time, comer=actor)
        elif block.action in ("put_down", "give"):
            is_piece = block.other and self._things.is_furniture(block.other)
            piece = (
                self._things.piece(str(block.other), actor.role.course.mark) if is_piece else None
            )
            time = self.put_down(actor, item, time, piece)
        elif block.action == "drop":
            at = self._fetching.ahead(actor, item)
            time = self._work(actor, item, "drop", max(time, actor.hands_free_at), at=at)
        elif block.action == "throw":
            time = self._throw(actor, item, block, time)
        return item, time

    def put_down(self, actor: Actor, item: Item, time: float, piece: Piece | None = None) -> float:
        """With no `piece`, on a table that is at hand, or else on the floor."""
        mark, things = actor.role.course.mark, self._things
        tables = (it for it in things.furniture.pieces if it.prop.top and item.prop.size[2] < 0.5)
        handy = (it for it in tables if it.distance(mark) < _HANDY_TABLE * (0.5 + actor.is_up / 2))
        piece = piece or min(handy, key=lambda each: each.distance(mark), default=None)
        time, heading = max(time, actor.free_at), actor.role.course.heading
        ahead = (mark[0] + math.copysign(_ROOM_TO_STOOP, heading), mark[1])
        if not piece and actor.is_up and not self._blocking.has_room(actor.key, ahead):
            time = self._blocking.turn(actor.key, time, 0.2 * heading)
        if piece:
            at = things.spot_on(piece, item.thing.key, ahead)
            time = self._fetching.go_to(actor, item, at, piece, time)
        else:
            at = self._fetching.ahead(actor, item)
        end = self._work(actor, item, "put_down", time, at=at)
        item.on = piece
        return self._fetching.turn_back(actor, end)

    def close(self, time: float) -> None:
        for item in (each for each in self._things.items.values() if each.holder):
            self._work(self._actors[item.holder], item, "lose", time)

    def _usual(self, block: Handle, holder: Actor) -> str:
        if held := self._things.held_by(holder.key):
            return held[-1].thing.key
        if block.action in ("pick_up", "take", "hold") and self._things.items:
            return next(reversed(self._things.items))
        raise _nothing_held()

    def _have(self, actor: Actor, key: str, time: float) -> float:
        """Gives the time from which the actor holds it, wherever it was."""
        things, role = self._things, actor.role
        if key not in things.items:
            since = role.stays[-1].start if role.here else time
            began = (start for start, _, _ in role.business[-1:] if start > since)
            has_spoken = any(since <= at < time - _JUST_ARRIVED for at, _ in role.lines[-3:])
            has_moved = any(not act.essential for act in role.acts_from(since))
            all_along = time - since < _JUST_ARRIVED or not (has_spoken or has_moved)
            all_along = all_along and not any(began)
            if all_along or role.build.figure.has_hands:
                item = things.introduce(key, None)
                time = self._free_a_hand(actor, item, time)
                if not all_along:
                    return self._work(actor, item, "produce", max(time, actor.hands_free_at))
                self._work(actor, item, "hold", since)
                return time
        item = self.find(key, actor.key)
        if item.holder == actor.key:
            return time
        giver = self._actors.get(item.holder)
        if giver and giver.role.here and role.here:
            return self._pass(giver, actor, item, time, comer=actor)
        if giver or item.at is None or not role.here:  # it changed hands out of sight
            if giver:
                self._work(giver, item, "lose", time)
            item = things.introduce(key, None, time=time)
            time = self._free_a_hand(actor, item, time)
            return max(
                time, self._work(actor, item, "produce" if role.here else "hold", time) * role.here
            )
        time = self._free_a_hand(actor, item, max(time, actor.free_at))
        time = self._fetching.go_to(actor, item, item.at, item.on, time)
        return self._fetching.turn_back(actor, self._work(actor, item, "pick_up", time, at=item.at))

    def _free_a_hand(self, actor: Actor, item: Item, time: float) -> float:
        """Chooses the hand for it: the one that shows it best, if that is empty."""
        held = self._things.held_by(actor.key)
        one_only = not actor.role.build.figure.has_hands or any(
            each.grip.carry == "both" for each in (item, *held)
        )
        for each in held[: len(held) if one_only else len(held) - 1]:
            if actor.role.here:
                time = self.put_down(actor, each, time)
            else:
                self._work(actor, each, "lose", time)
        heading = actor.role.course.heading if actor.role.here else -actor.comes_from
        hands: list[Hand] = [best_hand(actor, 1 if heading >= 0 else -1, item.grip), "R", "L"]
        taken = {each.hand for each in self._things.held_by(actor.key)}
        item.hand = next(hand for hand in hands if hand not in taken)
        return time

    def _pass(self, giver: Actor, taker: Actor, item: Item, time: float, comer: Actor) -> float:
        hand = item.hand
        time = self._free_a_hand(taker, item, max(time, taker.free_at))
        is_empty = not self._things.held_by(taker.key)
        pair = [Passer(giver, hand), Passer(taker, None if is_empty else item.hand)]
        first, second = pair[::-1] if comer is taker else pair
        time = self._contacts.for_handing(first, second, item.grip, time)
        if is_empty:
            way = 1 if self._blocking.x(taker.key) < self._blocking.x(giver.key) else -1
            item.hand = best_hand(taker, way, item.grip)
        giver.watch(time, taker.key)
        taker.watch(time, giver.key)
        giver.work(time, replace(_recipe(item, "give"), hand=hand, other=taker.key))
        end = self._work(taker, item, "receive", time, other=giver.key)
        return self._contacts.part(first.actor, second.actor, end, early=0.45)

    def _throw(self, actor: Actor, item: Item, block: Handle, time: float) -> float:
        blocking, catcher = self._blocking, self._actors.get(block.other or "")
        catcher = catcher if catcher and catcher.role.here and catcher is not actor else None
        time, (x, y) = actor.stand(max(time, actor.free_at)), actor.role.course.mark
        if catcher:
            others = [key for key in blocking.here if key != catcher.key]
            make_way(
                self._actors, blocking, (x - _SHORTEST_THROW, x + _SHORTEST_THROW), others, time
            )
        target = blocking.locate(block.other, actor.key) if block.other else None
        way = SIDES[block.side] if block.side else blocking.roomier_side(actor.key)
        way = way if target is None else 1 if target[0] > x else -1
        if catcher:
            hand, time = item.hand, max(time, catcher.free_at)
            time = self._free_a_hand(catcher, item, time)
            catching, item.hand = item.hand, hand
            catcher.attend(time, actor.key)
        time = blocking.turn(actor.key, time, way * _THROWING_TURN)
        wanted = (
            (target[0] - way * 0.3 * bool(target), target[1]) if target else (x + way * _THROW, y)
        )
        cue = Cue(usual_move("throwing"), mirror=item.hand == "L")
        recipe = replace(_recipe(item, "throw"), cues=(cue,))
        lands = time + moment_of(recipe) + flight_seconds(abs(wanted[0] - x))
        if catcher is None:
            at = blocking.floor_at(item.thing.key, wanted)
            end = actor.work(time, replace(recipe, at=at))
            item.holder, item.at, item.on = "", at, None
            blocking.show(item)
            return max(end, lands + 0.4)
        end = actor.work(time, replace(recipe, other=catcher.key))
        item.hand = catching
        start = lands - moment_of(_recipe(item, "catch"))
        return max(end, self._work(catcher, item, "catch", start, other=actor.key))

    def _consume(self, actor: Actor, key: str, block: Handle, time: float, is_last: bool) -> float:
        """An animal eats where the food is."""
        at, action = None, "eat" if block.action == "eat" else "drink"
        item = self._things.items.get(key)
        if not actor.role.build.figure.has_hands and not (item and item.holder):
            item = self.find(key, actor.key)
            if at := item.at:
                time = self._free_a_hand(actor, item, time)
                time = self._fetching.go_to(actor, item, at, item.on, max(time, actor.free_at))
        if at is None:
            time = self._have(actor, key, time)
        item = self._things.items[key]
        finishes = action == "eat" and is_last and item.prop.use == "food"
        finishes = finishes and (item.grip.carry == "hand" or not actor.role.build.figure.has_hands)
        recipe = _recipe(item, "eat" if action == "eat" else "drink")
        seconds = block.seconds and max(block.seconds, 1.2)
        recipe = replace(recipe, at=at, seconds=seconds, finishes=finishes)
        if finishes:
            item.holder, item.at = "", None
        return actor.work(max(time, actor.hands_free_at), recipe)

    def _work(
        self,
        actor: Actor,
        item: Item,
        action: Action,
        time: float,
        at: Point3 | None = None,
        other: str = "",
    ) -> float:
        """Adds the entry, and notes where that leaves the prop."""
        recipe = replace(_recipe(item, action), at=at, other=other)
        parts = action in ("put_down", "drop", "lose")
        item.holder, item.at, item.on = "" if parts else actor.key, at if parts else None, None
        if action in ("hold", "lose"):
            return actor.role.add(time, recipe)
        return actor.work(time, recipe)


def _recipe(item: Item, action: Action) -> HandleRecipe:
    thing = item.thing
    return HandleRecipe(
        action=action, prop=thing.key, name=thing.name, grip=item.grip, hand=item.hand
    )


def _nothing_held() -> InputError:
    return refuse("not-acted", "nothing is held here, so this is not acted", "name the thing")
