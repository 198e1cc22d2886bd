"""The Lip Sync button."""

import sys
import wave
from pathlib import Path

import bpy
import numpy as np
import pytest
from drawn import sidebar
from evaluated import go_to
from made_rigs import build, plain_biped
from sidebar import baked, choose, contents, listed, rows, skeleton, sounds, widgets, write_tone
from speaking import MAN, downloaded

from c4c_blender.engine.problems import InputError
from c4c_blender.engine.speech.voices.delivery import Delivery
from c4c_blender.scene import compat
from c4c_blender.scene.sound_files import has_sound, read_samples
from c4c_blender.scene.sound_strips import heard_of
from c4c_blender.ui import state

pytestmark = pytest.mark.skipif(not has_sound(), reason="this build of Blender has no sound")
WORDS = "Bob made a big mop. Who are you?"


@pytest.fixture(scope="module")
def speech(tmp_path_factory):
    """A second of silence, then the words."""
    from c4c_blender.engine.speech.voices.synthesis import speak

    said = speak(WORDS, *downloaded(MAN), Delivery(MAN), 110.0)
    path = tmp_path_factory.mktemp("speech") / "talk.wav"
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, said.rate, 0, "NONE", ""))
        file.writeframes((32767 * np.pad(said.samples, (said.rate, 0))).astype("<i2").tobytes())
    return path


def add_strip(path, frame=10, name="talk", channel=5):
    strips = compat.strips_of(bpy.context.scene.sequence_editor_create())
    return strips.new_sound(name, str(path), channel, frame)


def trim(strip, **frames):
    newer = {
        "frame_offset_start": "left_handle_offset",
        "frame_offset_end": "right_handle_offset",
        "animation_offset_start": "content_trim_start",
    }
    for name, value in frames.items():
        setattr(strip, newer[name] if hasattr(strip, newer[name]) else name, value)


def their_rig(*keys, jaw=False):
    armature = build(plain_biped())
    (mesh,) = armature.children
    for name in ("Basis", *keys) if keys else ():
        key = mesh.shape_key_add(name=name)
        key.value, key.data[0].co.z = 0.0, key.data[0].co.z + 0.01 * (name != "Basis")
    if jaw:
        bpy.ops.object.mode_set(mode="EDIT")
        bones = armature.data.edit_bones
        head = next(bone for bone in bones if bone.name.lower().endswith("head"))
        new = bones.new("jaw")
        new.parent, new.head = head, head.head
        new.tail = head.head - armature.matrix_world.inverted().to_3x3().col[1] * 0.1
        chin = np.array(new.tail) + 0.1 * new.length * (np.indices((2, 2, 2)).reshape(3, 8).T - 0.5)
        bpy.ops.object.mode_set(mode="OBJECT")
        mesh.data.vertices.add(8)
        added = mesh.data.vertices[-8:]
        for vertex, point in zip(added, chin, strict=True):
            vertex.co = point
        mesh.vertex_groups.new(name="jaw").add([each.index for each in added], 1.0, "REPLACE")
    return armature


def over(frames, read):
    return np.array([go_to(bpy, frame) or read() for frame in frames])


def keys_over(armature, frames):
    blocks = armature.children[0].data.shape_keys.key_blocks[1:]
    return over(frames, lambda: [each.value for each in blocks])


def poses(armature, frames, wanted):
    for mesh in armature.children:  # evaluating the skin is most of a frame's cost
        mesh.hide_viewport = True
    bones = [bone for bone in armature.pose.bones if wanted(bone.name)]
    return over(frames, lambda: np.ravel([bone.matrix_basis for bone in bones]))


def is_of_the_face(name):
    return name.startswith("face.")


def line():
    return state.selected(bpy.context).recipe


@pytest.mark.every_version
@pytest.mark.parametrize("left", ["frame_offset_start", "animation_offset_start"])
def test_what_is_listened_to_is_what_blender_plays(speech, tmp_path, left):
    scene, strip = bpy.context.scene, add_strip(speech)
    trim(strip, **{left: 30}, frame_offset_end=6)
    strip.sound_offset = 0.1
    first, stop = compat.frames_of(strip)
    scene.frame_start, scene.frame_end = first, stop - 1
    bpy.ops.sound.mixdown(filepath=str(tmp_path / "mix.wav"), container="WAV", codec="PCM")

    def loudness(samples, rate):
        edges = (np.arange(stop - first) / 24 * rate).astype(int)
        return np.add.reduceat(np.abs(samples[:, 0]), edges)

    played, heard = loudness(*read_samples(tmp_path / "mix.wav")), loudness(*heard_of(scene, strip))
    assert np.corrcoef(played, heard)[0, 1] > 0.99


