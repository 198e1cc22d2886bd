"""Tears, blush and sweat, and the newer looks on faces that do not have them."""

from fractions import Fraction
from pathlib import Path

import bpy
import numpy as np
import pytest
from one_bake import bake

from c4c_blender.engine.body.face import Face, face_curves
from c4c_blender.engine.body.matching.shape_keys import match_shape_keys
from c4c_blender.engine.cast.characters import character_names, load_character, model_of
from c4c_blender.engine.cast.faces import draw_face
from c4c_blender.engine.cast.signs import on_skin
from c4c_blender.engine.language.channels import LOOKS
from c4c_blender.engine.language.library import find_move
from c4c_blender.engine.language.reading import read_move
from c4c_blender.engine.playback.mix import Cue, perform
from c4c_blender.engine.timeline.recipe_text import read_recipe, recipe_text
from c4c_blender.engine.timeline.recipes import MoodRecipe
from c4c_blender.scene.cast.building import build_character
from c4c_blender.timeline import edits
from c4c_blender.timeline.keying import apply
from c4c_blender.timeline.stored import entries_of

FIXTURES = Path(__file__).parents[1] / "fixtures"
BONES = {"tears": ("pool", "stream", "tear"), "blush": ("blush",), "sweat": ("sweat",)}
ALL_BONES = ("pool", "stream", "tear", "blush", "sweat", "tongue.out")
ARKIT = [
    *("jawOpen", "browInnerUp", "mouthRight"),
    *(
        name + side
        for side in ("Left", "Right")
        for name in (
            *("eyeBlink", "eyeWide", "eyeSquint", "eyeLookIn", "eyeLookOut", "noseSneer"),
            *("browDown", "browOuterUp", "cheekSquint", "mouthSmile", "mouthFrown", "mouthPress"),
            *("mouthStretch", "mouthUpperUp", "mouthDimple"),
        )
    ),
]
VRM = ["Blink", "A", "Joy", "Angry", "Sorrow", "Surprised"]


def cue(*lines):
    return Cue(read_move("when it starts\n" + "".join(f"  {line}\n" for line in lines)))


def points_on(armature, stems, frame):
    """Where Blender puts the vertices of the bones whose names start so."""
    bpy.context.scene.frame_set(frame)
    starts, found = tuple(f"face.{stem}." for stem in stems), []
    for child in armature.children:
        groups = {it.index for it in child.vertex_groups if f"{it.name}.".startswith(starts)}
        mesh = child.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        own = (v.index for v in child.data.vertices if any(g.group in groups for g in v.groups))
        found += [mesh.vertices[index].co[:] for index in own]
    return np.array(found)


@pytest.mark.parametrize("name", character_names())
def test_each_sign_is_inside_the_head_at_0_and_outside_it_at_1(blender, name):
    armature, character = build_character(name), load_character(name)
    lines = (f"set {sign} 1\n  wait 1 s\n  set {sign} 0" for sign in BONES)
    bake(armature, [cue("show the front view", "wait 1 s", *lines, "look crying 0", "wait 1 s")])
    skin, deep = character.head.field, -0.03 * character.eyes.radius
    for frame in (1, 110):
        assert skin(points_on(armature, ALL_BONES, frame)).max() < deep
    for second, (sign, stems) in enumerate(BONES.items(), start=1):
        frame = 24 * second + 12
        offsets = points_on(armature, stems[:2], frame) - character.eyes.centre
        under = on_skin(character, offsets, 0.0) - character.eyes.centre
        heights = np.linalg.norm(offsets, axis=1) - np.linalg.norm(under, axis=1)
        assert (heights > 0).mean() > 0.95, sign
        assert skin(points_on(armature, set(ALL_BONES) - set(stems), frame)).max() < deep, sign
    armature.data.pose_position = "REST"  # as a game file shows it before any clip
    assert skin(points_on(armature, ALL_BONES, 36)).max() < deep


@pytest.mark.parametrize(
    ("look", "stem"),
    [
        ("crying", "stream"),
        ("embarrassed", "blush"),
        ("scared", "sweat"),
        ("disgusted", "tongue.out"),
    ],
)
def test_a_look_brings_its_own_sign(blender, look, stem):
    armature = build_character("person")
    bake(armature, [cue(f"look {look}", "wait 1 s")])
    assert np.median(load_character("person").head.field(points_on(armature, [stem], 12))) > 0


