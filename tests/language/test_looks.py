"""A look's strength, and the channels of tears, blush and sweat."""

from fractions import Fraction

import pytest

from c4c_blender.engine.language.packs import pack_text
from c4c_blender.engine.language.reading import read_move
from c4c_blender.engine.language.text.printing import to_listing
from c4c_blender.engine.language.tweaks import tweak
from c4c_blender.engine.playback.mix import Cue, perform
from c4c_blender.engine.playback.table import columns_of
from c4c_blender.engine.problems import InputError


def listing(*lines):
    return "settings: k = 0.4\nwhen it starts\n" + "".join(f"  {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("line", "strength"),
    [("look smug", 1), ("look smug 0.5", 0.5), ("look smug (k/2)", 0.2), ("look smug (9*k)", 1)],
)
def test_a_strength_is_printed_stored_and_played(line, strength):
    move = read_move(text := listing(line, "wait 1 s"))
    assert to_listing(move.program) == text
    assert read_move(pack_text(move)).program == move.program
    assert ("strength" in pack_text(move)) == (line != "look smug")
    assert perform([Cue(move)], 24)["look:smug"][0] == pytest.approx(strength)
    assert list(columns_of(Cue(move), Fraction(24))) == ["t", "view", "look"]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("look smug 2", "bad-strength"),
        ("look smug -0.5", "bad-strength"),
        ("look smog 0.5", "unknown-look"),
        ("look smug (j)", "unknown-setting"),
    ],
)
def test_a_wrong_look_is_refused(line, code):
    with pytest.raises(InputError) as raised:
        read_move(listing(line))
    assert [(it.code, it.where.line) for it in raised.value.problems] == [(code, 3)]


def test_a_change_of_strength_alone_is_a_snap():
    motion = perform(
        [Cue(read_move(listing("look sad 0.2", "wait 1 s", "look sad", "wait 1 s")))], 24
    )
    assert motion["look:sad"][motion.holds].tolist() == [0.2]


def test_a_tweak_gives_a_look_its_strength():
    move = tweak(read_move(listing("look scared")), "look · strength 1 → 0.3")
    assert to_listing(move.program) == listing("look scared 0.3")


@pytest.mark.parametrize(("parts", "shown"), [("face", 1), ("arms", 0)])
def test_the_signs_are_layered_with_the_face(parts, shown):
    base = Cue(read_move(listing("wait 1 s")))
    layer = Cue(read_move(listing("set tears 1, blush 1, sweat 1", "wait 1 s")), parts=(parts,))
    motion = perform([base, layer], 24)
    assert [motion[name].max() for name in ("tears", "blush", "sweat")] == [shown] * 3
