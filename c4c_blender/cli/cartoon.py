"""What `bake` and `render` do when their input is a cartoon or a saved scene."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ..engine.cartoon.reading.files import is_cartoon_file, read_cartoon_file
from ..engine.language.recording_files import reference_in
from ..engine.problems import refuse
from .capture_options import CAPTURE_OPTIONS
from .messages import warn
from .options import DEFAULT_FPS
from .voices import shelf_from

if TYPE_CHECKING:
    from bpy.types import Scene

    from ..api.cartoons import CartoonSettings

# A cartoon says these things itself. Each is listed with the value that it has when left out.
_FOR_MOVES: dict[str, object] = {
    **dict.fromkeys(("set", "tweak", "layer", "colour", "seconds", "body", "rig", "armature")),
    **dict.fromkeys(("map", "facing", "mirror", "root_motion", "springs", "chain", "sprites")),
    **dict.fromkeys(("no_squash", "keep_clips", *CAPTURE_OPTIONS)),
    "speed": 1.0,
    "feet": "planted",
}


def names_a_cartoon(args: Namespace) -> bool:
    """Whether the input is a cartoon. What is wrong with one is refused before Blender loads."""
    cartoons = [name for name in args.moves if is_cartoon_file(name)]
    if cartoons:
        _require_alone(args, cartoons[0], "a cartoon", _FOR_MOVES)
        if not getattr(args, "update", False):  # the .blend may keep a recording that is gone
            read_cartoon_file(cartoons[0])
    elif args.voices:
        raise refuse("bad-option", "`--voices` is for a cartoon", "leave it out")
    return bool(cartoons)


def names_a_scene(args: Namespace) -> bool:
    scenes = [name for name in args.moves if _is_a_whole_blend(name)]
    if scenes:
        unused = {k: v for k, v in _FOR_MOVES.items() if k != "sprites"} | {"place": None}
        unused |= {"voices": False}
        unused = {k: v for k, v in unused.items() if not (args.sprites and k == "armature")}
        _require_alone(args, scenes[0], "a saved scene", unused)
        if args.fps is not DEFAULT_FPS:
            fix = "leave out `--fps`, or bake it again at that rate"
            raise refuse("bad-option", "a saved scene has its own rate", fix, source=scenes[0])
    return bool(scenes)


def _is_a_whole_blend(name: str) -> bool:
    found = reference_in(name)
    return Path(name).suffix.lower() == ".blend" and not (found and found.clip)


def open_cartoon(args: Namespace) -> Scene:
    """Makes the open file one whose only scene is the cartoon."""
    import bpy

    from ..api.cartoons import import_cartoon
    from ..scene.factory import open_empty_file
    from ..timeline.near_strips import only_strips_at

    open_empty_file()
    built = import_cartoon(args.moves[0], _settings(args))
    warn(built.warnings)
    with only_strips_at(built.scene, [built.scene.frame_current]):  # the scene that is left plays
        for other in [scene for scene in bpy.data.scenes if scene != built.scene]:
            bpy.data.scenes.remove(other)
    return built.scene


def update_cartoon(args: Namespace) -> Scene:
    """Opens the output, and brings its cartoon up to date."""
    from ..api.cartoons import cartoon_scenes, import_cartoon, scene_made_from
    from ..output.blend import open_blend

    shown = open_blend(args.output)
    scenes = cartoon_scenes()
    scene = scene_made_from(args.moves[0]) or (shown if shown in scenes else None)
    if scene is None and len(scenes) != 1:
        says = f"this file holds {'several cartoons' if scenes else 'no cartoon'} to update"
        fix = "save it with the right scene open" if scenes else "choose another output path"
        raise refuse("no-cartoon", says, fix, source=args.output)
    built = import_cartoon(args.moves[0], _settings(args), into=scene or scenes[0])
    warn(built.warnings)
    for line in built.kept:
        print(f"kept {line}", file=sys.stderr)
    return built.scene


def _settings(args: Namespace) -> CartoonSettings:
    from ..api.cartoons import CartoonSettings

    fps = None if args.fps is DEFAULT_FPS else args.fps
    engine, keys = getattr(args, "engine", None), getattr(args, "keys", None)
    captions = False if args.no_captions else None
    voices = args.voices or None, shelf_from(args)
    return CartoonSettings(fps, args.size, captions, args.place, engine, keys, *voices)


def _require_alone(args: Namespace, name: str, what: str, unused: dict[str, object]) -> None:
    if len(args.moves) > 1:
        says, fix = f"{what} plays on its own", "name no other cartoon or move beside it"
        raise refuse("bad-option", says, fix, source=name)
    for option, default in unused.items():
        if (getattr(args, option, None) or default) != default:
            says = f"`--{option.replace('_', '-')}` is for moves, and this is {what}"
            raise refuse("bad-option", says, "leave it out", source=name)
