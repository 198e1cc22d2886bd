"""Hold This and Put Down, on the user's own objects."""

import bpy
import numpy as np
import pytest


def character(body="person"):
    bpy.ops.c4c.add_character(body=body)
    return bpy.context.object


def stick(length=0.5):
    bpy.ops.mesh.primitive_cylinder_add(radius=0.02, depth=length, location=(2, 1, length / 2))
    return bpy.context.object


def select(*objects):
    for obj in bpy.context.scene.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[-1]


def from_bone(obj, armature, bone, frame):
    """From the nearest point of the stick's axis."""
    bpy.context.scene.frame_set(frame)
    place = np.array(
        obj.matrix_world.inverted() @ armature.matrix_world @ armature.pose.bones[bone].tail
    )
    return np.hypot(np.hypot(*place[:2]), max(abs(place[2]) - 0.25, 0))


@pytest.mark.every_version
@pytest.mark.parametrize(("body", "bone"), [("person", "hand.R"), ("dog", "face.mouth")])
def test_it_is_held_from_the_playhead_through_a_walk_and_put_down(body, bone):
    armature, obj, scene = character(body), stick(), bpy.context.scene
    select(armature, obj)
    scene.frame_set(10)
    bpy.ops.c4c.hold_this()
    scene.frame_set(20)
    bpy.ops.c4c.add_walk(to=(-2, 0))
    assert all(from_bone(obj, armature, bone, frame) < 0.13 for frame in (12, 40, 60, 150))
    bpy.ops.c4c.put_down(at=(-2.5, 0, 0))
    scene.frame_set(1)
    assert obj.matrix_world.translation[:] == pytest.approx((2, 1, 0.25), abs=1e-4)
    scene.frame_set(200)
    assert obj.matrix_world.translation[:] == pytest.approx((-2.5, 0, 0.02), abs=0.01)


def test_a_fixed_one_swings_with_a_move_and_is_exported_with_it(tmp_path):
    armature, obj = character(), stick()
    obj.name = "Baton"
    select(obj, armature)
    bpy.ops.c4c.bake_move(move="slash")
    bpy.ops.c4c.hold_this(fixed=True)
    assert all(from_bone(obj, armature, "hand.R", frame) < 0.1 for frame in range(1, 30, 4))
    bpy.ops.c4c.export_clips(filepath=str(tmp_path / "hero.glb"))
    assert b'"Baton"' in (tmp_path / "hero.glb").read_bytes()


def test_what_cannot_be_held_is_refused_and_stays_as_it_is():
    armature, obj = character(), stick(9.0)
    select(armature)
    with pytest.raises(RuntimeError, match="no object is selected"):
        bpy.ops.c4c.hold_this()
    with pytest.raises(RuntimeError, match="too large to hold"):
        bpy.ops.c4c.hold_this(prop=obj.name)
    with pytest.raises(RuntimeError, match="holds nothing"):
        bpy.ops.c4c.put_down()
    assert obj.parent is None and not obj.keys() and armature.animation_data is None
