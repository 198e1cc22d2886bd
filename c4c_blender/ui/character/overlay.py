"""Draws the active character's chains over the 3D view. It stores nothing in the file."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, cast

from bpy.types import Object, SpaceView3D

from .. import state
from ..lazy import core
from ..typed import current_context
from .matched import Match, match_of, selected_bones

if TYPE_CHECKING:
    from collections.abc import Callable

    from gpu.types import GPUShader

    from ...engine.arrays import Floats

_STICK = 5.0  # pixels
_handlers: list[object] = []


def is_shown() -> bool:
    return bool(_handlers)


def show(shown: bool) -> None:
    if shown and not _handlers:
        _handlers.append(SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_PIXEL"))
    elif _handlers and not shown:
        SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")


def shapes(
    armature: Object, to_view: Floats, size: tuple[int, int], scale: float = 1.0
) -> tuple[Floats, Floats] | None:
    """Triangles in a region's pixels, and their colours; None while there is no map to show."""
    found = match_of(armature)
    if not isinstance(found, Match):
        return None
    editing = armature.mode == "EDIT"
    bones = core.armature_data(armature).edit_bones if editing else core.pose_bones_of(armature)
    numbers = {name: number for number, name in enumerate(bones.keys())}
    if not numbers.keys() >= set(found.sticks.bones):  # renamed or deleted in Edit mode
        return None
    rows = [numbers[name] for name in found.sticks.bones]
    heads, tails = (core.read_all(bones, end, 3)[rows] for end in ("head", "tail"))
    sticks = replace(found.sticks, selected=set(selected_bones(current_context())))
    return sticks.in_perspective(heads, tails, to_view, size, _STICK * scale)


def _draw() -> None:
    import gpu
    import numpy as np
    from gpu_extras.batch import batch_for_shader

    context = current_context()
    armature, region, view = state.armature_of(context), context.region, context.region_data
    space = context.space_data
    if not (
        armature
        and region
        and view
        and isinstance(space, SpaceView3D)
        and space.overlay.show_overlays
    ):
        return
    to_view = np.array(view.perspective_matrix @ armature.matrix_world)
    size, scale = (region.width, region.height), context.preferences.system.ui_scale
    if drawn := shapes(armature, to_view, size, scale):
        corners, colours = drawn
        opaque = np.pad(colours, ((0, 0), (0, 1)), constant_values=1).repeat(3, axis=0)
        data = {"pos": corners.reshape(-1, 2).astype("f"), "color": opaque.astype("f")}
        built_in = cast("Callable[[str], GPUShader]", gpu.shader.from_builtin)  # typed as void
        shader = built_in("SMOOTH_COLOR")
        batch_for_shader(shader, "TRIS", data).draw(shader)
