"""The lines of a script as people write them: casts, headings, notes and wrapped speech."""

import pytest
from PIL import Image
from readings import doubts, refusal, story

from c4c_blender.engine.cartoon import model
from c4c_blender.engine.cartoon.reading.files import read_cartoon, read_cartoon_file


@pytest.mark.parametrize(
    "cast",
    [
        "Cast: Ola the kid, Taffy the dog",
        "Cast: Ola: kid, Taffy: dog",
        "Cast: Ola، a kid، Taffy، a dog",
        "Cast: Ola (kid) and her dog Taffy",
        "Cast: Ola (kid),\n  Taffy (dog), Narrator",
        "Cast:\nOla: kid\nTaffy: dog",
        "Characters:\n- Ola, a kid of seven with pigtails and a red coat\n- Taffy, the family dog",
        "CHARACTERS\nOla - kid\nTaffy is a dog",
        "## Cast\n1. **Ola** – Kid\n2. **Taffy**: Her dog.",
        "Cast:\n| Name | Look |\n|---|---|\n| Ola | kid |\n| Taffy | dog |",
        "Cast:\nOla\tkid\nTaffy\tdog",
    ],
)
def test_a_cast_reads_alike_in_every_form(cast):
    cartoon = read_cartoon(f"{cast}\nOla: A dog!\nTaffy: Woof")
    assert [(it.name, it.template) for it in cartoon.cast.values()] == [
        ("Ola", "kid"),
        ("Taffy", "dog"),
    ]
    assert (story(cartoon), doubts(cartoon)) == ("say ola A dog!; say taffy Woof", [])


def test_a_decimal_comma_does_not_split_a_cast():
    cast = read_cartoon("Cast: Ola (kid, 1,2 m), Bo, a man, 1,85 m\nOla: Hi").cast
    assert [it.description.height for it in cast.values()] == [1.2, 1.85]


def test_a_speaker_who_is_not_in_the_cast_is_a_doubt():
    cartoon = read_cartoon("Cast: Ola Berg, Rex the Dog\nOla: Hi\nRex the Dog: Hi\nZed: Hi")
    assert list(cartoon.cast) == ["ola berg", "rex the dog", "zed"]
    assert doubts(cartoon) == [("new-name", 4)]
    assert not read_cartoon("Ola: Hi\nZed: Hi").warnings


@pytest.mark.parametrize(
    ("lines", "meaning"),
    [
        ("Narrator: (softly) Later.", "say @narrator Later. unseen"),
        ("Note: be brief,\nand funny\nAuthor: Me\nDraft date: May\nOla: Hi", "say ola Hi"),
        ("Notes:\n- be brief\n- see https://example.com\n\nOla: Hi", "say ola Hi"),
        (
            "Ola: I have one thing to say\nto you: go.",
            "say ola I have one thing to say to you: go.",
        ),
        ("Ola: Come at\n10:30 sharp.", "say ola Come at 10:30 sharp."),
        ("Ola: We need two\n    items: jam and bread", "say ola We need two items: jam and bread"),
        ("Ola: *(happy)* _So_ **good**, 2*3", "say ola So good, 2*3 (mood ola happy)"),
        ("Ola: *waves* Hi", "say ola Hi (does ola wave_hello)"),
        ("Ola [sad]: Hi\nOla says: Hello", "say ola Hi (mood ola sad); say ola Hello"),
        ("Ola: Hi\nOla, sadly: Bye", "say ola Hi; say ola Bye (mood ola sad)"),
        ("Ola: Hi\nOla's voice: Bye\nOla - Hello", "say ola Hi; say ola Bye unseen; say ola Hello"),
        ("Ola: (entering) Hi", "enter ola walk; say ola Hi"),
        ("Ola: (calling from the kitchen) Hi", "say ola Hi unseen"),
        ("Everyone except Ola: Hi", "say but=ola @everyone Hi"),
        ("All (but Ola): Hi", "say but=ola @everyone Hi"),
        ('On-screen text: "Hi" (2 s)\nOla: Hi', "onscreen Hi seconds=2; say ola Hi"),
        ("Ola: Hi\nCUT TO:\nOla: Bye\nTHE END", "say ola Hi; cut auto; say ola Bye"),
    ],
)
def test_a_line_is_read_as_it_is_meant(lines, meaning):
    cartoon = read_cartoon(lines)
    assert (story(cartoon), doubts(cartoon)) == (meaning, [])
    assert set(cartoon.cast) <= {"ola"}


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("https://example.com/notes", "unknown-line"),
        ("Here is the plan: we run.", "unknown-line"),
        ("Step 1: mix the flour", "unknown-line"),
        ("Sound: a door slams", "not-a-file"),
        ("Picture: a map of France", "not-a-file"),
        ("Format: long", "unknown-format"),
        ("Time: teatime-ish", "unknown-time"),
    ],
)
def test_no_stranger_says_a_line_that_is_not_speech(line, code):
    cartoon = read_cartoon(f"Ola: Listen.\n{line}")
    assert (story(cartoon), doubts(cartoon)) == ("say ola Listen.", [(code, 2)])
    assert list(cartoon.cast) == ["ola"]


