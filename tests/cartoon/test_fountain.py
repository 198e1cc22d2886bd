import time

import pytest
from readings import doubts, refusal, story, told

from c4c_blender.engine import limits
from c4c_blender.engine.cartoon import model
from c4c_blender.engine.cartoon.reading.files import is_cartoon, read_cartoon

PLAY = """Title:
    _**Night Shift**_
    A short
Author: R. Vale
Contact:
    1 Any Street

# ACT ONE

= Dana finds out.

FADE IN:

INT. HOSPITAL - STAFF KITCHEN - NIGHT #1#

DANA WHITLOCK (40s, tired eyes, white coat) sits at the table, nursing a mug.

The door opens. MILO, 22, a lanky porter in a hoodie, shuffles in
carrying a box. He scratches his head.

MILO
They said
to bring you *this*.

He sets the box on the table.

DANA
(to Milo, suspicious)
Who did?
(beat)
Never mind. [[too flat?]]

/* cut for time

MILO
I don't know.
*/

CLOSE ON THE BOX
Dana rises.

DANA (CONT'D)
Run!

MILO ^
Run!

DISSOLVE TO:

.THE PARK - LATER

@McCoy (V.O.)
~All is well
~and all is calm

> THE END <

===

> Fade out.
"""


def says(cartoon):
    blocks = (block for scene in cartoon.scenes for block in model.walk(scene.body))
    return [(it.who, it.text) for it in blocks if isinstance(it, model.Say)]


def acted(action):
    cartoon = read_cartoon(f"INT. ROOM - DAY\n\nUNA\nHi.\n\nVIC\nHi.\n\n{action}\n")
    return told(cartoon.scenes[0].body[2:]), cartoon


def test_a_screenplay_is_read_whole():
    cartoon = read_cartoon(PLAY)
    assert (cartoon.title, cartoon.warnings) == ("Night Shift", ())
    cast = [(it.name, it.template) for it in cartoon.cast.values()]
    assert cast == [("Dana", "person"), ("Milo", "man"), ("McCoy", "person")]
    assert ("top", "coat") in cartoon.cast["dana"].description.wears
    assert [(it.place, it.light) for it in cartoon.scenes] == [
        ("kitchen", "night"),
        ("park", "night"),
    ]
    assert story(cartoon).split("; ") == [
        "transition fade_in",
        "handle dana hold #mug",
        "does dana take_seat* #table already",
        "handle milo hold #box",
        "enter milo walk #door",
        "does milo think",
        "say milo They said to bring you this.",
        "handle milo put_down #box #table",
        "say dana Who did? milo (mood dana suspicious)",
        "wait seconds=1",
        "say dana Never mind. milo",
        "cut close #box",
        "does dana rise",
        "say dana Run! | say milo Run!",
        "transition dissolve / say mccoy All is well unseen",
        "say mccoy and all is calm unseen",
        "onscreen THE END",
        "transition fade_out",
    ]


def test_each_block_knows_its_line():
    rows, body = PLAY.splitlines(), read_cartoon(PLAY).scenes[0].body
    lines = {type(block).__name__: rows[block.where.line - 1] for block in body}
    assert lines["Cut"] == "CLOSE ON THE BOX" and lines["Does"] == "Dana rises."
    assert lines["Enter"].startswith("The door opens") and lines["Say"].startswith("Never mind")


@pytest.mark.parametrize(
    "text",
    [
        PLAY.encode("utf-16"),
        PLAY.replace("\n", "\r\n"),
        PLAY.replace("\n\n", "\n\n\n"),
        PLAY.replace("\nMILO\nThey", "\n\t\t\tMILO\n\t\tThey"),
        PLAY.replace("\n\nMILO\nThey", "\nMILO\nThey").replace("#1#\n", "#1#"),
        PLAY.replace("\nMILO\nThey", "\nMILO\n\nThey"),
        PLAY.replace("They said\n", "They said\n  \n[[a note]]\n"),
        PLAY.replace("Who did?\n", "Who did?\nDANA\n")
        .replace("mind. [", "mind.[")
        .replace("DANA\n(b", "(b"),
    ],
    ids=range(8),
)
def test_it_reads_the_same_however_it_was_typed_or_saved(text):
    assert is_cartoon(text) and read_cartoon(text) == read_cartoon(PLAY)


