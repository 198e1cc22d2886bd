"""Cartoons as Blender evaluates and renders them."""

import json

import numpy as np
import pytest
from cartoons import tone, write_wav
from PIL import Image
from shots import assert_same_picture

from c4c_blender.engine.problems import InputError

SIZE = (192, 108)
SCRIPT = """Title: Test
Place: Beach
Cast: Ada (kid), Rex (dog)
Ada: (worried) Où est mon chapeau?
[Rex walks to Ada]
Rex: (happy) <b>Привет</b> {0} 你好
[Ada sits on a chair]
Place: Room
Ada: Home.
"""


@pytest.fixture
def build(blender, tmp_path):
    from c4c_blender.api.cartoons import CartoonSettings, import_cartoon

    def run(text, **options):
        (tmp_path / "script.txt").write_text(text, encoding="utf-8")
        built = import_cartoon(
            tmp_path / "script.txt", CartoonSettings(**{"size": SIZE, **options})
        )
        for other in [scene for scene in blender.data.scenes if scene != built.scene]:
            blender.data.scenes.remove(other)
        return built

    return run


@pytest.fixture
def with_sound(blender):
    if not blender.app.build_options.audaspace:
        pytest.skip("this build of Blender has no sound")
    import aud

    return aud


def rendered(blender, frame, path):
    """A frame as Blender's own Render Animation gives it."""
    scene = blender.context.scene
    scene.frame_start = scene.frame_end = frame
    scene.render.filepath = str(path / "own-")
    blender.ops.render.render(animation=True)
    return np.array(Image.open(path / f"own-{frame:04}.png").convert("RGBA")).astype(int)


def tracks(scene, armature, bones, frames):
    places = []
    for frame in frames:
        scene.frame_set(frame)
        places.append([armature.matrix_world @ armature.pose.bones[each].head for each in bones])
    return np.array(places).transpose(1, 0, 2)


def assert_walks_without_sliding(track, height):
    down = track[:, 2] < np.median(track[:8, 2]) + 0.0005 * height
    steps = np.hypot(*np.diff(track[:, :2], axis=0).T)
    assert steps.sum() > 1 and down.mean() > 0.5
    assert steps[down[1:] & down[:-1]].max() < 0.005 * height


@pytest.mark.every_version
def test_a_saved_cartoon_renders_in_blender_as_the_command_renders_it(c4c, blender, tmp_path):
    (tmp_path / "s.txt").write_text(SCRIPT, encoding="utf-16")
    options = ("--size", "480x270", "--fps", "1", "--blend", "s.blend")
    assert c4c("render", "s.txt", "-o", "f/", *options, cwd=tmp_path).stdout == ""
    assert "\nOù est mon chapeau?\n" in (tmp_path / "f/captions.srt").read_text(encoding="utf-8")
    blender.ops.wm.open_mainfile(filepath=str(tmp_path / "s.blend"))
    scene = blender.context.scene
    assert scene.name == "Test" and all(marker.camera for marker in scene.timeline_markers)
    assert all(image.packed_file for image in blender.data.images if image.source == "FILE")
    for frame in (1, 3):
        ours = np.array(
            Image.open(sorted((tmp_path / "f").glob("*.png"))[frame - 1]).convert("RGBA")
        )
        assert_same_picture(ours.astype(int), rendered(blender, frame, tmp_path))


@pytest.mark.every_version
def test_captions_are_in_the_picture_unless_turned_off(build, blender, tmp_path):
    from c4c_blender.scene.stage.captions import srt_of

    lines = ("Привет, мир", "你好世界朋友", "再见天下大家", "a line that must wrap " * 3)
    text = "[wide]\n" + "".join(f"Caption: {line}\n" for line in lines)
    frames, plates = (20, 65, 115, 170), []
    plain = build(text, captions=False, size=(320, 180)).scene
    assert srt_of(plain).count("-->") == 4
    bare = rendered(blender, 1, tmp_path)
    build(text, size=(320, 180))
    for frame in frames:
        picture = rendered(blender, frame, tmp_path)
        rows, columns = np.nonzero(np.abs(picture - bare).max(axis=2) > 40)
        assert rows.min() > 0.75 * 180 and abs(columns.min() + columns.max() - 319) <= 4
        plates.append(picture[rows.min() : rows.max(), columns.min() : columns.max()])
        assert 0.02 < (plates[-1][..., :3].min(axis=2) > 150).mean() < 0.5
    assert not np.array_equal(plates[1], plates[2])  # as the boxes of missing letters would be
    assert len(plates[3]) > 1.5 * len(plates[0])


