"""`c4c cast`: what a description can say, or how one is read."""

from __future__ import annotations

import textwrap
from argparse import ArgumentParser, Namespace
from typing import Any

from ..engine.cast.characters import character_names, load_character
from ..engine.cast.colours import NAMED
from ..engine.cast.describing.colour_words import tones
from ..engine.cast.describing.files import character_text
from ..engine.cast.describing.vocabulary import table
from ..engine.cast.describing.wording import in_words, label_of
from ..engine.cast.wardrobe import SPOTS, garments_for
from ..engine.problems import refuse
from ..output.files import replacing
from .characters import read_bodies
from .messages import print_json
from .options import Commands


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("cast", help="list what a description can say, or save one")
    parser.add_argument("description", nargs="*", help="such as 'girl of seven, yellow dress'")
    parser.add_argument("-o", "--output", metavar="FILE.json", help="save it as a character file")
    parser.add_argument("--json", action="store_true", help="print JSON")
    return parser


def run(args: Namespace) -> int:
    if args.output and not args.description:
        raise refuse(
            "bad-option", "`-o` saves a description", "give one, such as 'woman, red hair'"
        )
    if args.output and not args.output.lower().endswith(".json"):
        raise refuse("output", "a character file is JSON", "end it with .json", source=args.output)
    if not args.description:
        (print_json if args.json else _print_lists)(_lists())
        return 0
    (who,) = read_bodies([" ".join(args.description)], "description")
    if args.output:
        with replacing(args.output) as partial:
            partial.write_text(character_text(who), encoding="utf-8")
    print(character_text(who).rstrip() if args.json else in_words(who))
    return 0


def _lists() -> dict[str, Any]:
    bodies = map(load_character, character_names())
    return {
        "bodies": [
            {"name": it.name, "legs": it.legs, "description": it.description} for it in bodies
        ],
        "garments": {
            spot: [
                {"name": it.name, "words": it.words, "description": it.description}
                for it in offered
            ]
            for spot in SPOTS
            if (offered := garments_for(spot))
        },
        "skin_tones": tones("skin"),
        "hair_colours": tones("hair"),
        "colours": NAMED | tones("anything"),
        "sizes": [row["words"].partition(",")[0] for row in table("sizes")],
        "looks": [words.partition(",")[0] for words, look in table("looks").items() if look],
        "templates": table("templates"),
    }


def _print_lists(lists: dict[str, Any]) -> None:
    rows = {"bodies": [body["name"] for body in lists["bodies"]]}
    rows |= {
        spot: [label_of(it["name"]) for it in each] for spot, each in lists["garments"].items()
    }
    rows |= {name.replace("_", " "): lists[name] for name in list(lists)[2:]}
    rows["and"] = ["1.6 m", "5 ft 4", "aged 7", "old", "on two legs", "no glasses", "hair: #a33"]
    for title, words in rows.items():
        joined = ", ".join(word.replace(" ", "\xa0") for word in words)
        lines = textwrap.fill(joined, 100, initial_indent=f"{title:14}", subsequent_indent=" " * 14)
        print(lines.replace("\xa0", " "))
