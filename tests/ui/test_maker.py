"""The Character panel changes a character in place."""

import json
import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
from drawn import sidebar
from sidebar import baked, contents, edit_a_key, listed, set_widget, skeleton

from c4c_blender.api.cartoons import CartoonSettings, import_cartoon
from c4c_blender.engine.cast.characters import character_names, model_of
from c4c_blender.engine.cast.describing.reading import asked_for
from c4c_blender.engine.cast.describing.wording import in_words
from c4c_blender.engine.cast.wardrobe import SPOTS, garments_for
from c4c_blender.scene.cast.described import description_of
from c4c_blender.scene.cast.record import colours_of
from c4c_blender.scene.rigs.reading import bone_map_of, forget_bone_map
from c4c_blender.timeline.stored import entries_of
from c4c_blender.ui.character import fields, pictures

FIXTURES = Path(__file__).parents[1] / "fixtures"
GHOST = FIXTURES / "characters" / "ghost-v1.json"
KINDS = ("objects", "meshes", "armatures", "materials", "actions")


def words(armature):
    return in_words(description_of(armature))


def counts():
    return [len(getattr(bpy.data, kind)) for kind in KINDS]


def points(mesh):
    evaluated = mesh.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([vertex.co for vertex in evaluated.data.vertices])


def activate(obj):
    bpy.context.view_layer.objects.active = obj
    return obj


def cartoon(tmp_path, text, into=None):
    (tmp_path / "s.txt").write_text(text)
    built = import_cartoon(tmp_path / "s.txt", CartoonSettings(fps=8), into)
    bpy.context.window.scene = built.scene
    return built


@pytest.mark.every_version
@pytest.mark.parametrize("text", ["girl, ponytail, red coat", "dog", "monster"])
def test_a_changed_character_is_as_one_that_was_made_so(ops, text):
    fresh = baked((1, "sit_down"), body=text)
    bpy.context.scene.frame_set(15)
    wanted, made = [points(each) for each in fresh.children], counts()
    bpy.ops.wm.read_homefile(use_empty=True)
    armature = baked((1, "sit_down"), body="grandma, top hat")
    armature.name, armature.location, before = "Mine", (1, 2, 0), listed()
    ops.change_character(words=text, afresh=True)
    bpy.context.scene.frame_set(15)
    assert (armature.name, armature.location[:], listed()) == ("Mine", (1, 2, 0), before)
    for mesh, theirs in zip(armature.children, wanted, strict=True):
        assert points(mesh) == pytest.approx(theirs, abs=1e-4)
    assert counts() == made
    bones = {bone.name for bone in model_of(asked_for(text).description).skeleton.bones}
    assert set(armature.data.bones.keys()) == bones


def test_the_users_bones_objects_constraints_and_modifiers_stay(ops):
    armature = baked((1, "nod"), body="woman, ponytail")
    bpy.ops.object.mode_set(mode="EDIT")
    bone, head = armature.data.edit_bones.new("halo"), armature.data.edit_bones["head"]
    bone.head, bone.tail, bone.parent = head.head + head.vector, head.head + 2 * head.vector, head
    above = (bone.head - head.head).z
    bpy.ops.object.mode_set(mode="POSE")
    bpy.context.collection.objects.link(cup := bpy.data.objects.new("Cup", None))
    cup.parent, cup.parent_type, cup.parent_bone = armature, "BONE", "foot.L"
    armature.pose.bones["head"].constraints.new("DAMPED_TRACK").name = "Mine"
    (body := bpy.data.objects["Woman body"]).modifiers.new("Wobble", "WAVE")
    ops.change_character(words="monster")
    bones = armature.data.bones
    assert bones["halo"].parent.name == "head" and "foot.L" in bones and "foot.R" not in bones
    assert (bones["halo"].head_local - bones["head"].head_local).z == pytest.approx(above)
    assert (cup.parent, armature.mode) == (armature, "POSE")
    assert "Mine" in armature.pose.bones["head"].constraints and "Wobble" in body.modifiers
    assert not [each for each in bpy.data.objects if "replaced" in each.name]


