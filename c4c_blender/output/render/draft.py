"""Small pictures on twos, with no smoothing and no outlines, for timing a script."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from bpy.types import Scene

from ...scene.materials import is_outline
from ...scene.timing import scene_rate
from .tracing import changed, whole_picture

_LONGEST_SIDE = 640
_PICTURES_A_SECOND = 12  # at least
_HOLD = ContextVar("frames that a picture is held for", default=1)


def shown_for(scene: Scene, frames: Sequence[int]) -> Sequence[int]:
    """The frame whose picture each of these shows: its own, outside a draft."""
    start, hold = scene.frame_start, _HOLD.get()
    return [frame - (frame - start) % hold for frame in frames]


@contextmanager
def as_draft(scene: Scene) -> Iterator[None]:
    size = whole_picture(scene)
    share = min(_LONGEST_SIDE / max(size), 1)
    width, height = (max(2 * round(side * share / 2), 4) for side in size)  # even, for an MP4
    small = {"resolution_x": width, "resolution_y": height, "resolution_percentage": 100}
    with ExitStack() as stack:
        stack.enter_context(changed(scene.render, **small, use_compositing=False))
        if cycles := getattr(scene, "cycles", None):
            stack.enter_context(changed(cycles, samples=1))
        if scene.eevee:
            stack.enter_context(changed(scene.eevee, taa_render_samples=1))
        stack.callback(_HOLD.set, 1)
        _HOLD.set(max(round(scene_rate(scene)) // _PICTURES_A_SECOND, 1))
        for obj in scene.objects:  # outlines are half of all the triangles
            for each in filter(is_outline, obj.modifiers) if obj.is_editable else ():
                stack.enter_context(changed(each, show_render=False))
        yield
