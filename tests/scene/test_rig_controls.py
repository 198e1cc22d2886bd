"""Rigs with constraints: hand-made IK legs, and generated Rigify rigs."""

import numpy as np
import pytest
from body_plans import Piece
from evaluated import go_to, joints
from made_rigs import add_mesh, build, plain_biped, skin_of
from retargeting import assert_sits_on_four_legs, assert_sits_on_two_legs, play

from c4c_blender.engine.problems import InputError
from c4c_blender.scene.compat import fcurves
from c4c_blender.scene.rigs.files import load_rig_file
from c4c_blender.scene.rigs.reading import correct_part, read_rig

PARTS = ("leg", "shin", "foot", "arm", "forearm", "hand")
DEFORMING = {
    "human": ("thigh", "shin", "foot", "upper_arm", "forearm", "hand"),
    "wolf": ("thigh", "shin", "toe", "front_thigh", "front_shin", "front_foot"),
}


@pytest.fixture
def theirs(blender):
    """A plain rig, its bones by part, and an empty to aim constraints at."""
    made = plain_biped("unreal")
    armature, target = build(made), blender.data.objects.new("Target", None)
    blender.context.scene.collection.objects.link(target)
    target.location = (1, 1, 1)
    return armature, {key: armature.pose.bones[name] for key, name in made.names.items()}, target


def constrain(bone, kind, target):
    constraint = bone.constraints.new(kind)
    constraint.target = target
    return constraint


def drive(constraint, armature, bone, expression):
    bone["ik"] = 1.0
    driver = constraint.driver_add("influence").driver
    variable = driver.variables.new()
    variable.targets[0].id, variable.targets[0].data_path = armature, bone.path_from_id() + '["ik"]'
    driver.expression = expression


@pytest.mark.parametrize(
    ("key", "kind"),
    [
        ("shin.L", "IK"),
        ("toe.L", "IK"),  # its chain reaches up into the leg
        ("foot.R", "COPY_TRANSFORMS"),
        ("hips", "COPY_LOCATION"),
        ("head", "DAMPED_TRACK"),
        ("collar.L", "COPY_ROTATION"),
        ("hand.L", "CHILD_OF"),
    ],
)
def test_a_constraint_in_the_way_is_keyed_off_and_kept(blender, theirs, key, kind):
    armature, bones, target = theirs
    constraint = constrain(bones[key], kind, target)
    for _ in range(2):  # the second bake finds it at 0, and must key it all the same
        played = play(blender, armature, "sit_down")
        assert any(each.data_path.endswith(".influence") for each in fcurves(played.baked.action))
    assert_sits_on_two_legs(played)
    assert played.off_the_pose() < 1e-4
    assert bones[key].name in str(played.baked.warnings[0])
    assert list(bones[key].constraints) == [constraint]
    assert (constraint.mute, constraint.target) == (False, target)


def test_a_constraint_that_is_not_in_the_way_is_left_on(blender, theirs):
    armature, bones, target = theirs
    constraint = constrain(bones["toe.L"], "DAMPED_TRACK", target)
    assert play(blender, armature, "sit_down").baked.warnings == ()
    assert constraint.influence == 1


@pytest.mark.parametrize(("expression", "value"), [("var", 0), ("1 - var", 1), ("var == 1", 0)])
def test_a_switch_that_drives_ik_is_keyed(blender, theirs, expression, value):
    armature, bones, target = theirs
    drive(constrain(bones["shin.L"], "IK", target), armature, bones["hips"], expression)
    bones["hips"]["ik"] = 1.0 - value
    assert_sits_on_two_legs(play(blender, armature, "sit_down"))
    assert bones["hips"]["ik"] == value


def test_what_cannot_be_keyed_off_is_refused_before_anything_changes(blender, theirs):
    armature, bones, target = theirs
    constraint = constrain(bones["head"], "COPY_ROTATION", target)
    drive(constraint, armature, bones["hips"], "1")
    with pytest.raises(InputError, match="`Copy Rotation` on bone `head` would override"):
        play(blender, armature, "sit_down")
    bones["head"].constraints.remove(constraint)
    bones["hips"].driver_add("location", 2)
    with pytest.raises(InputError, match="a driver on the location of bone `pelvis`"):
        play(blender, armature, "sit_down")
    assert len(blender.data.actions) == 0


