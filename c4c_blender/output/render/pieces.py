"""Splits a frame into the pieces to trace. It looks at that frame alone, so that a chunk of a shot
gets the same pixels as the whole shot.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bpy.types import Object

from .shortcuts import Shortcuts, is_overlay
from .tracing import Box
from .views import FrameView, Sighting, key_of

# Pixels traced round a patch, so that edges which cross into it are smoothed alike. The few that
# still differ count for more in a small picture, and a tiny one is as quick to trace whole.
_CONTEXT, _SMALL_CONTEXT = 3, 12
_SMALL, _TINY = 500_000, 50_000
_WORTH_IT = 0.9  # of the picture
# Each call to the renderer deforms every mover again. This is that time, in pixels traced.
_CALL_COST, _CALL_COST_PER_VERTEX = 12_000, 2


@dataclass(frozen=True, slots=True)
class FramePiece:
    """Something to trace. Two pieces with one key have the same pixels."""

    key: str
    box: Box | None = None  # None is the whole picture
    without: tuple[Object, ...] = ()  # the objects to leave out


@dataclass(frozen=True)
class _Region:
    box: Box
    states: tuple[bytes, ...]


def pieces_of(
    shortcuts: Shortcuts | None, view: FrameView | None, frame: int
) -> tuple[FramePiece, ...]:
    """A whole picture, then the patches to lay over it."""
    if shortcuts is None or view is None or any(map(is_overlay, view.unmeasured)):
        return (FramePiece(f"frame {frame}"),)
    whole, camera = view.whole, view.to_clip.tobytes()
    hung = [each for each in view.movers if is_overlay(each.obj)]
    actors = [each for each in view.movers if not is_overlay(each.obj)]
    setting = key_of(camera, *_names(view.still), *(_region(e).states[0] for e in hung)).encode()
    call = _CALL_COST + _CALL_COST_PER_VERTEX * sum(each.vertices for each in actors)
    patches = [_region(each) for each in actors if each.box.area or not shortcuts.local]
    groups = _grouped(patches, call, whole)
    traced = sum(traced_box(group.box, whole).area for group in groups)
    veiled = any(each.box.area > _WORTH_IT * whole.area for each in hung)
    worth_it = whole.area >= _TINY and traced <= _WORTH_IT * whole.area and not veiled
    if not (shortcuts.local and worth_it) or view.camera in shortcuts.moving_cameras:
        return (FramePiece(key_of(setting, b"whole", *(p.states[0] for p in patches))),)
    scenery = _names(obj for obj in view.still if not is_overlay(obj))
    captions = map(_region, (*hung, *(view.sight(obj) for obj in view.still if is_overlay(obj))))
    under = tuple(each.obj for each in actors)
    return (
        FramePiece(key_of(camera, b"backdrop", *scenery), without=shortcuts.in_front),
        *(FramePiece(key_of(setting, *c.states), c.box, under) for c in captions if c.box.area),
        *(FramePiece(key_of(setting, *group.states), group.box) for group in groups),
    )


def _names(objects: Iterable[Object]) -> list[bytes]:
    return [obj.name_full.encode() for obj in objects]


def _region(sighting: Sighting) -> _Region:
    return _Region(sighting.box, (sighting.obj.name_full.encode() + sighting.shape,))


def traced_box(box: Box, whole: Box) -> Box:
    return box.grown(_SMALL_CONTEXT if whole.area < _SMALL else _CONTEXT).within(whole)


def _grouped(patches: Sequence[_Region], call: int, whole: Box) -> list[_Region]:
    """Joins patches that overlap, and those whose gap takes less time to trace than a call."""

    def belong_together(one: Box, other: Box) -> bool:
        one, other = traced_box(one, whole), traced_box(other, whole)
        return one.within(other).area > 0 or one.joined(other).area < one.area + other.area + call

    groups: list[_Region] = []
    for patch in patches:
        while near := [group for group in groups if belong_together(group.box, patch.box)]:
            groups.remove(near[0])
            patch = _Region(near[0].box.joined(patch.box), near[0].states + patch.states)
        groups.append(patch)
    return groups
