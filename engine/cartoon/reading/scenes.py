"""The scenes of a script or a screenplay, as its lines are read."""

from __future__ import annotations

from dataclasses import replace

from ...problems import Where
from ...timeline.scene import Light
from .. import model
from ..model import SceneBody
from .builder import DEFAULT_PLACE, CartoonBuilder
from .camera_words import read_camera
from .directions import Direction, DirectionReader
from .story import Story
from .words import split_words


class Scenes:
    def __init__(self, builder: CartoonBuilder, is_prose: bool = False) -> None:
        self.builder = builder
        self.story = Story(builder, is_prose)
        self.directions = DirectionReader(self.story)
        self.current = model.CartoonScene("", DEFAULT_PLACE, (), where=Where(1, 1))
        self._done: list[model.CartoonScene] = []
        self._steps: list[SceneBody] = []
        self._light: Light = "day"  # as it is now, which may not be how the scene began

    def add(self, *blocks: model.SceneBlock, meanwhile: bool = False) -> None:
        if not blocks:
            return
        self.story.note(blocks)
        if all(_is_transition(it, "dissolve") for it in blocks) and not self._steps and self._done:
            self._done[-1] = replace(self._done[-1], body=self._done[-1].body + blocks)
        elif meanwhile and self._steps:
            self._steps[-1] = model.side_by_side([self._steps[-1], blocks])
        else:
            self._steps.append(blocks)

    def direct(self, text: str, where: Where) -> Direction:
        direction = self.directions.read(text, where)
        self.add(*direction.body, meanwhile=direction.meanwhile)
        return direction

    def film(self, text: str, where: Where, announced: bool = False) -> bool:
        """Adds a direction to the camera, if that is what the text is."""
        block = read_camera(split_words(text, self.builder), self.story, where, announced)
        self.add(*[block] if block else [])
        return block is not None

    def relight(self, light: Light, where: Where) -> None:
        self._light = light
        if self._has_begun():
            self._steps.append((model.Backdrop(self.current.place, light, where=where),))
        else:
            self.current = replace(self.current, light=light)

    @property
    def light(self) -> Light:
        return self._light

    def start(self, name: str, place: str, light: Light, where: Where) -> None:
        self._end()
        self.current = replace(self.current, name=name, place=place, light=light, where=where)
        self._light = light
        self.story.open_scene()

    def finished(self) -> list[model.CartoonScene]:
        self._end()
        if self._steps and self._done:
            last = self._done[-1]
            self._done[-1] = replace(last, body=last.body + sum(self._steps, ()))
        return self._done

    def _has_begun(self) -> bool:
        return not all(_leads_in(block) for step in self._steps for block in step)

    def _end(self) -> None:
        """What leads into a scene, as FADE IN does, stays for the next one."""
        self.directions.close()
        body = [block for step in self._steps for block in step]
        count = len(body)
        while count and (_leads_in(body[count - 1]) or isinstance(body[count - 1], model.Backdrop)):
            count -= 1
        self._steps = [(it,) for it in body[count:] if _is_transition(it, "fade_in")]
        if count:
            cuts = (it for it in body[count:] if isinstance(it, model.Cut))
            self._done.append(replace(self.current, body=(*body[:count], *cuts)))


def _is_transition(block: model.SceneBlock, kind: str) -> bool:
    return isinstance(block, model.Transition) and block.kind == kind


def _leads_in(block: model.SceneBlock) -> bool:
    return _is_transition(block, "fade_in") or (
        isinstance(block, model.Cut) and block.shot == "auto"
    )
