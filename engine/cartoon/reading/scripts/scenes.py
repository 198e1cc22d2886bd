"""The scenes of a script or a screenplay, as its lines are read."""

from __future__ import annotations

from dataclasses import replace

from ....problems import Where
from ....timeline.scene import Light
from ... import model
from ...model import SceneBody
from ..builder import DEFAULT_PLACE, CartoonBuilder
from ..directions.camera_words import read_camera
from ..directions.sentences import read_direction
from ..directions.story import Story
from ..directions.words import split_words
from ..settings import is_only_a_time, light_in


class Scenes:
    def __init__(self, builder: CartoonBuilder, is_prose: bool = False) -> None:
        self.builder = builder
        self.story = Story(builder, is_prose)
        self.current = model.CartoonScene("", DEFAULT_PLACE, (), where=Where(1, 1))
        self._done: list[model.CartoonScene] = []
        self._steps: list[SceneBody] = []
        self.light: Light = "day"  # as it is now, which may not be how the scene began

    def add(self, *blocks: model.SceneBlock, meanwhile: bool = False) -> None:
        if not blocks:
            return
        self.story.has_begun |= self.story.note(blocks)
        if all(_is_transition(it, "dissolve") for it in blocks) and not self._steps and self._done:
            self._done[-1] = replace(self._done[-1], body=self._done[-1].body + blocks)
        elif meanwhile and self._steps:
            self._steps[-1] = model.side_by_side([self._steps[-1], blocks])
        else:
            self._steps.append(blocks)

    def direct(self, text: str, where: Where) -> None:
        if is_only_a_time(text):  # "Night falls"
            self._pass_time(light_in(text), where)
            return
        direction = read_direction(text, where, self.story)
        self.add(*direction.body, meanwhile=direction.meanwhile)

    def _pass_time(self, light: Light | None, where: Where) -> None:
        if light:
            self.relight(light, where)
        else:
            self.add(model.Cut("auto", where=where))

    def film(self, text: str, where: Where, announced: bool = False) -> bool:
        """Adds a direction to the camera, if that is what the text is."""
        block = read_camera(split_words(text, self.builder), self.story, where, announced)
        self.add(*[block] if block else [])
        return block is not None

    def relight(self, light: Light, where: Where) -> None:
        self.light = light
        if self._has_begun():
            self._steps.append((model.Backdrop(self.current.place, light, where=where),))
        else:
            self.current = replace(self.current, light=light)

    def start(self, name: str, place: str, light: Light, where: Where) -> None:
        self._end()
        self.current = replace(self.current, name=name, place=place, light=light, where=where)
        self.light = light
        self.story.open_scene(place)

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
        if self.story.opened and (where := self.story.opened[1]):
            says = "a door that opens by itself is acted only when somebody then enters"
            self.builder.warn("unknown-direction", says, "say who opens it", where)
        self.story.opened = None
        body = _marks_first([block for step in self._steps for block in step])
        count = len(body)
        while count and (_leads_in(body[count - 1]) or isinstance(body[count - 1], model.Backdrop)):
            count -= 1
        self._steps = [(it,) for it in body[count:] if _is_transition(it, "fade_in")]
        if count:
            cuts = (it for it in body[count:] if isinstance(it, model.Cut))
            self._done.append(replace(self.current, body=(*body[:count], *cuts)))


def _marks_first(body: list[model.SceneBlock]) -> list[model.SceneBlock]:
    """Words put a character somewhere only as a scene opens, wherever in it they stand."""
    marks = [it for it in model.walk(tuple(body)) if isinstance(it, model.Put)]
    return [*marks, *model.without(tuple(body), lambda it: isinstance(it, model.Put))]


def _is_transition(block: model.SceneBlock, kind: str) -> bool:
    return isinstance(block, model.Transition) and block.kind == kind


def _leads_in(block: model.SceneBlock) -> bool:
    return _is_transition(block, "fade_in") or (
        isinstance(block, model.Cut) and block.shot == "auto"
    )
