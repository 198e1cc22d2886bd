"""Which of a character's objects count as its look: those that a render shows."""

from __future__ import annotations

from collections.abc import Collection

from bpy.types import Object

from ..engine.suggest import quote
from . import compat
from .measure import rendered_objects
from .rigs.followers import drawn_with
from .rigs.rest import actions_of
from .timing import scene_of


def shown_with(armature: Object) -> list[Object]:
    """If the whole character is put away in a collection, only its objects' own switches count."""
    things = [each for each in drawn_with(armature) if not _is_switched_off(each)]
    rendered = set(rendered_objects(scene_of(armature)))
    return [each for each in things if each in rendered] or things


def why_hidden(thing: Object, rendered: Collection[Object]) -> str:
    """Empty if it renders at some time. `rendered` is the scene's `rendered_objects`."""
    if _is_switched_off(thing):
        return "is disabled in renders" if thing.hide_render else "is invisible to the camera"
    if thing in rendered:
        return ""
    homes = [quote(each.name) for each in thing.users_collection]
    where = f"the collection {homes[0]}, which is" if homes else "a collection that is"
    return f"is in {where} excluded or disabled in renders"


def is_keyed(thing: Object, switch: str) -> bool:
    curves = (curve for action in actions_of(thing) for curve in compat.fcurves(action))
    return any(curve.data_path == switch for curve in curves)


def _is_switched_off(thing: Object) -> bool:
    """An object whose visibility is keyed is only off stage for now."""
    return (thing.hide_render and not is_keyed(thing, "hide_render")) or not thing.visible_camera
