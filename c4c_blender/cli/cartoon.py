"""What `bake` and `render` do when their input is a cartoon."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from ..engine.cartoon.reading.files import is_cartoon_file, read_cartoon_file
from ..engine.problems import refuse
from .messages import warn

if TYPE_CHECKING:
    import bpy

# A cartoon says these things itself. Each is listed with the value that it has when left out.
_FOR_MOVES: dict[str, object] = {
    **dict.fromkeys(("set", "tweak", "layer", "colour", "seconds", "body", "rig", "armature")),
    **dict.fromkeys(("map", "facing", "mirror", "root_motion", "springs", "chain", "sprites")),
    "speed": 1.0,
    "feet": "planted",
}


def names_a_cartoon(args: Namespace) -> bool:
    """Whether the input is a cartoon. What is wrong with one is refused before Blender loads."""
    cartoons = [name for name in args.moves if is_cartoon_file(name)]
    if not cartoons:
        return False
    if len(args.moves) > 1:
        says, fix = "a cartoon plays on its own", "name no other cartoon or move beside it"
        raise refuse("bad-option", says, fix, source=cartoons[0])
    for option, default in _FOR_MOVES.items():
        if (getattr(args, option, None) or default) != default:
            says = f"`--{option.replace('_', '-')}` is for moves, and this is a cartoon"
            raise refuse("bad-option", says, "leave it out", source=cartoons[0])
    read_cartoon_file(cartoons[0])
    return True


def open_cartoon(args: Namespace) -> bpy.types.Scene:
    """Makes the open file one whose only scene is the cartoon."""
    import bpy

    from ..api.cartoons import build_cartoon
    from ..scene.stage.render_settings import DEFAULT_SIZE

    bpy.ops.wm.read_homefile(use_empty=True)
    built = build_cartoon(
        args.moves[0],
        args.fps,
        args.size or DEFAULT_SIZE,
        not args.no_captions,
        args.place,
        getattr(args, "engine", "cycles"),
        getattr(args, "keys", "every"),
    )
    warn(built.warnings)
    for other in [scene for scene in bpy.data.scenes if scene != built.scene]:
        bpy.data.scenes.remove(other)
    return built.scene
