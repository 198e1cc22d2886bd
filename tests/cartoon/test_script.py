from pathlib import Path

import pytest
from cartoons import EXAMPLES
from hypothesis import given, settings
from hypothesis import strategies as st
from readings import refusal, summary

from c4c_blender.engine import limits
from c4c_blender.engine.cartoon import model
from c4c_blender.engine.cartoon.reading.files import is_cartoon, read_cartoon, read_cartoon_file
from c4c_blender.engine.cast.description import Description
from c4c_blender.engine.language.library import library
from c4c_blender.engine.language.packs import pack_text
from c4c_blender.engine.language.text.printing import to_listing, to_text
from c4c_blender.engine.problems import InputError

FIXTURES = Path(__file__).parents[1] / "fixtures" / "cartoons"
CAST = "Cast: Ada (kid), Rex (dog), Dr. Fox\n"


@pytest.mark.parametrize(
    ("direction", "meaning"),
    [
        ("Rex walks to Ada", "go rex ada walk"),
        ("rex RAN over to ADA.", "go rex ada run"),
        ("Ada slowly tiptoes up to the dog", "go ada rex sneak speed=0.7"),
        ("Ada backs away from Rex", "go ada rex away walk_back"),
        ("Ada goes to the centre", "go ada 0.5 walk"),
        ("Ada sits down", "does ada take_seat"),
        ("Ada sits on a chair, then gets up", "does ada take_seat* #chair; does ada rise"),
        ("Ada sits next to Rex", "go ada rex walk; does ada take_seat"),
        ("Ada sits down on=2", "does ada take_seat**"),
        ("Enter Rex", "enter rex walk"),
        ("Rex runs in from the left", "enter rex run left"),
        ("Ada exits stage right", "exit ada walk right"),
        ("Ada storms off", "exit ada run"),
        ("Ada and Rex bow", "does ada bow | does rex bow"),
        ("Ada waves while Rex is spinning", "does ada wave_hello | does rex spin"),
        ("Ada waves and Rex nods", "does ada wave_hello | does rex nod"),
        ("Ada nods and hops", "does ada nod; does ada hop"),
        ("Ada waves at Rex and smiles", "mood ada happy; does ada wave_hello rex"),
        ("Ada dances for 2,5 seconds", "does ada groove seconds=2.5"),
        ("Ada jumps up and down three times", "does ada hop times=3"),
        ("Dr. Fox shakes his head", "does dr. fox shake_head"),
        ("Ada does the shake-head", "does ada shake_head"),
        ("Ada looks worried", "mood ada worried"),
        ("Ada looks a bit scared", "mood ada scared 0.5"),
        ("Ada is slightly suspicious", "mood ada suspicious 0.4"),
        ("Ada is very confused", "mood ada confused"),
        ("Ada blushes a little", "mood ada embarrassed 0.5"),
        ("Ada sweats", "mood ada scared 0.6"),
        ("Ada is tearful", "mood ada crying 0.5"),
        ("Ada is in tears", "mood ada crying"),
        ("Ada bursts into tears", "mood ada crying"),
        ("Ada smirks", "mood ada smug"),
        ("Ada and Rex look at each other", "face ada rex | face rex ada"),
        ("Ada turns to the camera", "face ada @camera"),
        ("Everyone cheers", "does @everyone cheer"),
        ("pause", "wait seconds=1"),
        ("wait 2.5s", "wait seconds=2.5"),
        ("close-up on Rex", "cut close rex"),
        ("two-shot of Ada and Rex", "cut two ada+rex"),
        ("Cut: wide", "cut wide"),
        ("Caption: Later", "caption Later"),
    ],
)
def test_a_direction_means_what_it_says(direction, meaning):
    cartoon = read_cartoon(f"{CAST}[{direction}]")
    assert "; ".join(map(summary, cartoon.scenes[0].body)) == meaning
    assert not cartoon.warnings and len(cartoon.cast) == 3


