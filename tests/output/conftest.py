"""A small scene to render, and a count of what is drawn."""

import pytest
from output.sliding_box import key
from shots import add_place

from c4c_blender.engine.staging.framing import frame_bounds
from c4c_blender.output.raster.painter import Painter
from c4c_blender.scene.materials import flat_material
from c4c_blender.scene.stage.camera import add_camera
from c4c_blender.scene.stage.render_settings import set_up_render


@pytest.fixture
def drawn(blender, monkeypatch):
    """Who made each picture: the `painter`, or `blender`."""
    makers, give = [], Painter.give

    def note(*_):
        makers.append("blender")

    monkeypatch.setattr(Painter, "give", lambda *given: makers.append("painter") or give(*given))
    blender.app.handlers.render_post.append(note)
    yield makers
    if note in blender.app.handlers.render_post:
        blender.app.handlers.render_post.remove(note)


@pytest.fixture
def scene(blender):
    """Three frames of a meadow, in which a box slides and then holds."""
    scene = blender.context.scene
    set_up_render(scene, (320, 180))
    framing = frame_bounds([(-2, 0, 0), (2, 0, 1.8)], 16 / 9)
    add_camera(scene, framing)
    add_place(scene, "meadow", [framing])
    blender.ops.mesh.primitive_cube_add(size=0.5, location=(0, 0, 0.5))
    blender.context.object.data.materials.append(flat_material("Red", "#c02020"))
    key(blender.context.object, "location", (-1, 0, 0.5), (1, 0, 0.5))
    scene.frame_end = 3
    return scene
