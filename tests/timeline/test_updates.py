"""An update re-times what is ours, and keeps and lists what is the user's."""

import shutil
from fractions import Fraction
from pathlib import Path

import bpy
import numpy as np
import pytest
from cartoons import tone, write_wav
from scenes import build, captions, entry, motion, shift_root, shown, strip_of

import c4c_blender
from c4c_blender.api.cartoons import update_cartoon
from c4c_blender.engine.problems import InputError
from c4c_blender.scene.cast.record import colours_of
from c4c_blender.scene.compat import fcurves, frames_of, set_action, strips_of
from c4c_blender.scene.stage.captions import srt_of
from c4c_blender.timeline import edits
from c4c_blender.timeline.cartoon import record_of, script_of
from c4c_blender.timeline.stored import entries_of

pytestmark = pytest.mark.usefixtures("blender")

FIXTURES = Path(__file__).parents[1] / "fixtures" / "timelines"
SCRIPT = """Place: Room
Cast: Ann, Rex (dog)
Ann: Hello there.
[wait 2 seconds]
[Ann bows]
Rex: (happy) What a day it has been, Ann.
[Rex walks left]
[Ann sits on a chair]
[wait 2 seconds]
"""
LATER = SCRIPT.replace("Hello there.", "Hello there.\n[wait 3 seconds]")  # by 72 frames


def picture_of(scene):
    """All that a render depends on, at some frames."""
    found = []
    for frame in range(1, scene.frame_end + 1, 11):
        names = sorted(shown(scene, frame))
        places = [
            np.array(scene.objects[name].matrix_world) for name in (*names, scene.camera.name)
        ]
        found.append((names, np.round(places, 3).tolist(), scene.camera.data.ortho_scale))
    cast = sorted((obj for obj in scene.objects if obj.type == "ARMATURE"), key=lambda o: o.name)
    return found, np.array([motion(each, None) for each in cast]), srt_of(scene)


def inventory():
    kinds = (
        "objects",
        "meshes",
        "materials",
        "images",
        "actions",
        "texts",
        "collections",
        "cameras",
    )
    return {kind: len(getattr(bpy.data, kind)) for kind in kinds}


@pytest.mark.parametrize(
    "changed",
    [
        LATER,
        SCRIPT.replace("What a day", "What a very long and tiring day"),
        SCRIPT.replace("[Ann bows]\n", "").replace("Room", "Beach"),
        SCRIPT.replace("Rex (dog)", "Rex (cat), Bo (kid)") + "[Bo enters]\nBo: Me too!",
        SCRIPT.replace(", Rex (dog)", "").replace("Rex:", "Ann:").replace("[Rex walks left]", ""),
        SCRIPT.replace("Cast: Ann", "Cast: Ann (red hair, 150 cm)")
        + "Place: Street\nAnn: Outside.",
    ],
)
def test_an_update_gives_what_a_fresh_build_gives(tmp_path, changed):
    build(tmp_path, SCRIPT)
    updated = build(tmp_path, changed)
    (places, joints, srt), counts = picture_of(updated.scene), inventory()
    assert len(bpy.data.scenes) == 2 and not updated.kept
    bpy.ops.wm.read_homefile(use_empty=True)
    fresh = picture_of(build(tmp_path, changed).scene)
    assert (places, srt, counts) == (fresh[0], fresh[2], inventory())
    assert np.abs(joints - fresh[1]).max() < 2e-5


def test_an_update_of_the_same_script_touches_nothing(tmp_path):
    scene = build(tmp_path, SCRIPT).scene
    before = {each.session_uid for each in bpy.data.user_map()}
    assert update_cartoon(scene).kept == ()
    assert {each.session_uid for each in bpy.data.user_map()} == before


