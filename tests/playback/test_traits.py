from dataclasses import replace
from typing import get_args

import pytest

from c4c_blender.engine.language.library import (
    Purpose,
    find_move,
    library,
    library_move,
    usual_move,
)
from c4c_blender.engine.language.reading import read_move
from c4c_blender.engine.language.text.printing import to_listing
from c4c_blender.engine.language.tweaks import with_settings
from c4c_blender.engine.playback.traits import traits_of

EXPECTED = {
    "travels": """carry crawl crouch_walk fly gallop march push run slither sneak sprint swim trot
        walk""",
    "sits_down": "sit_down take_seat",
    "seated": "seated sit",
    "stands_up": "rise stand_up",
    "lies_down": "die knock_out lie_down sleep",
    "starts_lying": "get_up sleep",
    "ends_flat": "die lie_down sleep",
    "at_rest": "lie_down sleep",
    "needs_feet": """backflip ballet beg can_can carry climb crawl crouch crouch_walk die dig fall
        fly gallop get_up handstand hit hop jump jumping_jacks kick kneel knock_out land lie_down
        march pick_up pull push push_ups roll run sleep slither sneak spin sprint strafe_left
        strafe_right stumble swim take_off tantrum throw trot turn_left turn_right walk
        walk_back""",
    "on_the_spot": """beckon clap cross_arms cry double_take drink eat facepalm flex knock laugh
        look_around nod point salute scratch shake_head shrug sneeze talk think thumbs_up
        wave_hello""",
    "hand": """beckon die drink facepalm kneel knock pick_up point salute scratch slash sneeze think
        throw thumbs_up wave_hello""",
    "looks_about": "annoyed dizzy flex look_around sneak spin think turn_left turn_right",
    "small": """breathe clap cross_arms cry double_take eat flex laugh look_around nod shake_head
        shrug still talk think yawn""",
    "aims": "point",
}
REARING = """aim beckon block cast clap cross_arms facepalm flex knock robot_dance salute shiver
    slash thumbs_up"""


def having(trait, legs):
    return {move.slug for move in library() if getattr(traits_of(move, legs), trait)}


def listing(*blocks):
    return read_move("when it starts\n" + "".join(f"  {block}\n" for block in blocks))


@pytest.mark.parametrize("legs", [0, 2, 4])
def test_the_librarys_traits(legs):
    expected = {trait: set(slugs.split()) for trait, slugs in EXPECTED.items()}
    if legs == 4:
        expected["needs_feet"] |= set(REARING.split())
        expected["on_the_spot"] -= {*REARING.split(), "drink", "eat", "scratch"}
    assert {trait: having(trait, legs) for trait in EXPECTED} == expected
    assert having("raises_a_paw", legs) == ({"point", "wave_hello"} if legs == 4 else set())


@pytest.mark.parametrize("move", library(), ids=lambda move: move.slug)
def test_a_bare_copy_and_the_extremes_of_each_setting_keep_the_traits(move):
    copy = read_move(to_listing(move.program), "mine.txt")
    for legs in (0, 2, 4):
        usual = traits_of(move, legs)
        assert traits_of(copy, legs) == usual
        for setting in move.program.settings:
            for value in {setting.low, setting.high, *dict(setting.choices).values()} - {None}:
                extreme = traits_of(with_settings(copy, {setting.name: value}), legs)
                # A move that is turned right down does fit a close-up.
                assert replace(extreme, small=usual.small) == usual, (setting.name, value)


def test_the_published_page_sits_down(shared):
    page = find_move(shared / "pages" / "sit-down.txt")
    for on in (0, 1, 2):
        assert traits_of(with_settings(page, {"on": on})) == traits_of(library_move("sit_down"))


@pytest.mark.parametrize(
    ("slug", "old", "new"),
    [("sit_down", "leg 85", "leg 70"), ("sit_down", "0.55", "1.2"), ("wave_hello", "107", "135")],
)
def test_a_copy_with_other_numbers_keeps_the_traits(slug, old, new):
    text = to_listing(library_move(slug).program)
    assert old in text
    assert traits_of(read_move(text.replace(old, new))) == traits_of(library_move(slug))


def test_moves_that_are_not_in_the_library():
    bent = "left leg pitch {0}, right leg pitch {0}, left shin {1}, right shin {1}"
    assert traits_of(listing(f"glide dy 65, {bent.format(90, 90)} over 1 s")).sits_down
    assert not traits_of(listing(f"glide dy 65, {bent.format(60, 120)} over 1 s")).sits_down
    assert traits_of(listing("glide rot -90, dy 100 over 1 s")).lies_down
    assert not traits_of(listing("glide rot 360 over 1 s")).lies_down
    assert traits_of(listing("glide dy -60 over 0.3 s", "glide dy 0 over 0.3 s")).needs_feet
    assert traits_of(listing("glide left arm roll -150 over 1 s")).hand == "left"
    assert traits_of(listing("set head pitch 10")).on_the_spot
    assert traits_of(listing("glide head pitch 10 over 14000 s")).small


def test_one_move_serves_each_purpose():
    assert sorted(move.purpose for move in library() if move.purpose) == sorted(get_args(Purpose))
    assert traits_of(usual_move("sitting")).seated
    assert traits_of(usual_move("fleeing")).travels
