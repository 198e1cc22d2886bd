"""`c4c render`: moves or a cartoon as a video, a GIF, a contact sheet, frames or sprites."""

from __future__ import annotations

import re
import signal
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..engine.playback.mix import Cue
from ..engine.problems import refuse
from ..engine.staging.places import find_place
from ..output.files import check_writable
from ..output.quiet import quiet
from ..output.targets import SUFFIXES, render_target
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
from .progress import ProgressBar

if TYPE_CHECKING:
    from ..api.baking import Baked

_SIZE, _SPRITE_SIZE = (1280, 720), (256, 256)
_MOST_SAMPLES = 1024
_THREE_QUARTERS = 58.0  # degrees from facing the camera


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("render", help="make a video, a GIF, frames or sprites")
    parser.add_argument("moves", nargs="+", metavar="MOVE", help=f"{MOVE_HELP}; or one cartoon")
    kinds = f"{', '.join(SUFFIXES)} (a contact sheet) or FOLDER/ (numbered frames)"
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help=kinds)
    group = add_picture_options(parser)
    group.add_argument("--frames", type=_frames, metavar="A-B", help="only these, counted from 1")
    group.add_argument("--engine", choices=("cycles", "eevee"), default="cycles", type=str.lower)
    group.add_argument("--samples", type=_samples, metavar="N", help="rays a pixel: slower, finer")
    group.add_argument("--sprites", action="store_true", help="a transparent sheet and its atlas")
    group.add_argument("--blend", metavar="FILE", help="also save the staged scene")
    group.add_argument("--resume", action="store_true", help="keep every frame that is in FOLDER/")
    add_move_options(parser)
    add_character_options(parser)
    return parser


def run(args: Namespace) -> int:
    cartoon = names_a_cartoon(args)  # first, so that the files which it names are known
    _check(args)
    clips = [] if cartoon else clips_from(args, chained=not args.sprites)
    with _stopping_cleanly(), quiet(), closing(ProgressBar()) as bar:
        if args.sprites:
            _render_sprites(args, clips, bar)
            return 0
        scene = open_cartoon(args) if cartoon else _stage_moves(args, clips[0])
        from ..api.rendering import render_shot
        from ..output.blend import save_blend
        from ..scene.stage.render_settings import use_samples

        if (args.samples or 1) > 1:
            use_samples(scene, args.samples)
        warnings = render_shot(scene, args.output, args.frames, bar, args.resume)
        if args.blend:
            save_blend(args.blend)
    warn(warnings)
    return 0


def _check(args: Namespace) -> None:
    """Whatever can be refused before Blender is loaded."""
    target = render_target(args.output, args.sprites)
    require_other_file(args, target.path)
    if args.place:
        warn(find_place(args.place).warnings)
    if args.blend:
        if Path(args.blend).suffix.lower() != ".blend":
            raise refuse("output", "this is not a .blend", "end it with .blend", source=args.blend)
        require_other_file(args, check_writable(args.blend))
    if args.resume and target.kind != "folder":
        raise refuse("bad-option", "only numbered frames can resume", "write to a FOLDER/")
    several = len(bodies_from(args)) > 1
    if args.sprites:
        require_other_file(args, target.path.with_suffix(".json"))
        if several:
            raise refuse("bad-option", "a sprite sheet holds one `--body`", "make a sheet for each")
        for option in ("frames", "place", "blend", "samples"):
            if getattr(args, option):
                raise refuse(
                    "bad-option", f"`--sprites` has no use for `--{option}`", "leave it out"
                )


def _stage_moves(args: Namespace, cues: list[Cue]) -> Any:
    scene, armatures, (bakes,) = _baked(args, [cues])
    from ..api.shots import frames_of, stage_shot

    scene.frame_start, scene.frame_end = 1, max(frames_of(baked, scene)[-1] for baked in bakes)
    performers = list(zip(armatures, bakes, strict=True))
    stage_shot(scene, performers, cues, args.place or "meadow", args.size or _SIZE, args.engine)
    return scene


def _render_sprites(args: Namespace, clips: list[list[Cue]], bar: ProgressBar) -> None:
    scene, (armature,), bakes = _baked(args, clips)
    from ..api.shots import render_sprites

    seen: Counter[str] = Counter()
    named = []
    for cues, (baked,) in zip(clips, bakes, strict=True):
        slug = cues[0].move.slug
        seen[slug] += 1
        named.append((slug if seen[slug] == 1 else f"{slug}_{seen[slug]}", baked))
    render_sprites(scene, armature, named, args.output, args.size or _SPRITE_SIZE, args.engine, bar)


def _baked(args: Namespace, clips: list[list[Cue]]) -> tuple[Any, list[Any], list[list[Baked]]]:
    """A scene with only the characters in it, and each clip's bake on each of them."""
    armatures, fps = characters_from(args)
    from ..api.baking import bake
    from ..scene.cast.toon import restyle
    from ..scene.stage.shot import keep_only, turn_to_camera

    options = pose_options(args)
    bakes = [[bake(each, cues, options=options, fps=fps) for each in armatures] for cues in clips]
    warn(problem for clip in bakes for baked in clip for problem in baked.warnings)
    scene = keep_only(armatures[0]) if args.rig else armatures[0].users_scene[0]
    scene.frame_set(1)
    if args.rig:
        first = bakes[0][0]
        turn_to_camera(scene, armatures[0], first.rig, 0.0 if args.facing else _best_turn(first))
        restyle(armatures[0])
    return scene, armatures, bakes


def _best_turn(baked: Baked) -> float:
    """A rig that keeps its facing would show a side view's move, or a long body, end on."""
    facing = float(np.median(baked.motion["facing"]))
    width, length, height = np.ptp(baked.pose.bounds()[0], axis=0)
    if np.isclose(abs(facing), 90):
        return _THREE_QUARTERS if facing > 0 else -_THREE_QUARTERS
    return _THREE_QUARTERS if length > 1.5 * max(width, height) else 0.0


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """Ctrl-C and a request to end both unwind the stack, also inside Blender's own program."""
    stops = (signal.SIGINT, signal.SIGTERM)
    before = [signal.signal(stop, signal.default_int_handler) for stop in stops]
    try:
        yield
    finally:
        for stop, handler in zip(stops, before, strict=True):
            signal.signal(stop, signal.SIG_DFL if handler is None else handler)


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
