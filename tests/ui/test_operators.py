"""The operators that scripts rely on, and their manners."""

import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import body_plans
import bpy
import made_rigs
import numpy as np
import pytest
from playing import named
from sidebar import WIGGLE, bake_at, baked, contents, expected, listed, skeleton, widgets

import c4c_blender
from c4c_blender.api.kept_moves import kept_moves
from c4c_blender.engine.playback.mix import Cue
from c4c_blender.scene.cast.record import colours_of
from c4c_blender.ui import registry, state

ROOT = Path(__file__).parents[2]
OPERATORS = [each for each in registry.CLASSES if issubclass(each, bpy.types.Operator)]


@pytest.fixture
def wiggle(tmp_path):
    path = tmp_path / "a wïggle.txt"
    path.write_text(WIGGLE, encoding="utf-16")
    return str(path)


def test_a_character_is_built_at_the_cursor_in_colours_of_its_own(ops):
    bpy.context.scene.cursor.location = (1, 2, 3)
    first, second = baked(body="dog"), baked(body="Dog")
    assert tuple(second.matrix_world.translation) == (1, 2, 3)
    assert list(bpy.context.view_layer.objects.selected) == [second]
    assert colours_of(first) != colours_of(second)


@pytest.mark.every_version
def test_a_bake_is_the_active_action_from_the_current_frame_at_the_scenes_rate():
    render = bpy.context.scene.render
    render.fps, render.fps_base = 30, 1.001
    armature = baked((10, "Sit down", {"settings": "on=chair"}))
    action, frames = armature.animation_data.action, np.arange(5, 45, 2.5)
    assert (action.name, action.frame_range[0]) == ("sit_down", 10)
    cues = [Cue(named("sit_down", on=1))]
    wanted = expected(cues, frames, start=10, fps=Fraction(30000, 1001))
    assert skeleton(armature, frames) == pytest.approx(wanted, abs=1e-5)
    assert (render.fps, render.fps_base, bpy.context.scene.frame_end) == (
        30,
        pytest.approx(1.001),
        250,
    )


def test_baking_again_replaces_and_forgets_the_last_calls_arguments():
    armature = baked((1, "sit_down", {"settings": "on=1", "seconds": 3, "mirror": True}))
    action = armature.animation_data.action
    bake_at(1, "c4c:beh:sit_down")
    assert list(bpy.data.actions) == [action]
    assert tuple(action.frame_range) == pytest.approx((1, 21.4))
    assert skeleton(armature, [22]) == pytest.approx(
        expected([Cue(named("sit_down"))], [22]), abs=1e-5
    )


def test_another_move_at_the_same_frame_wins_and_nothing_leaks():
    armature, frames = baked((1, "wave_hello"), (1, "flinch")), range(-5, 70, 3)
    assert listed() == [("wave_hello", 1, True), ("flinch", 1, False)]
    assert skeleton(armature, frames) == pytest.approx(
        expected([Cue(named("flinch"))], frames), abs=1e-5
    )


def test_a_users_rig_keeps_its_facing_and_our_cast_turns():
    baked((1, "sit_down"))
    assert widgets().facing == "stage"
    made_rigs.build(made_rigs.seeded(body_plans.biped, 1))
    bake_at(1, "sit_down")
    assert widgets().facing == "keep"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"move": "grove"}, "did you mean `groove`"),
        ({"move": ""}, "no move"),
        ({"move": "sit_down", "settings": "on=sofa"}, "cannot be `sofa`"),
        ({"move": "groove", "settings": "size=2"}, "no setting `size`"),
        ({"move": "sit_down", "settings": "h=0"}, "h"),
        ({"move": "groove", "seconds": -1}, "cannot be played"),
        ({"move": "groove", "seconds": 1e9}, "limit"),
        ({"move": "groove", "seconds": float("nan")}, "cannot be played"),
        ({"move": "groove", "speed": 0}, "speed"),
    ],
)
def test_bad_input_is_a_report_that_changes_nothing(ops, arguments, words):
    baked((1, "groove"), (40, "flinch"), (1, "groove"))
    before = contents()
    with pytest.raises(RuntimeError, match=words) as raised:
        ops.bake_move(**arguments)
    assert "Traceback" not in str(raised.value)
    assert contents() == before


def test_a_seat_may_be_passed_to_a_move_that_has_none(capfd):
    armature = baked((1, "groove", {"seconds": 0, "settings": "on=1"}))
    assert armature.animation_data.action.name == "groove"
    assert "Warning: `Groove` has no setting `on`" in capfd.readouterr().out


def test_an_unknown_body_is_a_report(ops):
    with pytest.raises(RuntimeError, match="did you mean `dog`"):
        ops.add_character(body="dgo")
    assert not bpy.data.objects


@pytest.mark.every_version
def test_an_imported_move_is_kept_in_the_file_and_plays_on_a_new_person(ops, wiggle, tmp_path):
    ops.import_move(filepath=wiggle)
    ops.import_move(filepath=wiggle)
    assert bpy.data.actions.keys() == ["zoes_wiggle"]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert [move.name for move in kept_moves()] == ['Zoë\'s "wiggle"']
    armature = baked((1, "zoes-wiggle", {"settings": "size=30"}))
    bpy.context.scene.frame_set(19)
    assert np.degrees(
        armature.pose.bones["head"].matrix_basis.to_quaternion().angle
    ) == pytest.approx(30, abs=0.01)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("when it starts\n  set left shim 4\n", r"bad.txt:2:7: no channel `left shim`"),
        ("when it starts\n  for 1 s:\n    dy follows (1/(t - 0.5))\n", "finite"),
        ("Title: Hi\nMia: Hello!\n", "this is a cartoon"),
        (None, "bad.txt"),
    ],
)
def test_a_failed_import_leaves_no_person_and_no_move(ops, tmp_path, text, words):
    if text:
        (tmp_path / "bad.txt").write_text(text)
    bpy.ops.mesh.primitive_cube_add()
    before = contents()
    with pytest.raises(RuntimeError, match=words):
        ops.import_move(filepath=str(tmp_path / "bad.txt"))
    assert contents() == before