@pytest.mark.every_version
def test_a_users_rig_keeps_its_place_and_its_own_animation(ops, speech):
    armature = their_rig("A", "I", "U", "E", "O", "Blink")
    armature.location, armature.rotation_euler.z = (2, 1, 0), 0.7
    arm = next(bone for bone in armature.pose.bones if "Arm" in bone.name)
    eyelids = armature.children[0].data.shape_keys.key_blocks["Blink"]
    for frame, amount in ((1, 0.0), (100, 1.0)):
        arm.location.x = eyelids.value = amount
        arm.keyframe_insert("location", frame=frame)
        eyelids.keyframe_insert("value", frame=frame)
    own, frames = armature.animation_data.action, range(1, 130)
    body, blinks = skeleton(armature, frames), keys_over(armature, frames)[:, -1]
    stop = compat.frames_of(add_strip(speech))[1]
    assert ops.lip_sync(text=WORDS) == {"FINISHED"}
    assert (line().diction.method, rows(), sounds()) == ("aligned", ["Lips: talk"], [("talk", 10)])
    assert armature.animation_data.action == own
    assert skeleton(armature, frames) == pytest.approx(body, abs=1e-6)
    keys = keys_over(armature, frames)
    assert keys[:, -1] == pytest.approx(blinks)
    moving = np.flatnonzero(keys[:, :-1].max(axis=1) > 0.1) + 1
    assert 10 + 24 - 2 <= moving[0] <= 10 + 24 + 8
    assert stop - 16 < moving[-1] <= stop
    assert keys[:, 2].max() > 0.5  # "who" and "you" pucker


def test_a_jaw_bone_opens_and_an_action_that_hides_it_is_named(ops, speech, capfd):
    armature = their_rig(jaw=True)
    add_strip(speech)
    ops.lip_sync()
    jaw = armature.pose.bones["jaw"]
    turns = over(range(1, 100), lambda: jaw.matrix_basis.to_quaternion().angle)
    assert (turns[:30].max() < 1e-3, turns.max() > 0.1) == (True, True)
    assert "with the jaw bone `jaw`" in capfd.readouterr().out
    jaw.keyframe_insert("rotation_quaternion")
    ops.lip_sync()
    assert f"`{armature.animation_data.action.name}` plays over" in capfd.readouterr().out


def test_our_moves_play_on_whichever_is_selected(ops, speech, tmp_path):
    armature, frames = baked((1, "groove", {"seconds": 3}), (60, "sit_down")), range(1, 120, 2)
    body = poses(armature, frames, lambda name: not is_of_the_face(name))
    face = poses(armature, frames, is_of_the_face)
    add_strip(speech)
    ops.lip_sync(text=WORDS)
    for slug, *_ in listed():
        choose(slug)
        assert poses(armature, frames, lambda name: not is_of_the_face(name)) == pytest.approx(body)
        changed = np.abs(poses(armature, frames, is_of_the_face) - face).max(axis=1) > 1e-3
        assert (changed[:15].any(), changed[18:40].mean() > 0.6) == (False, True)
    assert "It follows the sound strip" in (choose("Lips: talk") or sidebar())
    ops.export_clips(filepath=str(tmp_path / "a.glb"))
    assert b'"name":"groove_Lips' in (tmp_path / "a.glb").read_bytes()
    ops.remove_move()
    assert poses(armature, frames, is_of_the_face) == pytest.approx(face, abs=1e-5)


@pytest.mark.every_version
def test_pressed_again_it_follows_the_strip_and_can_be_undone(ops, speech):
    armature, strip = their_rig("mouthOpen"), add_strip(speech)
    name = armature.name
    ops.lip_sync(text=WORDS)
    compat.move_strip(strip, 100)
    trim(strip, frame_offset_start=20)
    bpy.ops.ed.undo_push()
    ops.lip_sync("EXEC_DEFAULT", True, text=WORDS)
    assert listed() == [("Lips: talk", 120, False)]
    assert 122 <= 1 + np.argmax(keys_over(armature, range(1, 200)) > 0.1) <= 132
    bpy.ops.ed.undo()
    assert listed() == [("Lips: talk", 10, False)]
    assert keys_over(bpy.data.objects[name], range(30, 80)).max() > 0.3
    compat.strips_of(bpy.context.scene.sequence_editor)[0].name = "renamed"
    compat.move_strip(compat.strips_of(bpy.context.scene.sequence_editor)[0], 1)
    ops.lip_sync()
    assert rows() == ["Lips: renamed"]


def test_in_a_cartoon_it_is_a_line_that_is_heard_once_and_outlasts_an_update(ops, speech, tmp_path):
    script = tmp_path / "a.txt"
    script.write_text("Cast: Ann (kid), Rex (dog)\nAnn: Hello.\n[Rex walks to Ann]\n[wait 5]\n")
    ops.import_cartoon(filepath=str(script))
    ann = bpy.context.view_layer.objects.active = bpy.context.scene.objects["Ann"]
    frames = range(90, 135, 5)
    path, face = over(frames, ann.matrix_world.copy), poses(ann, frames, is_of_the_face)
    add_strip(speech, frame=60)
    ops.lip_sync(text=WORDS)
    ops.update_cartoon()
    assert ("Lips: talk" in rows(), sounds()) == (True, [("talk", 60)])
    assert over(frames, ann.matrix_world.copy) == pytest.approx(path)
    assert (np.abs(poses(ann, frames, is_of_the_face) - face).max(axis=1) > 1e-3).mean() > 0.5


