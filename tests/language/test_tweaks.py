import numpy as np
import pytest

from c4c_blender.engine.language.reading import read_move
from c4c_blender.engine.language.text.printing import to_listing
from c4c_blender.engine.language.tweaks import parse_settings, tweak, with_settings
from c4c_blender.engine.problems import InputError


@pytest.fixture
def move(pack):
    return read_move(pack)


@pytest.mark.parametrize(
    ("line", "old", "new"),
    [
        ("params.rubs 2 → 3", "rubs = 2", "rubs = 3"),
        ("Rub a lot.\nIn the program: params.rubs a few → many\n", "rubs = 2", "rubs = 3"),
        ("ramp · over 0.05 → 0.2", "over 0.05", "over 0.2"),
        ("`RAMP, OVER 0.30s -> 1 s`", "over 0.3", "over 1"),
        ("glide over 0.3 to 1", "over 0.3", "over 1"),
        ("ramp ? over 0.3 ? 1", "over 0.3", "over 1"),
        ("ramp · to.part:arm:1 −25 → −50", "right arm -25", "right arm -50"),
        ("ramp,to.part:arm:1 -25->-50", "right arm -25", "right arm -50"),
        ("ramp · to.part:arm:-1 25 → (h/10)", "left arm 25", "left arm (h/10)"),
        ("ramp · to.blink 0 → 0.5", "blink 0", "blink 0.5"),
        ("set · to.left forearm 90 → 40", "forearm 90", "forearm 40"),
        ("ramp · ease out → overshoot", "(out)", "(overshoot)"),
        ("ramp · ease smooth → in", "over 0.05 s", "over 0.05 s (in)"),
        ("wave · amp (2 * cold) → 9", "amp (2*cold)", "amp 9"),
        ("wait · seconds 0.5 → 2", "wait 0.5", "wait 2"),
        ("look · look normal → happy", "look normal", "look happy"),
    ],
)
def test_a_tweak_makes_exactly_its_edit(move, listing, line, old, new):
    assert to_listing(tweak(move, line).program) == listing.replace(old, new)


def test_only_the_first_match_changes():
    text = "when it starts\n  wait 2 s\n  repeat 2:\n    wait 1 s\n  wait 1 s\n"
    edited = tweak(read_move(text), "wait · seconds 1 → 5")
    assert to_listing(edited.program) == text.replace("wait 1", "wait 5", 1)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("ramp · over 0.4 → 1", "matches nothing.*`ramp · over 0.3`, `ramp · over 0.05`"),
        ("set · to.part:arm:1 -25 → 1", "matches nothing.*`ramp · to.part:arm:1 -25`"),
        ("params.rubs 0 → 3", "matches nothing: `rubs` is 2"),
        ("params.rub 2 → 3", "did you mean `rubs`"),
        ("rampe · over 0.3 → 1", "did you mean `ramp`"),
        ("ramp · ovr 0.3 → 1", "did you mean `over`"),
        ("ramp · to.part:arn:1 0.3 → 1", "did you mean `part:arm:1`"),
        ("ramp · over 0.3 → -1", "negative"),
        ("ramp · over 0,3 → 1", "decimal comma"),
        ("ramp · over 0.3 → 1,5", "decimal comma"),
        ("ramp · over 0.3 → slow", "no setting `slow`"),
        ("ramp · over 0.3", "cannot read"),
        ("params.rubs 2 → 3\nparams.h 540 → 1", "one at a time"),
    ],
)
def test_a_tweak_that_fails_says_what_is_near(move, line, words):
    with pytest.raises(InputError, match=words):
        tweak(move, line)


def test_settings_take_numbers_and_choices(move):
    edited = with_settings(move, parse_settings("Rubs = A Few, cold=.5 h=1e3;"))
    assert edited.program.values == {"h": 1000, "cold": 0.5, "rubs": 2}
    assert edited.program.settings[1].description == "How hard it shakes"
    assert parse_settings(" ") == {}


def test_a_slider_in_single_precision_reaches_the_end_of_a_range():
    move = read_move("settings: n = 0\n n range: 0 to 0.1\nwhen it starts\n wait (n) s")
    assert with_settings(move, {"n": float(np.float32(0.1))}).program.values == {"n": 0.1}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("col=1", "no setting `col`; did you mean `cold`"),
        ("cold=4", "make it 0 to 3"),
        ("cold=1,5", "decimal comma"),
        ("cold=nan", "give a number"),
        ("h=1e999", "give a number"),
        ("rubs=1", "none = 0, a few = 2, many = 3"),
        ("rubs=meny", "did you mean `many`"),
        ("rubs", "NAME=VALUE"),
        ("h=1, h=2", "twice"),
    ],
)
def test_bad_settings(move, text, words):
    with pytest.raises(InputError, match=words):
        with_settings(move, parse_settings(text))


def test_a_setting_is_checked_where_it_is_used(listing):
    with pytest.raises(InputError, match=r"^m:13:13: a block cannot repeat 2\.5 times"):
        with_settings(read_move(listing, "m"), {"rubs": 2.5})