def test_a_published_page_gets_its_named_choices(ops, shared):
    ops.import_move(filepath=str(shared / "pages" / "sit-down.txt"))
    on = state.cue_of(bpy.context).move.program.settings[-1]
    assert [name for name, _ in on.choices] == ["ground", "chair", "ledge"]


def test_a_dropped_file_is_a_move_or_a_cartoon_by_its_content(ops, wiggle, tmp_path):
    ops.drop_file(filepath=wiggle)
    assert listed() == [("zoes_wiggle", 1, False)]
    (tmp_path / "a.txt").write_text("Title: Hi\nMia: Hello!\n")
    ops.drop_file(filepath=str(tmp_path / "a.txt"))
    assert bpy.context.scene.name == "Hi"


def test_play_puts_a_person_beside_the_cube_and_then_swaps_its_move(ops):
    bpy.ops.mesh.primitive_cube_add()
    ops.play_move(move="groove")
    armature, scene = bpy.context.object, bpy.context.scene
    assert armature.location.x > 1.5
    assert (scene.frame_preview_start, scene.frame_preview_end) == (1, 30)
    ops.play_move(move="flinch")
    assert bpy.data.actions.keys() == ["flinch"]
    assert (scene.frame_preview_end, scene.frame_end) == (11, 250)


@pytest.mark.parametrize(("mode", "after"), [("POSE", "POSE"), ("EDIT", "OBJECT")])
def test_it_bakes_from_other_modes_and_a_failure_stays_in_them(ops, mode, after):
    armature = baked()
    bpy.ops.object.mode_set(mode=mode)
    with pytest.raises(RuntimeError):
        ops.bake_move(move="nothing of the kind")
    assert armature.mode == mode
    bake_at(1, "flinch")
    assert (armature.mode, armature.animation_data.action.name) == (after, "flinch")
    assert baked(body="dog").mode == armature.mode == "OBJECT"


def test_a_characters_mesh_stands_for_its_armature():
    armature = baked()
    bpy.context.view_layer.objects.active = armature.children[0]
    bake_at(1, "flinch")
    assert armature.animation_data.action.name == "flinch"


@pytest.mark.every_version
def test_each_operator_is_one_undo_step(ops, wiggle):
    bpy.ops.ed.undo_push()
    steps = [
        lambda: ops.import_move("EXEC_DEFAULT", True, filepath=wiggle),
        lambda: ops.add_move("EXEC_DEFAULT", True, move="flinch"),
        lambda: ops.remove_move("EXEC_DEFAULT", True),
        lambda: ops.add_character("EXEC_DEFAULT", True),
    ]
    history = []
    for step in steps:
        history.append(contents()[:3])
        step()
    for before in reversed(history):
        bpy.ops.ed.undo()
        assert contents()[:3] == before


def test_each_operator_has_a_tooltip_and_says_why_it_is_greyed_out(ops):
    greyed = 0
    for operator in OPERATORS:
        call = getattr(ops, operator.bl_idname.removeprefix("c4c."))
        assert len(call.get_rna_type().description) > 10
        if not call.poll():
            greyed += 1
            with pytest.raises(RuntimeError, match=operator.why_not(bpy.context)):
                call()
    assert greyed > 10


def test_quotes_and_accents_in_names(ops, wiggle):
    armature = baked()
    armature.name = armature.pose.bones["forearm.L"].name = 'bras "gauche" \\ é'
    ops.import_move(filepath=wiggle)
    ops.add_move(move="cheer")
    widgets().speed = 2
    bpy.context.scene.frame_set(26)
    assert armature.pose.bones[armature.name].matrix_basis.to_quaternion().angle > 0.1
    assert bpy.data.actions.keys() == ["cheer", "zoes_wiggle"]


@pytest.mark.every_version
def test_disabling_removes_everything(ops):
    def registered():
        menus = [getattr(bpy.types, name) for name in ("VIEW3D_MT_add", "TOPBAR_MT_file_import")]
        draws = [draw.__module__ for menu in menus for draw in menu._dyn_ui_initialize()]
        handlers = (*bpy.app.handlers.depsgraph_update_post, *bpy.app.handlers.load_pre)
        names = (*dir(bpy.types), *dir(bpy.context.scene), *dir(bpy.context.window_manager))
        names += (*draws, *(each.__module__ for each in handlers))
        return [name for name in names if "c4c" in name.lower()] + dir(ops)

    c4c_blender.register()
    assert len(registered()) > 40
    c4c_blender.unregister()
    assert registered() == []
    c4c_blender.register()
    assert baked((1, "groove")).animation_data.action.name == "groove"


def test_start_up_loads_neither_the_engine_nor_the_library():
    script = (
        "import os, sys, bpy, c4c_blender; c4c_blender.register();"
        "print(*(name for name in sys.modules if 'c4c' in name), flush=True); os._exit(0)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, timeout=120
    )
    assert "c4c_blender.ui.library.browser" in done.stdout
    assert not [
        word for word in (".api", ".scene", ".playback", "e.library") if word in done.stdout
    ]
