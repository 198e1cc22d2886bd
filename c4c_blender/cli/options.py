"""The options that several commands share, and the cues that they describe."""

from __future__ import annotations

import math
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ArgumentGroup, _SubParsersAction
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from ..engine import limits
from ..engine.cartoon.reading.files import is_cartoon_file
from ..engine.cast.describing.files import is_character_file
from ..engine.language.library import find_move
from ..engine.language.program import Move
from ..engine.language.recording_files import reference_in
from ..engine.language.tweaks import parse_settings, tweak, with_settings
from ..engine.playback.blend import GROUPS, USUAL_LAYER
from ..engine.playback.clock import frame_rate
from ..engine.playback.mix import Cue, layered, perform, require_short_enough
from ..engine.problems import InputError, Where, refuse
from ..engine.staging.places import place_names
from ..engine.timeline.move_sets import is_move_set, read_move_set
from ..engine.timeline.recipes import MoveRecipe
from .capture_options import add_capture_options, with_capture_options
from .messages import warn

if TYPE_CHECKING:
    Commands: TypeAlias = _SubParsersAction[ArgumentParser]
else:
    Commands = _SubParsersAction

DEFAULT_FPS = Fraction(24)
MOVE_HELP = "a name from `c4c list`, a move's file, a .bvh, or FILE#CLIP of a .glb, .fbx or .blend"
_NOT_FOR_THIS_MOVE = ("unknown-setting", "no-match")


def add_edit_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("editing the move")
    group.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting"
    )
    group.add_argument(
        "--tweak", action="append", default=[], metavar="LINE", help='apply a "Try this" line'
    )
    add_capture_options(parser)


def add_move_options(parser: ArgumentParser, layers: bool = True) -> None:
    add_edit_options(parser)
    group = parser.add_argument_group("playing the move")
    group.add_argument("--fps", type=_rate, default=DEFAULT_FPS, metavar="N", help="default 24")
    group.add_argument(
        "--seconds", type=positive, metavar="S", help="each move's length (default: its own)"
    )
    group.add_argument(
        "--speed", type=positive, default=1.0, metavar="X", help="2 is twice as fast"
    )
    group.add_argument("--mirror", action="store_true", help="swap left and right")
    if layers:
        group.add_argument(
            "--layer",
            action="append",
            default=[],
            metavar="MOVE[=PARTS]",
            help=f"play a move on top, on some of: {', '.join(GROUPS)}"
            f" (default {','.join(USUAL_LAYER)})",
        )


def add_picture_options(parser: ArgumentParser) -> _ArgumentGroup:
    group = parser.add_argument_group("the pictures")
    group.add_argument("--size", type=_size, metavar="WxH", help="default 1280x720")
    group.add_argument(
        "--place",
        metavar="NAME",
        help=f"{', '.join(place_names())}, a file or a picture; also 'street at night'",
    )
    group.add_argument("--no-captions", action="store_true", help="leave them to the .srt file")
    return group


def moves_from(args: Namespace, names: Sequence[str]) -> list[Move]:
    """The named moves, with each tweak and setting applied to those that have it."""
    return _with_edits(args, [_move(name) for name in names])


def _with_edits(args: Namespace, moves: list[Move]) -> list[Move]:
    warn(problem for move in moves for problem in move.warnings)
    moves = with_capture_options(args, moves)
    for line in args.tweak:
        moves = _edited(moves, partial(tweak, line=line))
    for text in args.set:
        for name, value in parse_settings(text).items():
            moves = _edited(moves, partial(with_settings, changes={name: value}))
    return moves


def cue_for(args: Namespace, move: Move) -> Cue:
    cue = Cue(move, seconds=args.seconds, speed=args.speed, mirror=args.mirror)
    require_short_enough(cue, args.fps)
    return cue


def clips_from(args: Namespace, chained: bool) -> list[MoveRecipe]:
    """One clip for each of `args.moves` and of the sets among them, or one for them all."""
    wanted = [_layer(text) for text in args.layer]
    bases = [clip for name in args.moves for clip in _clips_in(name)]
    moves = [*(clip.cues[0].move for clip in bases), *(_move(name) for name, _ in wanted)]
    moves = _with_edits(args, moves)
    bases = [_as_asked(args, clip, move) for clip, move in zip(bases, moves, strict=False)]
    layers = tuple(
        Cue(move, speed=args.speed, mirror=args.mirror, parts=parts)
        for move, (_, parts) in zip(moves[len(bases) :], wanted, strict=True)
    )
    if chained and len(bases) > 1:
        bases = [MoveRecipe(tuple(clip.cues[0] for clip in bases))]
    for clip in bases:  # so that a mistake is reported before Blender is loaded
        perform(layered(clip.cues, layers), args.fps)
    return [replace(clip, cues=clip.cues + layers) for clip in bases]


def _clips_in(name: str) -> list[MoveRecipe]:
    if is_move_set(name):
        return read_move_set(name, lambda problem: warn([problem]))
    return [MoveRecipe((Cue(_move(name)),))]


def _as_asked(args: Namespace, clip: MoveRecipe, move: Move) -> MoveRecipe:
    """The options add to what a move set says."""
    own = clip.cues[0]
    speed, mirror = own.speed * args.speed, own.mirror != args.mirror
    cue = Cue(move, seconds=own.seconds or args.seconds, speed=speed, mirror=mirror)
    require_short_enough(cue, args.fps)
    return replace(clip, cues=(cue,))


def _move(name: str) -> Move:
    try:
        return find_move(name)
    except InputError:
        if is_move_set(name):
            says, fix = "this is a move set, not a move", "give it to `c4c bake` or `render`"
            raise refuse("wrong-kind", says, fix, Where(1, 1), name) from None
        if is_character_file(name):
            says, fix = "this is a character, not a move", "give it to `--body`"
            raise refuse("wrong-kind", says, fix, Where(1, 1), name) from None
        if not is_cartoon_file(name):
            raise
    says, fix = (
        "this is a cartoon, not a move",
        "give it to `c4c render`, `bake`, `plan` or `check`",
    )
    raise refuse("wrong-kind", says, fix, Where(1, 1), name)


def _layer(text: str) -> tuple[str, tuple[str, ...]]:
    name, equals, parts = text.rpartition("=")
    if not equals or reference_in(parts):
        return text, USUAL_LAYER
    return name, tuple(part.strip().lower().replace("_", " ") for part in parts.split(","))


def _edited(moves: list[Move], edit: Callable[[Move], Move]) -> list[Move]:
    edited, misses = [], []
    for move in moves:
        try:
            edited.append(edit(move))
        except InputError as error:
            if any(problem.code not in _NOT_FOR_THIS_MOVE for problem in error.problems):
                raise
            edited.append(move)
            misses.append(error)
    if len(misses) == len(moves):
        raise InputError(problem for error in misses for problem in error.problems)
    return edited


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×*,]\s*([0-9]{1,9})\s*", text)
    low, high = limits.MIN_PICTURE_SIDE, limits.MAX_PICTURE_SIDE
    if not found or not all(low <= int(side) <= high for side in found.groups()):
        fix = f"write it as 1280x720, with each side from {low} to {high}"
        raise ArgumentTypeError(f"`{text}` is not a size that can be rendered; {fix}")
    return int(found[1]), int(found[2])


def _rate(text: str) -> Fraction:
    try:
        return frame_rate(text)
    except InputError as error:
        raise ArgumentTypeError(str(error)) from None


def positive(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise ArgumentTypeError(f"`{text}` cannot be used; give a number above 0, such as 1.5")
    return number
