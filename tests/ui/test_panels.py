"""The browser, and each panel's drawing."""

import json
from typing import get_type_hints

import bpy
import pytest
from drawn import draw_all, seconds_to_draw, sidebar
from sidebar import WIGGLE, baked, contents, edit_a_key, settle, widgets

from c4c_blender.engine.language import editing
from c4c_blender.engine.language.library import library
from c4c_blender.ui import registry
from c4c_blender.ui.blocks import panel as blocks
from c4c_blender.ui.character import rig
from c4c_blender.ui.library import catalog
from c4c_blender.ui.widgets import made_to_measure


@pytest.fixture
def browser():
    catalog.load()
    catalog.pick(bpy.context, "")
    return bpy.context.window_manager.c4c


@pytest.mark.every_version
def test_an_empty_file_shows_the_library_and_what_to_do():
    words = sidebar()
    for wanted in ("Play Groove", "1.25 s, loops", "Dog: whole body, front legs, back legs"):
        assert wanted in words
    assert "Pick a move above" in words


@pytest.mark.every_version
def test_drawing_a_busy_character_is_quick_and_changes_nothing(ops):
    armature = baked((1, "groove"), (60, "sit_down"))
    edit_a_key(armature.animation_data.action)
    widgets().speed = 2
    ops.add_move(move="nod", place="LAYER")
    before, words = contents(), sidebar()
    for wanted in ("60–81", "Discard My Edits", "Layer on", "Hair", "L Forearm", "Set Up Shot"):
        assert wanted in words
    assert seconds_to_draw() < 0.1
    assert contents() == before


def test_every_kind_of_block_draws_its_fields(ops):
    baked((1, "sit_down"))
    assert "Sit On ground" in sidebar()
    for kind in editing.NEW_BLOCKS:
        widgets().block = 0
        ops.add_block(kind=kind)
        assert blocks.block_of(bpy.context) == editing.NEW_BLOCKS[kind]
        draw_all()
        settle()
        assert blocks.rows_of(blocks.program_of(bpy.context))[1].text in draw_all()
        ops.remove_block()


def test_the_rig_panel_turns_a_character_but_never_to_face_up():
    baked((1, "nod"))
    assert "Faces -Y" in sidebar()
    faces = made_to_measure("way", rig._forward_property)
    setattr(widgets(), faces, "+Y")
    assert "Faces +Y" in sidebar()
    setattr(widgets(), faces, "+Z")
    words = sidebar()
    assert "Faces +Y" in words and "points up or down" in words


def test_every_field_that_suggests_values_can_list_them():
    """Blender reads annotations this way, in which a lambda does not see its module's names."""
    operators = (each for each in registry.CLASSES if issubclass(each, bpy.types.Operator))
    fields = (it for each in operators for it in get_type_hints(each).values())
    searches = filter(None, (getattr(it, "keywords", {}).get("search") for it in fields))
    found = [
        it if isinstance(it, str) else it[0] for each in searches for it in each(None, None, "")
    ]
    assert {"dog", "kitchen", "en_US-john-medium"} <= set(found)


def test_search_and_categories(browser):
    def shown():
        return [card.move.slug for card in catalog.shown(browser)]

    assert sorted(shown()) == sorted(move.slug for move in library())
    browser.search = "SIT  down"
    assert (shown()[0], browser.move) == ("sit_down", "sit_down")
    browser.search, browser.category = "", "game"
    assert ("flinch" in shown(), "groove" in shown()) == (True, False)
    browser.search = "no such thing"
    assert "No move matches" in sidebar()


def test_the_first_page_is_the_one_in_the_packs(browser):
    first = json.loads((catalog.PACKS / "first_page.json").read_bytes())
    assert len(first) == browser.bl_rna.properties["page_size"].default
    assert [card.move.slug for card in catalog.shown(browser)][: len(first)] == first


def test_every_library_move_has_a_thumbnail(browser):
    pictures = {path.stem for path in (catalog.PACKS / "thumbnails").glob("*.png")}
    assert {card.move.slug for card in catalog.cards()} <= pictures


def test_imported_moves_are_listed_until_they_are_removed(ops, browser):
    bpy.data.texts.new("mine").from_string(WIGGLE)
    ops.import_text(text="mine")
    assert 'Play Zoë\'s "wiggle" Instead' in sidebar()
    ops.forget_move()
    assert not any(card.is_kept for card in catalog.cards())
    widgets().speed = 2
    assert bpy.context.object.animation_data.action.frame_range[1] == 10


def test_a_broken_pack_in_the_users_folder_hides_no_other(ops, tmp_path):
    (tmp_path / "good.txt").write_text(WIGGLE, encoding="utf-8")
    (tmp_path / "broken.json").write_text('{"v": 1, "scripts": [')
    add_on = bpy.context.preferences.addons.new()
    add_on.module = "c4c_blender"
    try:
        ops.add_folder(path=str(tmp_path))
        words = sidebar()
        assert ("broken.json" in words, 'Zoë\'s "wiggle"' in words) == (True, True)
        assert baked((1, "zoes_wiggle")).animation_data.action.name == "zoes_wiggle"
        ops.remove_folder(number=0)
        assert "broken.json" not in sidebar()
    finally:
        bpy.context.preferences.addons.remove(add_on)