def test_the_scene_is_ordinary_keys_and_feet_hold_on_it(build, blender):
    scene = build(SCRIPT).scene
    rex, ada = scene.objects["Rex"], scene.objects["Ada"]
    assert rex.animation_data.nla_tracks and not rex.animation_data.drivers
    second = max(marker.frame for marker in scene.timeline_markers if marker.name == "Wide")
    for paw in tracks(scene, rex, ("foot.L", "hand.R"), range(30, 150)):
        assert_walks_without_sliding(paw, 1.2)
    seated, standing = tracks(scene, ada, ("hips",), (second - 1, second))[0, :, 2]
    assert seated < 0.7 * standing
    shown = {obj.name for obj in scene.objects if obj.type == "MESH" and not obj.hide_render}
    assert {"Ada body", "Room ground"} <= shown
    assert not shown & {"Rex body", "Rex shadow", "Ada chair", "Beach ground"}


def test_the_same_script_gives_the_same_keys(c4c, blender, tmp_path):
    from c4c_blender.scene.compat import fcurves

    (tmp_path / "s.txt").write_text(SCRIPT, encoding="utf-8")
    runs = []
    for seed in "12":
        c4c("bake", "s.txt", "-o", f"{seed}.blend", cwd=tmp_path, env={"PYTHONHASHSEED": seed})
        blender.ops.wm.open_mainfile(filepath=str(tmp_path / f"{seed}.blend"))
        curves = (curve for action in blender.data.actions for curve in fcurves(action))
        keys = [[curve.evaluate(frame) for frame in range(1, 300, 7)] for curve in curves]
        runs.append((keys, [tuple(obj.location) for obj in blender.data.objects]))
    assert runs[0] == runs[1] and len(runs[0][0]) > 100


@pytest.mark.parametrize("kind", ["WAV", "MP3", "OGG", "FLAC"])
def test_a_recording_times_its_line_and_moves_the_mouth(kind, build, with_sound, tmp_path):
    from c4c_blender.scene.compat import strips_of

    aud, file = with_sound, tmp_path / f"line.{kind.lower()}"
    source = aud.Sound(str(write_wav(tmp_path / "source.wav", tone(2, [(1.0, 1.5)]))))
    codec = {"WAV": "PCM", "OGG": "VORBIS"}.get(kind, kind)
    formats = {
        "container": getattr(aud, f"CONTAINER_{kind}"),
        "codec": getattr(aud, f"CODEC_{codec}"),
    }
    if kind == "WAV":
        (tmp_path / "source.wav").rename(file)
    else:
        source.write(str(file), 44100, 2, aud.FORMAT_S16, bitrate=128000, **formats)
    scene = build(f"Ada: ({file.name}) Hm.").scene
    (strip,) = strips_of(scene.sequence_editor)
    start = int(strip.frame_final_start)
    assert strip.sound.packed_file and scene.frame_end - start == pytest.approx(2.8 * 24, abs=3)
    bones = [bone for bone in scene.objects["Ada"].pose.bones if "mouth" in bone.name]
    poses = []
    for frame in range(start, start + 48):
        scene.frame_set(frame)
        poses.append([np.array(bone.matrix_basis) for bone in bones])
    change = np.abs(np.array(poses) - poses[0]).max(axis=(1, 2, 3))
    opened = np.flatnonzero(change > change.max() / 2)
    assert (opened[0], opened[-1]) == pytest.approx((24, 36), abs=1)


