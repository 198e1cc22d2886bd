"""`c4c lips`: the mouth shapes of a recording, as Rhubarb Lip Sync prints them."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from ..engine.arrays import Floats
from ..engine.files.decoding import decode, read_limited
from ..engine.problems import Problem, refuse
from ..engine.speech import recordings
from ..engine.speech.damage import damage_of
from ..engine.speech.hearing import hear
from ..engine.speech.voices.catalogue import language_in
from ..output.quiet import quiet
from .messages import print_json, warn
from .options import Commands


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("lips", help="print the mouth shapes of a recording")
    parser.add_argument("sound", metavar="SOUND", help="WAV, MP3, OGG, FLAC or M4A")
    parser.add_argument("--text", metavar="FILE", help="what is said, which gives better shapes")
    parser.add_argument(
        "--language", default="en", metavar="CODE", help="of the text, such as de; en by default"
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of TSV")
    return parser


def run(args: Namespace) -> int:
    problems: list[Problem] = []
    text = "" if args.text is None else decode(read_limited(args.text), args.text, problems.append)
    sound = Path(args.sound)
    heard = hear(*_samples(sound), text, language_in(args.language) or args.language)
    problems += [replace(each, source=args.sound) for each in heard.problems]
    warn([*damage_of(sound), *problems])
    print(f"{args.sound}: note: the lips follow {heard.how}", file=sys.stderr)
    end = int(heard.speech.seconds * 100) / 100
    starts = [each for each in heard.diction.starts if each < end] or [0.0]
    cues = list(zip(pairwise([*starts, end]), heard.diction.shapes, strict=False))
    if args.json:
        metadata = {"soundFile": str(sound.absolute()), "duration": end}
        rows = [{"start": start, "end": stop, "value": shape} for (start, stop), shape in cues]
        print_json({"metadata": metadata, "mouthCues": rows})
    else:
        print(*(f"{start:.2f}\t{shape}" for (start, _), shape in cues), f"{end:.2f}\tX", sep="\n")
    return 0


def _samples(path: Path) -> tuple[Floats, float]:
    try:
        if not path.is_file():
            raise refuse("no-file", "no such file", "check the path", source=str(path))
        recordings.check_size(path)
        found = recordings.read_wav(path)
    except OSError as error:
        raise recordings.unreadable(path) from error
    if found is None:
        with quiet():
            from ..scene.sound_files import read_samples

            found = read_samples(path, whole=True)
    if found is None:
        says = f"this build of Blender has no sound, and {path.name} is not plain WAV"
        raise refuse("bad-sound", says, "save it as 16-bit WAV, or use the bpy package from 4.3 on")
    if not len(found[0]):
        raise recordings.unreadable(path)
    recordings.check_length(path, len(found[0]) / found[1])
    return found
