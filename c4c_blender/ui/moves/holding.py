"""Hold This, and Put Down."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty, StringProperty
from bpy.types import Object

from ...engine.problems import Problem, refuse
from .. import state
from ..base import CharacterOperator, Operator
from ..lazy import outputs
from ..props import argument, as_typed
from ..typed import Context

if TYPE_CHECKING:
    from ...timeline.keying import Outcome

_HANDS = (("R", "Right", "The character's own right"), ("L", "Left", "The character's own left"))


def _selection(context: Context) -> tuple[Object | None, Object | None]:
    """The character and the other object, whichever of them is active."""
    objects = context.view_layer.objects
    chosen = [each for each in (objects.active, *objects.selected) if each]
    cast = [state.armature_for(each) for each in chosen]
    others = (obj for obj, owner in zip(chosen, cast, strict=True) if owner is None)
    return next(filter(None, cast), None), next(others, None)


class C4C_OT_hold_this(Operator):
    bl_idname = "c4c.hold_this"
    bl_label = "Hold This"
    bl_description = (
        "From the current frame, the selected character holds the other selected object.\n"
        "An animal carries it in its mouth"
    )

    prop: argument(StringProperty, "Object", "By default the selected one", options={"HIDDEN"})  # type: ignore[valid-type]
    hand: argument(EnumProperty, "Hand", "The hand that takes it", items=_HANDS)  # type: ignore[valid-type]
    fixed: argument(  # type: ignore[valid-type]
        BoolProperty,
        "Fix to the Bone",
        "Parent it to the hand for good, as a game's sword is, and leave the arm to the moves",
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if _selection(context)[0] else "Select a character, and the object for it to hold"

    def run(self, context: Context) -> list[Problem]:
        scene, (armature, obj) = context.scene, _selection(context)
        obj = scene.objects.get(self.prop) if self.prop else obj
        if armature is None or obj is None:
            says = f"there is no object `{self.prop}`" if self.prop else "no object is selected"
            raise refuse("no-object", says, "select the object, then Shift-click the character")

        def change(holder: Object) -> Outcome:
            if self.fixed:
                return outputs.fix_to_hand(holder, obj, self.hand)
            return outputs.hold(scene, holder, obj, self.hand, scene.frame_current)

        context.view_layer.update()
        context.view_layer.objects.active = armature
        return state.run(context, change).warnings


class C4C_OT_put_down(CharacterOperator):
    bl_idname = "c4c.put_down"
    bl_label = "Put Down"
    bl_description = "From the current frame, set what the character holds on the 3D cursor"

    at: argument(FloatVectorProperty, "Spot", "By default the 3D cursor's", size=3)  # type: ignore[valid-type]

    def run(self, context: Context) -> list[Problem]:
        scene = context.scene
        given = self.at if self.properties.is_property_set("at") else scene.cursor.location
        x, y, z = map(as_typed, given[:])
        frame = scene.frame_current
        return state.run(context, lambda it: outputs.put_down(scene, it, (x, y, z), frame)).warnings
