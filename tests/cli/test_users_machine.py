"""The command among a user's own settings, with their damaged files, and when it is stopped."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import c4c_blender
from c4c_blender.cli.main import main
from c4c_blender.scene import compat

ROOT = Path(__file__).parents[2]
SOUND = ROOT / "tests" / "fixtures" / "speech" / "mittens.wav"
# The command, which signals itself while Blender is in the middle of its work.
STOPPED = """
import os, signal, sys
from c4c_blender.cli.main import run

def stop(*_):
    os.kill(os.getpid(), getattr(signal, os.environ["STOP"]))

def on_opening(event, arguments):
    if event == "open" and ".c4c-" in str(arguments[0]) and str(arguments[1]).startswith("w"):
        stop()

sys.addaudithook(on_opening)
run()
"""


def settings_of(scene):
    return (
        scene.view_settings.exposure,
        scene.frame_step,
        scene.unit_settings.scale_length,
        scene.render.use_border,
    )


@pytest.fixture
def profile(blender):
    """Puts back what a test changes of the throwaway profile."""
    edit = blender.context.preferences.edit
    before = edit.keyframe_new_interpolation_type, edit.keyframe_new_handle_type
    yield edit
    edit.keyframe_new_interpolation_type, edit.keyframe_new_handle_type = before
    Path(blender.utils.user_resource("CONFIG"), "startup.blend").unlink(missing_ok=True)


@pytest.mark.every_version
@pytest.mark.parametrize("source", ["nod", "s.txt"])
def test_the_users_start_up_file_is_not_used(blender, profile, tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    Path("s.txt").write_text("Cast: Bo (monster)\nBo: Hm.")
    scene = blender.context.scene
    usual = settings_of(scene)
    scene.view_settings.exposure, scene.frame_step = 3, 2
    scene.unit_settings.scale_length, scene.render.use_border = 0.01, True
    blender.ops.wm.save_homefile()
    blender.ops.wm.read_homefile(use_empty=True)
    assert settings_of(blender.context.scene) != usual
    assert main(["bake", source, "--fps", "2", "-o", "a.blend"]) == 0
    blender.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert [settings_of(each) for each in blender.data.scenes] == [usual]


@pytest.mark.every_version
def test_blenders_command_is_not_changed_by_add_ons_on_or_off(blender, tmp_path, monkeypatch):
    import addon_utils

    def furnish(*_):
        blender.context.scene.unit_settings.scale_length = 0.01

    furnish.__module__ = "their_add_on.handlers"
    add_ons, handlers = blender.context.preferences.addons, blender.app.handlers
    add_ons.new().module = "their_add_on"
    handlers.load_post.append(handlers.persistent(furnish))
    addon_utils.disable("io_scene_fbx", default_set=True)
    try:
        arguments = ["bake", "nod", "--body", "monster", "-o", str(tmp_path / "a.fbx")]
        assert c4c_blender._run_command(arguments) == 0
        assert blender.context.scene.unit_settings.scale_length == 1
        assert furnish in handlers.load_post
    finally:
        handlers.load_post.remove(furnish)
        add_ons.remove(add_ons["their_add_on"])
        addon_utils.enable("io_scene_fbx", default_set=True)


@pytest.mark.every_version
def test_the_users_kind_of_new_keys_changes_no_curve(blender, profile, tmp_path):
    (tmp_path / "m.wav").write_bytes(SOUND.read_bytes())
    (script := tmp_path / "s.txt").write_text(
        "Cast: Bo (monster)\nPlace: Kitchen\nMusic: m.wav\n"
        "[Bo comes in through the door]\nBo: Hm.\n[Bo leaves]\n"
    )

    def curves():
        assert main(["bake", str(script), "--fps", "4", "-o", str(tmp_path / "a.blend")]) == 0
        return {
            (action.name, curve.data_path, curve.array_index): [
                curve.evaluate(frame) for frame in np.arange(1, 40, 0.7)
            ]
            for action in blender.data.actions
            for curve in compat.fcurves(action)
        }

    usual = curves()
    profile.keyframe_new_interpolation_type, profile.keyframe_new_handle_type = "BOUNCE", "VECTOR"
    assert [key for key, values in curves().items() if values != usual[key]] == []


@pytest.mark.every_version
def test_a_sound_that_is_cut_off_bakes_with_a_warning(blender, tmp_path, capsys):
    (tmp_path / "m.wav").write_bytes(SOUND.read_bytes()[:20_001])
    (script := tmp_path / "s.txt").write_text("Cast: Bo (monster)\nMusic: m.wav\nBo: Hm.")
    assert main(["bake", str(script), "--fps", "2", "-o", str(tmp_path / "a.blend")]) == 0
    assert re.search(r"s\.txt:2:\d+: warning: m\.wav is cut off", capsys.readouterr().err)


@pytest.mark.parametrize(("stop", "name"), [("SIGTERM", "a.glb"), ("SIGHUP", "a.fbx")])
def test_a_stop_inside_an_exporter_leaves_nothing(tmp_path, stop, name):
    (tmp_path / "temp").mkdir()
    (tmp_path / name).write_text("old")
    done = subprocess.run(
        [sys.executable, "-c", STOPPED, "bake", "nod", "--body", "monster", "-o", name],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(ROOT), "TMPDIR": str(tmp_path / "temp"), "STOP": stop},
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # under nohup too
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, done.stderr) == (130, "stopped\n")
    assert sorted(each.name for each in tmp_path.rglob("*")) == [name, "temp"]
    assert (tmp_path / name).read_text() == "old"


def test_the_speech_libraries_start_no_telemetry_and_leave_no_file(c4c, tmp_path, monkeypatch):
    for name in ("ORT_DISABLE_TELEMETRY", "CI"):  # either would switch it off for us
        monkeypatch.delenv(name, raising=False)
    (text := tmp_path / "words.txt").write_text("Zorblax the mittens.")  # Piper pronounces it
    (home := tmp_path / "home").mkdir()
    folders = dict.fromkeys(("TMPDIR", "HOME", "XDG_CACHE_HOME"), str(home))
    c4c("lips", SOUND, "--text", text, env=folders)
    assert not list(home.iterdir())
