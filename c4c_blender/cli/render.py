"""`c4c render`: moves, a cartoon or a saved scene as a video, a GIF, frames or a sheet."""

from __future__ import annotations

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..engine.files.inputs import note_input
from ..engine.problems import refuse
from ..engine.staging.places import find_setting
from ..engine.timeline.figure import standing_skin
from ..engine.timeline.recipes import MoveRecipe
from ..output.files import check_writable
from ..output.quiet import quiet
from ..output.targets import SUFFIXES, render_target
from .cartoon import names_a_cartoon, names_a_scene, open_cartoon
from .characters import add_character_options, bake_clips, bodies_from, characters_from
from .messages import warn
from .options import MOVE_HELP, Commands, add_move_options, add_picture_options, clips_from
from .progress import ProgressBar
from .sprites import add_sprite_options, sprite_settings
from .voices import add_voice_options

if TYPE_CHECKING:
    from bpy.types import Object, Scene

    from ..engine.body.rig import Rig

_MOST_SAMPLES = 1024
_THREE_QUARTERS, _BALL_IN_PROFILE = 58.0, 52.0  # degrees from facing the camera


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("render", help="make a video, a GIF, frames or sprites")
    parser.add_argument(
        "moves", nargs="+", metavar="MOVE", help=f"{MOVE_HELP}; or one cartoon or .blend"
    )
    kinds = f"{', '.join(SUFFIXES)} (a contact sheet) or FOLDER/ (numbered frames)"
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help=kinds)
    group = add_picture_options(parser)
    group.add_argument("--frames", type=_frames, metavar="A-B", help="only these, counted from 1")
    group.add_argument("--draft", action="store_true", help="small and unsmoothed, for timing")
    group.add_argument(
        "--engine",
        choices=("cycles", "eevee"),
        type=str.lower,
        help="Blender's own renderer: slower",
    )
    group.add_argument("--samples", type=_samples, metavar="N", help="for a pixel: slower, finer")
    group.add_argument("--blend", metavar="FILE", help="also save the staged scene")
    group.add_argument("--resume", action="store_true", help="keep every frame that is in FOLDER/")
    add_voice_options(parser)
    add_sprite_options(parser)
    add_move_options(parser)
    add_character_options(parser)
    return parser


def run(args: Namespace) -> int:
    sheet, saved = sprite_settings(args), names_a_scene(args)
    cartoon = not saved and names_a_cartoon(args)
    clips = [] if saved or cartoon else clips_from(args, chained=not args.sprites)
    if saved:
        note_input(args.moves[0])
    _check(args, saved)  # now that the inputs are known
    with quiet(), closing(ProgressBar()) as bar, _renderer(args):
        from ..api.rendering import render_shot
        from ..api.sprites import export_sprites
        from ..output.blend import save_blend
        from ..scene.stage.render_settings import use_samples

        if sheet:
            armature = _saved_character(args) if saved else _baked(args, clips)[1][0]
            warn(bar.untold(export_sprites(armature, args.output, sheet, bar)))
            return 0
        scene = _saved(args) if saved else open_cartoon(args) if cartoon else _staged(args, clips)
        if (args.samples or 1) > 1:
            use_samples(scene, args.samples)
        warnings = render_shot(scene, args.output, args.frames, bar, args.resume, args.draft)
        if args.blend:
            save_blend(args.blend)
    warn(bar.untold(warnings))
    return 0


def _renderer(args: Namespace) -> AbstractContextManager[None]:
    from ..output.raster.painter import keeping_painter
    from ..output.render.frames import by_blenders_renderer
    from ..output.render.tracing import can_reach_gpu

    return by_blenders_renderer() if args.engine else keeping_painter(start=can_reach_gpu())


def _check(args: Namespace, saved: bool) -> None:
    """Whatever can be refused before Blender is loaded."""
    several = not saved and len(bodies_from(args)) > 1
    if args.place:
        find_setting(args.place)
    target = render_target(args.output, args.sprites)
    if args.blend:
        if Path(args.blend).suffix.lower() != ".blend":
            raise refuse("output", "this is not a .blend", "end it with .blend", source=args.blend)
        check_writable(args.blend)
    if args.resume and target.kind != "folder":
        raise refuse("bad-option", "only numbered frames can resume", "write to a FOLDER/")
    if args.draft and (args.sprites or args.samples):
        says = f"`--draft` does not go with `{'--sprites' if args.sprites else '--samples'}`"
        raise refuse("bad-option", says, "leave one of them out")
    if args.sprites and several:
        raise refuse("bad-option", "a sprite sheet holds one `--body`", "make a sheet for each")


