"""Run by the tests in a Blender of its own: installs a zip, or plays a file, and reports as JSON.

usage: in_clean_blender.py install|speak|play FILE REPORT
"""

import json
import os
import sys
import sysconfig
import traceback
import wave
from pathlib import Path

import bpy
import numpy as np

# Blender has none of these, so the extension must not reach the copies in this environment.
ABSENT = ("c4c_blender", "engine", "PIL")
SHIPPED = ("numpy", "requests", "urllib3", "idna", "certifi", "charset_normalizer", "zstandard")
LIBRARIES = ("piper", "onnxruntime", "onnx", "parselmouth", "pocketsphinx", "platformdirs")
WORDS = "Bob made a big mop."
FRAMES = (1, 8, 15, 22)


def keep_to_what_blender_ships(folder):
    """An extension must bring all else itself, so the rest of this environment is taken away."""
    packages, kept = Path(sysconfig.get_path("purelib")), folder / "shipped"
    kept.mkdir()
    for name in SHIPPED:
        for found in packages.glob(f"{name}*"):
            (kept / found.name).symlink_to(found)
    sys.path[:] = [str(kept) if each == str(packages) else each for each in sys.path]


def install(package, folder):
    import addon_utils

    bpy.ops.wm.read_homefile(use_empty=True)
    commands = {}
    register_command = bpy.utils.register_cli_command

    def note_command(name, function):  # as a module, Blender has no command line to call it from
        commands[name] = function
        return register_command(name, function)

    bpy.utils.register_cli_command = note_command
    bpy.ops.extensions.package_install_files(
        filepath=package, repo="user_default", enable_on_install=True
    )
    bpy.ops.c4c.add_character(body="person")
    bpy.ops.c4c.bake_move(move="sit_down")
    bpy.ops.c4c.export_clips(filepath=str(folder / "clips.glb"))
    report = {
        "online": bpy.app.online_access,
        "enabled": list(bpy.context.preferences.addons.keys()),
        "hips": hips(),
        "hjson": [sys.modules["hjson"].__version__, sys.modules["hjson"].__file__],
    }
    report["statuses"] = [
        commands["c4c"](["render", "flinch", "--size", "64x36", "-o", str(folder / name)])
        for name in ("sheet.png", "clip.mp4", "clip.gif")
    ] + [commands["c4c"](["bake", "no_such_move", "-o", str(folder / "none.blend")])]
    report["speech"] = without_speech(folder)
    report["warnings"] = addon_utils._extensions_warnings_get()
    bpy.ops.preferences.addon_disable(module="bl_ext.user_default.c4c_blender")
    report["left"] = dir(bpy.ops.c4c)
    return report


def without_speech(folder):
    """What a voice is refused with, and how a recording then moves the lips."""
    (script := folder / "a.txt").write_text("Ann: Hello.")
    refusal = None
    try:
        bpy.ops.c4c.import_cartoon(filepath=str(script), voices=True)
    except RuntimeError as error:
        refusal = str(error)
    with wave.open(str(hum := folder / "hum.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes((9000 * np.sin(np.arange(8000) / 6)).astype("<i2").tobytes())
    bpy.ops.c4c.add_character(body="man")
    bpy.ops.c4c.add_line(recording=str(hum))
    return {"refusal": refusal, "methods": [each["diction"]["method"] for each in lines()]}


def speak(package, folder):
    """Has a voice speak a line, and then aligns that sound to its words as a recording."""
    import addon_utils

    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.extensions.package_install_files(
        filepath=package, repo="user_default", enable_on_install=True
    )
    bpy.ops.c4c.add_character(body="man")
    bpy.ops.c4c.add_line(text=WORDS)
    bpy.ops.c4c.speak_line(voice="john", pitch=3)
    bpy.context.scene.frame_set(100)
    bpy.ops.c4c.add_line(text=WORDS, recording=lines()[0]["recording"])
    return {
        "lines": lines(),
        "files": [sys.modules[name].__file__ for name in LIBRARIES],
        "warnings": addon_utils._extensions_warnings_get(),
    }


def lines():
    recipes = (json.loads(each.get("c4c_recipe", "{}")) for each in bpy.data.actions)
    return [each for each in recipes if each.get("kind") == "line"]


def play(path, folder):
    bpy.ops.wm.open_mainfile(filepath=path)
    report = {"hips": hips(), "version": bpy.app.version[:2]}
    scene = bpy.context.scene
    scene.render.resolution_percentage = 10
    for frame in (FRAMES[0], FRAMES[-1]):
        scene.frame_set(frame)
        bpy.ops.render.render()
        scene.render.image_settings.file_format = "PNG"
        bpy.data.images["Render Result"].save_render(str(folder / f"{frame}.png"))
    return report


def hips():
    (armature,) = (each for each in bpy.context.scene.objects if each.type == "ARMATURE")
    path = []
    for frame in FRAMES:
        bpy.context.scene.frame_set(frame)
        path.append((armature.matrix_world @ armature.pose.bones["hips"].head)[:])
    return path


if __name__ == "__main__":
    sys.modules.update(dict.fromkeys(ABSENT))
    job, source, output = sys.argv[1:]
    keep_to_what_blender_ships(Path(output).parent)
    try:
        found = {"install": install, "speak": speak, "play": play}[job](source, Path(output).parent)
        Path(output).write_text(json.dumps(found))
    finally:
        failed = sys.exception() is not None
        if failed:
            traceback.print_exc()
        sys.stderr.flush()
        os._exit(failed)  # bpy can crash or hang while Python shuts down
