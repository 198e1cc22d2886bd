"""Whether an actor stands, sits or lies, and how it gets from one of those to another."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...language.library import usual_move
from ...language.program import Move
from ...language.tweaks import with_settings
from ...playback.mix import Cue, seconds_of
from ...playback.traits import traits_of
from ...staging.seats import seat_of
from ...timeline.recipes import (
    MoveRecipe,
)
from ...timeline.role import on_same_seat
from ..model import Does
from .blocking import Blocking
from .seating import Berth

GLANCE = 0.5
HOP = 0.55  # seconds


class Postured:
    def __init__(
        self, key: str, blocking: Blocking, rose: Callable[[str, Cue, float], None]
    ) -> None:
        """`rose` is told whenever the actor stands up unasked, and when that ends."""
        self.key, self.role = key, blocking.roles[key]
        self.berth: Berth | None = None
        self._blocking, self._rose = blocking, rose
        self._planted_until = 0.0  # a walk or a change of posture is under way until then
        self._busy_until = 0.0
        self._lying: tuple[float, Cue] | None = None  # the move that left it on the floor

    @property
    def free_at(self) -> float:
        return max(self._busy_until, self._planted_until, self.role.course.end)

    @property
    def is_lying(self) -> bool:
        return self._lying is not None

    @property
    def is_up(self) -> bool:
        return not (self.role.seated or self._lying)

    @property
    def posture(self) -> Move | None:
        if self._lying:
            return self._lying[1].move
        return self.role.sittings[-1].pose if self.role.seated else None

    @property
    def way_up(self) -> Move | None:
        """The move that gets it off the floor, if it needs one."""
        is_flat = self._lying and traits_of(self._lying[1].move).ends_flat
        return usual_move("getting up") if is_flat else None

    def stand(self, time: float) -> float:
        return self._stand(self._get_up(time))

    def begin_in(self, block: Does, berth: Berth | None, time: float) -> None:
        """It is sitting or lying as the scene opens."""
        if berth:
            self.berth = berth
            self.role.add(time, berth.on(0.0))
        if not traits_of(block.move).lies_down:
            self.role.add(
                time, MoveRecipe((Cue(on_same_seat("sitting", block.move), seconds=0.3),))
            )
            return
        over = not traits_of(block.move).starts_lying
        cue = Cue(block.move, seconds=0.3, skip=seconds_of(Cue(block.move)) * over)
        self._lying = (time, cue)
        self.role.add(time, MoveRecipe((cue,)))

    def _play(self, time: float, cue: Cue) -> float:
        end = self.role.add(time, MoveRecipe((cue,)))
        self._busy_until = max(self._busy_until, end)
        return end

    def _change_posture(self, time: float, cue: Cue) -> float:
        self._planted_until = self._play(max(time, self._planted_until, self.role.course.end), cue)
        return self._planted_until

    def _sit(self, time: float, cue: Cue) -> float:
        if self.role.seated:
            return time
        end = self._change_posture(time, cue)
        if seat_of(cue.move) and self.berth is None:
            self._blocking.seats.append(self.role.sittings[-1].seat)
        return end

    def _stand(self, time: float, asked: Cue | None = None) -> float:
        """It rises from the seat that it is on, whichever one the move was written for."""
        if not self.role.seated:
            return time
        pose = self.role.sittings[-1].pose
        cue = asked or Cue(on_same_seat("standing up", pose))
        if "on" in cue.move.program.values:
            seat = {"on": pose.program.values.get("on", 0.0)}
            cue = replace(cue, move=with_settings(cue.move, seat))
        end = self._change_posture(time, cue)
        if asked is None:
            self._rose(self.key, cue, end)
        if self.berth and self.role.build.figure.rig.is_humanlike:
            seconds = seconds_of(cue)
            self.role.add(end - 0.85 * seconds, self.berth.off(0.6 * seconds))
            self.berth = None
        return self._hop_off(end)

    def _hop_off(self, time: float) -> float:
        if self.berth:
            time = self._planted_until = self.role.add(time, self.berth.off(HOP))
        self.berth = None
        return time

    def _get_up(self, time: float, asked: Cue | None = None) -> float:
        if self._lying is None:
            return time
        traits, time = traits_of(self._lying[1].move), self._lie_until(time)
        if not traits.ends_flat:
            return self._hop_off(time + GLANCE)
        cue = asked or Cue(usual_move("getting up"))
        if "from" in cue.move.program.values:
            cue = replace(cue, move=with_settings(cue.move, {"from": float(traits.at_rest)}))
        end = self._change_posture(time, cue)
        if asked is None:
            self._rose(self.key, cue, end)
        return self._hop_off(end)

    def _lie_until(self, time: float) -> float:
        """Whoever is on the floor stays there until there is something else to do."""
        if self._lying is None:
            return time
        (start, cue), self._lying = self._lying, None
        time = max(time, start + seconds_of(cue, self.role.build.legs))
        added, entry = self.role.added, (start, MoveRecipe((cue,)))
        index = next(at for at in reversed(range(len(added))) if added[at] == entry)
        added[index] = (start, MoveRecipe((replace(cue, seconds=time - start),)))
        return time
