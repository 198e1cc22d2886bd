"""The Rig panel's chains, and their colours in the viewport."""

from random import Random

import body_plans
import bpy
import made_rigs
import numpy as np
import pytest
from drawn import sidebar
from sidebar import bake_at, baked, contents, set_widget, settle, skeleton

import c4c_blender
from c4c_blender.engine.body.chains import chains_of
from c4c_blender.engine.body.diagram import colour_of
from c4c_blender.scene.compat import select_bone
from c4c_blender.scene.rigs.reading import bone_map_of, has_stored_map
from c4c_blender.ui.character import overlay, rig
from c4c_blender.ui.widgets import made_to_measure

pytestmark = pytest.mark.every_version
FRONT = np.array([[0.4, 0, 0, 0], [0, 0, 0.4, 0], [0, 0.1, 0, 0], [0, 0, 0, 1]])


def chain(armature, label):
    return next(it for it in chains_of(bone_map_of(armature), spare=True) if it.label == label)


def select(armature, names, mode="POSE"):
    bpy.ops.object.mode_set(mode=mode)
    for bone in armature.data.edit_bones:
        bone.select = bone.name in names
    for bone in armature.pose.bones if mode == "POSE" else ():
        select_bone(bone, bone.name in names)


def selected():
    return {bone.name for bone in bpy.context.selected_pose_bones or bpy.context.selected_bones}


