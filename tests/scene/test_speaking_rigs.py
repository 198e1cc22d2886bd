"""Speech on other people's rigs: their shape keys, their jaws, and a warning for neither."""

from random import Random

import bpy
import numpy as np
import pytest
from evaluated import go_to
from filmed import generated_by_rigify
from made_rigs import build, make, plain_biped
from mouths import diction_of, each_shape_in_turn, line_of
from output.exporting import add_shape, gltf_tree
from scenes import build as build_cartoon

import c4c_blender
from c4c_blender.engine.body.face import mute_warning, speaks_with
from c4c_blender.engine.speech.diction import Word
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.compat import fcurves
from c4c_blender.scene.rigs.files import load_rig_file
from c4c_blender.scene.rigs.reading import read_rig
from c4c_blender.timeline import edits

pytestmark = pytest.mark.usefixtures("blender")

ARKIT = (
    *("jawOpen", "mouthClose", "mouthFunnel", "mouthPucker", "mouthPressLeft", "mouthPressRight"),
    *("mouthRollLower", "mouthLowerDownLeft", "mouthStretchLeft", "mouthFrownLeft", "browInnerUp"),
    *("eyeBlinkLeft", "eyeBlinkRight"),
)
OCULUS = ("sil", "PP", "FF", "SS", "nn", "aa", "E", "I", "O", "U")
# The keys, and the one that each of A to H moves most.
STYLES = {
    "VRM 0": ("A I U E O Blink", "- I E A O U I A"),
    "VRM 1": ("aa ih ou ee oh", "- ih ee aa oh ou ih aa"),
    "VRM of VRoid": (
        " ".join(f"Face.M_F00_000_00_Fcl_MTH_{it}" for it in (*"AIUEO", "Close", "Angry")),
        "_Close _I _E _A _O _U _I _A",
    ),
    "ARKit": (" ".join(ARKIT), "PressLeft DownLeft Open Open Funnel Pucker RollLower Open"),
    "ARKit with prefixes": (
        "blendShape1.jawOpen blendShape1.mouthFunnel blendShape1.mouthPucker mouthPress_L",
        "Press_L Open Open Open Funnel Pucker Open Open",
    ),
    "Oculus": (
        "mouthOpen " + " ".join((*ARKIT, *(f"viseme_{it}" for it in OCULUS))),
        "_PP _SS _E _aa _O _U _FF _nn",
    ),
    "Oculus of VRChat": (
        " ".join(f"vrc.v_{it}" for it in ("pp", "ff", "ss", "nn", "aa", "e", "ih", "oh", "ou")),
        "_pp _ss _e _aa _oh _ou _ff _nn",
    ),
    "Rhubarb": (" ".join(f"mouth_{it}" for it in "ABCDEFGHX"), "_A _B _C _D _E _F _G _H"),
    "Preston Blair": ("MBP etc E AI O U FV L rest", "MBP etc E AI O U FV L"),
    "Character Creator": (
        "V_Open V_Explosive V_Dental_Lip V_Tight_O V_Tight V_Affricate V_Tongue_up",
        "Explosive Affricate Open Open Tight_O Tight_O Dental_Lip Tongue_up",
    ),
}


def with_keys(names):
    armature = build(plain_biped())
    for name in names:
        add_shape(armature.children[0], name, 0.01)
    return armature, armature.children[0].data.shape_keys.key_blocks[1:]


def values_at(frame, keys):
    go_to(bpy, frame)
    return {key.name: key.value for key in keys if key.value > 1e-4}


@pytest.mark.parametrize("style", STYLES)
def test_each_convention_of_shape_keys_takes_the_shapes(style):
    names, strongest = (it.split() for it in STYLES[style])
    armature, keys = with_keys(names)
    assert style.startswith(speaks_with(read_rig(armature)[0]).removesuffix(" shape keys"))
    frames = each_shape_in_turn(armature)
    for shape, wanted in zip("ABCDEFGHX", (*strongest, "-"), strict=True):
        shown = values_at(frames[shape], (it for it in keys if "link" not in it.name))
        assert max(shown, key=shown.get, default="-").endswith(wanted), (shape, shown)
        assert "mouthOpen" not in shown


def test_one_key_opens_by_the_shape_and_teeth_keep_up_with_the_lips():
    armature, keys = with_keys(["MouthOpen"])
    assert speaks_with(read_rig(armature)[0]) == "the shape key `MouthOpen`"
    frames = each_shape_in_turn(armature)
    opened = [values_at(frames[shape], keys).get("MouthOpen", 0) for shape in "ABCD"]
    assert opened == sorted(set(opened)) and (opened[0], opened[-1]) == (0, 1)

    armature, keys = with_keys(ARKIT)
    teeth = bpy.data.objects.new("Teeth", armature.children[0].data.copy())
    bpy.context.scene.collection.objects.link(teeth)
    teeth.shape_key_clear()
    teeth.parent, teeth.modifiers.new("Armature", "ARMATURE").object = armature, armature
    jaw = add_shape(teeth, "jawOpen", 0.01)
    for frame in each_shape_in_turn(armature).values():
        assert values_at(frame, [jaw]).get("jawOpen") == values_at(frame, keys).get("jawOpen")


