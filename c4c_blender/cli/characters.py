"""The options that say who plays a move and how, and the characters that they describe."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from ..engine.body.pose import PoseOptions
from ..engine.cast.characters import load_character
from ..engine.cast.colours import parse_colour
from ..engine.cast.palettes import palette_for
from ..engine.files.inputs import note_input
from ..engine.problems import refuse
from ..engine.timeline.recipes import Keys, MoveRecipe
from .messages import warn
from .options import DEFAULT_FPS

if TYPE_CHECKING:
    import bpy


def add_character_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the character")
    who = group.add_mutually_exclusive_group()
    who.add_argument(
        "--body", action="append", metavar="NAME", help="person (default), dog, monster and so on"
    )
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


def bodies_from(args: Namespace) -> list[tuple[str, dict[str, str]]]:
    """Each of our characters that was asked for, with its colours. It needs no Blender."""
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
    characters = [load_character(name) for name in args.body or ["person"]]
    slots = {slot for character in characters for slot in character.colours}
    chosen = dict(_colour(text, slots) for text in args.colour)
    bodies: list[tuple[str, dict[str, str]]] = []
    for character in characters:
        twins = sum(name == character.name for name, _ in bodies)
        colours = dict(palette_for(character.name, twins)) if twins else {}
        colours |= {slot: chosen[slot] for slot in chosen if slot in character.colours}
        bodies.append((character.name, colours))
    return bodies


def characters_from(args: Namespace) -> list[bpy.types.Object]:
    """Opens a file with the characters in it, and gives their armatures."""
    bodies = bodies_from(args)
    import bpy

    from ..scene.cast.building import build_character
    from ..scene.rigs.files import load_rig_file
    from ..scene.rigs.reading import load_bone_map
    from ..scene.timing import current_scene, set_rate

    bpy.ops.wm.read_homefile(use_empty=True)
    set_rate(current_scene(), args.fps)
    if not args.rig:
        return [build_character(name, colours) for name, colours in bodies]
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
    parse_colour(colour)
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
