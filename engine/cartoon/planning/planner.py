"""Plays a cartoon's blocks in order of time, and writes down the plan."""

from __future__ import annotations

import heapq
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count, takewhile

from ...limits import MAX_CARTOON_BLOCKS, MAX_CARTOON_SECONDS
from ...playback.traits import traits_of
from ...problems import InputError, refuse
from ...speech.diction import word_times
from ...speech.timing import speech_from_text
from ...speech.voices.utterances import Utterance
from ...timeline.course import Build
from ...timeline.recipes import LineRecipe, Point3
from ...timeline.role import Role
from ...timeline.scene import PlaceChange, Playing, SceneStart, Words
from .. import model
from ..model import CAMERA, EVERYONE, NARRATOR, Acted, Cartoon, SceneBlock, SceneBody, Spot
from .blocking import WIDEST, Blocking, Foresight
from .directing import Director
from .events import event_of
from .filming import Filming
from .finishing import finished
from .plan import Plan
from .presence import first_parts, meetings_in, next_speakers, opening_casts, things_in, visits_in
from .seating import Berth
from .soundtrack import Soundtrack
from .things import Things

_MOST_PASSES = 5
_BETWEEN_LINES = 0.2
_REACTION = 0.6  # how long a change of face takes, where nothing else follows it


def plan_cartoon(
    cartoon: Cartoon,
    builds: Mapping[str, Build],
    sound: Soundtrack,
    aspect: float = WIDEST,
    sizes: Mapping[str, Point3] | None = None,
) -> Plan:
    """`sizes` has the measures of the user's own models."""
    # The first pass finds where to centre each scene. The second finds its chairs, which walks
    # avoid, and the sides of its wide shot, which entrances start outside. The last agrees.
    foresight = [Foresight()] * len(cartoon.scenes)
    casts = opening_casts(cartoon)
    for _ in range(_MOST_PASSES):
        before = list(foresight)
        plan = Plan({key: Role(builds[key]) for key in cartoon.cast}, shape=cartoon.shape)
        try:
            for index, seen in enumerate(foresight):
                blocking = Blocking(plan.roles, Things(cartoon.things, sizes or {}), seen, aspect)
                _SceneRun(cartoon, index, plan, blocking, sound).play(casts[index])
                foresight[index] = blocking.hindsight()
        except InputError as error:
            raise error.within(cartoon.source) from None
        if foresight == before:
            break
    plan.warnings = [replace(each, source=cartoon.source) for each in dict.fromkeys(plan.warnings)]
    plan.recipes = {key: finished(role) for key, role in plan.roles.items()}
    plan.events.sort(key=lambda event: event.start)
    return plan


@dataclass
class _Thread:
    """Blocks that play one after another. A branch that has split waits for its `pending` parts."""

    blocks: list[SceneBlock]  # last first
    parent: _Thread | None = None
    pending: int = 0
    resumes: float = 0.0