@pytest.mark.parametrize(("names", "opens"), [(ARKIT, "jawOpen"), ("AIUEO", "A")])
def test_a_closure_shuts_a_jaw_that_the_mood_holds_open(names, opens):
    armature, keys = with_keys(names)
    frames = each_shape_in_turn(armature, "crying")
    assert values_at(frames["X"], keys)[opens] >= 0.5
    shut = values_at(frames["A"], keys)
    assert shut.get(opens, 0) == shut.get("mouthClose", 0) < 0.06


@pytest.mark.parametrize("brow", ["browInnerUp", "Fcl_BRW_Surprised"])
def test_brow_keys_lift_on_a_stressed_word_and_a_game_file_has_them(brow, tmp_path):
    armature, keys = with_keys([*"AIUEO", brow])
    diction = diction_of(("F", 2.0), words=(Word(0.9, 1.3, 0, 5, 1.0, 1.0),))
    edits.add(armature, line_of(diction), 1)
    assert [values_at(frame, keys).get(brow, 0) > 0.25 for frame in (10, 25, 45)] == [0, 1, 0]
    c4c_blender.export(armature, tmp_path / "a.glb")
    (clip,) = gltf_tree(tmp_path / "a.glb")["animations"]
    assert "weights" in {channel["target"]["path"] for channel in clip["channels"]}


def with_a_jaw(seed):
    plan = plain_biped().plan
    head = plan.pieces["head"].head
    plan.add("jaw", "head", np.add(head, (0, -0.01, 0.03)), np.add(head, (0, -0.1, 0.01)), 0.01)
    return make(plan, Random(seed), "mixamo", stray_tails=seed % 2)


def assert_its_jaw_drops(armature, name):
    rig = read_rig(armature)[0]
    assert speaks_with(rig) == f"the jaw bone `{name}`"
    bone, (*_, head) = armature.pose.bones[name], rig.bone_map.parts["head"]
    head = bone.parent.name if bone.parent.name in rig.bone_map.parts["head"] else head
    ahead = np.array(bone.bone.head_local) + rig.to_rest[:3, :3] @ (0, -rig.height, 0)
    drops = {}
    for shape, frame in each_shape_in_turn(armature).items():
        go_to(bpy, frame)
        moves = (
            it.matrix @ it.bone.matrix_local.inverted() for it in (bone, armature.pose.bones[head])
        )
        jaw, skull = map(np.array, moves)
        way = (np.linalg.solve(skull, jaw) @ (*ahead, 1))[:3] - ahead
        left, _, up = np.linalg.solve(rig.to_rest[:3, :3], way) / rig.height
        drops[shape] = -up
        assert abs(left) < 1e-3
    assert abs(drops["A"]) < 1e-3 and abs(drops["X"]) < 1e-3
    assert 0.03 < drops["B"] < drops["C"] < drops["D"] < 0.5


@pytest.mark.parametrize("seed", range(5))
def test_a_jaw_drops_whatever_its_axes(seed):
    assert_its_jaw_drops(build(with_a_jaw(seed)), "mixamorig:Jaw")


@pytest.mark.parametrize(
    ("file", "jaw"),
    [
        ("dog", "Chin"),
        ("eagle", "mouth_lower"),
        ("shark", "mouth_base"),
        ("snake", "mouth_extension"),
    ],
)
def test_the_jaws_of_other_peoples_animals_drop(shared, file, jaw):
    assert_its_jaw_drops(load_rig_file(shared / "rigs" / f"m2m_{file}.glb"), jaw)


@pytest.mark.parametrize(("body", "found"), [("person", ""), ("dog", ""), ("bird", "face.jaw")])
def test_a_mouth_that_is_drawn_on_the_head_is_no_jaw(tmp_path, body, found):
    c4c_blender.bake(ours := build_character(body), "nod")
    c4c_blender.export(ours, tmp_path / "a.glb")
    rig = read_rig(load_rig_file(tmp_path / "a.glb"))[0]
    assert speaks_with(rig) == (found and f"the jaw bone `{found}`")


def test_rigifys_jaw_drops():
    assert_its_jaw_drops(generated_by_rigify("human"), "jaw_master")


def test_a_plain_move_leaves_a_jaw_alone_and_a_driven_one_is_not_counted_on():
    armature = build(with_a_jaw(0))
    assert not [it for it in fcurves(c4c_blender.bake(armature, "talk")) if "Jaw" in it.data_path]
    armature.pose.bones["mixamorig:Jaw"].driver_add("rotation_euler", 0)
    assert mute_warning(read_rig(armature)[0], "Ann").code == "no-mouth"


def test_only_a_rig_with_lines_and_no_mouth_is_warned_of(c4c, tmp_path):
    build(plain_biped())
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "own.blend"), copy=True)
    script = "Cast: Ann (own.blend), Bo (own.blend), Cy\nAnn: One.\nAnn: Two.\nBo: (off) Hi\nCy: Oh"
    (found,) = (it for it in build_cartoon(tmp_path, script).warnings if it.code == "no-mouth")
    assert "`Ann`" in found.says and "jaw" in found.fix
    assert "Speaks with: nothing" in c4c("rig", tmp_path / "own.blend").stderr
