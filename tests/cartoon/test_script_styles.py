"""Scripts in the styles of a lesson, a brief, a chat, a stage play and a child's story."""

import pytest
from readings import doubts, story

from c4c_blender.engine.cartoon.reading.files import is_cartoon, read_cartoon


def bodies(cartoon):
    return ", ".join(f"{key} {member.template}" for key, member in cartoon.cast.items())


@pytest.mark.parametrize(
    ("lines", "meaning"),
    [
        ("Lesson 2: Manners\nGrade: 3\nOla: Hi\nParent's note: read aloud", "say ola Hi"),
        (
            "Narrator 1: Once.\nFemale narrator: Twice.",
            "say @narrator Once. unseen; say @narrator Twice. unseen",
        ),
        (
            "Visual: Ola waves\nText 1: Hi\nOla: Yes",
            "does ola wave_hello; onscreen Hi; say ola Yes",
        ),
        (
            "ola: hi\n*ola hops*\nola: ok\nola bows\nthe end",
            "say ola hi; does ola hop; say ola ok; does ola bow",
        ),
        ("Ola:\n*Hello there*", "say ola Hello there"),
        ("Objective: to greet\n  Ola: Hi\n  Ola: Bye", "say ola Hi; say ola Bye"),
        ("Dialogue:\n  Ola: Hi", "say ola Hi"),
        ("Ola: It was\n  *very good*", "say ola It was very good"),
        ("0:05 Ola: Hi\n[00:10 - 00:12] Ola: Bye", "say ola Hi; say ola Bye"),
        (
            'Ola: Hi\n"Stop," said Ola.\n[Ola asks "why?"]',
            "say ola Hi; say ola Stop.; say ola why?",
        ),
        (
            "Ola: Hi\n[Ola: hello]\n[Ola: quietly]\n[Ola: hops]",
            "say ola Hi; say ola hello; does ola hop",
        ),
        ("Ola: Hi\n(laughing) Ola: Ha", "say ola Hi; say ola Ha (does ola laugh)"),
        ("Ola: Hi\nOla thinks: Hm", "say ola Hi; say ola Hm (does ola think)"),
        ("Ola: Hi\nOla (40s, arms folded): No", "say ola Hi; say ola No (does ola cross_arms)"),
        ("Cast:\n- Ola\n\nOla walks in.\nOla: Hi", "enter ola walk; say ola Hi"),
        ("**Cast**\n- Ola\n\n**Script**\nOla: Hi", "say ola Hi"),
    ],
)
def test_nobody_else_speaks_and_no_words_are_lost(lines, meaning):
    cartoon = read_cartoon(lines)
    assert (story(cartoon), doubts(cartoon)) == (meaning, [])
    assert set(cartoon.cast) <= {"ola"}


@pytest.mark.parametrize(
    ("lines", "number"),
    [
        ("Sponsor: Acme\nFormat: square\nOla: Hi", 1),
        ("Ola: Hi\nOrder here: example.com/shop", 2),
        ("Ola: Hi\nTagline: Wake up happy", 2),
        ("Cast:\n- Ola\n\nThe house is very quiet.\nOla: Hi", 4),
    ],
)
def test_what_is_not_speech_is_a_doubt(lines, number):
    cartoon = read_cartoon(lines)
    assert (story(cartoon), doubts(cartoon)) == ("say ola Hi", [("unknown-line", number)])
    assert list(cartoon.cast) == ["ola"]


