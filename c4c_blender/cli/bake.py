"""`c4c bake`: moves as keyframes, in a .blend or a file for a game."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..engine.problems import refuse
from ..engine.timeline.recipes import MoveRecipe
from ..output.files import check_writable
from ..output.quiet import quiet
from .cartoon import names_a_cartoon, open_cartoon, update_cartoon
from .characters import (
    add_character_options,
    bake_clips,
    bodies_from,
    characters_from,
    pose_options,
)
from .messages import warn
from .options import MOVE_HELP, Commands, add_move_options, add_picture_options, clips_from
from .voices import add_voice_options

_SUFFIXES = (".blend", ".glb", ".fbx")


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("bake", help="write moves as keyframes")
    parser.add_argument(
        "moves", nargs="+", metavar="MOVE", help=f"{MOVE_HELP}; a move set; or one cartoon"
    )
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help=", ".join(_SUFFIXES))
    parser.add_argument("--chain", action="store_true", help="one clip of all the moves in order")
    parser.add_argument(
        "--keys",
        choices=("every", "fewest"),
        help="a key each frame (default), or the fewest that stay within 1 mm",
    )
    parser.add_argument(
        "--update", action="store_true", help="update a cartoon's .blend, and keep your edits in it"
    )
    parser.add_argument(
        "--keep-clips", action="store_true", help="in a game file, also the clips of the --rig"
    )
    add_move_options(parser)
    add_character_options(parser)
    add_picture_options(parser)
    add_voice_options(parser)
    return parser


def run(args: Namespace) -> int:
    suffix = Path(args.output).suffix.lower()
    if suffix not in _SUFFIXES:
        fix = f"end the name with one of: {', '.join(_SUFFIXES)}"
        raise refuse("output", "cannot bake to this kind of file", fix, source=args.output)
    if names_a_cartoon(args):
        return _bake_cartoon(args, suffix)
    if args.update:
        raise refuse("bad-option", "`--update` is for a cartoon", "leave it out")
    if len(bodies_from(args)) > 1:
        raise refuse("bad-option", "`bake` takes one `--body`", "bake each one to its own file")
    clips = clips_from(args, chained=args.chain)
    check_writable(args.output)  # now that the inputs are known
    with quiet():
        (_save if suffix == ".blend" else _export)(args, clips)
    return 0


def _bake_cartoon(args: Namespace, suffix: str) -> int:
    if suffix != ".blend":
        fix = "end the name with .blend, or use `c4c render` for a video"
        raise refuse("output", "a cartoon bakes to a .blend only", fix, source=args.output)
    updates = check_writable(args.output).exists() and args.update
    with quiet():
        from ..api.licences import notice_for_scene
        from ..output.blend import save_blend

        scene = update_cartoon(args) if updates else open_cartoon(args)
        save_blend(args.output, over_open_file=updates)
        warn(notice_for_scene(scene))
    return 0


def _export(args: Namespace, clips: list[MoveRecipe]) -> None:
    from ..api.export import export_timeline

    (armature,) = characters_from(args)
    bake_clips(args, armature, clips, for_games=True, alone=True)
    options = pose_options(args, for_games=True)
    warn(export_timeline(armature, args.output, options, keep_clips=args.keep_clips))


def _save(args: Namespace, clips: list[MoveRecipe]) -> None:
    from ..api.licences import notice_for_entries
    from ..api.staging import ShotSettings, set_up_shot
    from ..output.blend import save_blend
    from ..scene.timing import current_scene
    from ..timeline.stored import entries_of

    (armature,), scene = characters_from(args), current_scene()
    bake_clips(args, armature, clips)
    scene.frame_start = 1
    scene.frame_end = next(entry.end for entry in entries_of(armature) if not entry.muted)
    scene.frame_set(1)
    if armature.name in scene.view_layers[0].objects:
        scene.view_layers[0].objects.active = armature
    if not args.rig:
        usual = ShotSettings()
        warn(set_up_shot(scene, ShotSettings(args.place or usual.place, args.size or usual.size)))
    save_blend(args.output)
    warn(notice_for_entries(entries_of(armature)))