@pytest.mark.every_version
def test_an_update_keeps_and_lists_the_users_work(tmp_path):
    scene = build(tmp_path, SCRIPT).scene
    ann, rex = scene.objects["Ann"], scene.objects["Rex"]
    bow = entry(ann, "Bow")
    shift_root(bow.action, 0.3)
    edited = motion(ann, range(bow.start + 1, bow.end))
    for name, data in (
        ("Lamp post", bpy.data.meshes.new("m")),
        ("Crane", bpy.data.cameras.new("c")),
    ):
        scene.collection.objects.link(bpy.data.objects.new(name, data))
    scene.timeline_markers.new("Mine", frame=30).camera = scene.objects["Crane"]
    wide = scene.objects["Wide"]
    wide.location.x += 1
    moved = wide.location.copy()
    rex.pose.bones["tail"].keyframe_insert("scale", frame=5)
    wag, rex.animation_data.action = rex.animation_data.action, None
    track = rex.animation_data.nla_tracks.new()
    track.name = "Wag"
    set_action(track.strips.new("Wag", 5, wag), wag)
    c4c_blender.bake(rex, "flinch", frame=3)

    kept = "\n".join(build(tmp_path, LATER).kept)
    assert entry(ann, "Bow").action == bow.action and entry(ann, "Bow").start == bow.start + 72
    assert motion(ann, range(bow.start + 73, bow.end + 72)) == pytest.approx(edited, abs=1e-5)
    assert wide.location == moved and scene.timeline_markers["Mine"].camera.name == "Crane"
    assert rex.animation_data.nla_tracks[-1] == track and track.strips[0].frame_start == 5
    assert entry(rex, "Flinch").start == 3
    for name in ("`bow`", "`Lamp post`", "camera `Crane`", "`Mine`", "`Wide`", "`Wag`", "Flinch"):
        assert name in kept
    assert record_of(scene).kept == tuple(kept.split("\n"))
    scene.frame_set(31)
    assert scene.camera.name == "Crane" and captions(scene, 31) == {"Hello there."}


def test_the_users_changes_to_the_scripts_entries_ride_along(tmp_path):
    scene = build(tmp_path, SCRIPT).scene
    ann, rex = scene.objects["Ann"], scene.objects["Rex"]
    bow, sit, walk = entry(ann, "Bow"), entry(ann, "Take a seat"), entry(rex, "Walk")
    edits.change(ann, bow.action, recipe=bow.recipe.with_cue(0, speed=2))
    strip_of(ann, sit.action).frame_start_ui = sit.start + 5
    edits.remove(rex, walk.action)
    for script in (LATER, LATER + "Ann: Bye."):
        kept = "\n".join(build(tmp_path, script).kept)
        assert (entry(ann, "Bow").start, entry(ann, "Bow").recipe.cues[0].speed) == (
            bow.start + 72,
            2,
        )
        assert entry(ann, "Take a seat").start == sit.start + 77
        assert not [each for each in entries_of(rex) if each.recipe.kind == "walk"]
        assert all(words in kept for words in ("change to Bow", "change to Take a seat", "deleted"))


def test_edited_keys_follow_the_right_one_of_several_like_moves(tmp_path):
    ann = build(tmp_path, "Ann: One.\n[Ann hops]\nAnn: Two.\n[Ann hops]").scene.objects["Ann"]
    first = entry(ann, "Hop").action
    shift_root(first, 0.3)
    build(tmp_path, "Ann: Zero.\n[Ann hops]\nAnn: One.\n[Ann hops]\nAnn: Two.\n[Ann hops]")
    assert [e.action == first for e in entries_of(ann) if e.recipe.slug == "hop"] == [
        False,
        True,
        False,
    ]


def test_edited_keys_in_a_rest_or_a_reworded_line_go_on_playing(tmp_path):
    scene = build(tmp_path, SCRIPT).scene
    rex, ann = scene.objects["Rex"], scene.objects["Ann"]
    line = entry(rex, "“What")
    rest = [each for each in entries_of(ann) if each.recipe.kind == "rest"][-1]
    shift_root(line.action, 0.3)
    shift_root(rest.action, 0.3)
    heights = [
        motion(*each)[0, 0, 2] for each in ((rex, [line.start + 9]), (ann, [rest.start + 9]))
    ]
    build(tmp_path, LATER.replace("day", "way"))
    after = (rex, [line.start + 81]), (ann, [rest.start + 81])
    assert [motion(*each)[0, 0, 2] for each in after] == pytest.approx(heights, abs=1e-5)
    assert captions(scene, line.start + 81) == {"What a way it has been, Ann."}


