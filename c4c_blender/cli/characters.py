"""The options that say who plays a move and how, and the characters that they describe."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ..engine.body.pose import PoseOptions
from ..engine.cast.alterations import fitted
from ..engine.cast.characters import load_character
from ..engine.cast.colours import parse_colour, to_hex
from ..engine.cast.describing.colour_words import colour_for
from ..engine.cast.describing.reading import asked_for
from ..engine.cast.description import Description
from ..engine.files.inputs import note_input
from ..engine.problems import InputError, refuse
from ..engine.timeline.recipes import Keys, MoveRecipe
from .messages import warn
from .options import DEFAULT_FPS

if TYPE_CHECKING:
    import bpy

BODY_HELP = "person (default), dog, a description such as 'woman, red hair', or a character file"


def add_character_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the character")
    who = group.add_mutually_exclusive_group()
    who.add_argument("--body", action="append", metavar="WHO", help=BODY_HELP)
    who.add_argument("--rig", metavar="FILE", help="your own: .blend, .glb, .gltf, .vrm or .fbx")
    group.add_argument("--armature", metavar="NAME", help="which one, if the rig file has several")
    group.add_argument("--map", metavar="FILE", help="a bone map, as `c4c rig` prints it")
    group.add_argument(
        "--colour",
        "--color",
        action="append",
        default=[],
        metavar="SLOT=COLOUR",
        help="such as hair=#8a4b2d",
    )
    group.add_argument("--facing", choices=("stage", "keep"), help="turn with the view, or never")
    group.add_argument("--feet", choices=("planted", "raw"), default="planted")
    group.add_argument("--root-motion", action="store_true", help="let a walk travel")
    group.add_argument("--springs", action="store_true", help="let tails and ears follow through")
    group.add_argument("--no-squash", action="store_true", help="leave out squash and stretch")


def pose_options(args: Namespace, for_games: bool = False) -> PoseOptions:
    keeps = args.facing == "keep" if args.facing else args.rig or for_games
    return PoseOptions(
        "keep" if keeps else "stage", args.feet, args.root_motion, args.springs, not args.no_squash
    )


def read_bodies(texts: Iterable[str], option: str = "--body") -> list[Description]:
    """Two of a kind get different palettes."""
    bodies: list[Description] = []
    for text in texts:
        reading = asked_for(text, option)
        warn(reading.warnings)
        bodies.append(reading.beside(bodies))
    return bodies


def bodies_from(args: Namespace) -> list[Description]:
    """Each of our characters that was asked for, with its colours. It needs no Blender."""
    if "bodies" not in args:  # read once, so that each warning is given once
        args.bodies = _bodies(args)
    return list(args.bodies)


def _bodies(args: Namespace) -> list[Description]:
    if args.rig:
        for name in filter(None, (args.rig, args.map)):
            note_input(name)
        if args.colour:
            raise refuse(
                "bad-option", "`--colour` is for our own cast", "leave it out with `--rig`"
            )
        return []
    for option in ("armature", "map"):
        if getattr(args, option):
            raise refuse("bad-option", f"`--{option}` is for your own rig", "add `--rig FILE`")
    bodies = read_bodies(args.body or ["person"])
    slots = {slot for who in bodies for slot in load_character(who).colours}
    chosen = dict(_colour(text, slots) for text in args.colour)
    return [_coloured(who, chosen) for who in bodies]


def _coloured(who: Description, chosen: Mapping[str, str]) -> Description:
    slots = chosen.keys() & load_character(who).colours
    colours = dict(who.colours) | {slot: _code(chosen[slot], slot, who) for slot in slots}
    return fitted(replace(who, colours=tuple(colours.items())))


def _code(text: str, slot: str, who: Description) -> str:
    """Here the paint box comes first, so `hair=red` is the same red as `clothes=red`."""
    try:
        return to_hex(parse_colour(text))
    except InputError:
        return colour_for(text, slot, who)


def characters_from(args: Namespace) -> list[bpy.types.Object]:
    """Opens a file with the characters in it, and gives their armatures."""
    bodies = bodies_from(args)
    from ..scene.cast.building import build_character
    from ..scene.factory import open_empty_file
    from ..scene.rigs.files import load_rig_file
    from ..scene.rigs.reading import load_bone_map
    from ..scene.timing import current_scene, set_rate

    open_empty_file()
    set_rate(current_scene(), args.fps)
    if not args.rig:
        return [build_character(who) for who in bodies]
    armature = load_rig_file(args.rig, args.armature)
    if args.map:
        warn(load_bone_map(armature, args.map))
    # A .blend brings a frame rate of its own, which only an explicit --fps changes.
    if args.fps is not DEFAULT_FPS:
        set_rate(current_scene(), args.fps)
    return [armature]


def _colour(text: str, slots: set[str]) -> tuple[str, str]:
    slot, _, colour = (part.strip() for part in text.partition("="))
    if slot.lower() not in slots:
        fix = f"write SLOT=COLOUR with one of: {', '.join(sorted(slots))}"
        raise refuse("unknown-slot", f"no colour slot `{slot}`", fix)
    return slot.lower(), colour


def bake_clips(
    args: Namespace,
    armature: bpy.types.Object,
    clips: list[MoveRecipe],
    for_games: bool = False,
    alone: bool = False,
) -> None:
    """With `alone`, the moves that a `--rig` file came with are dropped, and not kept as spares."""
    from ..timeline.edits import add_clips

    options = pose_options(args, for_games)
    keys: Keys = getattr(args, "keys", None) or "every"
    recipes = [replace(clip, options=options, keys=keys) for clip in clips]
    warn(add_clips(armature, recipes, alone).warnings)