def test_tears_run_down_and_a_loop_of_them_is_seamless(blender):
    armature = build_character("person")
    bake(armature, [cue("set tears 1", "forever:", "  wait 1 s")])
    drops = np.array([points_on(armature, ["tear.1.L"], n).mean(axis=0) for n in range(1, 26)])
    showing = drops[load_character("person").head.field(drops) > 0]
    assert len(showing) > 12 and (np.diff(showing[:, 2]) < 0).all()
    assert np.ptp(showing[:, 2]) > 0.1
    assert drops[0] == pytest.approx(drops[-1], abs=1e-4)


def test_an_actors_tears_do_not_depend_on_which_entries_were_baked_together(blender):
    armature = build_character("person")
    edits.add(armature, MoodRecipe(look="crying"), 1)
    edits.add(armature, MoodRecipe(look="sad"), 700)
    before = points_on(armature, ["tear"], 600)
    entries = entries_of(armature)
    late = [entry for entry in entries if entry.is_automatic and 400 < entry.start <= 600]
    assert apply(armature, entries, again=late).baked
    assert points_on(armature, ["tear"], 600) == pytest.approx(before, abs=1e-4)


def test_cry_cries():
    motion = perform([Cue(find_move("cry"))], 24)
    assert motion["look:crying"].mean() > 0.7


@pytest.mark.parametrize("name", character_names())
def test_a_face_is_light_and_never_scales_a_bone_to_nothing(name):
    face = draw_face(load_character(name))
    assert (
        sum(len(piece.mesh.triangles) for piece in (*face.plain, *face.outlined, *face.marks))
        <= 4600
    )
    assert min(it.poses.min() for it in face.controls if it.prop == "scale") > 0.1


def test_a_weak_look_lies_between_none_and_all():
    def lid(strength):
        curves = face_curves(model_of("person").face, perform([cue(f"look sleepy {strength}")], 24))
        return next(it.values[0, 1] for it in curves if it.name == "face.lid.upper.L")

    assert lid(0) == 0
    assert lid(0.5) == pytest.approx(lid(1) / 2, rel=0.02)


def keys_in(keys, *lines):
    face = Face(shapes=tuple(match_shape_keys("Head", keys)))
    curves = face_curves(face, perform([cue(*lines)], Fraction(24)))
    return {it.prop: round(it.values[0, 0], 3) for it in curves if it.values[0, 0]}


@pytest.mark.parametrize("keys", [ARKIT, VRM], ids=["ARKit", "VRM"])
def test_each_newer_look_is_a_different_face_on_a_users_rig(keys):
    faces = [keys_in(keys, f"look {look}") for look in LOOKS[7:]]
    assert all(faces)
    assert len({tuple(face.items()) for face in faces}) == len(faces)


def test_a_look_takes_its_own_key_or_its_parts_or_other_looks():
    assert keys_in([*VRM, "Disgust"], "look disgusted 0.5") == {"Disgust": 0.5}
    assert keys_in(ARKIT, "look disgusted")["noseSneerLeft"] == 1
    assert keys_in(ARKIT, "look suspicious")["eyeLookOutLeft"] == 1
    assert keys_in([*VRM, "Tears"], "look crying") == {
        "Sorrow": 1,
        "Blink": 1,
        "A": 0.7,
        "Tears": 1,
    }


@pytest.mark.every_version
def test_a_character_of_the_first_release_takes_the_newer_looks(blender):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "timelines" / "v1-shot.blend"))
    (armature,) = (each for each in bpy.data.objects if each.type == "ARMATURE")
    looks = ("normal", *LOOKS[7:])
    bake(armature, [cue("set blush 1", *(f"look {look}\n  wait 1 s" for look in looks))])
    faces = []
    for second in range(len(looks)):
        bpy.context.scene.frame_set(round((second + 0.5) * bpy.context.scene.render.fps))
        bones = (it for it in armature.pose.bones if it.name.startswith("face."))
        faces.append(np.array([it.matrix_basis for it in bones]))
    assert min(np.abs(a - b).max() for n, a in enumerate(faces) for b in faces[:n]) > 0.02


def test_a_mood_from_before_strengths_is_read_and_stored_unchanged():
    text = (FIXTURES / "timelines" / "v2-mood.json").read_text().strip()
    assert read_recipe(text) == MoodRecipe(look="sad", strength=1.0)
    assert recipe_text(read_recipe(text)) == text
    weak = MoodRecipe(look="sad", strength=0.5)
    assert read_recipe(recipe_text(weak)) == weak