def test_every_move_of_the_library_answers_to_its_name():
    for move in library():
        cartoon = read_cartoon(f"{CAST}[Ada does {move.slug}]")
        last = cartoon.scenes[0].body[-1]
        assert getattr(last, "move", None) == move or last.gait == move, move.slug


@pytest.mark.parametrize(
    ("line", "column", "acted"),
    [
        ("[The sun sets]", 2, 0),
        ("[Rain starts to fall]", 2, 0),
        ("[Ada juggles]", 2, 0),
        ("[Ada does not wave]", 2, 0),
        ("[Ada doesn't sit]", 2, 0),
        ("  [Ada waves like a windmill]", 4, 1),
        ("[Ada waves a hurricane]", 2, 0),
        ("[Ada waves", 1, 1),
        ("Ada: (yodelling) Hi", 7, 1),
        ("just some words", 1, 0),
        ("Cut: through the keyhole", 6, 0),
    ],
)
def test_what_is_not_understood_is_a_warning_at_its_place(line, column, acted):
    cartoon = read_cartoon(f"{CAST}Ada: Hi\n\n{line}", "s.txt")
    (found,) = cartoon.warnings
    assert str(found).startswith(f"s.txt:4:{column}: warning: ")
    assert len(cartoon.scenes[0].body) == 1 + acted and len(cartoon.cast) == 3


def test_brackets_in_a_line_are_acted_where_they_stand():
    text = CAST + "Ada (to Rex): (happy) (waves) It is 10:30 (nods), or so (my watch is slow)."
    (say,) = read_cartoon(text).scenes[0].body
    assert (say.text, say.to) == ("It is 10:30, or so (my watch is slow).", "rex")
    (start, opening), (later, nod) = say.during
    assert (start, [summary(each) for each in opening]) == (
        0,
        ["mood ada happy", "does ada wave_hello"],
    )
    assert 0.2 < later < 0.4 and summary(nod[0]) == "does ada nod"


def test_a_new_name_joins_the_cast_and_a_slip_is_pointed_out():
    cartoon = read_cartoon("Ada: Hi\nADA: Hi\nZoë: Hello\n[Leo walks to zoë]\nAad: Me again")
    assert [each.name for each in cartoon.cast.values()] == ["Ada", "Zoë", "Aad", "Leo"]
    assert cartoon.cast["leo"].template == "person"
    assert [(each.code, each.where.line) for each in cartoon.warnings] == [("new-name", 5)]


def test_a_later_place_starts_a_scene():
    cartoon = read_cartoon("Ada: One\nPlace: a sunny beach\nAda: Two\nPlace: Atlantis\nAda: Three")
    assert [scene.place for scene in cartoon.scenes] == ["meadow", "beach", "meadow"]
    assert [(each.code, each.where.line) for each in cartoon.warnings] == [("unknown-place", 4)]


def test_the_cast_line_gives_bodies_colours_sizes_and_rigs(tmp_path):
    (tmp_path / "my knight.glb").touch()
    text = "Cast: Ada (girl, red hair, 120 cm) and Sir Bo (my knight.glb#Rig); Cat\nAda: Hi"
    ada, knight, cat = read_cartoon(text, folder=tmp_path).cast.values()
    assert ada.description == Description("girl", colours=(("hair", "#c9502a"),), height=1.2)
    assert (knight.name, knight.rig, knight.armature) == (
        "Sir Bo",
        tmp_path / "my knight.glb",
        "Rig",
    )
    assert cat.template == "cat"


SCRIPT = "Title: Café\nPlace: Beach\nCast: Zoë (kid), Rex (dog)\nZoë: (sad) Où ça?\n[Rex hops]\n"


def test_a_script_in_windows_1252_is_read_with_a_warning():
    cartoon = read_cartoon(SCRIPT.encode("cp1252"))
    assert (cartoon.title, cartoon.scenes) == ("Café", read_cartoon(SCRIPT).scenes)
    assert [each.code for each in cartoon.warnings] == ["not-unicode"]