def test_edited_keys_and_meshes_are_kept(ops, capfd):
    armature = baked((1, "groove"))
    holds_the_edit = edit_a_key(action := armature.animation_data.action)
    bpy.data.objects["Person body"].data.vertices[0].co.x = 0.75
    ops.change_character(words="stout")
    kept = bpy.data.objects["Person body (replaced)"]
    assert holds_the_edit(action) and armature.animation_data.action == action
    assert kept.data.vertices[0].co.x == 0.75 and kept.hide_render
    assert len(armature.children) == 2 and len(bpy.data.objects) == 4
    said = capfd.readouterr().out
    assert "Person body (replaced)" in said and "edited by hand" in said


def test_a_colour_changes_no_mesh_and_a_beard_follows_the_hair(ops):
    armature = baked(body="man, beard")
    meshes = [each.data for each in armature.children]
    ops.change_character(words="very dark skin")
    set_widget(lambda: fields.colour_widget("hair"), (1.0, 0.0, 0.0))
    assert [each.data for each in armature.children] == meshes
    assert colours_of(armature)["beard"] == "#ff0000"
    assert words(armature) == "man, #ff0000 hair, very dark skin, beard"


def test_a_duplicate_is_left_as_it_was(ops):
    armature = baked()
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.duplicate(linked=True)
    before = points(armature.children[0]), skeleton(armature, [1])
    ops.change_character(words="baby")
    assert (words(armature), words(bpy.context.object)) == ("person", "baby")
    assert (points(armature.children[0]) == before[0]).all()
    assert (skeleton(armature, [1]) == before[1]).all()


@pytest.mark.every_version
def test_the_widgets_make_a_character(ops):
    armature = baked((1, "nod"), body="dog")
    assert "Two Legs" in sidebar() and fields.choices_for(description_of(armature), "top") == []
    set_widget(fields.upright_widget, True)
    set_widget(lambda: fields.garment_widget("top"), "jumper")
    set_widget(lambda: fields.garment_widget("hat"), "cap")
    set_widget(fields.height_widget, 1.5)
    set_widget(lambda: fields.proportion_widget("build"), 0.6)
    assert "dog on two legs, 1.5 m, stout, cap, jumper" in sidebar()
    forget_bone_map(armature)
    assert bone_map_of(armature) == model_of(description_of(armature)).bone_map
    set_widget(lambda: fields.garment_widget("hat"), "none")
    set_widget(fields.body_widget, "boy")
    assert words(armature) == "boy, stout, jumper"
    set_widget(fields.words_widget, "girl, glases, bun")
    assert words(armature) == "girl, bun" and "`glasses`?" in sidebar()
    before = contents()
    set_widget(fields.words_widget, "xyzzy")
    assert "no character called" in sidebar() and contents() == before


def test_every_choice_has_a_thumbnail():
    wanted = {f"body/{name}" for name in character_names()}
    wanted |= {f"{spot}/{each.name}" for spot in SPOTS for each in garments_for(spot)}
    assert [name for name in wanted if not (pictures.FOLDER / f"{name}.png").is_file()] == []


def test_undo_takes_a_change_back(ops):
    baked((1, "nod"))
    bpy.ops.ed.undo_push()
    before = points(bpy.data.objects["Person body"])
    ops.change_character("EXEC_DEFAULT", True, words="baby")
    bpy.ops.ed.undo()
    assert words(bpy.data.objects["Person"]) == "person"
    assert (points(bpy.data.objects["Person body"]) == before).all()


def test_a_character_is_saved_loaded_and_dropped(ops, tmp_path):
    path = str(tmp_path / "mia.json")
    mia = baked(body="woman, bun, olive skin")
    ops.save_character(filepath=path)
    other = baked((1, "nod"), body="cat")
    ops.load_character(filepath=path)
    ops.drop_file(filepath=path)
    dropped = bpy.context.object
    assert len({mia, other, dropped}) == 3 and len(entries_of(other)) == 1
    assert colours_of(mia) == colours_of(other) == colours_of(dropped)
    assert words(mia) == words(other) == words(dropped) == "woman, olive skin, bun"


def test_a_blend_needs_no_character_file(ops, tmp_path):
    path = shutil.copy(GHOST, tmp_path / "ghost.json")
    baked((1, "nod"), body=f"{path}, crown")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    path.unlink()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    ops.change_character(words="2 m")
    assert "ghost, 2 m, crown" in sidebar()
    assert points(bpy.data.objects["Ghost body"])[:, 2].max() > 2


