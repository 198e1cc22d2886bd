"""The film side of one scene: its words, inserts, fades and cuts, and what the camera follows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...problems import warning
from ...speech.timing import reading_seconds
from ...staging.framing import NARROW
from ...timeline.scene import CameraCut, Shake, Words
from .. import model
from ..model import Acted, Cartoon, Filmed, SceneBlock
from .blocking import Blocking
from .events import event_of
from .plan import Plan
from .presence import next_speakers
from .shots import SHORTEST_SHOT, Beat, BeatKind, choose_shots, is_cutaway
from .showing import Showing

_TWO_SHOT = 1.65  # metres apart, for each unit of the picture's aspect
_LEAD_IN, _TITLE = 0.4, 1.6
_MOVE_SECONDS = {"push_in": 1.6, "pull_out": 1.8, "pan": 1.6, "follow": 0.0, "shake": 0.7}
_SETTLE = 0.4  # after a move that nothing plays under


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
        body = cartoon.scenes[index].body
        self._title = "" if index or _opens_with(body, cartoon.title) else cartoon.title
        self._next_speaker = next_speakers(body)
        self._beats: list[Beat] = []
        self._showing = Showing(plan, self._beats, is_last=index == len(cartoon.scenes) - 1)
        self._latest = ""  # who last spoke or acted
        self._moving_until = 0.0

    def open(self, start: float) -> float:
        """Gives the time at which the scene's first block plays."""
        first = start + (_TITLE if self._title else _LEAD_IN)
        self._showing.open(start, first)
        if self._title:
            self._showing.words(Words(start, _TITLE + _LEAD_IN, self._title, is_title=True))
        return first

    def close(self, start: float, end: float) -> float:
        """From the time at which the last block is done, gives the scene's end."""
        end = self._showing.close(max(end, self._moving_until))
        self._plan.staging += choose_shots(self._beats, start, self._blocking.aspect < NARROW)
        return end

    def play(self, block: Filmed, time: float, following: SceneBlock | None, alone: bool) -> float:
        """Gives the time at which to go on. A block is `alone` if nothing plays beside it."""
        if isinstance(block, model.Cut):
            return self._cut(block, time, following, alone)
        if isinstance(block, model.CameraMove):
            return self._move(block, time, following, alone)
        if isinstance(block, model.Caption):
            end = time + (block.seconds or reading_seconds(block.text))
            self._plan.staging.append(Words(time, end - time, block.text))
            self._plan.events.append(event_of(block, time, end))
            return end
        if isinstance(block, model.OnScreen):
            return self._showing.text(block, time)
        if isinstance(block, model.Insert):
            return self._showing.insert(block, time, self._subject(block, following))
        if block.kind == "dissolve":
            return self._showing.dissolve(block, time, self._subject(block, following))
        return self._showing.fade(block, max(time, self._moving_until) if alone else time)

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
        needs = self._seen((listener or "",)) if addressed else ()
        self._note(Beat(start, end, "line", self._framed(who, listener), feeling, needs))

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
        self._note(Beat(start, end, kind, framed, needs=self._seen(others), small=small))

    def _note(self, beat: Beat) -> None:
        self._latest = beat.who[0]
        self._showing.reveal(beat.start)
        self._beats.append(beat)

    def _seen(self, keys: tuple[str, ...]) -> tuple[str, ...]:
        here = self._blocking.here if keys else ()
        return tuple(key for key in keys if key in here or key.startswith(model.THING))

    def _subject(self, block: Filmed, following: SceneBlock | None) -> tuple[str, ...]:
        """Whom the camera is on, where a block names nobody."""
        next_one = following.who if isinstance(following, Acted) else ""
        likely = next_one, self._next_speaker.get(id(block), ""), self._latest
        return self._seen((*likely, *self._blocking.here))[:1]

    def _named(self, block: model.Cut | model.CameraMove, instead: str) -> tuple[str, ...]:
        if not (on := self._seen(block.on)):
            says = f"nobody that this cut names is on stage, so {instead}"
            says = says if isinstance(block, model.Cut) else says.replace("cut", "move", 1)
            fix = "put it after their entrance"
            self._plan.warnings.append(warning("cut-to-nobody", says, fix, block.where))
        return on

    def _cut(
        self, block: model.Cut, time: float, following: SceneBlock | None, alone: bool
    ) -> float:
        if block.shot == "auto":
            self._plan.events.append(event_of(block, time, time))
            self._beats.append(Beat(time, time, "auto"))
            return time
        time = self._showing.take_away(max(time, self._moving_until) if alone else time)
        self._plan.events.append(event_of(block, time, time))
        on = self._subject(block, following) * (block.shot != "wide")
        if block.shot != "wide" and (block.on or not on):
            on = self._named(block, "the shot is wide")
        if block.shot == "two" and len(on) == 1 and not on[0].startswith(model.THING):
            on += self._seen((self._partner(on[0]) or "",))
        cut = CameraCut(time, block.shot if on else "wide", on, asked=True)
        self._beats.append(Beat(time, time, "cut", cut=cut))
        return time + SHORTEST_SHOT * (alone and not _plays_in(cut, following))

    def _move(
        self, block: model.CameraMove, time: float, following: SceneBlock | None, alone: bool
    ) -> float:
        seconds = (block.seconds or _MOVE_SECONDS[block.kind] / block.speed) + 0.0
        time = max(time, self._moving_until) if alone and block.kind != "shake" else time
        self._plan.events.append(event_of(block, time, time + seconds))
        if block.kind == "shake":
            self._plan.staging.append(Shake(time, seconds))
            return time + seconds * (alone and not isinstance(following, Acted | model.SceneWait))
        subject = self._subject(block, following)
        cut = CameraCut(time, "two", asked=True, move=block.kind, seconds=seconds)
        if block.kind == "pull_out":
            cut = replace(cut, shot="wide")
            subject = self._seen((*block.on, self._latest, *subject))[:1]
        elif block.kind == "follow":
            walker = (following.who,) if isinstance(following, model.Go | model.Enter) else ()
            coming = block.on or tuple(key for key in walker if key != model.EVERYONE)
            cut = replace(cut, on=coming or subject)
        elif block.kind == "pan" and not block.on:
            cut = replace(cut, side=block.side or "right")
        else:
            on = self._named(block, "it goes straight on") if block.on else subject
            cut = replace(cut, on=on, shot="close" if block.kind == "push_in" else "two")
        self._beats.append(Beat(time, time + seconds, "cut", subject, cut=cut))
        if block.kind == "follow":
            return time
        self._moving_until = time + seconds
        if alone and (cut.side or not _plays_in(cut, following)):
            return time + seconds + _SETTLE
        return time

    def _framed(self, who: str, other: str | None) -> tuple[str, ...]:
        """Both, if they stand near enough for a two-shot in a picture of this shape."""
        if other is None or other not in self._blocking.here:
            return (who,)
        apart = abs(self._blocking.x(who) - self._blocking.x(other))
        return (who, other) if apart < _TWO_SHOT * self._blocking.aspect else (who,)


def _plays_in(cut: CameraCut, block: SceneBlock | None) -> bool:
    """Whether a block gives the shot something to show. A line does, if anyone there can listen."""
    if isinstance(block, model.Say) and is_cutaway(cut):
        return block.unseen or block.who == model.NARRATOR
    if isinstance(block, model.Say | model.SceneWait | model.Caption | model.Insert):
        return True
    if isinstance(block, model.SceneTogether | model.SceneRepeat):
        return all(_plays_in(cut, body[0]) for body in model.bodies_of(block) if body)
    if isinstance(block, model.CameraMove):
        return block.kind == "shake"
    travels = isinstance(block, model.Go | model.Enter | model.Exit)
    if isinstance(block, Acted):
        return cut.shot == "wide" or (block.who in cut.on and not travels)
    return isinstance(block, model.Sound | model.Lay)


def _opens_with(body: model.SceneBody, title: str) -> bool:
    """Whether its first on-screen text, before any line, has the title's words."""
    blocks = (each for each in model.walk(body) if isinstance(each, model.OnScreen | model.Say))
    first = next(blocks, None)
    return isinstance(first, model.OnScreen) and _letters(first.text) == _letters(title)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
