"""The block editor, and a move as text."""

import bpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from programs import programs
from sidebar import WIGGLE, baked, contents, listed, set_widget, widgets

from c4c_blender.engine.language import editing
from c4c_blender.engine.language.library import library
from c4c_blender.engine.language.program import bodies_of, walk
from c4c_blender.engine.language.reading import read_move, read_move_file
from c4c_blender.engine.language.slots import Slot, content_of, slots_of, with_content
from c4c_blender.ui import state
from c4c_blender.ui.blocks import panel as blocks

NESTED = """\
when it starts
  look happy
  at the same time:
    — 1:
      wait 1 s
    — 2:
      wait 2 s
  if (legs == 2):
    wait 3 s
"""


@pytest.fixture
def wiggler(ops):
    bpy.data.texts.new("mine").from_string(WIGGLE)
    ops.import_text(text="mine")
    return bpy.context.object


def lines():
    return [row.text for row in editing.rows_of(blocks.program_of(bpy.context))]


def set_slot(value, *slot, formula=False):
    set_widget(lambda: blocks.slot_widget(Slot(*slot), formula), value)


def turn_of(armature, bone, frame):
    bpy.context.scene.frame_set(frame)
    return np.degrees(armature.pose.bones[bone].matrix_basis.to_quaternion().angle)


def test_every_field_in_the_library_can_be_read_and_put_back():
    for move in library():
        rows = editing.rows_of(move.program)
        found = [block for row in rows if (block := editing.block_at(move.program, row.path))]
        assert found == list(walk(move.program.scripts))
        for block in found:
            for slot in slots_of(block):
                content = content_of(block, slot)
                assert content_of(with_content(block, slot, content), slot) == content


def test_a_look_has_a_slider_for_its_strength(ops):
    bpy.data.texts.new("mine").from_string(NESTED)
    ops.import_text(text="mine")
    widgets().block = 1
    set_slot(0.25, "strength", "value")
    assert lines()[1] == "look happy 0.25"


def test_a_block_visits_every_place_on_its_way_down():
    edited, seen = (read_move(NESTED).program, (0, 0)), []
    while edited := editing.move_row(*edited, 1):
        rows = editing.rows_of(edited[0])
        seen += [(n, row.depth) for n, row in enumerate(rows) if row.text == "look happy"]
    assert seen == [(3, 3), (4, 3), (5, 3), (6, 3), (6, 1), (7, 2), (8, 2), (8, 1)]


@settings(max_examples=40, derandomize=True)
@given(programs(), st.data())
def test_edits_keep_every_other_block_and_select_a_real_row(program, data):
    def leaves(program):
        return sorted(repr(b) for b in walk(program.scripts) if not bodies_of(b))

    def has_row(program, path):
        return path in [row.path for row in editing.rows_of(program)]

    path = data.draw(st.sampled_from(editing.rows_of(program))).path
    for step in (-1, 1):
        if moved := editing.move_row(program, path, step):
            assert leaves(moved[0]) == leaves(program)
            assert has_row(*moved)
    for block in editing.NEW_BLOCKS.values():
        added, place = editing.add_block(program, path, block)
        assert editing.block_at(added, place) == block
        assert editing.remove_row(added, place)[0] == program
        assert has_row(*editing.remove_row(added, place))


@pytest.mark.every_version
def test_numbers_formulas_eases_and_channels_rebake_at_once(ops, wiggler):
    widgets().block = 1
    set_slot("size * 2", "to", "value", 0, formula=True)
    set_slot("part:torso", "to", "channel", 0)
    set_slot("linear", "ease", "ease")
    set_slot(0.85, "over", "value")
    ops.add_channel(channel="part:head")
    set_slot(8, "to", "value", 1)
    assert lines()[1] == "glide torso (size * 2), head 8 over 0.85 s (linear)"
    assert turn_of(wiggler, "head", 11) == pytest.approx(8 * 10 / 24 / 0.85, abs=0.01)
    ops.type_formula(slot=3, formula="size/5")
    ops.remove_channel(number=0)
    assert (turn_of(wiggler, "head", 30), len(bpy.data.actions)) == (pytest.approx(2, abs=0.01), 1)


def test_every_kind_of_block_can_be_added_moved_and_removed(ops, wiggler):
    before = lines()
    for kind in (*editing.NEW_BLOCKS, "script"):
        widgets().block = 2
        ops.add_block(kind=kind)
        assert len(lines()) > len(before)
        ops.move_block(direction="UP")
        ops.remove_block()
        assert lines() == before
    widgets().block = 2
    ops.add_block(kind="if")
    ops.add_block(kind="branch")
    assert lines()[3:] == ["if 1:", "wait 0.25 s", "else:", "wait 0.25 s"]


@pytest.mark.parametrize(
    ("value", "slot", "words"),
    [
        ("sise", ("to", "value", 0), "did you mean `size`"),
        ("1,5", ("to", "value", 0), "decimal comma"),
        ("__import__('os')", ("to", "value", 0), ""),
        ("0 - 1", ("over", "value"), "negative"),
    ],
)
def test_a_bad_edit_changes_nothing_and_says_why(wiggler, value, slot, words):
    widgets().block, before = 1, contents()
    set_slot(value, *slot, formula=True)
    assert contents() == before
    assert words in str(state.notices[0])


def test_text_goes_out_and_comes_back_and_an_error_takes_the_cursor(ops, wiggler):
    ops.edit_text()
    text = bpy.data.texts["zoes_wiggle.txt"]
    good = text.as_string()
    text.from_string(good.replace("wait 0.25 s", "set haed 25\n  wait 1 s"))
    with pytest.raises(RuntimeError, match="did you mean `head`"):
        ops.apply_text(text=text.name)
    assert text.current_line.body[text.current_character :] == "haed 25"
    ops.edit_text()
    assert "haed" in text.as_string()  # unfinished work is not written over
    text.from_string(text.as_string().replace("haed", "head"))
    ops.apply_text(text=text.name)
    assert turn_of(wiggler, "head", 30) == pytest.approx(25, abs=0.01)


def test_a_tweaked_move_is_saved_as_a_pack_as_samples_and_in_the_file(ops, c4c, tmp_path):
    baked((1, "flinch"))
    ops.tweak_move(line="ramp · over 0.08 → 0.3")
    program = blocks.program_of(bpy.context)
    ops.save_pack(filepath=str(tmp_path / "slow flinch.json"))
    saved = read_move_file(tmp_path / "slow flinch.json")
    assert (saved.program, saved.slug, saved.id) == (program, "slow_flinch", "")
    assert saved.author == "Jabbertoon"
    ops.save_samples(filepath=str(tmp_path / "a.csv"))
    assert (tmp_path / "a.csv").read_text() == c4c("sample", tmp_path / "slow flinch.json").stdout
    ops.keep_move(name="Ouch")
    ops.play_move(move="ouch")
    assert (listed(), blocks.program_of(bpy.context)) == ([("ouch", 1, False)], program)
