"""Sets a whole cartoon in one place before it is planned, so that it uses that furniture."""

from __future__ import annotations

from dataclasses import replace

from ...staging.lighting import split_light
from .. import model
from ..model import Cartoon, SceneBlock, SceneBody


def set_in(cartoon: Cartoon, phrase: str) -> Cartoon:
    """A phrase that names no light leaves each scene its own."""
    place, light = split_light(phrase)

    def moved(block: SceneBlock) -> SceneBlock:
        match block:
            case model.Backdrop():
                return replace(block, place=place, light=light or block.light)
            case model.SceneRepeat():
                return replace(block, body=all_moved(block.body))
            case model.SceneTogether():
                return replace(block, branches=tuple(map(all_moved, block.branches)))
        return block

    def all_moved(body: SceneBody) -> SceneBody:
        return tuple(map(moved, body))

    scenes = (
        replace(scene, place=place, light=light or scene.light, body=all_moved(scene.body))
        for scene in cartoon.scenes
    )
    return replace(cartoon, scenes=tuple(scenes))