class _SceneRun:
    def __init__(
        self,
        cartoon: Cartoon,
        index: int,
        plan: Plan,
        blocking: Blocking,
        sound: Soundtrack,
    ) -> None:
        self.cartoon, self.index, self.plan = cartoon, index, plan
        self.scene = cartoon.scenes[index]
        self.blocking, self.sound = blocking, sound
        self.filming = Filming(cartoon, index, plan, blocking, self._partner)
        self.director = Director(
            cartoon, self.scene.body, plan, blocking, self.filming, self._partner
        )
        self.actors = self.director.actors
        self._already: set[int] = set()  # blocks, by identity, that were true from the start
        self.speakers: list[str] = []  # the latest last
        self._queue: list[tuple[float, int, _Thread]] = []
        self._order = count()
        self._next_speaker = next_speakers(self.scene.body)

    def play(self, cast: list[str]) -> None:
        plan, start = self.plan, self.plan.seconds
        body = self._open(start, cast)
        done = self._run(body, self.filming.open(start))
        end = plan.seconds = self.filming.close(start, done)
        self.director.close(end)
        seen = self.blocking.hindsight()
        plan.staging.append(SceneStart(start, self.scene.name, seen.left, seen.right))
        self._music(start, end)

    def _open(self, time: float, cast: list[str]) -> SceneBody:
        """Sets the stage, with the blocks that say how it starts, and gives the other blocks."""
        body, scene, director = list(self.scene.body), self.scene, self.director
        marks: dict[str, Spot | Berth] = {}
        backdrop = model.Backdrop(scene.place, scene.light, where=scene.where)
        kinds = model.Put | model.Backdrop | model.Mood | model.Lay | model.Transition
        opening = list(takewhile(lambda block: isinstance(block, kinds), body))
        for block in opening:
            if isinstance(block, model.Backdrop):
                backdrop = block
            elif isinstance(block, model.Put) and block.who != EVERYONE:
                marks[block.who] = block.at
                self.plan.events.append(event_of(block, time, time))
            elif isinstance(block, model.Mood):
                for key in self.actors if block.who == EVERYONE else (block.who,):
                    director.act(replace(block, who=key), time)
        self._stage(backdrop, time)
        self._furnish(time)
        firsts = (block for key, block in first_parts(scene.body).items() if key in cast)
        postures = [it for it in firsts if isinstance(it, model.Does) and _is_a_posture(it)]
        for block in postures[:]:
            try:
                berth = director.resting.book(block)
            except InputError:  # there is no room, as it will say when it is played
                postures.remove(block)
            else:
                marks |= {block.who: berth} if berth else {}
        marks = {key: mark for key, mark in marks.items() if key in cast}
        self.blocking.open(time, cast, marks, visits_in(scene.body), meetings_in(scene.body))
        for block in postures:
            director.resting.begin(block, time)
            self._set_already(block, time)
        later = (it for it in opening if isinstance(it, model.Lay | model.Transition))
        return (*later, *body[len(opening) :])

    def _furnish(self, time: float) -> None:
        """A thing that is first said to be on furniture is there before anyone stands in front."""
        seen = set[str]()
        for block in model.walk(self.scene.body):
            if isinstance(block, model.Backdrop) and block is not self.scene.body[0]:
                break
            if isinstance(block, model.Lay) and block.on and block.thing not in seen:
                self.director.handling.lay(block, time)
                self._set_already(block, time)
            seen.update(things_in(block))

    def _set_already(self, block: SceneBlock, time: float) -> None:
        self._already.add(id(block))
        self.plan.events.append(event_of(block, time, time))

    def _music(self, start: float, end: float) -> None:
        if (music := self.scene.music) is None:
            return
        self.plan.events.append(event_of(music, start, end))
        staging, file = self.plan.staging, str(music.file)
        for index, each in enumerate(staging):
            if each == Playing(each.start, file, music.volume, start):
                staging[index] = Playing(each.start, file, music.volume, end)
                return
        staging.append(Playing(start, file, music.volume, end))

    def _run(self, body: SceneBody, time: float) -> float:
        self._resume(_Thread(list(reversed(body))), time)
        while self._queue:
            time, _, branch = heapq.heappop(self._queue)
            if branch.blocks:
                self._step(branch, branch.blocks.pop(), time)
            elif parent := branch.parent:
                parent.pending -= 1
                if not parent.pending:
                    self._resume(parent, max(time, parent.resumes))
        return time

    def _resume(self, branch: _Thread, time: float) -> None:
        heapq.heappush(self._queue, (time, next(self._order), branch))

    def _split(
        self, branch: _Thread, parts: list[tuple[float, SceneBody]], at_least: float
    ) -> None:
        branch.pending, branch.resumes = len(parts), at_least
        for time, body in parts:
            self._resume(_Thread(list(reversed(body)), branch), time)
        if not parts:
            self._resume(branch, at_least)

    def _step(self, branch: _Thread, block: SceneBlock, time: float) -> None:
        parts: list[tuple[float, SceneBody]] = []
        end = time
        if id(block) in self._already:
            self._already.remove(id(block))
        elif isinstance(block, model.SceneRepeat):
            branch.blocks += reversed(block.body * block.times)
        elif isinstance(block, model.SceneTogether):
            parts = [(time, body) for body in block.branches]
        elif isinstance(block, Acted) and block.who == EVERYONE:
            parts = [
                (time, (_for(key, block),)) for key in self._everyone(block) if key not in block.but
            ]
        elif isinstance(block, model.Say):
            utterance = self.sound.utterance(block, self.plan.roles.get(block.who))
            start, end = self._say(block, utterance, time)
            self.plan.events.append(event_of(block, start, end, utterance))
            parts = [(start + share * (end - start), body) for share, body in block.during]
            end += _BETWEEN_LINES
        elif isinstance(block, Acted):
            end = self.director.act(block, time)
            shown_alone = branch.parent is None and not _acts_next(block.who, branch)
            if isinstance(block, model.Mood) and shown_alone and self.actors[block.who].role.here:
                end += _REACTION
        elif isinstance(block, model.Filmed):
            for key in things_in(block):
                self.director.bring_out(key)
            following = branch.blocks[-1] if branch.blocks else None
            end = self.filming.play(block, time, following, alone=branch.parent is None)
        else:
            end = self._stage(block, time)
        self._check_size(end, block)
        self._split(branch, parts, end)

    def _check_size(self, time: float, block: SceneBlock) -> None:
        fix = "shorten it, or split it into several cartoons"
        if time > MAX_CARTOON_SECONDS:
            says = f"the cartoon passes the limit of {MAX_CARTOON_SECONDS // 60} minutes here"
            raise refuse("too-long", says, fix, block.where)
        if sum(len(role.acts) for role in self.plan.roles.values()) > MAX_CARTOON_BLOCKS:
            says = f"the cast makes more than {MAX_CARTOON_BLOCKS:,} moves"
            raise refuse("too-many-blocks", says, fix, block.where)

    def _everyone(self, block: Acted) -> list[str]:
        here = self.blocking.here
        if isinstance(block, model.Enter):
            return [key for key in self.actors if key not in here]
        # Those nearest the way out go first, so that nobody has to pass another.
        leftward = isinstance(block, model.Exit) and block.side == "left"
        return sorted(here, key=self.blocking.x, reverse=not leftward)

    def _stage(self, block: SceneBlock, time: float) -> float:
        end, staging = time, self.plan.staging
        if isinstance(block, model.SceneWait):
            end += block.seconds
        elif isinstance(block, model.Sound):
            staging.append(Playing(time, str(block.file), block.volume))
        elif isinstance(block, model.Backdrop):
            staging.append(PlaceChange(time, block.place, block.light))
            self.blocking.things.change_place(block.place, time)
        elif isinstance(block, model.Lay):
            self.director.handling.lay(block, time)
        self.plan.events.append(event_of(block, time, end))
        return end

    def _say(
        self, block: model.Say, utterance: Utterance | None, time: float
    ) -> tuple[float, float]:
        if block.who == NARRATOR:
            return time, self._narrate(block, utterance, time)
        actor = self.actors[block.who]
        start = max(time, actor.speaks_until)
        for each in (it for at, body in block.during if not at for it in body):
            if isinstance(each, model.Does):  # before the words, so that the move goes with them
                start = self.director.free_hands_for(each, start)
        line = LineRecipe(text=block.text, seconds=block.seconds)
        line = replace(line, unseen=block.unseen or not actor.role.here)
        line = line.with_utterance(utterance) if utterance else line
        end = actor.speaks_until = actor.role.add(start, line)
        if line.unseen:
            return start, end
        listener, addressed = self._listener(block)
        if listener:
            actor.attend(start, listener)
        else:
            actor.watch(start, CAMERA)
        for key in self.blocking.here:
            other = self.actors[key]
            if key == listener and other.speaks_until <= start:
                other.attend(start + 0.1, block.who)
            elif key != block.who and other.idle_at(start):
                other.watch(start + 0.2, block.who)
        feeling = any(isinstance(each, model.Mood) for _, body in block.during for each in body)
        self.filming.line(start, end, block.who, listener, feeling, addressed)
        self.speakers = [*(key for key in self.speakers if key != block.who), block.who]
        return start, end

    def _narrate(self, block: model.Say, utterance: Utterance | None, time: float) -> float:
        speech = utterance.speech if utterance else speech_from_text(block.text, block.seconds)
        seconds = max(speech.seconds, block.seconds or 0.0)
        timing = word_times(utterance.diction if utterance else None)
        self.plan.staging += [Words(time, seconds, block.text, timing=timing)] if block.text else []
        self.plan.staging += (
            [Playing(time, utterance.file, utterance.volume, is_speech=True)] if utterance else []
        )
        return time + seconds

    def _listener(self, block: model.Say) -> tuple[str | None, bool]:
        """Whom a line is for: who is named in it, spoke last or speaks next; and if by name."""
        others = [key for key in self.blocking.here if key != block.who]
        if block.to == CAMERA or block.to in others:
            return block.to, True
        for key in others:
            name = re.escape(self.cartoon.cast[key].name)
            called = rf"(?:^|[,.!?] ){name}[,!?]|(?:,|\b(?:hi|hello|hey|bye|thanks)) {name}(?:\W|$)"
            if re.search(called, block.text, re.IGNORECASE):
                return key, True
        answers = self._next_speaker.get(id(block), "")
        asks = block.text.endswith(("?", "？")) or not set(self.speakers) & set(others)
        return answers if asks and answers in others else self._partner(block.who), False

    def _partner(self, who: str) -> str | None:
        others = [key for key in self.blocking.here if key != who]
        heard = [key for key in self.speakers if key in others]
        nearest = sorted(others, key=lambda key: abs(self.blocking.x(key) - self.blocking.x(who)))
        return heard[-1] if heard else next(iter(nearest), None)


def _for(key: str, block: Acted) -> SceneBlock:
    """A block for everyone, as one character's."""
    if isinstance(block, model.Say):
        during = tuple((at, tuple(_own(key, each) for each in body)) for at, body in block.during)
        to = block.to or (block.but[0] if len(block.but) == 1 else None)
        return replace(block, who=key, during=during, to=to)
    return replace(block, who=key)


def _own(key: str, block: SceneBlock) -> SceneBlock:
    return _for(key, block) if isinstance(block, Acted) and block.who == EVERYONE else block


def _is_a_posture(block: model.Does) -> bool:
    traits = traits_of(block.move)
    return block.already and (traits.sits_down or traits.seated or traits.lies_down)


def _acts_next(who: str, branch: _Thread) -> bool:
    following = branch.blocks[-1] if branch.blocks else None
    return isinstance(following, model.SceneWait) or getattr(following, "who", None) == who