@pytest.mark.parametrize(
    "data",
    [
        SCRIPT.encode("utf-8-sig"),
        SCRIPT.encode("utf-16"),
        SCRIPT.replace("\n", "\r\n\r\n"),
        SCRIPT.replace("\n", "\r"),
        SCRIPT.replace(": ", "\u00a0:\t"),
        SCRIPT.replace(":", "：").replace("(", "（").replace(")", "）"),
        SCRIPT.replace("ë", "e\u0308", 1),
        SCRIPT.replace("Title", "TITLE").replace("Zoë:", "**ZOË:**"),
        "```\n# a comment\n" + SCRIPT.replace("\n", "\n- ") + "\n```",
        SCRIPT.replace("Zoë: (sad) ", "ZOË\n(sad) ").replace("[Rex hops]", "Rex hops."),
        SCRIPT.replace("\n", "\u2028"),
        SCRIPT.replace("\n", "\v"),
        SCRIPT.replace("\n", "  # a note (sad)\n"),
        SCRIPT.replace("Beach", "Beach # hot").replace("(dog)", "(dog) #pet").replace("]", "]# up"),
        f"Here is the script:\n\n```text\n{SCRIPT}```\nEnjoy it!",
        SCRIPT.replace("Cast: Zoë (kid), Rex (dog)", "Cast:\n- Zoë (kid)\n- Rex (dog)"),
    ],
)
def test_a_script_reads_the_same_however_it_was_typed_or_saved(data):
    assert is_cartoon(data)
    assert read_cartoon(data) == read_cartoon(SCRIPT)
    assert not read_cartoon(data).warnings


@pytest.mark.parametrize("words", ["We are #1", "Press # to stop", "# 5 is mine", "C# (or F#)?"])
def test_a_hash_in_a_line_is_spoken(words):
    assert read_cartoon(f"Ada:  {words}").scenes[0].body[0].text == words


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Ada: Hi\n[wait -2 s]", "unknown-words"),
        ("Ada: Hi\nAda: (happy Hi", "open-bracket"),
        ("```\nAda: Hi\n```\nAda: Bye", "unknown-line"),
    ],
)
def test_a_slip_on_the_last_line_is_not_passed_over(text, code):
    (warning,) = read_cartoon(text).warnings
    assert (warning.code, warning.where.line) == (code, len(text.splitlines()))


def test_a_file_may_have_brackets_in_its_name(tmp_path):
    for name in ("Take (2).wav", "knight (1).glb"):
        (tmp_path / name).touch()
    read = read_cartoon("Cast: Bo (knight (1).glb), Cy\nBo: (sad, Take (2).wav) Hi", "", tmp_path)
    (say,) = read.scenes[0].body
    assert (say.text, say.recording.name) == ("Hi", "Take (2).wav") and not read.warnings
    assert list(read.cast) == ["bo", "cy"] and read.cast["bo"].rig.name == "knight (1).glb"


def test_a_move_is_refused_as_a_cartoon():
    for text in (to_text(library()[0]), pack_text(library()[0])):
        assert [each.code for each in refusal(text)] == ["wrong-kind"]


def test_errors_stop_at_their_limit():
    problems = refusal("Sound: none.wav\n" * 1000)
    assert len(problems) == limits.MAX_ERRORS + 1 and problems[-1].code == "too-many-errors"


def test_every_error_is_reported_at_once(tmp_path):
    text = "Cast: Ada (90 m)\nMusic: tune.mp3\nAda: (hi.wav) Hi\n[Ada hops fuel=3]\n"
    problems = refusal(text + "Ada: " + "la " * limits.MAX_LINE_CHARACTERS, tmp_path)
    assert [(each.where.line, each.code) for each in problems] == [
        (1, "bad-height"),
        (2, "missing-file"),
        (3, "missing-file"),
        (4, "unknown-setting"),
        (5, "line-too-long"),
    ]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Title: Nothing", "empty-cartoon"),
        ("Version: 3\nAda: Hi", "newer-version"),
        ("".join(f"P{n}: Hi\n" for n in range(limits.MAX_CAST + 9)), "cast-too-large"),
        ("A: b\n" * (limits.MAX_SCRIPT_LINES + 1), "too-large"),
        (f"[Ada {'hops, ' * 200}hops]\n" * 100, "too-many-blocks"),
    ],
    ids=lambda value: value[:16],
)
def test_limits(text, code):
    assert [each.code for each in refusal(text)] == [code]