def test_becoming_an_actor_and_back_keeps_the_lips(ops, speech):
    armature = their_rig("mouthOpen")
    add_strip(speech)
    ops.lip_sync(text=WORDS)
    lips = keys_over(armature, range(10, 80))
    ops.add_turn(heading=40)
    assert keys_over(armature, range(10, 80)) == pytest.approx(lips, abs=0.02)
    for row in ("Turn", "Stand"):
        widgets().row = [title.startswith(row) for title in rows()].index(True)
        ops.remove_move()
    assert keys_over(armature, range(10, 80)) == pytest.approx(lips, abs=1e-5)
    widgets().fewest_keys = True
    assert (line().keys, state.notices) == ("fewest", [])
    assert keys_over(armature, range(10, 80)) == pytest.approx(lips, abs=0.05)


def test_new_words_are_aligned_to_a_packed_sound(ops, speech, tmp_path):
    their_rig("mouthOpen")
    (copy := tmp_path / "copy.wav").write_bytes(speech.read_bytes())
    add_strip(copy).sound.pack()
    copy.unlink()
    ops.lip_sync()
    assert line().diction.method == "recognised"
    bpy.context.scene.c4c_entry.text = WORDS
    assert (line().diction.method, len(line().diction.words)) == ("aligned", 8)


def test_it_takes_the_active_strip_or_the_one_that_is_named(ops, speech):
    their_rig("mouthOpen")
    add_strip(speech, name="one")
    two = add_strip(speech, 200, name="two")
    bpy.context.scene.sequence_editor.active_strip = None
    with pytest.raises(RuntimeError, match="select or name one of `one`, `two`"):
        ops.lip_sync()
    bpy.context.scene.sequence_editor.active_strip = two
    ops.lip_sync()
    ops.lip_sync(strip="one")
    assert listed() == [("Lips: one", 10, False), ("Lips: two", 200, False)]


def test_a_blender_with_no_aud_module_decodes_the_same_sound(speech, tmp_path, monkeypatch):
    add_strip(speech, frame=1)
    bpy.ops.sound.mixdown(filepath=str(flac := tmp_path / "a.flac"), container="FLAC", codec="FLAC")
    (samples, rate), before = read_samples(flac), (contents(), len(bpy.data.sounds))
    monkeypatch.setitem(sys.modules, "aud", None)
    mixed, same = read_samples(flac)
    assert (same, len(mixed)) == (rate, pytest.approx(len(samples), abs=rate / 100))
    assert np.abs(mixed[: 3 * int(rate)] - samples[: 3 * int(rate)]).max() < 0.01
    with pytest.raises(InputError, match="holds no sound"):
        read_samples(Path(__file__))
    assert (contents(), len(bpy.data.sounds)) == before


def lose_the_file(strip):
    strip.sound.filepath += ".gone"


def retime(strip):
    window = bpy.context.window_manager.windows[0]
    area, bpy.context.scene.sequence_editor.active_strip = window.screen.areas[0], strip
    area.type, strip.select = "SEQUENCE_EDITOR", True
    if hasattr(window.workspace, "sequencer_scene"):
        window.workspace.sequencer_scene = bpy.context.scene
    with bpy.context.temp_override(window=window, area=area):
        bpy.ops.sequencer.retiming_segment_speed_set(speed=150)


@pytest.mark.every_version
@pytest.mark.parametrize(
    ("spoil", "keys", "words"),
    [
        (lose_the_file, ["mouthOpen"], "has lost its file .*Find Missing Files"),
        (lambda strip: compat.set_strip_length(strip, 12), ["mouthOpen"], "silent from frame 10"),
        (retime, ["mouthOpen"], "is retimed"),
        (lambda strip: None, [], "no mouth shape keys and no jaw bone"),
    ],
)
def test_what_cannot_be_synced_is_refused_and_nothing_changes(ops, speech, spoil, keys, words):
    their_rig(*keys)
    spoil(add_strip(speech))
    before = contents()
    with pytest.raises(RuntimeError, match=words):
        ops.lip_sync()
    assert contents() == before


def test_the_button_says_why_it_is_grey_and_a_line_is_not_doubled(ops, tmp_path):
    with pytest.raises(RuntimeError, match="Select an armature"):
        ops.lip_sync()
    baked()
    with pytest.raises(RuntimeError, match="Add a sound in the Video Sequencer"):
        ops.lip_sync()
    ops.add_line(recording=write_tone(tmp_path / "hum.wav"))
    ops.set_up_shot()
    with pytest.raises(RuntimeError, match="lines already"):
        ops.lip_sync()
