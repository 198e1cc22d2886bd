"""Hands each block of a character's to whatever plays it, and tells the others and the camera."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import replace

from ...playback.mix import Cue, seconds_of
from ...playback.traits import places_both_hands, traits_of
from ...problems import InputError, Where, warning
from ...timeline.gaits import measure_gait
from .. import model
from ..model import Acted, Cartoon, Handle, SceneBody
from .actors import SIDES, Actor
from .blocking import Blocking
from .contacts import Contacts
from .entrances import Entrances
from .events import event_of
from .filming import Filming
from .handling import Handling
from .plan import Plan
from .presence import last_mentions, things_in
from .resting import Resting


class Director:
    def __init__(
        self,
        cartoon: Cartoon,
        body: SceneBody,
        plan: Plan,
        blocking: Blocking,
        filming: Filming,
        partner: Callable[[str], str | None],
    ) -> None:
        self._cartoon, self._plan, self._blocking = cartoon, plan, blocking
        self._filming, self._partner, self._things = filming, partner, blocking.things
        self.actors = {key: Actor(key, blocking, self._rose) for key in cartoon.cast}
        self._contacts = Contacts(self.actors, blocking)
        self.handling = Handling(self.actors, blocking, self._things, self._contacts)
        self.resting = Resting(self.actors, blocking)
        self._entrances = Entrances(self.actors, blocking)
        self._entries: dict[str, deque[model.Enter]] = defaultdict(deque)  # those still to come
        for block in (each for each in model.walk(body) if isinstance(each, model.Enter)):
            self._entries[block.who].append(block)
        self._last_mentions = last_mentions(body)
        self._where = Where()  # of the block that is playing
        self._acted = 0  # how many entries its actor had before those of that block

    def close(self, time: float) -> None:
        self._contacts.let_go(None, time)
        self.handling.close(time)
        for actor in self.actors.values():
            actor.close(time)
        self._blocking.close(time)
        self._plan.staging += [*self._things.entries(time), *self._entrances.doors.entries(time)]

    def bring_out(self, key: str, who: str | None = None) -> None:
        """Sees to it that a thing is on stage, so that it can be shown, looked at or walked to."""
        if self._things.is_furniture(key):
            self._blocking.show(self._things.piece(key))
        elif key in self._things.named:
            self.handling.find(key, who if who in self._blocking.here else None)

    def act(self, block: Acted, time: float) -> float:
        actor, self._where = self.actors[block.who], block.where
        if isinstance(block, model.Mood):
            self._plan.events.append(event_of(block, time, time))
            return actor.feel(block, time)
        if isinstance(block, model.Go) and not actor.role.here:
            block = model.Enter(
                block.who, block.gait, None, block.to, block.speed, where=block.where
            )
        if isinstance(block, model.Touch | Handle):
            block = self._with_partner(block)
        if absent := self._absence(block):
            self._warn(*absent)
            return time
        if isinstance(block, model.Does | model.FaceToward | model.Go | model.Enter | model.Put):
            for key in things_in(block) if not isinstance(block, model.Does) else [block.toward]:
                self.bring_out(key or "", block.who)
        if entries := self._entries[block.who]:
            side = (entries.popleft() if isinstance(block, model.Enter) else entries[0]).side
            actor.comes_from = SIDES[side] if side else self._blocking.roomier_side(block.who)
        self._acted = len(actor.role.added)
        if actor.is_pinned and self._needs_to_let_go(block):
            self._contacts.let_go(block.who, time)
        try:
            block, end = self._play(block, actor, time)
        except InputError as error:
            if error.problems[0].code != "not-acted":
                raise
            self._warn(error.problems[0].says, error.problems[0].fix)
            return time
        moving = (at for at, recipe in actor.role.added[self._acted :] if recipe.cues)
        start = time if isinstance(block, Handle | model.Touch) else next(moving, time)
        self._plan.events.append(event_of(block, start, end))
        if end > time or isinstance(block, model.Put):
            self._draw_attention(block, time, end)
        return end

    def _play(self, block: Acted, actor: Actor, time: float) -> tuple[Acted, float]:
        """With the block as it was played."""
        match block:
            case model.Enter():
                return block, self._entrances.enter(actor, block, time)
            case model.Exit():
                return block, self._entrances.exit(actor, block, time)
            case model.Swing():
                return block, self._entrances.swing(actor, block, time)
            case model.Put():
                return block, actor.put(block, time)
            case model.Go():
                return block, actor.go(block, time)
            case model.FaceToward():
                return block, actor.face(block, time)
            case model.Touch():
                return block, self._contacts.touch(
                    block, self.actors[block.other or block.who], time
                )
            case Handle():
                is_last = self._last_mentions.get(block.thing or "", block.where) == block.where
                item, end = self.handling.play(block, time, is_last)
                return replace(block, thing=item.thing.key), end
        assert isinstance(block, model.Does)
        traits = traits_of(block.move)
        if traits.stands_up and actor.is_lying:
            block = replace(block, move=actor.way_up or block.move)
        time = self.free_hands_for(block, time)
        end = self.resting.do(actor, block, time)
        if other := actor.bumped:
            says = f"{block.move.name} takes {self._name(actor.key)} through {self._name(other)}"
            self._warn(says, "put them further apart, or set its `travel` to no")
        actor.bumped = None
        return block, end

    def free_hands_for(self, block: model.Does, time: float) -> float:
        """Puts down what is in the way of a move, and gives the time at which that is done."""
        if block.who not in self._blocking.here:
            return time
        actor, traits = self.actors[block.who], traits_of(block.move)
        for item in self._things.held_by(actor.key):
            last = self._last_mentions.get(item.thing.key)
            is_done_with = last is None or (last.line or 0) < (block.where.line or 0)
            is_large = item.grip.carry == "both" and actor.role.build.figure.has_hands
            if (places_both_hands(block.move) and is_large and is_done_with) or traits.ends_flat:
                time = self.handling.put_down(actor, item, time)
                self._acted = len(actor.role.added)
        return time

    def _with_partner(self, block: model.Touch | Handle) -> model.Touch | Handle:
        needs_one = (
            block.gesture != "let_go" if isinstance(block, model.Touch) else block.action == "give"
        )
        if needs_one and block.other in (None, model.EVERYONE) and block.who in self._blocking.here:
            return replace(block, other=self._partner(block.who))
        return block

    def _absence(self, block: Acted) -> tuple[str, str] | None:
        """Why it cannot be acted, and the fix."""
        cast, here = self._cartoon.cast, self._blocking.here
        if isinstance(block, model.Enter) and block.who in here:
            says = f"{cast[block.who].name} is on stage here, so this is not acted"
            return says, "put an exit before it"
        in_the_wings = isinstance(block, model.Enter | model.Put | model.Swing) or (
            isinstance(block, Handle) and block.action == "hold"
        )
        other = block.other if isinstance(block, model.Touch | Handle) else None
        for key in (None if in_the_wings else block.who, other):
            if key and key in cast and key not in here:
                says = f"{cast[key].name} is off stage here, so this is not acted"
                return says, "put an entrance before it"
        is_alone = other not in cast or other == block.who
        if isinstance(block, model.Touch) and block.gesture != "let_go" and is_alone:
            return "there is nobody to do this with, so it is not acted", "name another character"
        return None

    def _needs_to_let_go(self, block: Acted) -> bool:
        if not isinstance(block, model.Does):
            return not isinstance(block, model.FaceToward)
        return not traits_of(block.move).small or places_both_hands(block.move)

    def _name(self, key: str) -> str:
        return self._cartoon.cast[key].name

    def _warn(self, says: str, fix: str) -> None:
        self._plan.warnings.append(warning("not-acted", says, fix, self._where))

    def _rose(self, who: str, cue: Cue, end: float) -> None:
        block = model.Does(who, cue.move, where=self._where)
        self._plan.events.append(event_of(block, end - seconds_of(cue), end))
        self._acted = len(self._plan.roles[who].added)

    def _draw_attention(self, block: Acted, start: float, end: float) -> None:
        here, role = self._blocking.here, self.actors[block.who].role
        walks = any(
            act.essential and measure_gait(act.cue.move, role.build.legs)
            for act in role.acts_from(start)
        )
        small = isinstance(block, model.FaceToward) or (
            isinstance(block, model.Does) and traits_of(block.move).small and not block.on
        )
        aims = isinstance(block, model.Does) and not small
        named = (getattr(block, "other", None), getattr(block, "toward", None) if aims else None)
        props = (
            each for each in (getattr(block, "thing", None), *named) if each in self._things.items
        )
        others = tuple(dict.fromkeys([*(key for key in named if key in here), *props]))
        wide = isinstance(block, model.Enter | model.Exit | model.Swing)
        self._filming.action(start, end, block.who, others, walks, small, wide)
        if not isinstance(block, model.FaceToward):
            for key in here:
                if key != block.who and self.actors[key].idle_at(start):
                    self.actors[key].watch(start + 0.15, block.who)
