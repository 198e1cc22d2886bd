"""The film side of one scene: its title, captions and cuts, and what the camera must follow."""

from __future__ import annotations

from collections.abc import Callable

from ...problems import warning
from ...speech.timing import reading_seconds
from ...timeline.scene import Words
from .. import model
from ..model import Cartoon, Filmed, SceneBlock
from .blocking import Blocking
from .events import event_of
from .plan import Plan
from .presence import next_speakers
from .shots import SHORTEST_SHOT, Beat, BeatKind, choose_shots

_TWO_SHOT = 1.65  # metres apart, for each unit of the picture's aspect
_LEAD_IN, _TAIL, _TITLE = 0.4, 0.6, 1.6


class Filming:
    def __init__(
        self,
        cartoon: Cartoon,
        index: int,
        plan: Plan,
        blocking: Blocking,
        partner: Callable[[str], str | None],
    ) -> None:
        """`partner` gives whom a character is with: who spoke last, or stands nearest."""
        self._plan, self._blocking, self._partner = plan, blocking, partner
        self._title = "" if index else cartoon.title
        self._next_speaker = next_speakers(cartoon.scenes[index].body)
        self._beats: list[Beat] = []

    def open(self, start: float) -> float:
        """Gives the time at which the scene's first block plays."""
        if not self._title:
            return start + _LEAD_IN
        self._plan.staging.append(Words(start, _TITLE + _LEAD_IN, self._title, is_title=True))
        return start + _TITLE

    def close(self, start: float, end: float) -> float:
        """From the time at which the last block is done, gives the scene's end."""
        self._plan.staging += choose_shots(self._beats, start)
        return end + _TAIL

    def play(self, block: Filmed, time: float, following: SceneBlock | None, alone: bool) -> float:
        """Gives the time at which to go on. A block is `alone` if nothing plays beside it."""
        end = time
        if isinstance(block, model.Caption):
            end += block.seconds or reading_seconds(block.text)
            self._plan.staging.append(Words(time, end - time, block.text))
        elif isinstance(block, model.Cut):
            self._cut(block, time)
        self._plan.events.append(event_of(block, time, end))
        if isinstance(block, model.Cut) and block.shot != "auto" and alone:
            end += SHORTEST_SHOT * (following is None or isinstance(following, model.Cut))
        return end

    def line(
        self,
        start: float,
        end: float,
        who: str,
        listener: str | None,
        feeling: bool,
        addressed: bool = False,
    ) -> None:
        """A listener who is `addressed`, by name or by the script, must be in the shot."""
        needs = (listener,) if addressed and listener in self._blocking.here and listener else ()
        self._beats.append(Beat(start, end, "line", self._framed(who, listener), feeling, needs))

    def action(
        self,
        start: float,
        end: float,
        who: str,
        others: tuple[str, ...] = (),
        walks: bool = False,
        small: bool = False,
        wide: bool = False,
    ) -> None:
        """`others` are the actors and things that must be in the shot too. A `small` action reads
        in a close-up. A `wide` one, such as an entrance or an exit, needs the scene's wide shot.
        """
        framed = self._framed(who, self._partner(who))
        kind: BeatKind = "crossing" if wide else "walk" if walks else "move"
        self._beats.append(Beat(start, end, kind, framed, needs=others, small=small))

    def _cut(self, block: model.Cut, time: float) -> None:
        here = self._blocking.here
        on = [key for key in block.on if key in here or key.startswith(model.THING)]
        if not block.on:
            on = [key for key in (self._next_speaker.get(id(block), ""), *here) if key in here][:1]
        if block.shot == "two" and len(on) == 1 and on[0] in here:
            on += filter(None, [self._partner(on[0])])
        shot = block.shot if on or block.shot == "auto" else "wide"
        if shot != block.shot:
            says = "nobody that this cut names is on stage, so the shot is wide"
            fix = "move the cut after their entrance"
            self._plan.warnings.append(warning("cut-to-nobody", says, fix, block.where))
        self._beats.append(Beat(time, time, "cut", tuple(on), shot=shot))

    def _framed(self, who: str, other: str | None) -> tuple[str, ...]:
        """Both, if they stand near enough for a two-shot in a picture of this shape."""
        if other is None or other not in self._blocking.here:
            return (who,)
        apart = abs(self._blocking.x(who) - self._blocking.x(other))
        return (who, other) if apart < _TWO_SHOT * self._blocking.aspect else (who,)