def test_moves_and_cartoons_are_told_apart_by_content():
    assert all(is_cartoon(path.read_bytes()) for path in EXAMPLES)
    assert is_cartoon("Ada: when it starts") and is_cartoon('{"program": {"kind": "cartoon", ')
    assert is_cartoon("Ada:\nHi") and is_cartoon("Ada: Hi\nand\nthen\nsome")
    assert is_cartoon("Place: Room\nAda:\nForever!")
    for move in library():
        assert not any(map(is_cartoon, (to_text(move), to_listing(move.program), pack_text(move))))
    assert not any(map(is_cartoon, (b"", b"\x89PNG", "wait 1 s\nrepeat 3:\n  wait 1 s", "[1, 2]")))


def test_published_pages_are_not_cartoons(shared):
    assert not any(is_cartoon(page.read_bytes()) for page in (shared / "pages").iterdir())


def test_the_first_version_of_both_formats_still_reads_alike():
    # A script's "sits" plays the move that is free to ship, where the JSON names its own.
    text = (FIXTURES / "v1.txt").read_text(encoding="utf-8")
    assert "take_seat" in repr(read_cartoon(text))
    script = read_cartoon(text.replace("sits on", "does sit_down on"))
    # Only the script names the chair as a thing.
    written = read_cartoon_file(FIXTURES / "v1.json")
    assert (script.title, script.cast) == (written.title, written.cast)
    ours, theirs = (list(model.walk(each.scenes[0].body)) for each in (script, written))
    assert [summary(it).replace(" #chair", "") for it in ours[:2] + ours[3:]] == [
        summary(it) for it in theirs[:2] + theirs[3:]
    ]
    assert ours[2] == theirs[2] and len(script.scenes[0].body) == 7


def test_the_second_version_of_both_formats_reads_alike():
    script, written = (read_cartoon_file(FIXTURES / name) for name in ("v2.txt", "v2.json"))
    assert script == written and not script.warnings and not written.warnings
    assert {type(block) for scene in script.scenes for block in scene.body} >= {
        *(model.Handle, model.Touch, model.Lay, model.Swing, model.Backdrop),
        *(model.CameraMove, model.Transition, model.OnScreen),
    }


_PIECES = "Ada|Rex|:|(|)|[|]|,| and | to |\n|Cast:|Place:|Cut:|walks|sits|the|2|times|=|.wav|é|'| "
_PIECES += "| gives | a cup | her | it |Props:|*|_|\n\n|INT. |ADA|@|>|^|[[| is | on | Everyone but "


@settings(max_examples=300)
@given(st.lists(st.sampled_from(_PIECES.split("|")) | st.text(max_size=2), max_size=25))
def test_any_text_is_read_or_refused_with_a_place(pieces):
    try:
        problems = read_cartoon(CAST + "".join(pieces), "s.txt").warnings
    except InputError as error:
        problems = error.problems
    assert all(each.where.line and each.source == "s.txt" for each in problems)


@pytest.mark.parametrize(
    ("slug", "verb", "rest"),
    [("sneak", "tiptoes", "to Leo"), ("run", "runs", "off left"), ("sit_down", "sits", "by Leo")],
)
def test_a_renamed_copy_is_directed_as_its_original_is(tmp_path, slug, verb, rest):
    original = next(move for move in library() if move.slug == slug)
    (tmp_path / "mine.txt").write_text(to_listing(original.program), encoding="utf-8")
    ours, theirs = (
        read_cartoon(f"Cast: Mia, Leo\n[Mia {word} {rest}]", folder=tmp_path).scenes[0].body
        for word in (verb, "does mine.txt")
    )
    assert [type(block) for block in theirs] == [type(block) for block in ours]
    assert getattr(theirs[-1], "move", None) or theirs[-1].gait.slug == "mine"
