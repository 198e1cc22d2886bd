"""`c4c rig`: which bone of a user's character plays which part, as JSON."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from ..engine.body.matching.map_file import to_json
from ..output.quiet import quiet
from .messages import warn
from .options import Commands


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("rig", help="print the bone map of your own character")
    parser.add_argument("rig", metavar="FILE", help=".blend, .glb, .gltf, .vrm or .fbx")
    parser.add_argument("--armature", metavar="NAME", help="which one, if the file has several")
    parser.add_argument("--map", metavar="FILE", help="start from this bone map")
    parser.add_argument(
        "--part",
        action="append",
        default=[],
        type=_correction,
        metavar="PART=BONE,...",
        help="correct one part, such as head=Neck,Head; give no bone to leave it still",
    )
    parser.add_argument("--json", action="store_true", help="accepted, as it is always JSON")
    return parser


def run(args: Namespace) -> int:
    with quiet():
        text = _bone_map(args)
    sys.stdout.write(text)
    return 0


def _bone_map(args: Namespace) -> str:
    import bpy

    from ..scene.rigs.files import load_rig_file
    from ..scene.rigs.reading import correct_part, load_bone_map, read_rig
    from ..scene.typed import bones_of

    bpy.ops.wm.read_homefile(use_empty=True)
    armature = load_rig_file(args.rig, args.armature)
    if args.map:
        warn(load_bone_map(armature, args.map))
    for part, bones in args.part:
        whole = bones in bones_of(armature)  # a bone's name may have a comma in it
        names = [bones] if whole else [name.strip() for name in bones.split(",") if name.strip()]
        correct_part(armature, part, names)
    rig, warnings = read_rig(armature)
    warn(warnings)
    return to_json(rig.bone_map)


def _correction(text: str) -> tuple[str, str]:
    part, equals, bones = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write PART=BONE, such as head=Head")
    return part, bones