@pytest.fixture(scope="module")
def rigify_files(tmp_path_factory):
    """Generates each rig once, with a mesh, and saves it with its metarig."""
    import bpy

    paths = {}

    def generated(kind):
        if kind not in paths:
            bpy.ops.wm.read_homefile(use_empty=True)
            bpy.ops.preferences.addon_enable(module="rigify")
            getattr(bpy.ops.object, f"armature_{kind}_metarig_add")()
            bpy.ops.pose.rigify_generate()
            rig = bpy.data.objects["rig"]
            ends = {it: map(np.array, (it.head_local, it.tail_local)) for it in rig.data.bones}
            pieces = (
                Piece(it.name, None, *ends[it], it.length / 4) for it in ends if it.use_deform
            )
            add_mesh(rig, {piece.key: skin_of(piece) for piece in pieces})
            paths[kind] = tmp_path_factory.mktemp("rigify") / f"{kind}.blend"
            bpy.ops.wm.save_as_mainfile(filepath=str(paths[kind]), copy=True)
            bpy.ops.preferences.addon_disable(module="rigify")
        return paths[kind]

    return generated


def deforming(kind):
    names = zip(PARTS, DEFORMING[kind], strict=True)
    return {part + side: f"DEF-{name}{side}" for part, name in names for side in (".L", ".R")}


@pytest.mark.parametrize("kind", [pytest.param("human", marks=pytest.mark.every_version), "wolf"])
def test_rigify_moves_through_its_controls(blender, rigify_files, kind):
    rig = load_rig_file(rigify_files(kind))
    rig.pose.bones["chest"].rotation_quaternion = (0.9, 0.4, 0, 0)
    played = play(blender, rig, "sit_down", deforming(kind))
    (assert_sits_on_two_legs if kind == "human" else assert_sits_on_four_legs)(played)
    assert played.baked.warnings == ()
    paths = {curve.data_path for curve in fcurves(played.baked.action)}
    assert 'pose.bones["thigh_parent.L"]["IK_FK"]' in paths
    assert not any(prefix in path for path in paths for prefix in ("DEF-", "ORG-", "MCH-"))
    for move in ("groove", "wave_hello", "jump"):
        assert play(blender, rig, move, deforming(kind), step=5).off_the_pose() < 1e-3
    go_to(blender, 1)
    assert rig.pose.bones["thigh_parent.R"]["IK_FK"] == 1


def test_a_rigify_part_can_be_corrected_to_a_bone_that_deforms(blender, rigify_files):
    rig = load_rig_file(rigify_files("human"))
    correct_part(rig, "hand.R", ["DEF-hand.R"])
    assert play(blender, rig, "wave_hello", deforming("human"), step=5).off_the_pose() < 1e-3


@pytest.mark.parametrize("only_deforming", [True, False])
def test_rigify_exported_for_a_game_stays_in_one_piece(
    blender, rigify_files, tmp_path, only_deforming
):
    load_rig_file(rigify_files("human"))
    blender.data.objects.remove(blender.data.objects["metarig"])
    path = tmp_path / "game.glb"
    blender.ops.export_scene.gltf(
        filepath=str(path),
        export_def_bones=only_deforming,
        use_visible=True,
        export_animations=False,
    )
    blender.ops.wm.read_homefile(use_empty=True)
    armature = load_rig_file(path)
    played = play(blender, armature, "sit_down", deforming("human"))
    assert_sits_on_two_legs(played)
    assert read_rig(armature)[0].bone_map.parts["head"][-1] == "DEF-spine.006"
    at = joints(blender, armature, played.frames[[0, -1]], ["DEF-spine.006", "DEF-nose"])
    assert np.ptp(np.linalg.norm(at["DEF-nose"] - at["DEF-spine.006"], axis=1)) < 1e-4
