"""The Lesson panel, and how the browser finds and shows an imported move."""

import json
from pathlib import Path

import bpy
import numpy as np
import pytest
from drawn import sidebar
from PIL import Image
from sidebar import WIGGLE, assert_plays, baked, contents, settle

from c4c_blender.engine.language.library import find_move
from c4c_blender.engine.language.packs import pack_text
from c4c_blender.engine.language.tweaks import tweak
from c4c_blender.engine.playback.mix import Cue
from c4c_blender.output.thumbnail import thumbnail_of
from c4c_blender.ui import state
from c4c_blender.ui.library import catalog, thumbnails

FIXTURES = Path(__file__).parents[1] / "fixtures"
PAGE = FIXTURES / "moves" / "shiver-page.txt"


def selected():
    return state.cue_of(bpy.context).move


def imported(text):
    bpy.data.texts.new("pasted").from_string(text)
    bpy.ops.c4c.import_text(text=bpy.data.texts["pasted"].name)
    bpy.data.texts.remove(bpy.data.texts["pasted"])
    return catalog.picked(bpy.context.window_manager.c4c)


@pytest.mark.every_version
def test_an_imported_page_shows_its_lesson_and_saves_it_in_its_pack(ops, tmp_path):
    ops.import_move(filepath=str(PAGE))
    words = sidebar()
    for wanted in (
        "Principle: secondary action The tremble is small",
        "Try this Rubs: 2 → 3 Rub once more.",
        "Not CC0: CC-BY 4.0",
    ):
        assert wanted in words
    ops.save_pack(filepath=str(tmp_path / "shiver.json"))
    assert find_move(tmp_path / "shiver.json") == find_move(PAGE)


@pytest.mark.every_version
def test_a_button_re_bakes_and_takes_its_edit_back_after_a_reload(ops, tmp_path):
    armature, flinch = baked((1, "flinch")), find_move("flinch")
    before = contents()[:3]
    ops.try_edit(number=0)
    assert_plays(armature, [Cue(tweak(flinch, flinch.tries[0].edit))], last=30)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    ops.try_edit(number=0)
    assert selected() == flinch
    assert contents()[1:3] == before[1:]


def test_an_edit_that_cannot_be_made_says_why_and_changes_nothing(ops):
    imported("try: params.size 10 -> 99 | Too far.\n" + WIGGLE)
    assert "Cannot be tried" in sidebar()
    before = contents()
    for number, says in ((0, "size"), (1, "has no edit 1")):
        with pytest.raises(RuntimeError, match=says):
            ops.try_edit(number=number)
    assert contents() == before


def test_odd_characters_in_a_lesson_reach_no_label(ops, tmp_path):
    pack, odd = json.loads(pack_text(find_move("nod"))), "a\0b\x1bc"
    pack |= {"lesson": odd, "principle": odd, "try": [{"edit": odd, "says": odd}]}
    (tmp_path / "odd.json").write_text(json.dumps(pack))
    ops.import_move(filepath=str(tmp_path / "odd.json"))
    words = sidebar()
    assert "Principle: a b c" in words and words.isprintable()


def test_a_file_from_before_lessons_opens_with_none(ops):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "timelines" / "v1.blend"))
    layer = bpy.context.view_layer
    layer.objects.active = next(each for each in layer.objects if each.type == "ARMATURE")
    assert "Try this" not in sidebar()
    with pytest.raises(RuntimeError, match="has no edit 0"):
        ops.try_edit()


def test_search_puts_names_before_verbs_and_tags_and_those_before_prose():
    body = "when it starts\n  wait 1 s\n"
    imported(f"name: A\ndescription: Is no zorble.\n{body}")
    imported(f"name: B\ntags: cold, Zorble\n{body}")
    imported(f"name: C\nverbs: zorble about\n{body}")
    imported(f"name: Zorble\n{body}")
    catalog.load()
    browser = bpy.context.window_manager.c4c
    for search, first in (("zorble", ["zorble", "b", "c", "a"]), ("recoil ouch", ["flinch"])):
        browser.search = search
        assert [card.move.slug for card in catalog.shown(browser)][: len(first)] == first
    browser.search = ""


@pytest.mark.every_version
def test_an_imported_move_gets_a_picture_of_its_own_and_the_file_gets_nothing():
    card = imported("when it starts\n  glide rot 90 over 1 s\n")
    before, images = contents(), len(bpy.data.images)
    catalog.thumbnail(card)
    settle()
    preview = thumbnails.previews()[card.picture]
    solid = np.reshape(preview.image_pixels_float[:], (128, 128, 4))[..., 3] > 0.5
    assert solid.any(axis=0).sum() > 110 > 70 > solid.any(axis=1).sum()  # it is lying down
    assert (contents(), len(bpy.data.images)) == (before, images)


def test_a_drawn_picture_has_the_shape_that_blender_renders(c4c, tmp_path):
    def shape(solid):
        picture = Image.fromarray(solid)
        return np.array(picture.crop(picture.getbbox()).resize((32, 32)))

    path = tmp_path / "pose.txt"
    path.write_text("when it starts\n  set right arm 100, left leg -40, rot 10\n  wait 1 s\n")
    options = ("--frames", "1", "--size", "256x256", "--place", "transparent")
    c4c("render", path, *options, "-o", tmp_path / "a.png")
    rendered = shape(np.array(Image.open(tmp_path / "a.png"))[..., 3] > 200)
    drawn = shape(thumbnail_of(find_move(path))[::-1, :, 3] > 0.8)
    assert (drawn & rendered).sum() > 0.8 * (drawn | rendered).sum()


def test_a_copy_of_a_library_move_borrows_its_picture_until_it_is_changed():
    catalog.load()
    groove = find_move("groove")
    for move, is_drawn in ((groove, False), (tweak(groove, groove.tries[0].edit), True)):
        card = imported(pack_text(move))
        catalog.thumbnail(card)
        settle()
        assert (card.picture in thumbnails.previews()) == is_drawn


def test_each_operator_that_bakes_or_writes_names_the_licence_once(ops, tmp_path, capfd):
    def said(operator, **arguments):
        capfd.readouterr()
        assert operator(**arguments) == {"FINISHED"}
        return "".join(capfd.readouterr()).count("not CC0")

    baked((1, "nod"))
    bpy.context.scene.c4c_shot.size = (32, 32)
    (tmp_path / "s.txt").write_text("[Ann flinches]\n[Ann flinches]\n")
    assert said(ops.play_move, move="flinch") == 1
    assert said(ops.try_edit) == 0
    assert said(ops.add_move, move="groove") == 0
    assert said(ops.add_move, move="sit_down") == 1
    assert said(ops.bake_move, move="flinch") == 1
    assert said(ops.import_move, filepath=str(PAGE)) == 1
    assert said(ops.rebake) == 1
    assert said(ops.export_clips, filepath=str(tmp_path / "a.glb")) == 1
    assert said(ops.render_shot, filepath=str(tmp_path / "a.png"), last=1) == 1
    assert said(ops.import_cartoon, filepath=str(tmp_path / "s.txt")) == 1
    assert said(ops.update_cartoon) == 1
