"""`c4c voices`: the voices, and which are downloaded. Also the options that ask for them."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..engine.problems import refuse
from ..engine.speech.libraries import HOW_TO_GET_SPEECH, has
from ..engine.speech.voices.catalogue import family_of, language_in, language_name
from ..engine.speech.voices.shelf import FOLDER_VARIABLE, Shelf, downloads_folder
from ..engine.suggest import quote
from .messages import print_json
from .options import Commands
from .progress import ProgressBar


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("voices", help="list the voices, or download some")
    parser.add_argument("language", nargs="?", help="only this one's, such as de or German")
    parser.add_argument("--download", action="append", default=[], metavar="VOICE")
    parser.add_argument("--json", action="store_true", help="print JSON")
    _add_folder_option(parser)
    return parser


def add_voice_options(parser: ArgumentParser) -> None:
    parser.add_argument("--voices", action="store_true", help="speak the lines with no recording")
    _add_folder_option(parser)


def _add_folder_option(parser: ArgumentParser) -> None:
    says = f"a folder of Piper voices to use; default ${FOLDER_VARIABLE}"
    parser.add_argument("--voice-folder", type=Path, metavar="FOLDER", help=says)


def shelf_from(args: Namespace) -> Shelf:
    offline = ""
    if (__package__ or "").startswith("bl_ext."):  # `blender -c c4c`, where Blender's setting rules
        import bpy

        offline = "" if bpy.app.online_access else "start Blender with --online-mode"
    return Shelf(args.voice_folder, offline, ProgressBar().step)


def run(args: Namespace) -> int:
    shelf = shelf_from(args)
    language = args.language and (language_in(args.language) or args.language)
    keys = [shelf.find(name, language or "") for name in args.download]
    voices = [shelf.fetch(key) for key in keys] or list(shelf.listing().values())
    voices = [it for it in voices if keys or not language or it.family == family_of(language)]
    if not voices:
        says = f"there is no voice for the language {quote(args.language)}"
        raise refuse("unknown-language", says, "leave it out, to see them all")
    if args.json:
        print_json([
            {
                "name": it.key, "language": it.language, "sex": it.sex or None,
                "speakers": it.speakers, "license": it.licence or None, "commercial": it.free,
                "automatic": it.usual, "bytes": it.size or None, "downloaded": bool(it.file),
                "file": it.file and str(it.file),
            }
            for it in voices
        ])  # fmt: skip
        return 0
    print(f"  {'voice':36} {'language':20} {'speaker':9} {'where':11} licence")
    for it in voices:
        who = it.sex if it.speakers == 1 else f"{it.speakers} voices"
        where = "downloaded" if it.file else f"hub, {it.size // 10**6} MB"
        name, licence = f"{language_name(it.language)} ({it.language})", it.licence or "not known"
        print(f"{' *'[it.usual]} {it.key:36} {name:20} {who:9} {where:11} {licence}")
    print(
        f"* is cast unless the script chooses. Downloads go to {downloads_folder()}",
        file=sys.stderr,
    )
    if not has("piper"):
        print(f"This copy of C4C cannot speak: {HOW_TO_GET_SPEECH}", file=sys.stderr)
    return 0