@pytest.mark.parametrize(
    ("text", "speech"),
    [
        ("UNA\nHi.\n\nMASTER\nYes: go.", [("una", "Hi."), ("master", "Yes: go.")]),
        ("EXT. PARK\nUNA\nHi.\nVIC\nHello.", [("una", "Hi."), ("vic", "Hello.")]),
        ("EXT. PARK\n\nUNA\nI said\nNO\nand I meant it.", [("una", "I said NO and I meant it.")]),
        ("EXT. PARK\n\nUNA\nOh /* and\n\nVIC\nSo.", [("una", "Oh /* and"), ("vic", "So.")]),
        ("EXT. PARK\n\nUNA\nWell (laughs) yes (I think).", [("una", "Well yes (I think).")]),
        ("EXT. PARK\n\nUNA AND VIC\n5 \\* 3", [("una", "5 * 3"), ("vic", "5 * 3")]),
        ("EXT. PARK\n\nNARRATOR (V.O.)\nOnce.", [("@narrator", "Once.")]),
        ("EXT. PARK\n\n!BANG\nBANG\n\n@李\n你好", [("李", "你好")]),
    ],
)
def test_no_speech_is_lost_or_made_up(text, speech):
    assert says(read_cartoon(text)) == speech


def test_a_long_speech_is_several_lines():
    words = "\n".join(f"This is sentence {number}." for number in range(300))
    assert (
        " ".join(text for _, text in says(read_cartoon(f"UNA\n{words}"))).split() == words.split()
    )


def test_a_script_with_a_scene_heading_is_still_a_script():
    cartoon = read_cartoon("INT. KITCHEN - NIGHT\nUna: Hi\n[Una waves]\nVic: Hello", "x.fountain")
    assert story(cartoon) == "say una Hi; does una wave_hello; say vic Hello"
    assert (cartoon.scenes[0].place, cartoon.scenes[0].light) == ("kitchen", "night")


def test_an_unknown_place_is_indoors_or_outdoors_with_a_warning():
    cartoon = read_cartoon("INT. ZEPPELIN - DAY\n\nUNA\nHi.\n\nEXT. ZEPPELIN - DUSK\n\nUNA\nHi.")
    assert [(it.place, it.light) for it in cartoon.scenes] == [
        ("room", "day"),
        ("meadow", "evening"),
    ]
    assert doubts(cartoon) == [("unknown-place", 1), ("unknown-place", 6)]


@pytest.mark.parametrize(
    "sentence",
    [
        "Sunlight falls, dust rises and a clock ticks.",
        "A PHONE rings.",
        "CRASH!",
        "Una flips out the tray.",
        "Una pulls on a pair of gloves.",
        "Una takes another picture.",
        "Una returns to her knitting.",
        "Vic is slammed against the wall.",
        "The car stops and backs away.",
        "Sweat beads everywhere.",
    ],
)
def test_prose_that_is_not_understood_is_one_warning_and_no_act(sentence):
    body, cartoon = acted(sentence)
    assert (body, doubts(cartoon)) == ("", [("unknown-direction", 9)])
    assert list(cartoon.cast) in (["una", "vic"], ["vic", "una"]) and not cartoon.things


def test_someone_who_never_speaks_is_cast_by_an_introduction():
    body, cartoon = acted("Her dog, BRAMBLE, trots in. OTTO KERN, 70s, enters. Otto pats Bramble.")
    assert body == "enter bramble trot; enter otto kern walk; touch otto kern pat bramble"
    assert cartoon.cast["bramble"].template == "dog" and not cartoon.warnings


def test_everyone_is_whoever_the_scene_has_named():
    text = "INT. ROOM\n\nZED\nHi.\n\nEXT. PARK\n\nUNA\nHi.\n\nVIC\nHi.\n\nEveryone laughs."
    assert story(read_cartoon(text)).endswith("does but=zed @everyone laugh")


def test_reading_is_linear_and_stops_at_the_limit():
    def seconds(scenes):
        scene = (
            "INT. ROOM - DAY\n\nUna gives Vic a cup. A fly hums.\n\nUNA\n(sad)\nHi\n\nVIC\nHi\n\n"
        )
        start = time.process_time()
        assert len(read_cartoon(scene * scenes).scenes) == scenes
        return time.process_time() - start

    seconds(1)
    assert seconds(400) < 8 * 2.5 * seconds(50)
    too_long = "INT. ROOM\n\nUNA\n" + "Hi\n" * 20 * limits.MAX_SCRIPT_LINES
    assert [each.code for each in refusal(too_long)] == ["too-large"]
