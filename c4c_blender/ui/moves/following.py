"""Re-bakes a character once the user has let go of its strips in the NLA editor."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import bpy
from bpy.types import Action, NlaStrip, Object

from ...engine.problems import InputError
from .. import state
from ..base import cannot_bake
from ..lazy import core
from ..typed import Context, current_context, custom

_QUIET = 0.3  # seconds with no change: dragging a number is not a modal operator


@dataclass
class _Pending:
    armatures: set[int] = field(default_factory=set)  # by session_uid, which outlasts an undo
    undone: bool = False


_pending = _Pending()


def watch(armature: Object) -> None:
    """For every update of an armature, so it reads no strips."""
    if custom(armature, "c4c_layout") and not cannot_bake(armature):
        _pending.armatures.add(armature.session_uid)
        _wait()


def pass_over() -> None:
    """An undo may stop between a drag and its bake, and baking again would block the next."""
    _pending.undone = True
    _wait()


def follow() -> float | None:
    context = current_context()
    is_running: Any = bpy.app.is_job_running  # the stubs say that nothing is returned
    if any(each.modal_operators for each in context.window_manager.windows) or is_running("RENDER"):
        return _QUIET
    wanted = () if _pending.undone else _pending.armatures
    for armature in [obj for obj in context.scene.objects if obj.session_uid in wanted]:
        try:
            _rebake(context, armature)
        except InputError as error:
            state.notify(error.problems)
    _pending.armatures, _pending.undone = set(), False
    return None


def cancel() -> None:
    _pending.armatures, _pending.undone = set(), False
    if bpy.app.timers.is_registered(follow):
        bpy.app.timers.unregister(follow)


def _wait() -> None:
    if bpy.app.timers.is_registered(follow):
        bpy.app.timers.unregister(follow)
    bpy.app.timers.register(follow, first_interval=_QUIET)


def _rebake(context: Context, armature: Object) -> None:
    tweaking = armature.animation_data and armature.animation_data.use_tweak_mode
    # The strips in a meta strip would be taken for deleted.
    grouped = any(strip.type == "META" for _, strip in _strips(armature))
    if tweaking or grouped or armature.mode == "EDIT":
        return
    if deleted := _left_active(armature):
        change = partial(core.edits.remove, action=deleted)
    elif core.was_rearranged(armature):
        entry = state.selected(context) if armature == state.armature_of(context) else None
        change = partial(core.edits.select, action=entry.action if entry else None)
    else:
        return
    selected = {place for place, strip in _strips(armature) if strip.select}
    outcome = state.edit(context.scene, armature, change)
    for place, strip in _strips(armature):
        strip.select = place in selected
    state.notify(outcome.warnings)
    # Without a step of its own, an undo would put the strips back and leave the new keys.
    bpy.ops.ed.undo_push(message="Follow NLA Edit")


def _strips(armature: Object) -> Iterator[tuple[object, NlaStrip]]:
    """Each with what outlasts a bake, which lays strips anew and numbers a copy's action."""
    for track in armature.animation_data.nla_tracks if armature.animation_data else ():
        for strip in track.strips:
            name = (strip.action or strip).name
            yield (round(strip.frame_start), name.rstrip(".0123456789")), strip


def _left_active(armature: Object) -> Action | None:
    """The action of a deleted strip, if it goes on playing as the active one."""
    action = state.action_of(armature)
    if (
        action is None
        or not custom(action, "c4c_recipe")
        or action.users > 1 + action.use_fake_user
    ):
        return None
    is_copy = any(each.action == action and each.duplicate for each in core.entries_of(armature))
    return None if is_copy else action
