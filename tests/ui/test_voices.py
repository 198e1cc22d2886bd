"""Voices in the panels: a cartoon's, a line's, and their downloads."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import bpy
import pytest
from drawn import sidebar
from sidebar import baked, contents, sounds
from speaking import MAN, WOMAN, folder_of

from c4c_blender.engine.speech.voices.catalogue import published
from c4c_blender.engine.speech.voices.shelf import downloads_folder
from c4c_blender.scene.sound_files import has_sound
from c4c_blender.ui import state
from c4c_blender.ui.voices import downloads


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return folder_of(tmp_path_factory.mktemp("voices"), MAN, WOMAN)


@pytest.fixture(autouse=True)
def preferences(folder, ops, tmp_path, monkeypatch):
    """Of a user who has downloaded nothing, and is offline."""
    monkeypatch.delenv("C4C_VOICES", raising=False)
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    add_on = bpy.context.preferences.addons.new()
    add_on.module = "c4c_blender"
    yield add_on.preferences
    bpy.context.preferences.addons.remove(add_on)


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    """A model hub of our own that has one voice, and a Blender that may go online."""
    served = tmp_path / "hub/rhasspy/piper-voices/resolve/main" / published()[MAN].path
    served.parent.mkdir(parents=True)
    served.symlink_to(folder)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        bpy.context.preferences.system.use_online_access = True
        yield
        bpy.context.preferences.system.use_online_access = False
        server.shutdown()


def line():
    return state.selected(bpy.context).recipe


def lines_of(name):
    bpy.context.view_layer.objects.active = bpy.context.scene.objects[name]
    return [each.recipe for each in state.timeline_of(bpy.context) if each.recipe.kind == "line"]


def script(tmp_path, words="Hello there."):
    (path := tmp_path / "a.txt").write_text(f"Cast: Tom (man)\nTom: {words}\n")
    return str(path)


@pytest.mark.every_version
def test_a_cartoon_speaks_until_its_box_is_cleared(ops, preferences, folder, tmp_path):
    preferences.voices = str(folder)
    ops.import_cartoon(filepath=script(tmp_path), voices=True)
    (first,) = lines_of("Tom")
    assert (first.delivery.voice, first.diction.method) == (MAN, "spoken")
    assert len(sounds()) == has_sound()
    ops.import_cartoon(filepath=script(tmp_path, "Good morning."))
    for update in (ops.update_cartoon, ops.reload_script):
        update()
        assert lines_of("Tom")[0].recording not in ("", first.recording)
    ops.update_cartoon(voices=False)
    assert (lines_of("Tom")[0].recording, sounds()) == ("", [])
    assert "Voices" in sidebar()


@pytest.mark.every_version
def test_offline_it_names_the_fix_and_changes_nothing(ops, tmp_path):
    before = contents()
    with pytest.raises(RuntimeError, match="Allow Online Access"):
        ops.import_cartoon(filepath=script(tmp_path), voices=True)
    with pytest.raises(RuntimeError, match="Allow Online Access"):
        ops.download_voice(voice=MAN)
    assert contents() == before
    assert "Turn on Allow Online Access" in sidebar()


def test_a_line_is_given_a_voice_and_is_spoken_again_with_new_words(ops, preferences, folder):
    preferences.voices = str(folder)
    baked(body="woman")
    ops.add_line(text="Hello there, my friend.")
    ops.set_up_shot()
    ops.speak_line()
    first = line()
    assert (first.delivery.voice, len(sounds())) == (WOMAN, 1)
    ops.speak_line(voice="john", pitch=-2, pace=0.6)
    slow = line()
    assert (slow.delivery.voice, slow.delivery.own.pitch) == (MAN, -2)
    assert slow.recorded > 1.15 * first.recorded
    assert "john-medium, -2, ×0.6" in sidebar()
    bpy.context.scene.c4c_entry.text = "No way."
    assert (line().delivery, len(line().diction.words)) == (slow.delivery, 2)
    assert [name.startswith("no-way") for name, _ in sounds()] == [True]
    ops.silence_line()
    assert (line().text, line().diction, line().recording, sounds()) == ("No way.", None, "", [])


def test_words_that_cannot_be_spoken_leave_the_line_as_it_was(ops, preferences, folder):
    preferences.voices = str(folder)
    baked()
    ops.add_line(text="Hello.")
    ops.speak_line(voice="john")
    before = line()
    with pytest.raises(RuntimeError, match="no voice called `jhon`"):
        ops.speak_line(voice="jhon")
    bpy.context.scene.c4c_entry.text = "…"
    assert "has no word to speak" in sidebar()
    preferences.voices = ""
    bpy.context.scene.c4c_entry.text = "Goodbye."
    assert ("is not on this machine" in sidebar(), line()) == (True, before)


def test_a_recording_is_aligned_to_the_words_that_it_has_now(ops, preferences, folder, tmp_path):
    preferences.voices = str(folder)
    baked()
    ops.add_line(text="Bob made a big mop.")
    ops.speak_line(voice="john")
    (mine := tmp_path / "mine.wav").write_bytes(Path(line().recording).read_bytes())
    bpy.context.scene.frame_set(100)
    ops.add_line(recording=str(mine))
    ops.set_up_shot()
    assert (line().diction.method, line().delivery) == ("recognised", None)
    mine.unlink()  # the staged scene has it packed
    bpy.context.scene.c4c_entry.text = "Bob made a big mop."
    assert (line().diction.method, len(line().diction.words)) == ("aligned", 5)
    assert "aligned to the words" in sidebar()


def test_the_panel_lists_a_languages_voices_and_downloads_one(ops, hub):
    words = sidebar()
    for wanted in ("john public domain", "ryan-high CC-BY-NC-SA", "Download (64 MB)"):
        assert wanted in words
    assert ops.download_voice(voice="john") == {"FINISHED"}
    assert "On this computer" in sidebar()
    with pytest.raises(RuntimeError, match="answered 404"):
        ops.download_voice(voice=WOMAN)
    bpy.context.window_manager.c4c_voices.language = "de"
    assert ("thorsten CC0" in sidebar(), "john" in sidebar()) == (True, False)
    bpy.context.window_manager.c4c_voices.language = "en"


def test_a_download_runs_beside_the_interface_and_a_stopped_one_leaves_nothing(hub):
    stopped = downloads.start(downloads.usual_shelf(), MAN)
    downloads.stop()
    assert stopped.result.exception(timeout=60) is not None
    assert list(downloads_folder().glob("**/*.onnx")) == []
    download = downloads.start(downloads.usual_shelf(), MAN)
    assert download.result.result(timeout=60).file.is_file()
    assert f"{MAN}: 63 of 63 MB" in sidebar()
    downloads.stop()


def test_a_folder_of_voices_that_is_gone_is_named(preferences, tmp_path):
    assert "john-medium" in sidebar()
    preferences.voices = str(tmp_path / "gone")
    assert "there is no folder" in sidebar()
