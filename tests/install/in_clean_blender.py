"""Run by the tests in a Blender of its own: installs a zip, or plays a file, and reports as JSON.

usage: in_clean_blender.py install|play FILE REPORT
"""

import json
import os
import sys
import traceback
from importlib.machinery import PathFinder
from pathlib import Path

import bpy

# Blender has none of these, so the extension must not reach the copies in this environment.
ABSENT = ("c4c_blender", "engine", "PIL")
FRAMES = (1, 8, 15, 22)


class BundledOnly:
    """Finds Hjson only where Blender unpacks an extension's wheels, and not in this environment."""

    @staticmethod
    def find_spec(name, *_):
        if name != "hjson":
            return None
        return PathFinder.find_spec(name, [each for each in sys.path if ".local" in each])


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
    report["warnings"] = addon_utils._extensions_warnings_get()
    bpy.ops.preferences.addon_disable(module="bl_ext.user_default.c4c_blender")
    report["left"] = dir(bpy.ops.c4c)
    return report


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
    sys.meta_path.insert(0, BundledOnly)
    job, source, output = sys.argv[1:]
    try:
        found = {"install": install, "play": play}[job](source, Path(output).parent)
        Path(output).write_text(json.dumps(found))
    finally:
        failed = sys.exception() is not None
        if failed:
            traceback.print_exc()
        sys.stderr.flush()
        os._exit(failed)  # bpy can crash or hang while Python shuts down
