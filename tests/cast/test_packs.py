"""Character packs, colours and the record that an armature keeps."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest

from c4c_blender.engine.cast.characters import character_names, load_character, model_of
from c4c_blender.engine.cast.colours import NAMED, parse_colour, shade_of, to_hex
from c4c_blender.engine.cast.model import build_model
from c4c_blender.engine.cast.palettes import palette_for, with_colours
from c4c_blender.engine.cast.reading import read_character
from c4c_blender.engine.cast.stored import Stored, from_text, to_text
from c4c_blender.engine.problems import InputError

FIXTURES = Path(__file__).parents[1] / "fixtures" / "characters"
PACK = FIXTURES / "ghost-v1.json"


def edited(tmp_path, path, value):
    pack = place = json.loads(PACK.read_text())
    for key in path[:-1]:
        place = place[key]
    if value is None:
        del place[path[-1]]
    else:
        place[path[-1]] = value
    (tmp_path / "edited.json").write_text(json.dumps(pack))
    return tmp_path / "edited.json"


def test_a_new_character_needs_only_a_pack():
    model = build_model(read_character(PACK))
    assert model.bone_map.legs == 0
    assert model.body.mesh.points[:, 2].max() == pytest.approx(1.1, abs=0.01)
    assert model.body.weights["forearm.R"].max() == 1
    assert {"iris", "tongue", "ink"} <= set(model.details.mesh.paints)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["v"], 3, "v: this character has version 3, which is newer"),
        (["body"], "three legs", "body: `three legs` is not known"),
        (["body"], "two legs", "joints: `leg` is missing"),
        (["joints", "torso"], [0, 0, 0.6], "bone hips has no length"),
        (["joints", "head"], [0, 0], "joints.head: `[0, 0]` cannot be used here; give 3 numbers"),
        (["palettes"], [], "palettes: `[]` cannot be used here; give a list of at least 1"),
        (["palettes", 0, "skin"], "#12", "palettes[0].skin: `#12` is not a colour"),
        (["palettes", 0, "eyes"], None, "palettes[0]: `eyes` is missing"),
        (["parts", 0, "paint"], "skinn", "did you mean `skin`?"),
        (["parts", 0, "miror"], True, "parts[0].miror: the field `miror` is not known"),
        (["parts", 0, "blob", 0, "size"], 0, "parts[0].blob[0].size: `0` cannot be used here"),
        (["parts", 0, "blob", 0, "size"], 300, "parts[0].blob[0].size: `300` cannot be used"),
        (
            ["parts", 0, "detail"],
            True,
            "parts[0].detail: `true` cannot be used here; give a number",
        ),
        (["parts", 1, "bones"], ["tail"], "parts[1].bones[0]: `tail` is not known"),
        (["parts", 1, "bones"], ["head", "head"], "cannot follow these bones"),
        (["parts", 1, "tube"], [[0, 0, 1, 0.1], [0, 0, 1, 0.1]], "in one place"),
        (["parts", 1, "tube"], [[0, 0, 1, 0.1], [0, 0, 2, 0]], "a radius is not positive"),
        (["parts", 1, "thin"], [0, 0, 1], "parts[1]: `thin` runs along this tube"),
        (["face", "on"], "arm", "face.on: `arm` is not known"),
        (["face", "mouth"], None, "face: `mouth` is missing"),
    ],
)
def test_a_mistake_in_a_pack_is_located(tmp_path, path, value, message):
    with pytest.raises(InputError) as error:
        read_character(edited(tmp_path, path, value))
    assert message in str(error.value)
    assert "edited.json" in str(error.value)


def test_characters_are_found_by_name_only():
    assert load_character(" Dog ") is load_character("dog")
    with pytest.raises(InputError, match="did you mean `monster`"):
        load_character("monstr")
    with pytest.raises(InputError, match="no character called"):
        load_character("../moves/groove")


@pytest.mark.parametrize(
    ("text", "colour"),
    [("#3F86e8", "#3f86e8"), ("f80", "#ff8800"), (" Teal ", "#1fa9a0"), ("dark-red", "#972f29")],
)
def test_colours_as_people_write_them(text, colour):
    assert to_hex(parse_colour(text)) == colour


@pytest.mark.parametrize("text", ["", "#12345", "#ggg", "dark", "blu", "1,0,0", "#１２３", 7, None])
def test_what_is_not_a_colour_is_refused(text):
    with pytest.raises(InputError, match="is not a colour; write a hex code"):
        parse_colour(text)


def test_shade_is_darker_for_every_named_colour():
    assert all(max(shade_of(colour)) < max(colour) for colour in map(parse_colour, NAMED))


@pytest.mark.parametrize("name", character_names())
def test_the_common_slots_suit_every_character(name):
    defaults = load_character(name).colours
    for word in ("skin", "Fur", "feathers", "hair", "clothes", "eyes"):
        assert list(with_colours(defaults, {word: "#010203"}).values()).count("#010203") == 1


def test_every_wrong_colour_is_reported():
    with pytest.raises(InputError) as error:
        with_colours(load_character("dog").colours, {"hiar": "red", "fur": "rde"})
    assert [problem.code for problem in error.value.problems] == ["unknown-colour", "bad-colour"]


@pytest.mark.parametrize("name", character_names())
def test_palettes_are_easy_to_tell_apart(name):
    character = load_character(name)
    count = len(character.palettes)
    assert palette_for(name, 0) == character.colours
    assert len({tuple(palette_for(name, n).values()) for n in range(count**2)}) == count**2
    widest = "clothes" if "skin" in character.colours else "fur"
    colours = [np.array(parse_colour(palette_for(name, n)[widest])) for n in range(count)]
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(colours, 2)) > 0.2


def test_a_record_keeps_the_face_exactly():
    face = model_of("cat").face
    read = from_text(to_text(Stored("cat", {"fur": "#ffffff"}, face)))
    assert (read.character, read.colours) == ("cat", {"fur": "#ffffff"})
    for ours, theirs in zip(face.controls, read.face.controls, strict=True):
        assert (ours.bone, ours.prop, ours.signal) == (theirs.bone, theirs.prop, theirs.signal)
        assert np.array_equal(ours.poses, theirs.poses)
        for table in ("gaze", "lips", "lift", "bulge", "under"):
            assert np.array_equal(getattr(ours, table), getattr(theirs, table))


def test_a_version_1_record_is_read():
    record = from_text((FIXTURES / "record-v1.json").read_text())
    assert record.colours == {"fur": "#4fa8f5"}
    assert record.face.controls[0].poses.shape == (7, 2, 3)


def test_a_version_2_record_is_read():
    text = (FIXTURES / "record-v2.json").read_text()
    assert [it.poses.shape for it in from_text(text).face.controls] == [(14, 2, 3), (1, 3, 3)]
    with pytest.raises(InputError, match="damaged"):
        from_text(text.replace('"smug", ', ""))


def test_a_version_3_record_is_read():
    text = (FIXTURES / "record-v3.json").read_text()
    scale, lip, brow = from_text(text).face.controls
    assert (lip.under, lip.lips.shape, lip.bulge.shape) == (scale.bone, (7, 8, 3), (2, 3))
    assert brow.lift.tolist() == [0, -0.05, 0, 0]
    for old, new in (('"smiling", ', ""), ('"bulge": [[0, -0.002, 0], ', '"bulge": [')):
        with pytest.raises(InputError, match="damaged"):
            from_text(text.replace(old, new))


def test_an_old_record_keeps_its_face_when_it_is_stored_again():
    old = from_text((FIXTURES / "record-v1.json").read_text())
    (before,), (after,) = old.face.controls, from_text(to_text(old)).face.controls
    assert np.array_equal(before.poses, after.poses)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"v": 1', '"v": 4', "version 4, which is newer"),
        ('"v": 1', '"v": 2', "damaged"),
        ('"v": 1', '"v": "1"', "damaged"),
        ('"location"', '"hide"', "damaged"),
        ('"mouth"', '"dx"', "damaged"),
        ("-0.05", "NaN", "damaged"),
        ("}", "", "damaged"),
    ],
)
def test_a_newer_or_damaged_record_is_refused(old, new, message):
    with pytest.raises(InputError, match=message):
        from_text((FIXTURES / "record-v1.json").read_text().replace(old, new))
