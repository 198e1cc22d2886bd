import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from jsonschema import Draft202012Validator
from programs import moves

from c4c_blender.engine.language.library import MOVES
from c4c_blender.engine.language.packs import pack_text, to_pack
from c4c_blender.engine.language.reading import read_move
from c4c_blender.engine.language.text.printing import to_listing, to_text
from tools.move_schema import schema

PUBLISHED = json.loads((Path(__file__).parents[2] / "docs/move.schema.json").read_bytes())
VALIDATOR = Draft202012Validator(PUBLISHED)


@settings(derandomize=True, max_examples=120)
@given(moves())
def test_nothing_is_lost_between_text_and_json(move):
    from_text = read_move(to_text(move).encode())
    from_json = read_move(pack_text(from_text).encode())
    assert from_text == from_json == move
    listing = to_listing(move.program)
    assert to_listing(read_move(pack_text(read_move(listing))).program) == listing
    VALIDATOR.validate(to_pack(move))


def test_version_1_is_written_as_it_always_was(pack):
    assert pack_text(read_move(pack)) == pack


def test_details_are_printed_only_when_asked_for(pack, listing):
    program = read_move(pack).program
    assert to_listing(program) == listing
    assert to_listing(program, details=True).split("\n")[1:4] == [
        "  cold description: How hard it shakes",
        "  cold range: 0 to 3",
        "  rubs choices: none = 0, a few = 2, many = 3",
    ]


def test_the_published_schema_is_current():
    Draft202012Validator.check_schema(PUBLISHED)
    assert schema() == PUBLISHED, "run: python -m tools.move_schema > docs/move.schema.json"


def test_the_library_is_valid_against_the_schema():
    paths = sorted(MOVES.glob("*.json"))
    assert len(paths) >= 3
    for path in paths:
        VALIDATOR.validate(json.loads(path.read_bytes()))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"v": 1', '"v": 2'),
        ('"op": "wait"', '"op": "pause"'),
        ('"over": 0.05', '"ease": "in"'),
        ('"part:torso"', '"part:chest"'),
        ('"worried"', '"cold"'),
        ('"phase"', '"shift"'),
    ],
)
def test_the_schema_refuses_a_faulty_pack(pack, old, new):
    assert VALIDATOR.is_valid(json.loads(pack))
    assert not VALIDATOR.is_valid(json.loads(pack.replace(old, new)))