def _saved(args: Namespace) -> Scene:
    """The scene as it was saved, but for the options that were given."""
    from ..api.staging import ShotSettings, stage_if_needed
    from ..api.words import hide_captions
    from ..output.blend import open_blend
    from ..scene.stage.render_settings import use_engine

    scene = open_blend(args.moves[0])
    if args.size:
        scene.render.resolution_x, scene.render.resolution_y = args.size
        scene.render.resolution_percentage = 100
    warn(stage_if_needed(scene, ShotSettings()))
    if args.engine:
        use_engine(scene, args.engine)
    if args.no_captions:
        hide_captions(scene)
    return scene


def _saved_character(args: Namespace) -> Object:
    from ..api.performers import performers_in
    from ..output.blend import open_blend

    found = {obj.name: obj for obj in performers_in(open_blend(args.moves[0])).values()}
    if args.armature in found or (len(found) == 1 and not args.armature):
        return found[args.armature or min(found)]
    fix = f"choose one with `--armature`: {', '.join(found)}" if found else "bake a move first"
    raise refuse("no-armature", "a sheet needs one character with moves", fix, source=args.moves[0])


def _staged(args: Namespace, clips: list[MoveRecipe]) -> Scene:
    from ..api.performers import frames_played
    from ..api.staging import ShotSettings, set_up_shot

    scene, usual = _baked(args, clips)[0], ShotSettings()
    scene.frame_start, scene.frame_end = frames_played(scene)
    place, size, engine = args.place or usual.place, args.size or usual.size, args.engine
    warn(set_up_shot(scene, ShotSettings(place, size, engine or usual.engine)))
    return scene


def _baked(args: Namespace, clips: list[MoveRecipe]) -> tuple[Scene, list[Object]]:
    """A scene with only the characters in it, and the clips on their timelines."""
    from ..output.render.tracing import changed
    from ..scene.cast.toon import restyle
    from ..scene.rigs.reading import read_rig
    from ..scene.stage.arranging import keep_only, turn_to_camera
    from ..scene.typed import armature_data

    armatures = characters_from(args)
    for armature in armatures:
        bake_clips(args, armature, clips, alone=True)
    scene = keep_only(armatures[0]) if args.rig else armatures[0].users_scene[0]
    scene.frame_set(1)
    if not (args.rig or args.facing or args.sprites):
        for armature in armatures:
            _show_face(armature, clips)
    if args.rig:
        rig = read_rig(armatures[0])[0]
        turn_to_camera(scene, armatures[0], rig, 0.0 if args.facing else _best_turn(clips, rig))
        # The ink's width comes from the character's size, which a sheet's first move must not set.
        at_rest = {"pose_position": "REST"} if args.sprites else {}
        with changed(armature_data(armatures[0]), **at_rest):
            scene.frame_set(1)
            restyle(armatures[0])
        scene.frame_set(1)
    return scene, armatures


def _show_face(armature: Object, clips: list[MoveRecipe]) -> None:
    """In profile a ball shows neither its face nor its arms, so it is seen at three quarters."""
    from ..api.sprites import usual_facing
    from ..engine.body.hand_places import is_a_ball
    from ..scene.rigs.reading import read_rig

    rig = read_rig(armature)[0]
    if is_a_ball(rig) and all(np.isclose(usual_facing(clip, rig), 90) for clip in clips):
        armature.rotation_euler.z += np.radians(_BALL_IN_PROFILE - 90)


def _best_turn(clips: list[MoveRecipe], rig: Rig) -> float:
    """A rig that keeps its facing would show a side view's move, or a long body, end on."""
    from ..api.sprites import usual_facing

    facings = [usual_facing(clip, rig) for clip in clips]
    width, length, height = np.ptp(standing_skin(rig), axis=0)
    if sides := [facing for facing in facings if np.isclose(abs(facing), 90)]:
        return _THREE_QUARTERS if max(sides) > 0 else -_THREE_QUARTERS
    return _THREE_QUARTERS if length > 1.5 * max(width, height) else 0.0


def _samples(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text) or not 1 <= int(text) <= _MOST_SAMPLES:
        raise ArgumentTypeError(f"`{text}` cannot be used; give 1 to {_MOST_SAMPLES}, such as 16")
    return int(text)


def _frames(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:(?:[-–:]|\.\.)\s*([0-9]{1,9})\s*)?", text)
    if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]):
        fix = "write the first and the last, counted from 1, as in 25-48"
        raise ArgumentTypeError(f"`{text}` is not a range of frames; {fix}")
    return int(found[1]), int(found[2] or found[1])
