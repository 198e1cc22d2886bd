"""Input at a limit is read, and input past one is refused quickly."""

import json
import time

import pytest

from c4c_blender.engine import limits
from c4c_blender.engine.language.packs import pack_text
from c4c_blender.engine.language.reading import examine, read_move, read_move_file
from c4c_blender.engine.language.text.printing import to_listing
from c4c_blender.engine.playback.check import check_move
from c4c_blender.engine.problems import InputError

HAT = "when it starts\n"


def nested(depth, inner="wait 1 s"):
    lines = [" " * level + "repeat 1:\n" for level in range(1, depth + 1)]
    return HAT + "".join(lines) + " " * (depth + 1) + inner


def nested_json(depth):
    body = []
    for _ in range(depth):
        body = [{"op": "repeat", "times": 1, "body": body}]
    return json.dumps({"scripts": [{"hat": {"on": "start"}, "body": body}]})


def follows(formula):
    return f"{HAT} dx follows ({formula})"


PAST = {
    "file": lambda: HAT + " wait 1 s\n" + "#" * limits.MAX_FILE_BYTES,
    "lines": lambda: HAT + " wait 1 s\n" * limits.MAX_LINES,
    "operators": lambda: HAT + " set dx (sin(t*2) + cos(t/3) - t)\n" * 10_000,
    "blocks": lambda: nested(limits.MAX_BLOCK_DEPTH + 1),
    "many more blocks": lambda: nested(1500),
    "blocks in json": lambda: nested_json(limits.MAX_BLOCK_DEPTH + 1),
    "json": lambda: "[" * 900_000,
    "json objects": lambda: '{"content":' * 80_000,
    "brackets": lambda: follows("(" * 5000 + "1" + ")" * 5000),
    "signs": lambda: follows("-" * 5000 + "1"),
    "calls": lambda: follows("sin(" * 1000 + "1" + ")" * 1000),
    "json braces": lambda: '{"scripts": [' + "{}, " * limits.MAX_JSON_BRACES + "]}",
    "chain": lambda: follows("1" + "+1" * (limits.MAX_FORMULA_CHAIN + 1)),
    "formula": lambda: follows("(" * 450_000 + "1" + ")" * 450_000),
}
AWKWARD = {
    "quotes": lambda: '{"' + '\\"' * 450_000,
    "misspelt null": lambda: '{"v": nul' + "," * 950_000,
    "json items": lambda: '{"scripts": [' + "{}, " * 240_000 + "]}",
    "spaces": lambda: HAT + " set dx" + " " * 950_000 + "x",
    "digits": lambda: HAT + " set dx " + "1" * 950_000,
    "words": lambda: HAT + " " + "a " * 450_000,
    "dashes": lambda: HAT + " wait 1 s\n" + "- " * 450_000,
    "errors": lambda: HAT + " set left shim 1\n" * (limits.MAX_LINES - 1),
    "settings": lambda: "settings: " + "a=1," * 200_000 + "\n" + HAT,
    "prose": lambda: "a\n" * (limits.MAX_LINES - 1),
}


def timed_errors(text):
    start = time.process_time()
    problems = examine(text).problems
    assert time.process_time() - start < 2
    assert all(each.severity == "error" and len(str(each)) < 400 for each in problems)
    return problems


@pytest.mark.parametrize("make", PAST.values(), ids=PAST)
def test_past_a_limit(make):
    (problem,) = timed_errors(make())
    assert "limit" in problem.says


@pytest.mark.parametrize("make", AWKWARD.values(), ids=AWKWARD)
def test_a_large_faulty_file_is_refused_quickly(make):
    assert 1 <= len(timed_errors(make())) <= limits.MAX_ERRORS + 1


def test_the_longest_listing_that_is_too_long_to_play_is_refused_quickly():
    start = time.process_time()
    (problem,) = check_move(read_move(HAT + " wait 2 s\n" * (limits.MAX_LINES - 1)))
    assert "limit" in problem.says and time.process_time() - start < 2


def test_a_huge_file_is_not_read_to_its_end(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(10**10)  # sparse
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_move_file(tmp_path / "huge")


@pytest.mark.parametrize(
    "formula",
    [
        "abs(" * limits.MAX_FORMULA_DEPTH + "t" + ")" * limits.MAX_FORMULA_DEPTH,
        "0 or 1 and 2 < 3 + 4*abs(" * 33 + "t" + ")" * 33,
        "t" + " + 1" * limits.MAX_FORMULA_CHAIN,
    ],
    ids=["calls", "operators", "chain"],
)
def test_the_deepest_formula_in_the_deepest_block_plays_and_prints(formula):
    move = read_move(nested(limits.MAX_BLOCK_DEPTH, f"glide dx ({formula}) over 1 s"))
    assert check_move(move) == []
    assert read_move(pack_text(move)).program == read_move(to_listing(move.program)).program
