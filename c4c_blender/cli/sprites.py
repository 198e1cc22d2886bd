"""The options of `c4c render --sprites`."""

from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from ..engine.problems import refuse
from ..output.sprites.settings import DIRECTIONS, LAYOUTS, SpriteSettings

_ONLY_FOR_SPRITES = ("atlas", "trim", "directions", "angle", "elevation", "scale")
_NOT_FOR_SPRITES = ("frames", "place", "blend", "samples")


def add_sprite_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("a sprite sheet").add_argument
    add("--sprites", action="store_true", help="a transparent sheet and its atlas")
    add("--atlas", choices=LAYOUTS, type=str.lower, help="the JSON's layout (default aseprite)")
    add("--trim", action=BooleanOptionalAction, help="crop each frame (default: not in aseprite)")
    add("--directions", choices=DIRECTIONS, type=int, help="this many views of each move")
    add("--angle", type=float, metavar="DEGREES", help="of the first view: 0 front, 90 right")
    add("--elevation", type=float, metavar="DEGREES", help="of the camera: 0 to 90 (default 10)")
    add("--scale", type=float, metavar="PIXELS", help="for a metre (default: fill the cell)")


def sprite_settings(args: Namespace) -> SpriteSettings | None:
    """None without `--sprites`."""
    given = {name: value for name in _ONLY_FOR_SPRITES if (value := vars(args)[name]) is not None}
    if not args.sprites:
        for name, value in given.items():
            says = f"`--{'no-' * (value is False)}{name}` is for a sprite sheet"
            raise refuse("bad-option", says, "add `--sprites`, or leave it out")
        return None
    for name in _NOT_FOR_SPRITES:
        if getattr(args, name):
            raise refuse("bad-option", f"`--sprites` has no use for `--{name}`", "leave it out")
    settings = SpriteSettings(args.size, engine=args.engine or "cycles", **given)
    if settings.turns and args.facing == "stage":
        says = "`--facing stage` would turn the character away from `--directions` and `--angle`"
        raise refuse("bad-option", says, "leave it out")
    return settings