def way_of(armature):
    return motion(armature, None, ("root",))[:, 0]


@pytest.mark.every_version
def test_edits_to_a_path_ride_on_the_new_one(tmp_path):
    changed = LATER + "[Rex walks right]"
    wanted = way_of(build(tmp_path, changed, "fresh.txt").scene.objects["Rex"])
    rex = build(tmp_path, SCRIPT).scene.objects["Rex.001"]
    walk, curves = entry(rex, "Walk"), fcurves(entry(rex, "Path").action)
    x, z = (
        next(c for c in curves if (c.data_path, c.array_index) == ("location", i)) for i in (0, 2)
    )
    for key in x.keyframe_points:
        key.co.y += 0.3
    for frame, height in ((0, 0), (4, 0.5), (8, 0)):
        z.keyframe_points.insert(walk.start + frame, height).interpolation = "LINEAR"
    wanted[:, 0] += 0.3
    wanted[:, 2] += np.interp(np.arange(len(wanted)) + 1 - walk.start - 72, (0, 4, 8), (0, 0.5, 0))
    for script in (changed, SCRIPT, changed, changed):
        assert "edited keys in `Path" in "".join(build(tmp_path, script).kept)
        if script == changed:
            assert way_of(rex) == pytest.approx(wanted, abs=1e-4)


def test_a_path_with_a_modifier_is_kept_and_said_not_to_fit(tmp_path):
    rex = build(tmp_path, SCRIPT).scene.objects["Rex"]
    path = entry(rex, "Path").action
    fcurves(path)[0].modifiers.new("NOISE")
    assert "no longer fit" in "".join(build(tmp_path, LATER).kept)
    assert entry(rex, "Path").action == path and fcurves(path)[0].modifiers


@pytest.mark.parametrize("changed", [LATER, SCRIPT.replace("dog", "cat")])
def test_a_parent_of_the_users_goes_on_carrying_an_actor(tmp_path, changed):
    wanted = way_of(build(tmp_path, changed).scene.objects["Rex"])
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = build(tmp_path, SCRIPT).scene
    scene.collection.objects.link(mover := bpy.data.objects.new("Mover", None))
    scene.objects["Rex"].parent, mover.location = mover, (1, 0, 0)
    for _ in range(2):
        build(tmp_path, changed)
        assert way_of(scene.objects["Rex"]) - (1, 0, 0) == pytest.approx(wanted, abs=1e-4)


def test_a_body_that_was_edited_is_not_thrown_away(tmp_path):
    scene = build(tmp_path, SCRIPT).scene
    body = scene.objects["Ann body"]
    body.data.vertices[0].co.x += 0.1
    kept = build(tmp_path, SCRIPT.replace("Cast: Ann", "Cast: Ann (190 cm)")).kept
    assert body.parent.name == "Ann (replaced)" and "Ann (replaced)" in "".join(kept)


def test_a_rig_file_that_has_changed_is_pointed_out(c4c, tmp_path):
    def codes():
        return [each.code for each in build(tmp_path, "Cast: Bo (bo.glb)\n[Bo nods]").warnings]

    c4c("bake", "nod", "-o", tmp_path / "bo.glb")
    assert codes() == codes() == []
    c4c("bake", "nod", "--body", "kid", "-o", tmp_path / "bo.glb")
    assert codes() == codes() == ["rig-changed"]
    old = bpy.data.objects["Bo"]
    bpy.data.batch_remove([old, *old.children_recursive])
    assert codes() == [] and entry(bpy.data.objects["Bo"], "Nod")


def test_another_rate_warns_of_edited_keys(tmp_path):
    ann = build(tmp_path, SCRIPT).scene.objects["Ann"]
    assert not build(tmp_path, SCRIPT, fps=Fraction(12)).warnings
    shift_root(entry(ann, "Bow").action, 0.3)
    assert [e.code for e in build(tmp_path, SCRIPT, fps=Fraction(8)).warnings] == ["rate-changed"]


