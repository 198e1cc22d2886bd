"""Traces one piece of a frame."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from bpy.types import Object, Scene

from ..pictures import Picture
from .pieces import traced_box
from .tracing import Box, trace, whole_picture


def go_to_frame(scene: Scene, frame: int) -> None:
    if scene.frame_current != frame or scene.frame_subframe:
        scene.frame_set(frame)


def trace_piece(
    scene: Scene, scratch: Path, frame: int, box: Box | None, without: Iterable[Object] = ()
) -> Picture:
    go_to_frame(scene, frame)
    if box is None:
        return trace(scene, scratch, without=without)
    around = traced_box(box, whole_picture(scene))
    return box.of(trace(scene, scratch, around, without), (around.left, around.bottom))