@pytest.mark.parametrize("mode", ["POSE", "EDIT"])
def test_a_chain_is_cleared_and_set_again_from_selected_bones(ops, mode):
    made = next(
        made
        for made in (made_rigs.seeded(body_plans.biped, seed, skinned=True) for seed in range(99))
        if made.plan.pieces["foot.L"].parent == "root"
    )
    armature = made_rigs.build(made)
    bake_at(1, "walk")
    walking, leg = skeleton(armature, [5, 11]), chain(armature, "left leg")
    ops.clear_chain(chain="left leg")
    assert "Left leg" in sidebar() and not chain(armature, "left leg").bones
    assert not np.allclose(skeleton(armature, [5, 11]), walking, rtol=1e-4)
    assert not ops.set_chain.poll()

    select(armature, leg.bones, mode)
    assert "Left leg" in sidebar()
    ops.set_chain(chain="left leg")
    assert (chain(armature, "left leg"), bpy.context.mode, selected()) == (
        leg,
        "POSE",
        {*leg.bones},
    )
    assert skeleton(armature, [5, 11]) == pytest.approx(walking, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("mode", ["OBJECT", "POSE", "EDIT"])
def test_a_chain_selects_its_bones(ops, mode):
    made = made_rigs.plain_biped()
    armature = made_rigs.build(made, connect=True)
    bpy.ops.object.mode_set(mode=mode)
    if mode == "OBJECT":
        bpy.context.view_layer.objects.active = armature.children[0]
    for label in ("left arm", "spine"):
        ops.select_chain(chain=label)
        assert selected() == set(chain(armature, label).bones)
    assert (armature.mode, has_stored_map(armature)) == (mode.replace("OBJECT", "POSE"), False)


def test_a_refused_correction_changes_nothing(ops):
    armature = baked((1, "nod"))
    for mode in ("POSE", "EDIT"):
        select(armature, ["arm.L", "arm.R"], mode)
        before = contents(), bone_map_of(armature)
        for label, words in (
            ("left wnig", "did you mean `left wing`"),
            ("root", "more than one root"),
        ):
            with pytest.raises(RuntimeError, match=words):
                ops.set_chain(chain=label)
        assert (contents(), bone_map_of(armature)) == before


def test_one_part_still_takes_the_selected_bones(ops):
    armature = baked()
    select(armature, ["hand.L", "forearm.L"])
    ops.use_selected_bones(part="tail")
    assert bone_map_of(armature).parts["tail"] == ("forearm.L", "hand.L")


def test_legs_travel_and_knees_are_set_in_the_panel():
    armature = baked((1, "nod"), body="dog")
    assert "Left front leg" in sidebar() and "Travels" not in sidebar()
    set_widget(lambda: rig.knee_widget(chain(armature, "left hind leg")), "back")
    assert bone_map_of(armature).knees["shin.L"] == "back"
    set_widget(lambda: made_to_measure("legs", rig._legs_property), 8)
    assert "Legs 8" in sidebar() and "Right leg 3" in sidebar()
    set_widget(lambda: made_to_measure("legs", rig._legs_property), 0)
    assert "Travels hover" in sidebar()
    set_widget(lambda: made_to_measure("travel", rig._travel_property), "swim")
    assert (bone_map_of(armature).legs, bone_map_of(armature).travel) == (0, "swim")


def test_doubts_are_shown_with_their_fix_until_the_user_decides(ops):
    made = made_rigs.plain_biped()
    for piece in list(made.plan.pieces.values()):
        if piece.key.startswith(("arm.", "forearm.", "hand.", "finger")):
            parent = "hips" if piece.key.startswith("arm.") else f"extra {piece.parent}"
            ends = (end - (0, -0.1, 0.3) for end in (piece.head, piece.tail))
            made.plan.add(f"extra {piece.key}", parent, *ends, piece.girth)
    armature = made_rigs.build(made_rigs.make(made.plan, Random(0), transformed=False))
    doubts = bone_map_of(armature).doubts
    assert doubts and all(it.says[1:] in sidebar() and it.fix in sidebar() for it in doubts)
    ops.clear_chain(chain="left wing")
    assert not any(it.fix in sidebar() for it in doubts)


def test_a_sunk_rig_is_doubted_until_it_is_lifted():
    made = made_rigs.plain_biped()
    for piece in made.plan.pieces.values():
        piece.head[2], piece.tail[2] = piece.head[2] - 1, piece.tail[2] - 1
    armature = made_rigs.build(
        made_rigs.make(made.plan, Random(0), skinned=False, transformed=False)
    )
    assert "sunk into the floor" in sidebar()
    armature.location.z = 1
    bpy.context.view_layer.update()
    assert "sunk into the floor" not in sidebar()


def test_the_overlay_follows_the_pose_and_changes_nothing():
    armature = baked((1, "cheer"))
    colour, before = colour_of(chain(armature, "left arm")), contents()
    assert overlay.shapes(armature, FRONT, (200, 200)) is None
    settle()
    for frame, mode in ((1, "OBJECT"), (15, "POSE"), (15, "EDIT"), (1, "OBJECT")):
        bpy.context.scene.frame_set(frame)
        bpy.ops.object.mode_set(mode=mode)
        sidebar()
        corners, colours = overlay.shapes(armature, FRONT, (200, 200))
        bones = armature.data.edit_bones if mode == "EDIT" else armature.pose.bones
        wrist = 100 + 40 * np.array(bones["hand.L"].head.xz)
        arm = corners[(colours == colour).all(axis=1)].reshape(-1, 2)
        assert np.linalg.norm(arm - wrist, axis=1).min() < 0.01
    assert contents() == before
    assert not len(overlay.shapes(armature, FRONT * -1, (200, 200))[0])  # behind the eye

    for names in ([], ["hand.L"]):
        select(armature, names, "EDIT")
        rims = overlay.shapes(armature, FRONT, (200, 200))[1]
        assert (rims == 1).all(axis=1).any() == bool(names)
    armature.data.edit_bones.remove(armature.data.edit_bones["hand.L"])
    assert overlay.shapes(armature, FRONT, (200, 200)) is None


def test_the_overlay_goes_with_the_add_on():
    baked()
    set_widget(lambda: made_to_measure("overlay", rig._overlay_property), True)
    assert "Show Chains True" in sidebar()
    overlay._draw()  # there is no view to draw in
    c4c_blender.unregister()
    c4c_blender.register()
    assert not overlay.is_shown()