@pytest.mark.every_version
def test_a_camera_that_was_deleted_is_made_afresh_with_its_cuts(tmp_path):
    wanted = picture_of(build(tmp_path, LATER).scene)[0]
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = build(tmp_path, SCRIPT).scene
    bpy.data.objects.remove(max(scene.timeline_markers, key=lambda marker: marker.frame).camera)
    assert build(tmp_path, LATER).kept == ()
    assert picture_of(scene)[0] == wanted


def test_only_the_users_objects_are_listed_and_strips_have_their_new_names(tmp_path):
    scene = build(tmp_path, SCRIPT).scene
    ann = scene.objects["Ann"]
    for name, parent in (("Hat", ann), ("Stool", None)):
        thing = bpy.data.objects.new(name, bpy.data.meshes.new(name))
        thing.parent = parent
        ann.users_collection[0].objects.link(thing)
    for _ in range(2):
        kept = build(tmp_path, SCRIPT.replace("Hello there.", "Go away now.")).kept
        assert sorted(kept) == ["Ann: your object `Hat`", "your object `Stool`"]
    assert "Go away" in strip_of(ann, entry(ann, "Go away").action).name


def test_edited_keys_whose_line_is_cut_are_kept_as_an_action(tmp_path):
    ann = build(tmp_path, SCRIPT).scene.objects["Ann"]
    shift_root(entry(ann, "Bow").action, 0.3)
    kept = build(tmp_path, SCRIPT.replace("[Ann bows]", "")).kept
    assert bpy.data.actions["bow (edited)"].use_fake_user and "bow (edited)" in "".join(kept)


def test_an_actor_that_leaves_the_cast_stays_hidden_if_it_holds_the_users_work(tmp_path):
    scene = build(tmp_path, SCRIPT).scene
    hat = bpy.data.objects.new("Hat", bpy.data.meshes.new("Hat"))
    scene.collection.objects.link(hat)
    hat.parent = scene.objects["Rex"]
    kept = build(tmp_path, SCRIPT.replace("dog", "cat")).kept
    assert hat.parent.name == "Rex (replaced)" and hat.parent.users_collection[0].hide_render
    assert "Rex (replaced)" in "".join(kept) and entry(scene.objects["Rex"], "Walk")


def test_a_colour_of_the_users_stays_while_the_scripts_changes(tmp_path):
    from c4c_blender.scene.cast.building import recolour

    ann = build(tmp_path, SCRIPT).scene.objects["Ann"]
    recolour(ann, {"clothes": "#123456"})
    build(tmp_path, SCRIPT.replace("Cast: Ann", "Cast: Ann (hair #abcdef)"))
    assert (colours_of(ann)["clothes"], colours_of(ann)["hair"]) == ("#123456", "#abcdef")


def test_a_cut_that_was_dragged_or_deleted_stays_so(tmp_path):
    scene = build(tmp_path, SCRIPT).scene
    _, second, third = sorted(scene.timeline_markers, key=lambda marker: marker.frame)[:3]
    second.frame, name, count = 20, second.name, len(scene.timeline_markers)
    scene.timeline_markers.remove(third)
    for _ in range(2):
        kept = "\n".join(build(tmp_path, LATER).kept)
        assert len(scene.timeline_markers) == count - 1 and "deleted" in kept
        assert [each.name for each in scene.timeline_markers if each.frame == 20] == [name]


def test_the_text_in_the_file_updates_the_scene_and_a_fault_changes_nothing(tmp_path):
    scene = build(tmp_path, SCRIPT).scene
    script, end = script_of(scene), scene.frame_end
    (tmp_path / "script.txt").unlink()
    script.from_string(SCRIPT + "Cast: Bo\n[wait 99 minutes]")
    before = set(bpy.data.user_map())
    with pytest.raises(InputError, match=r"script\.txt:11:"):
        update_cartoon(scene)
    assert set(bpy.data.user_map()) == before and scene.frame_end == end
    script.from_string(LATER + "[Ann juggles]")
    update_cartoon(scene)
    assert scene.frame_end == end + 72 and record_of(scene).warnings[0].where.line == 11
    assert "script.txt (edited)" in "".join(build(tmp_path, SCRIPT).kept)
    assert "juggles" in bpy.data.texts["script.txt (edited)"].as_string()


