"""What the planner asks of the camera, with no Blender."""

import pytest
from cartoons import made_up_script, play
from PIL import Image

from c4c_blender.engine.cartoon.planning.casting import plan_with_stand_ins
from c4c_blender.engine.cartoon.reading.files import read_cartoon
from c4c_blender.engine.timeline.scene import CameraCut, Dissolve, Fade, ShownPicture, Words

CAST = "Cast: Ada, Bo, Cy\n"
TALK = "Ada: We have been standing here for a long while.\nBo: We have indeed.\n"


def shot_at(played, time):
    return [cut for cut in played.cuts if cut.start <= time][-1]


def event(played, op, number=0):
    return [each for each in played.plan.events if each.op == op][number]


def staged(played, kind):
    return played.plan.scene_timeline.all(kind)


@pytest.mark.parametrize("aspect", [16 / 9, 9 / 16])
@pytest.mark.parametrize("seed", range(4))
def test_whoever_acts_is_in_the_shot(seed, aspect):
    lines = made_up_script(seed).splitlines()
    played = play("\n".join(line for line in lines if "close on" not in line), aspect)
    acted = [e for e in played.plan.events if e.op in ("does", "walk", "enter", "exit")]
    assert acted
    for each in acted:
        shot = shot_at(played, (each.start + each.end) / 2)
        assert shot.shot == "wide" or each.who[0] in shot.on, each


@pytest.mark.parametrize("aspect", [16 / 9, 9 / 16])
@pytest.mark.parametrize(
    ("line", "op", "needed"),
    [
        ("[Ada points at Cy]", "does", {"ada", "cy"}),
        ("Ada: (sad, to Cy) It is over.", "say", {"ada", "cy"}),
        ("[Ada gives the ball to Cy]", "give", {"ada", "cy", "@thing ball"}),
    ],
)
def test_whoever_is_addressed_is_in_the_shot(line, op, needed, aspect):
    played = play(CAST + TALK + line, aspect)
    shot = shot_at(played, event(played, op, -1).end - 0.2)
    assert shot.shot == "two" and needed <= set(shot.on)


def test_an_asked_shot_has_its_own_time_if_someone_else_acts_next():
    played = play(CAST + TALK + "[close on Cy]\n[Ada waves]")
    close, after = played.cuts[-2:]
    assert close.on == ("cy",) and after.start - close.start >= 1
    assert after.start == pytest.approx(event(played, "does").start, abs=0.3) and "ada" in after.on


def test_a_narrow_picture_opens_on_the_speaker_and_follows_an_entrance():
    script = "Cast: Ada, Bo\nAda: Where has he got to?\n[Bo enters]"
    assert [(c.shot, c.move) for c in play(script).cuts] == [("wide", None)]
    assert [(c.on, c.move) for c in play(script, 9 / 16).cuts] == [
        (("ada",), None),
        (("bo",), "follow"),
    ]


def test_a_move_plays_under_a_line_and_otherwise_takes_its_own_time():
    under = play(CAST + TALK + "[push in on Cy]\nCy: Oh.")
    assert event(under, "say", -1).start == event(under, "camera").start
    alone = play(CAST + TALK + "[push in on Cy]\n[fade out]")
    assert staged(alone, Fade)[0].start >= event(alone, "camera").end
    assert staged(alone, Fade)[0].end < alone.seconds


def test_nothing_plays_in_the_dark():
    played = play(CAST + "Ada: One.\n[fade out]\nAda: Two.\n[fade out]\nPlace: Beach\nBo: Three.")
    fades = staged(played, Fade)
    assert [each.way for each in fades] == ["out", "in", "out", "in"]
    assert (fades[1].start, fades[3].start) == (played.captions[1].start, played.scenes[1].start)


def test_a_dissolve_leads_into_the_next_scene_or_another_shot():
    played = play(CAST + TALK + "[dissolve]\nPlace: Beach\n" + TALK + "[dissolve]\n" + TALK)
    scenes, shots = staged(played, Dissolve)
    assert scenes.start == played.scenes[1].start
    before, after = (shot_at(played, shots.start + by) for by in (-0.01, 0.01))
    assert (before.shot, before.on) != (after.shot, after.on)


def test_on_screen_text_plays_over_a_line_waits_its_turn_and_replaces_a_like_title():
    played = play("Title: Why?\nText: why\nAda: Well.\nText: Because\nText: The end")
    first, second, third = staged(played, Words)
    assert all(each.on_screen for each in (first, second, third))
    assert first.start == 0 and played.captions[0].start < 1 < first.end
    assert first.end <= second.start and second.end <= third.start and third.end <= played.seconds
    assert [each.is_title for each in staged(play("Title: Why?\nText: How\nAda: So."), Words)] == [
        True,
        False,
    ]


def test_an_insert_lasts_until_the_next_one_an_asked_cut_or_the_end(tmp_path):
    for name in "abc":
        Image.new("RGB", (8, 8)).save(tmp_path / f"{name}.png")
    script = "Picture: a.png\nPicture: b.png\n" + TALK + "[close on Bo]\nBo: Hm.\nPicture: c.png"
    plan = plan_with_stand_ins(read_cartoon(CAST + script, "test", tmp_path))
    one, two, three = plan.scene_timeline.all(ShownPicture)
    asked = next(cut for cut in plan.scene_timeline.all(CameraCut) if cut.asked)
    assert (one.end, two.end, three.end) == pytest.approx((two.start, asked.start, plan.seconds))
    assert min(one.seconds, three.seconds) > 2


def test_a_close_up_of_a_thing_is_a_cutaway_before_the_next_line():
    played = play(CAST + "Ada: (holding a book) Look.\n[close on the book]\nAda: It is mine.")
    cutaway, back = played.cuts[-2:]
    assert cutaway.on == ("@thing book",) and back.start - cutaway.start >= 1
    assert "ada" in back.on and back.start == pytest.approx(played.captions[1].start)