@pytest.mark.parametrize(
    ("cast", "meaning"),
    [
        ("Presenter: Al (man, beard), Bo (dog)", "al man, bo dog"),
        ("Cast: Al and Bo, two boys", "al boy, bo boy"),
        ("Cast: Mum, Al, Bo (both kids)", "mum woman, al kid, bo kid"),
        ("Cast: Al (boy) / Bo (cat)", "al boy, bo cat"),
        ("Cast: Al (man), Bo, the kids", "al man, bo person, the kids kid"),
        ("Cast: me, my dog bo, al", "bo dog, al person"),
        ("### Characters:\n* Al – a curious, shy boy\n* Bo – a cat", "al boy, bo cat"),
        ("Characters:\nAl: A boy\nBo: Al's best friend\n", "al boy, bo person"),
        ("Al (boy): Yes\nBo (woman, 30s): No", "al boy, bo woman"),
    ],
)
def test_a_cast_in_other_shapes(cast, meaning):
    cartoon = read_cartoon(f"{cast}\nal: Hi\nbo: Yo")
    assert (bodies(cartoon), doubts(cartoon)) == (meaning, [])
    assert story(cartoon).endswith("say al Hi; say bo Yo") and "friend" not in story(cartoon)


@pytest.mark.parametrize("lines", ["Zed: Hi\nCast: Zed", "Zed: Hi.\nFormat: wide"])
def test_speech_above_a_heading_is_kept(lines):
    assert story(read_cartoon(lines)).startswith("say zed Hi")


def test_a_stage_play_has_a_dot_after_each_name():
    play = (
        "DRAMATIS PERSONAE\nOLA, a widow\nDR. BERG, a man\n\nACT I\nScene 1\nA kitchen. Night.\n\n"
        "OLA. Who is it?\n(Enter DR. BERG.)\nDR. BERG. I. (Bows.)\nOLA (sadly). Go.\nCURTAIN"
    )
    cartoon = read_cartoon(play)
    assert is_cartoon(play) and not cartoon.warnings
    assert [(it.place, it.light) for it in cartoon.scenes] == [("kitchen", "night")]
    assert story(cartoon) == (
        "say ola Who is it?; enter dr. berg walk; say dr. berg I. (does dr. berg bow); "
        "say ola Go. (mood ola sad)"
    )


def test_headings_and_bare_settings_start_scenes():
    cartoon = read_cartoon(
        "## Scene 1: The Garden – Evening\nAl: 1\n# Scene 2: the beach\n## Scene 2: A Surprise\n"
        "Setting: A kitchen at night. A cake is on the table.\nAl: 2\n[In the kitchen]\nAl: 3\n"
        "Meanwhile, at the park...\nAl: 4"
    )
    places = [(it.place, it.light) for it in cartoon.scenes]
    assert places == [("garden", "evening"), ("kitchen", "night"), ("park", "day")]
    assert story(cartoon) == "say al 1 / lay #cake #table; say al 2; say al 3 / say al 4"
    assert not cartoon.warnings


@pytest.mark.parametrize(
    ("lines", "ending"),
    [
        ("Kids: Hi", "say al Hi | say cy Hi"),
        ("[The children clap]", "does al clap | does cy clap"),
        ("Mum: Well?\nCy: No.\nBoth: Oh", "say mum Oh | say cy Oh"),
        ("Mum: Well?\nEveryone else: No", "say but=mum @everyone No"),
        ("[Al holds a pen]\n[Cy takes it]\nMum: Cy!\n[Cy gives it back]", "cy give #pen al"),
        ("Al: Hi\n[Cy takes his pen]\nMum: Cy!\n[Cy gives the pen back]", "cy give #pen al"),
    ],
)
def test_groups_and_owners_are_remembered(lines, ending):
    cartoon = read_cartoon(f"Cast: Al (boy), Mum, Cy (girl)\n{lines}")
    assert story(cartoon).endswith(ending) and not cartoon.warnings


def test_a_speakers_look_does_not_change_who_he_is():
    assert story(read_cartoon("[Al hops]\nBo (sad): Oh\n[He bows]")).endswith("does al bow")


@pytest.mark.parametrize("action", ["OLA runs out of the house.", "OLA runs up."])
def test_whoever_is_not_yet_seen_comes_on(action):
    cartoon = read_cartoon(f"EXT. STREET - DAY\n\n{action}\n\nOLA\nHi.")
    assert story(cartoon) == "enter ola run; say ola Hi."