@pytest.mark.every_version
def test_a_voice_whose_volume_was_changed_stays_with_its_line(tmp_path):
    if not bpy.app.build_options.audaspace:
        pytest.skip("this build of Blender has no sound")
    write_wav(tmp_path / "line.wav", tone(1, [(0, 1)]))
    script = "[wait {} seconds]\nAnn: (line.wav) Hm."
    (voice,) = strips_of(build(tmp_path, script.format(1)).scene.sequence_editor)
    voice.volume = 0.25
    for seconds in (3, 2):
        assert "`line`" in "".join(build(tmp_path, script.format(seconds)).kept)
        assert (frames_of(voice)[0], voice.volume) == (11 + 24 * seconds, 0.25)


def test_sounds_are_retimed_unless_the_user_moved_them(tmp_path):
    if not bpy.app.build_options.audaspace:
        pytest.skip("this build of Blender has no sound")
    for name in ("line", "bang", "tune"):
        write_wav(tmp_path / f"{name}.wav", tone(1, [(0, 1)]))
    script = "Music: tune.wav\n[wait {} seconds]\nAnn: (line.wav) Hm.\nSound: bang.wav\n[wait 1 s]"
    scene = build(tmp_path, script.format(1)).scene
    strips = strips_of(scene.sequence_editor)
    strips["bang"].frame_start = 5
    assert "bang" in "".join(build(tmp_path, script.format(3)).kept)
    assert [frames_of(strips[name])[0] for name in ("bang", "line")] == [5, 83]
    music = [each for each in strips if each.name.startswith("tune")]
    assert max(frames_of(each)[1] for each in music) == scene.frame_end + 1
    keyed = {curve.data_path: curve for curve in fcurves(scene.animation_data.action)}
    assert len(bpy.data.sounds) == 3
    assert keyed.keys() <= {each.path_from_id("volume") for each in music}
    next(iter(keyed.values())).keyframe_points[0].co.y = 0.9
    assert "tune" in "".join(build(tmp_path, script.format(3)).kept)

    (tmp_path / "line.wav").unlink()
    ann = scene.objects["Ann"]
    edits.change(ann, entry(ann, "“Hm").action, start=10)
    from c4c_blender.api.words import stage_words

    stage_words(scene)
    assert frames_of(strips["line"])[0] == 11 and strips["line"].sound.packed_file


@pytest.mark.every_version
def test_the_command_updates_a_file_and_keeps_the_old_one(c4c, tmp_path):
    (tmp_path / "s.txt").write_text(SCRIPT)
    c4c(
        "bake",
        "s.txt",
        "-o",
        "s.blend",
        "--update",
        "--fps",
        "12",
        "--size",
        "90x160",
        cwd=tmp_path,
    )
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "s.blend"))
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("Mine", None))
    end = bpy.context.scene.frame_end
    bpy.ops.wm.save_mainfile()
    saved = (tmp_path / "s.blend").read_bytes()
    (tmp_path / "s.txt").write_text(LATER)
    done = c4c("bake", "s.txt", "-o", "s.blend", "--update", cwd=tmp_path)
    assert done.stderr == "kept your object `Mine`\n"
    assert (tmp_path / "s.blend1").read_bytes() == saved
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "s.blend"))
    scene = bpy.context.scene
    assert (scene.frame_end, scene.render.fps, scene.render.resolution_x) == (end + 36, 12, 90)
    assert script_of(scene).as_string() == LATER and "Mine" in scene.objects


def test_a_file_with_no_cartoon_is_not_updated(c4c, tmp_path):
    (tmp_path / "s.txt").write_text(SCRIPT)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "mine.blend"))
    (tmp_path / "text.blend").write_text("mine")
    for name, says in (("mine.blend", "no cartoon"), ("text.blend", "cannot read")):
        before = (tmp_path / name).read_bytes()
        assert says in c4c("bake", "s.txt", "-o", name, "--update", status=2, cwd=tmp_path).stderr
        assert (tmp_path / name).read_bytes() == before