@pytest.mark.parametrize(
    ("words", "shape"), [("Vertical", "vertical"), ("1:1", "square"), ("1920x1080", "wide")]
)
def test_the_format_is_the_pictures_shape(words, shape):
    assert read_cartoon(f"Format: {words}\nOla: Hi").shape == shape


def test_places_have_their_light_and_transitions_their_scene():
    cartoon = read_cartoon(
        "FADE IN:\nPlace: Street at night\nA: 1\nDISSOLVE TO:\nPlace: the beach\nA: 2\n"
        "[Night falls]\nA: 3\nTime: dusk\nScene 3 - a park\n[dissolve]\nA: 4\n"
        "[cut to the garden]\nA: 5"
    )
    assert [(scene.place, scene.light) for scene in cartoon.scenes] == [
        ("street", "night"),
        ("beach", "day"),
        ("park", "evening"),
        ("garden", "evening"),
    ]
    assert story(cartoon).split(" / ")[:2] == [
        "transition fade_in; say a 1; transition dissolve",
        "say a 2; backdrop beach night; say a 3; transition dissolve",
    ]
    assert not cartoon.warnings


def test_a_picture_is_a_background_or_an_insert(tmp_path):
    Image.new("RGB", (32, 18)).save(picture := tmp_path / "my night.png")
    text = "Place: my night.png\nPicture: my night.png for 2 seconds\nA: (points at the picture) So"
    (scene,) = read_cartoon(text + "\nPicture: none", folder=tmp_path).scenes
    assert (scene.place, scene.light) == (str(picture), "day")
    shown, say, hidden = scene.body
    assert (shown, hidden) == (model.Insert(picture, 2), model.Insert(None))
    assert say.during[0][1][0].toward == model.PICTURE
    (tmp_path / "bad.png").write_text("no picture")
    problems = refusal("Background: bad.png\nPicture: gone.png\nA: Hi", tmp_path)
    assert [(it.code, it.where.line) for it in problems] == [
        ("bad-picture", 1),
        ("missing-file", 2),
    ]


def test_props_are_declared_with_models_sizes_and_colours(tmp_path):
    (tmp_path / "lute.glb").touch()
    text = "Props: lute (lute.glb, 0,8 m), a green ball, magic twig (stick)\n"
    text += "[A holds the lute]\n[B picks up the ball and the magic twig]\nA and B: Hi"
    cartoon = read_cartoon(text, folder=tmp_path)
    lute, ball, twig = cartoon.things.values()
    assert (lute.file, lute.size) == (tmp_path / "lute.glb", 0.8) and not cartoon.warnings
    assert (ball.model, twig.name, twig.model) == ("ball", "magic twig", "stick") and ball.colour
    assert [it.code for it in refusal("Props: ball (90 m), x (x.stl)\nA: Hi")] == [
        "bad-size",
        "file-type",
    ]


def test_other_peoples_scripts_read_with_no_warning(shared):
    files = [it for it in (shared / "scripts").iterdir() if it.suffix in (".txt", ".fountain")]
    assert files and [read_cartoon_file(file).warnings for file in files] == [()] * len(files)