def test_the_video_has_the_voice_in_sync_over_looping_music(c4c, with_sound, tmp_path):
    write_wav(tmp_path / "line.wav", tone(1, [(0.5, 0.75)]))
    write_wav(tmp_path / "tune.wav", tone(0.5, [(0, 1)]))
    (tmp_path / "s.txt").write_text("Music: tune.wav 10%\nAda: (line.wav) Hm.")
    c4c("render", "s.txt", "-o", "s.mp4", "--size", "32x32", cwd=tmp_path)
    sound = with_sound.Sound(str(tmp_path / "s.mp4"))
    level, rate = np.abs(sound.data()[:, 0]), sound.specs[0]
    voice = np.flatnonzero(level > 0.5 * level.max()) / rate
    assert (tmp_path / "s.srt").read_text().startswith("1\n00:00:00,400 --> 00:00:01,400\nHm.")
    assert (voice[0], voice[-1]) == pytest.approx((0.9, 1.15), abs=1 / 24)
    music = [level[int(at * rate) : int((at + 0.05) * rate)].max() for at in (0.1, 0.6, 1.4, 2.1)]
    assert music[0] > 0.04 * level.max() and music[3] < 0.5 * music[0]
    assert music[1:3] == pytest.approx([0.35 * music[0]] * 2, rel=0.1)  # ducked under the line


@pytest.mark.every_version
def test_a_blender_with_no_sound_says_so_and_still_times_a_wav(build, blender, tmp_path):
    write_wav(tmp_path / "line.wav", tone(3, [(0, 3)]))
    built = build("Ada: (line.wav) Hm.")
    assert built.scene.frame_end == pytest.approx(4.2 * 24, abs=1)
    silent = not blender.app.build_options.audaspace
    assert [each.code for each in built.warnings] == ["no-sound"] * silent


@pytest.mark.parametrize(
    ("text", "line"), [("Cast: Ada, Bo (bad.glb)\nAda: Hi", 1), ("Ada: Hi\n[wait 99 minutes]", 2)]
)
def test_a_refused_cartoon_leaves_nothing_behind(text, line, build, blender, tmp_path):
    (tmp_path / "bad.glb").write_bytes(b"glTF nonsense")
    before = set(blender.data.user_map())
    with pytest.raises(InputError, match=f"script.txt:{line}:"):
        build(text)
    assert set(blender.data.user_map()) == before


def test_a_file_that_is_not_sound_is_refused_at_its_line(build, with_sound, tmp_path):
    (tmp_path / "bad.mp3").write_text("not sound")
    with pytest.raises(InputError, match=r"script.txt:2:1: bad.mp3 holds no sound"):
        build("Ada: Hi\nAda: (bad.mp3) Hi")


@pytest.mark.parametrize("suffix", [".blend", ".glb"])
def test_a_users_rig_is_stood_up_sized_and_walked(suffix, c4c, build, blender, tmp_path):
    c4c("bake", "still", "-o", f"own{suffix}", cwd=tmp_path)
    if suffix == ".blend":
        blender.ops.wm.open_mainfile(filepath=str(tmp_path / "own.blend"))
        odd = blender.data.objects["Person"]
        odd.location, odd.rotation_euler, odd.scale = (5, 2, 1), (0, 0, 2), (40, 40, 40)
        blender.ops.wm.save_mainfile()
        blender.ops.wm.read_homefile(use_empty=True)
    scene = build(f"Cast: Own (own{suffix}), Twin (own{suffix})\n[Own walks to Twin]").scene
    frames = range(1, scene.frame_end + 1)
    foot, head = tracks(scene, scene.objects["Own"], ("foot.L", "head"), frames)
    assert_walks_without_sliding(foot, 1.8)
    assert 1 < head[0, 2] < 1.6 and foot[:, 2].min() == pytest.approx(0.1, abs=0.1)
    (twin,) = tracks(scene, scene.objects["Twin"], ("head",), [scene.frame_end])
    assert 0.9 < twin[0, 0] - head[-1, 0] < 1.8


def test_the_command_checks_cartoons_and_refuses_what_is_for_moves(c4c, tmp_path):
    (tmp_path / "s.txt").write_text("Ada: Hi\n[Ada juggles]")
    (found,) = json.loads(c4c("check", "s.txt", "--json", cwd=tmp_path).stdout)
    assert (found["severity"], found["line"]) == ("warning", 2)
    for arguments, says in (
        (("bake", "s.txt", "-o", "s.glb"), ".blend only"),
        (("bake", "s.txt", "wave_hello", "-o", "s.blend"), "on its own"),
        (("render", "s.txt", "--body", "dog", "-o", "s.mp4"), "`--body` is for moves"),
    ):
        assert says in c4c(*arguments, status=2, cwd=tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["s.txt"]
