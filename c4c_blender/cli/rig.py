"""`c4c rig`: which bone of a user's character plays which part, as JSON and as a picture."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from ..engine.body.face import speaks_with
from ..engine.body.fingers.report import finger_report
from ..engine.body.matching import corrections
from ..engine.body.matching.map_file import to_json
from ..engine.body.skeleton import Bend, Travel
from ..engine.files.inputs import note_input
from ..engine.problems import refuse
from ..output.files import check_writable, replacing
from ..output.quiet import quiet
from .messages import warn
from .options import Commands

if TYPE_CHECKING:
    from bpy.types import Object


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("rig", help="print or draw the bone map of your own character")
    parser.add_argument("rig", metavar="FILE", help=".blend, .glb, .gltf, .vrm or .fbx")
    parser.add_argument(
        "-o", "--output", metavar="OUT", help="also draw the chains to a .png, or save a .json"
    )
    parser.add_argument("--armature", metavar="NAME", help="which one, if the file has several")
    parser.add_argument("--map", metavar="FILE", help="start from this bone map")
    parser.add_argument("--json", action="store_true", help="accepted, as it is always JSON")
    add = parser.add_argument_group("corrections, made in this order").add_argument
    add(
        "--faces",
        choices=corrections.AXES,
        type=str.upper,
        metavar="AXIS",
        help="the armature's axis that it looks along, such as --faces=-Y",
    )
    add("--legs", type=int, metavar="N", help="how many it stands on")
    add("--travel", choices=get_args(Travel), help="how it moves along with no legs")
    add(
        "--chain",
        action="append",
        default=[],
        type=_correction,
        metavar="CHAIN=BONE,...",
        help='its bones in any order, such as "left wing=Wing1,Wing2"; give none to clear it',
    )
    add(
        "--part",
        action="append",
        default=[],
        type=_correction,
        metavar="PART=BONE,...",
        help="correct one part, such as head=Neck,Head; give no bone to leave it still",
    )
    add(
        "--knee",
        action="append",
        default=[],
        type=_knee,
        metavar="CHAIN=WAY",
        help='where a joint that rests straight points as it bends, such as "left leg=back"',
    )
    return parser


def run(args: Namespace) -> int:
    if args.output is not None:
        if Path(args.output).suffix.lower() not in (".png", ".json") or args.output.endswith("/"):
            fix = "end the name with .png for a picture, or with .json for the bone map"
            raise refuse("output", "cannot write this kind of file", fix, source=args.output)
        for path in filter(None, (args.rig, args.map)):
            note_input(path)
        check_writable(args.output)
    with quiet():
        text = _bone_map(args)
    sys.stdout.write(text)
    return 0


def _bone_map(args: Namespace) -> str:

    from ..output.match.sheet import write_match
    from ..scene.factory import open_empty_file
    from ..scene.rigs.files import load_rig_file
    from ..scene.rigs.reading import load_bone_map, read_rig

    open_empty_file()
    armature = load_rig_file(args.rig, args.armature)
    if args.map:
        warn(load_bone_map(armature, args.map))
    _correct(armature, args)
    rig, warnings = read_rig(armature)
    warn(warnings)
    speech = speaks_with(rig) or "nothing, as it has no mouth shape keys and no jaw bone"
    for line in (*finger_report(rig), f"Speaks with: {speech}"):
        print(line, file=sys.stderr)
    text = to_json(rig.bone_map)
    if args.output and Path(args.output).suffix.lower() == ".png":
        write_match(armature, rig, warnings, args.output)
    elif args.output:
        with replacing(args.output) as partial:
            partial.write_text(text, encoding="utf-8")
    return text


def _correct(armature: Object, args: Namespace) -> None:
    from ..engine.body.matching.parts import with_part
    from ..scene.rigs.reading import bone_map_of, skeleton_for, store_bone_map
    from ..scene.typed import bones_of

    def named(bones: str) -> list[str]:
        whole = bones in bones_of(armature)  # a bone's name may have a comma in it
        return [bones] if whole else [name.strip() for name in bones.split(",") if name.strip()]

    found = bone_map = bone_map_of(armature)
    if args.faces:
        bone_map = corrections.with_facing(bone_map, skeleton_for(armature, bone_map), args.faces)
    if args.legs is not None:
        bone_map = corrections.with_legs(bone_map, args.legs)
    if args.travel:
        bone_map = corrections.with_travel(bone_map, args.travel)
    for label, bones in args.chain:
        skeleton = skeleton_for(armature, bone_map)
        bone_map = corrections.with_chain(bone_map, skeleton, label, named(bones))
    for part, bones in args.part:
        bone_map = with_part(bone_map, part, named(bones))
    for label, bend in args.knee:
        bone_map = corrections.with_knee(bone_map, label, bend)
    if bone_map is not found:
        store_bone_map(armature, bone_map)


def _correction(text: str) -> tuple[str, str]:
    name, equals, bones = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write NAME=BONE, such as head=Head")
    return name, bones


def _knee(text: str) -> tuple[str, str]:
    label, _, bend = text.partition("=")
    if bend not in get_args(Bend):
        raise ArgumentTypeError('write CHAIN=forward or CHAIN=back, such as "left leg=back"')
    return label, bend