def test_a_stored_description_of_version_1_reads_and_a_newer_one_is_refused(ops):
    armature = baked(body="dog on two legs, cap, jumper, black fur, palette 1")
    text = (FIXTURES / "characters" / "description-v1.json").read_text()
    armature["c4c_description"] = text
    assert words(armature) == "dog on two legs, 1.5 m, stout, black fur, cap, jumper, palette 1"
    armature["c4c_description"] = json.dumps(json.loads(text) | {"v": 2})
    assert "newer C4C" in sidebar() and not ops.change_character.poll()


def test_linked_characters_and_other_rigs_are_refused(ops, tmp_path):
    baked()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "a.blend"), link=True) as (there, here):
        here.objects = there.objects
    armature = bpy.data.objects["Person"]
    bpy.context.collection.objects.link(armature)
    activate(armature)
    assert not ops.change_character.poll() and "linked from another file" in sidebar()
    activate(armature.override_create(remap_local_usages=True))
    with pytest.raises(RuntimeError, match="linked from another file"):
        ops.change_character(words="tall")
    bpy.ops.object.armature_add()
    assert not ops.change_character.poll() and not ops.save_character.poll()


def test_a_character_of_the_first_release_is_changed_and_its_meshes_are_kept(ops):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "timelines" / "v1-shot.blend"))
    armature = activate(next(each for each in bpy.data.objects if each.type == "ARMATURE"))
    before, skin = listed(), colours_of(armature)["skin"]
    ops.change_character(words="girl")
    assert (listed(), len(armature.children)) == (before, 2)
    assert sum("(replaced)" in each.name for each in bpy.data.objects) == 2
    assert max(points(each)[:, 2].max() for each in armature.children) < 1.5
    assert words(armature) == "girl" and colours_of(armature)["skin"] != skin


SCRIPT = "Cast: Ann (woman), Bo\nBo: Ann?\n[Ann enters left]\n[Ann bows]\nAnn: Hi."


def test_an_update_keeps_the_users_changes_and_adds_the_scripts(ops, tmp_path):
    scene = cartoon(tmp_path, SCRIPT).scene
    ann = activate(scene.objects["Ann"])
    ops.change_character(words="red hat")
    scene.frame_set(1)
    assert all(each.hide_render for each in ann.children)
    holds_the_edit = edit_a_key(
        bow := next(e.action for e in entries_of(ann) if "bow" in e.action.name)
    )
    cartoon(tmp_path, SCRIPT, scene)
    assert words(ann) == "woman, red fedora"
    built = cartoon(tmp_path, SCRIPT.replace("(woman)", "(woman, glasses, 1.5 m)"), scene)
    assert scene.objects["Ann"] == ann and words(ann) == "woman, 1.5 m, glasses, red fedora"
    assert holds_the_edit(bow) and bow in [entry.action for entry in entries_of(ann)]
    assert not any("replaced" in note for note in built.kept)
    cartoon(tmp_path, SCRIPT, scene)
    assert words(ann) == "woman, red fedora"


def test_an_actor_that_is_changed_by_an_update_acts_as_a_new_one_does(tmp_path):
    changed, frames = SCRIPT.replace("(woman)", "(woman, stout, short, 1.4 m)"), range(1, 50, 4)
    wanted = skeleton(cartoon(tmp_path, changed).scene.objects["Ann"], frames)
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = cartoon(tmp_path, changed, cartoon(tmp_path, SCRIPT).scene).scene
    assert skeleton(scene.objects["Ann"], frames) == pytest.approx(wanted, abs=1e-3)


def test_an_actor_of_an_earlier_release_takes_a_description_in_place(tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "timelines" / "v2-cartoon.blend"))
    scene = next(each for each in bpy.data.scenes if "c4c_cartoon" in each)
    text, actors = scene["c4c_script"].as_string(), {o for o in scene.objects if o.pose}
    meshes = {each.data for actor in actors for each in actor.children}
    cartoon(tmp_path, text, scene)
    assert {each.data for actor in actors for each in actor.children} == meshes
    cartoon(tmp_path, text.replace("(kid", "(kid, crown"), scene)
    assert {o for o in scene.objects if o.pose} == actors
    assert sum("crown" in words(actor) for actor in actors) == 1
    assert not [each for each in bpy.data.objects if "replaced" in each.name]
