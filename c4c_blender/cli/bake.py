"""`c4c bake`: moves as keyframes, in a .blend or a file for a game."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..engine.playback.mix import Cue
from ..engine.problems import refuse
from ..output.files import check_writable
from ..output.quiet import quiet
from .cartoon import names_a_cartoon, open_cartoon
from .characters import (
    add_character_options,
    bodies_from,
    characters_from,
    pose_options,
    require_other_file,
)
from .messages import warn
from .options import MOVE_HELP, Commands, add_move_options, add_picture_options, clips_from

_SUFFIXES = (".blend", ".glb", ".fbx")


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("bake", help="write moves as keyframes")
    parser.add_argument("moves", nargs="+", metavar="MOVE", help=f"{MOVE_HELP}; or one cartoon")
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help=", ".join(_SUFFIXES))
    parser.add_argument("--chain", action="store_true", help="one clip of all the moves in order")
    parser.add_argument(
        "--keys",
        choices=("every", "fewest"),
        default="every",
        help="a key each frame, or the fewest that stay within 1 mm",
    )
    add_move_options(parser)
    add_character_options(parser)
    add_picture_options(parser)
    return parser


def run(args: Namespace) -> int:
    suffix = Path(args.output).suffix.lower()
    if suffix not in _SUFFIXES:
        fix = f"end the name with one of: {', '.join(_SUFFIXES)}"
        raise refuse("output", "cannot bake to this kind of file", fix, source=args.output)
    require_other_file(args, check_writable(args.output))
    if names_a_cartoon(args):
        return _bake_cartoon(args, suffix)
    if len(bodies_from(args)) > 1:
        raise refuse("bad-option", "`bake` takes one `--body`", "bake each one to its own file")
    clips = clips_from(args, chained=args.chain)
    with quiet():
        (_save if suffix == ".blend" else _export)(args, clips)
    return 0


def _bake_cartoon(args: Namespace, suffix: str) -> int:
    if suffix != ".blend":
        fix = "end the name with .blend, or use `c4c render` for a video"
        raise refuse("output", "a cartoon bakes to a .blend only", fix, source=args.output)
    with quiet():
        open_cartoon(args)
        from ..output.blend import save_blend

        save_blend(args.output)
    return 0


def _export(args: Namespace, clips: list[list[Cue]]) -> None:
    from ..api.baking import bake, name_for
    from ..api.export import GameClip, export_clips

    (armature,), _ = characters_from(args)
    options = pose_options(args, for_games=True)
    bakes = [bake(armature, cues, options=options, keys=args.keys) for cues in clips]
    warn(problem for baked in bakes for problem in baked.warnings)
    games = [
        GameClip(baked.action, name_for(cues), baked.clip.seconds, baked.clip.loops)
        for baked, cues in zip(bakes, clips, strict=True)
    ]
    warn(export_clips(armature, args.output, games))


def _save(args: Namespace, clips: list[list[Cue]]) -> None:
    """Each clip keeps its recipe, so the file can be adjusted in the sidebar."""
    from ..api.shots import stage_shot
    from ..api.timeline_shots import new_stage
    from ..engine.timeline.recipes import Recipe
    from ..output.blend import save_blend
    from ..scene.stage.render_settings import DEFAULT_SIZE
    from ..scene.timing import current_scene, last_frame
    from ..timeline.keying import add_clips

    (armature,), fps = characters_from(args)
    recipes = [Recipe(tuple(cues), pose_options(args), args.keys) for cues in clips]
    outcome = add_clips(armature, recipes)
    warn(outcome.warnings)
    first, scene = outcome.bakes[outcome.focus], current_scene()
    scene.frame_start, scene.frame_end = 1, last_frame(first.clip.seconds, fps)
    scene.frame_set(1)
    if armature.name in scene.view_layers[0].objects:
        scene.view_layers[0].objects.active = armature
    if not args.rig:
        place, size = args.place or "meadow", args.size or DEFAULT_SIZE
        with new_stage(scene):
            stage_shot(scene, [(armature, first)], clips[0], place, size)
    save_blend(args.output)