def built_with_the_bodies_of(fixture, folder, monkeypatch, keys=None):
    """An update keeps a file's bodies, which are not those that this release would build."""

    def old_body(who, collection):
        name = {"kid": "Ada", "dog": "Rex"}[who.body]
        with bpy.data.libraries.load(str(FIXTURES / fixture)) as (_, wanted):
            wanted.objects = [name, f"{name} body", f"{name} face"]
        for obj in wanted.objects:
            obj.animation_data_clear()
            obj.hide_render = obj.hide_viewport = False
            collection.objects.link(obj)
        armature = wanted.objects[0]
        for key in {"c4c_actor", "c4c_mount", "c4c_own_pose"} & set(armature.keys()):
            del armature[key]
        for each in (armature, *armature.pose.bones):
            each.matrix_basis.identity()
        bpy.context.view_layer.update()
        return armature

    bpy.ops.wm.read_homefile(use_empty=True)
    monkeypatch.setattr("c4c_blender.scene.cast.actors.build_apart", old_body)
    script = (FIXTURES / "v1-cartoon.txt").read_text()
    return build(folder, script, fps=Fraction(8), keys=keys).scene


@pytest.mark.every_version
def test_a_cartoon_of_the_first_release_is_updated_in_place(c4c, tmp_path, monkeypatch):
    for name in ("v1-cartoon.blend", "v1-cartoon.txt"):
        shutil.copy(FIXTURES / name, tmp_path)
    done = c4c("bake", "v1-cartoon.txt", "-o", "v1-cartoon.blend", "--update", cwd=tmp_path)
    assert done.stderr.splitlines() == [
        f"kept {name}: the earlier performance `{name}`" for name in ("Ada", "Rex")
    ]
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "v1-cartoon.blend"))
    updated, collections = picture_of(bpy.context.scene), sorted(bpy.data.collections.keys())
    fresh = picture_of(built_with_the_bodies_of("v1-cartoon.blend", tmp_path, monkeypatch))
    assert (updated[0], updated[2]) == (fresh[0], fresh[2])
    assert collections == sorted(bpy.data.collections.keys())
    assert np.abs(updated[1] - fresh[1]).max() < 1e-4


def without_captions(frames):
    """A stored caption keeps the width that the lettering of its own Blender gave it."""
    return [
        (names, [p for n, p in zip([*names, ""], places, strict=True) if "Caption" not in n], seen)
        for names, places, seen in frames
    ]


def test_with_the_fewest_keys_an_actor_stays_put_between_walks(tmp_path):
    script, places = SCRIPT + "[Rex walks right]\n[wait 5 seconds]\n[Rex walks left]", []
    for keys in ("every", "fewest"):
        bpy.ops.wm.read_homefile(use_empty=True)
        places.append(motion(build(tmp_path, script, keys=keys).scene.objects["Rex"], None))
    assert np.abs(places[0] - places[1]).max() < 0.003


@pytest.mark.every_version
def test_a_stored_cartoon_has_its_entries_and_updates_from_its_own_script(tmp_path, monkeypatch):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "v2-cartoon.blend"))
    scene = bpy.context.scene
    kinds = {each.recipe.kind for each in entries_of(bpy.data.objects["Rex"])}
    assert kinds >= {"mark", "gaze", "walk", "line", "exit"}
    assert script_of(scene).as_string() == (FIXTURES / "v1-cartoon.txt").read_text()
    assert update_cartoon(scene).kept == ()
    things = inventory()
    assert not any("text" in obj and obj.type == "MESH" for obj in scene.objects)
    assert update_cartoon(scene).kept == ()
    after = picture_of(scene)  # with the library's moves as they are now
    assert inventory() == things
    scene = built_with_the_bodies_of("v2-cartoon.blend", tmp_path, monkeypatch, "fewest")
    fresh = picture_of(scene)
    assert (without_captions(after[0]), after[2]) == (without_captions(fresh[0]), fresh[2])
    assert np.abs(after[1] - fresh[1]).max() < 1e-4
