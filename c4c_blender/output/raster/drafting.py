"""Turns a scene's frames into drawings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from weakref import WeakValueDictionary

import numpy as np
from bpy.types import Depsgraph, Image, Object, Scene

from ...engine.arrays import Floats
from ...scene.measure import evaluate_at
from ...timeline.near_strips import only_near_strips
from ..render.tracing import whole_picture
from ..render.views import world_to_clip
from .deforming import Deformer, as_rendered, deformers_of
from .drawing import SOLID, Drawing, Stroke, Texture
from .models import Model, Placed, TooManyWeights, read_texture
from .survey import Survey

# The scene is changed while it is read, and is put back after a run of frames. Each change makes
# Blender evaluate everything again.
_RUN = 48
_MOST_READS = 24  # of meshes that change on every frame, in one run
_Turn = tuple[int, float]


class Draughtsman:
    """It serves for one render, in which the scene is not edited."""

    def __init__(self, scene: Scene, survey: Survey) -> None:
        self._scene, self._survey = scene, survey
        self._deformers = deformers_of(survey.objects)
        self._models: dict[Object, Model] = {}  # of those that are shown now
        self._textures = WeakValueDictionary[Image, Texture]()
        self._reads = 0

    def drawings(self, frames: Sequence[int]) -> Iterator[Drawing]:
        done = 0
        while done < len(frames):
            run: list[Drawing] = []
            self._reads = 0
            with (
                as_rendered(self._scene, self._deformers),
                only_near_strips(self._scene) as prepare,
            ):
                for index, frame in enumerate(frames[done : done + _RUN], done):
                    if run and frame == frames[index - 1]:
                        run.append(run[-1])
                        continue
                    prepare(frame)
                    drawing = self._drawing(evaluate_at(self._scene, frame))
                    run += [drawing] if drawing else []
                    if drawing is None or self._reads >= _MOST_READS:
                        break
            done += len(run)
            yield from run

    def _drawing(self, depsgraph: Depsgraph) -> Drawing | None:
        """None if an object turns out to need its modifiers."""
        to_clip = world_to_clip(self._scene, depsgraph)
        placings, strokes = list[Floats](), list[tuple[_Turn, Stroke]]()
        before, self._models = self._models, {}
        for obj, deformer in self._deformers.items():
            evaluated = obj.evaluated_get(depsgraph)
            if evaluated.hide_render:
                continue
            model = before.get(obj) if deformer.steady else None
            try:
                model = model or Model(evaluated, deformer, self._survey.shadings, self._texture)
            except TooManyWeights:
                self._deformers[obj], self._models = Deformer(False), before | self._models
                return None
            self._models[obj] = model
            self._reads += not deformer.steady
            if not model.patches:
                continue
            placed = model.place(evaluated, depsgraph, to_clip)
            strokes += _strokes(model, placed, len(placings))
            placings += [placed.placing] if placed.seen.any() else []
        strokes.sort(key=lambda each: each[0])
        whole, scale = whole_picture(self._scene), self._survey.scale
        size = (whole[0] * scale, whole[1] * scale)
        return Drawing(size, self._survey.background, [each for _, each in strokes], placings)

    def _texture(self, image: Image) -> Texture:
        self._textures[image] = texture = self._textures.get(image) or read_texture(image)
        return texture


def _strokes(model: Model, placed: Placed, placing: int) -> Iterator[tuple[_Turn, Stroke]]:
    """Solid things are drawn from the front, which spares shading what they hide."""
    mirrored = bool(placed.placing[11, 1] < 0)
    for index in np.flatnonzero(placed.seen):
        patch, coats = model.patches[index], model.patches[index].coats
        if patch.closed and placed.from_outside:
            coats = (coats[0]._replace(culled="BACK"),)
        for coat in coats:
            solid = coat.blend == SOLID
            turn = (patch.broad, placed.nearest[index]) if solid else (2, -placed.farthest)
            yield turn, Stroke(patch, coat, placing, mirrored)
