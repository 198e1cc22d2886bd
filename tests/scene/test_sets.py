"""Furniture, doors, light and pictures, measured on what Blender evaluates and renders."""

from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
import pytest
from output.sliding_box import assert_as_blender
from PIL import Image, ImageOps, PngImagePlugin
from shots import cue, pixels, staged

from c4c_blender.api.places import stage_places
from c4c_blender.api.rendering import render_shot
from c4c_blender.api.staging import ShotSettings, set_up_shot
from c4c_blender.engine.problems import InputError
from c4c_blender.engine.staging.cameras import FramedShot
from c4c_blender.engine.staging.framing import Framing
from c4c_blender.engine.staging.lighting import LIGHTS
from c4c_blender.engine.staging.places import find_place, place_names
from c4c_blender.engine.timeline.scene import CameraCut, DoorOpen, PlaceChange, SceneTimeline
from c4c_blender.scene.measure import evaluate_at, local_points, skin_points, transformed
from c4c_blender.scene.stage.camera import add_camera
from c4c_blender.scene.stage.render_settings import set_up_render
from c4c_blender.scene.stage.upkeep import Upkeep

V2 = str(Path(__file__).parents[1] / "fixtures" / "places" / "v2.json")
VIEW, SIZE = Framing((0.0, 0.0, 1.5), 8.0, 4.5), (160, 90)


def set_in(*entries, view=VIEW):
    """Stages a cartoon with no cast, and gives what it kept of the user's."""
    scene = bpy.context.scene
    if scene.camera is None:
        set_up_render(scene, SIZE)
        add_camera(scene, view)
    upkeep, shots = Upkeep(scene, "place"), [FramedShot(CameraCut(0.0), 10.0, view, 0)]
    stage_places(upkeep, SceneTimeline(entries, 10.0), shots, np.zeros((2, 3)), 0.0, 0.0)
    return upkeep.close()


def still(folder, frame=1):
    render_shot(bpy.context.scene, folder / "still.png", frames=(frame, frame))
    return pixels(folder / "still.png")[..., :3]


def colour_at(picture, x, height):
    scale = SIZE[0] / VIEW.width
    return picture[int((VIEW.top - height) * scale), int((x - VIEW.left) * scale)]


def points_of(name, frame=1):
    obj = bpy.data.objects[name].evaluated_get(evaluate_at(bpy.context.scene, frame))
    return transformed(local_points(obj), obj.matrix_world)


def test_every_place_changes_with_the_light_and_stays_readable(blender, tmp_path):
    for name in filter(lambda each: each != "transparent", place_names()):
        set_in(*(PlaceChange(float(at), name, light) for at, light in enumerate(LIGHTS)))
        day, evening, night = (still(tmp_path, frame) for frame in (1, 25, 49))
        assert 45 < night.mean() < 0.8 * day.mean(), name
        warmth = [(each[..., 0] - each[..., 2]).mean() for each in (day, evening)]
        assert warmth[1] > warmth[0] + 10, name
        assert night.sum(axis=-1).max() > 650, name  # a lamp, or the moon


@pytest.mark.every_version
def test_each_finish_renders_as_it_says(blender, tmp_path):
    set_in(PlaceChange(0.0, V2), PlaceChange(1.0, V2, "night"))
    day, night = still(tmp_path), still(tmp_path, 25)
    by_day, by_night = ([colour_at(it, x + 0.5, 2.75) for x in range(-3, 2)] for it in (day, night))
    wall = colour_at(night, 0, 3.4)
    expected = [(128, 192, 255), (255, 224, 128), (192,) * 3, (192,) * 3, (140,) * 3]
    assert np.abs(np.subtract(by_day, expected)).max() <= 2
    expected = [(16, 32, 64), (255, 224, 128), (255, 0, 0)]
    assert np.abs(np.subtract(by_night[:3], expected)).max() <= 2
    assert by_night[3].sum() < wall.sum() - 50 < 3 * 192 - 150
    assert colour_at(night, 0, 2) / wall == pytest.approx([2 ** (1 / 2.2)] * 3, abs=0.05)
    assert colour_at(day, -3.2, 0.41).tolist() == [0, 255, 0]  # the floor hides no scenery


def test_furniture_is_real_and_is_shown_with_its_place(blender):
    set_in(PlaceChange(0.0, V2), PlaceChange(1.0, "park"))
    sofa, objects = points_of("Sofa"), bpy.data.objects
    assert (sofa.min(axis=0) + sofa.max(axis=0))[:2] / 2 == pytest.approx((-1, 1.4), abs=0.05)
    assert sofa[:, 2].min() == pytest.approx(0, abs=0.02)
    assert sofa[sofa[:, 0] > -0.3, 1].mean() > 1.6  # turned toward +X, so its right end is back
    for flat in ("V2 sky", "V2 scenery"):
        assert points_of(flat)[:, 1].min() >= 2.6 + 2.2 - 1e-4
    for frame, hidden in ((24, [False, False, True]), (25, [True, True, False])):
        bpy.context.scene.frame_set(frame)
        assert [objects[name].hide_render for name in ("Sofa", "Door leaf", "Bench")] == hidden


def opening(frame):
    """How far the leaf stands out from the wall."""
    return 2.6 - points_of("Door leaf", frame)[:, 1].min()


