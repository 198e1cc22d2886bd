"""Captions take the user's words, and stay in the picture of any camera."""

import bpy
import numpy as np
import pytest
from scenes import build, captions
from shots import blenders_frames, pixels

from c4c_blender.api.rendering import render_shot
from c4c_blender.api.words import hide_captions, reword
from c4c_blender.engine.problems import InputError
from c4c_blender.scene.stage.captions import srt_of

pytestmark = pytest.mark.usefixtures("blender")


def caption(scene, text):
    return next(obj for obj in scene.objects if obj.get("text", "").startswith(text))


def letters(scene, folder, frame=3):
    """Where Blender's own render of a caption in an empty place is not clear."""
    scene.frame_start = scene.frame_end = frame
    picture = blenders_frames(scene, folder)[f"{frame:04}.png"]
    rows, columns = np.nonzero(picture[..., 3] > 128)
    white = (picture[..., :3].min(axis=2) > 200).sum() / len(rows)
    return np.array([columns.min(), rows.min(), columns.max(), rows.max()]), white


@pytest.mark.every_version
def test_a_caption_stays_put_whatever_is_done_to_the_camera(tmp_path):
    script = "Place: transparent\nCaption: Stay where you are"
    scene = build(tmp_path, script, size=(320, 180), fps=4).scene
    wanted, white = letters(scene, tmp_path)
    assert wanted[1] > 150 and abs(wanted[0] + wanted[2] - 319) < 4
    own = bpy.data.objects.new("Own", bpy.data.cameras.new("Own"))
    scene.collection.objects.link(own)
    camera, lens = scene.camera, scene.camera.data
    for owner, name, value in (
        (camera, "location", (9, -20, 3)),
        (camera, "rotation_euler", (0.4, np.pi / 2, 2.0)),
        (camera, "scale", (3, 3, 3)),
        (lens, "ortho_scale", 0.7),
        (lens, "shift_y", 0.3),
        (lens, "type", "PERSP"),
        (lens, "lens", 24),
        (lens, "sensor_fit", "VERTICAL"),
        (scene.timeline_markers[0], "camera", own),
    ):
        setattr(owner, name, value)
        box, share = letters(scene, tmp_path)
        assert np.abs(box - wanted).max() <= 2 and abs(share - white) < 0.08, name
    drivers = [
        c.driver for obj in scene.objects if obj.animation_data for c in obj.animation_data.drivers
    ]
    assert drivers and all(each.is_simple_expression for each in drivers)


def test_typed_words_are_rendered_and_subtitled_and_outlast_updates(tmp_path):
    script = "Ann: Hello there.\nAnn: Hello there.\nAnn: Bye."
    scene = build(tmp_path, script, fps=4).scene
    first = min((o for o in scene.objects if o.get("text") == "Hello there."), key=lambda o: o.name)
    render_shot(scene, tmp_path / "a.png", (4, 4))
    first.data.body = "Good morning to you."
    render_shot(scene, tmp_path / "b.png", (4, 4))
    assert (pixels(tmp_path / "a.png") != pixels(tmp_path / "b.png"))[75:].any()
    assert [srt_of(scene).count(each) for each in ("Good morning to you.", "Hello there.")] == [
        1,
        1,
    ]
    for _ in range(2):
        (kept,) = build(tmp_path, "[wait 2]\n" + script).kept
        assert "Good morning" in kept and captions(scene, 12) == {"Good morning to you."}
    bpy.data.objects.remove(caption(scene, "Good"))
    assert build(tmp_path, script).kept == () and "Good" not in srt_of(scene)
    caption(scene, "Bye").data.body = "Farewell."
    (kept,) = build(tmp_path, script.replace("Bye", "So long")).kept
    assert "Farewell." in kept and "So long." in srt_of(scene)


def test_one_card_of_a_long_line_is_reworded_and_the_rest_stays(tmp_path):
    line = "First come some words that fill a card to its very end, and then come the last of them."
    scene = build(tmp_path, f"Caption: {line}", size=(90, 160), fps=4).scene
    card = caption(scene, "First").data
    card.body = card.body.replace("First", "Now")
    build(tmp_path, f"Caption: {line}")
    assert " ".join(srt_of(scene).split()[4:]) == line.replace("First", "Now")


def test_letters_that_the_font_lacks_become_a_picture_and_back(tmp_path):
    scene = build(tmp_path, "Caption: Hello", fps=4).scene
    for text, kind in (("你好", "MESH"), ("שלום", "MESH"), ("Привет", "FONT")):
        reword(scene, 0.5, text)
        assert caption(scene, text).type == kind and text in srt_of(scene)
        assert captions(scene, 3) == {text}
    assert not [image for image in bpy.data.images if image.packed_file]
    with pytest.raises(InputError, match="no caption"):
        reword(scene, 99.0, "Nothing")


def test_on_screen_text_is_no_subtitle_and_shows_with_no_captions(tmp_path):
    scene = build(tmp_path, "Text: Part one\nAnn: Hello there.", fps=4).scene
    assert captions(scene, 4) == {"Part one", "Hello there."} and "Part" not in srt_of(scene)
    hide_captions(scene)
    assert captions(scene, 4) == {"Part one"}