@pytest.mark.every_version
def test_a_door_swings_and_is_not_taken_for_an_edit(blender):
    place, opens = PlaceChange(0.0, V2), (DoorOpen(1.0, 2.0, "door"), DoorOpen(2.5, 1.5, "door"))
    set_in(place, *opens, DoorOpen(5.0, 1.0, "another"))
    assert max(map(opening, (1, 25, 97, 133))) < 0.15 < opening(29) < 1
    assert min(map(opening, (36, 61, 73, 86))) > 1.05
    leaf = bpy.data.objects["Door leaf"]
    assert set_in(place, replace(opens[0], start=6.0)) == []  # on a frame where it stands open
    assert bpy.data.objects["Door leaf"] == leaf
    assert opening(61) < 0.15 < 1.05 < opening(169)
    assert set_in(place) == []
    assert opening(169) < 0.15


def test_the_users_own_swing_and_furniture_are_kept(blender):
    set_in(PlaceChange(0.0, V2), DoorOpen(1.0, 2.0, "door"))
    leaf = bpy.data.objects["Door leaf"]
    leaf.delta_rotation_euler.z = -1.5
    leaf.keyframe_insert("delta_rotation_euler", index=2, frame=200)
    bpy.data.objects["Sofa"].location.x += 1
    kept = set_in(PlaceChange(0.0, V2))
    assert kept == ["your changes to `Sofa`", "your changes to `Door leaf`"]
    assert opening(200) > 1.05


def test_plain_moves_keep_clear_of_the_furniture(blender):
    scene, [(armature, _)] = staged(cue("groove"), bodies=("horse",), place="kitchen at night")
    armature.rotation_euler.z = np.pi / 2
    set_up_shot(scene, ShotSettings("kitchen at night", SIZE))
    frames = range(1, scene.frame_end, 12)
    reach = max(skin_points(armature, evaluate_at(scene, at))[:, 1].max() for at in frames)
    names = [each.name.capitalize() for each in find_place("kitchen").furniture]
    assert "Kitchen night sky" in scene.objects
    assert min(points_of(name)[:, 1].min() for name in names) > reach


def test_a_furnished_room_is_painted_as_blender_renders_it(blender, tmp_path):
    scene, _ = staged(cue("groove"), place="room at night", size=(320, 180))
    scene.frame_start, scene.frame_end = 5, 6
    assert_as_blender(scene, tmp_path, traced=False)


def quarters(mode="RGB"):
    colours = np.array([[(200, 30, 40), (10, 150, 60)], [(20, 60, 220), (240, 200, 17)]], np.uint8)
    return Image.fromarray(colours.repeat(45, axis=0).repeat(80, axis=1)).convert(mode)


def corners_of(picture):
    return np.asarray(picture)[10::69, 10::139].astype(int)


@pytest.mark.every_version
def test_a_picture_keeps_its_colours_and_outlives_its_file(blender, tmp_path):
    picture = quarters("RGBA")
    picture.paste((9, 9, 9, 0), (0, 0, 80, 45))
    picture.save(file := tmp_path / "my room.png")
    expected = corners_of(quarters())
    expected[0, 0] = 255
    set_in(PlaceChange(0.0, str(file)))
    assert np.abs(corners_of(still(tmp_path)) - expected).max() <= 1
    file.unlink()
    for width in (8.2, 8.1):
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
        assert set_in(PlaceChange(0.0, str(file)), view=replace(VIEW, width=width)) == []
    assert np.abs(corners_of(still(tmp_path)) - expected).max() <= 1


@pytest.mark.parametrize("orientation", range(2, 9))
def test_a_photo_is_hung_the_way_up_that_it_was_taken(blender, tmp_path, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    stored = quarters().resize((90, 160)) if orientation > 4 else quarters()
    stored.save(file := tmp_path / "photo.jpg", exif=exif, quality=95)
    set_in(PlaceChange(0.0, str(file)))
    with Image.open(file) as photo:
        assert (
            np.abs(corners_of(still(tmp_path)) - corners_of(ImageOps.exif_transpose(photo))).max()
            < 8
        )


def test_a_changed_picture_is_rendered_afresh(blender, tmp_path):
    scene, file, seen = bpy.context.scene, tmp_path / "a.webp", []
    for colour in ((200, 0, 0), (0, 0, 200)):
        Image.new("RGB", (16, 9), colour).save(file, lossless=True)
        set_in(PlaceChange(0.0, str(file)))
        render_shot(scene, f"{tmp_path}/frames/", frames=(1, 2))
        seen.append(pixels(min((tmp_path / "frames").glob("*.png")))[40, 40, :3].tolist())
    assert seen == [[200, 0, 0], [0, 0, 200]]
    assert sum(bool(image.packed_file) for image in bpy.data.images) == 1


def test_a_picture_that_cannot_be_decoded_changes_nothing(blender, tmp_path):
    scene, _ = staged(cue("groove"))
    with (file := tmp_path / "a.png").open("wb") as png:  # whole, but its pixels are nonsense
        png.write(b"\x89PNG\r\n\x1a\n")
        PngImagePlugin.putchunk(png, b"IHDR", bytes([0, 0, 0, 16, 0, 0, 0, 9, 8, 2, 0, 0, 0]))
        PngImagePlugin.putchunk(png, b"IDAT", b"nonsense")
        PngImagePlugin.putchunk(png, b"IEND", b"")
    before = {obj.name for obj in scene.objects}, scene["c4c_timeline"], len(bpy.data.images)
    with pytest.raises(InputError, match=r"a\.png.*cannot read this picture"):
        set_up_shot(scene, ShotSettings(str(file), SIZE))
    assert ({o.name for o in scene.objects}, scene["c4c_timeline"], len(bpy.data.images)) == before
