"""Version 2 of the place format, our own places, and the checks on a picture."""

import json
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from c4c_blender.engine.packs_folder import PACKS
from c4c_blender.engine.problems import InputError
from c4c_blender.engine.staging.framing import Framing
from c4c_blender.engine.staging.lighting import LIGHTS, split_light
from c4c_blender.engine.staging.painting import paint
from c4c_blender.engine.staging.places import Furnishing, find_place, find_setting, place_names
from c4c_blender.engine.staging.setting import MIRRORED, Setting, footprint

FIXTURES = Path(__file__).parents[1] / "fixtures" / "places"
PAINTED = [name for name in place_names() if name != "transparent"]


def test_no_word_means_two_places():
    files = (PACKS / "places").glob("*.json")
    words = Counter(w for f in files for w in (f.stem, *json.loads(f.read_bytes())["aliases"]))
    assert [word for word, count in words.items() if count > 1] == []
    meant = {"Backyard": "garden", "the woods": "forest", "school": "classroom", "moon": "space"}
    assert {word: find_place(word).name for word in meant} == meant


@pytest.mark.parametrize(
    ("phrase", "name", "light"),
    [
        ("street at night", "street", "night"),
        ("Living Room - NIGHT", "room", "night"),
        ("park in the evening", "park", "evening"),
        ("beach, day", "beach", "day"),
        ("nightclub", "stage", None),
    ],
)
def test_a_setting_may_end_in_its_light(phrase, name, light):
    place, asked = find_setting(phrase)
    assert (place.name, asked) == (name, light)
    assert split_light("my night.png") == ("my night.png", None)


@pytest.mark.parametrize("name", PAINTED)
def test_a_place_has_a_seat_and_leaves_room_to_act(name):
    place = find_place(name)
    boxes = {it: (footprint(it).min(axis=0), footprint(it).max(axis=0)) for it in place.furniture}
    doors = [each for each in place.furniture if each.model.is_door]
    assert any(each.model.seats and abs(each.at[0]) < 2.2 for each in place.furniture)
    assert min(low[1] for low, _ in boxes.values()) >= 0.88
    assert doors or not place.indoors
    for one, other in combinations(place.furniture, 2):
        shared = np.minimum(boxes[one][1], boxes[other][1]) - np.maximum(
            boxes[one][0], boxes[other][0]
        )
        assert shared.min() < 0.02, (one.name, other.name)
    for door in doors:  # its leaf swings out a little past its hinge
        left, right = door.at[0] - 0.95, door.at[0] + 0.6
        in_the_way = [it for it, (low, high) in boxes.items() if low[0] < right and high[0] > left]
        assert in_the_way == [door]


def test_a_version_2_file_gives_its_furniture():
    place = find_place(str(FIXTURES / "v2.json"))
    assert (place.indoors, place.back) == (True, 1.5)
    assert place.furniture[0] == Furnishing("sofa", "sofa", (-1, 1.4), 20, "green")
    assert [each.name for each in place.furniture[1:]] == ["chair", "chair 2", "lamp", "door"]


def test_a_version_1_place_gets_a_warm_evening_and_a_blue_night():
    place = find_place(str(FIXTURES / "v1.json"))
    day, evening, night = (paint(place.ground, (-1, -1, 1, 1), it)[0].fill[0] for it in LIGHTS)
    assert (place.furniture, place.indoors, day) == ((), False, (160 / 255,) * 3)
    assert evening[0] > evening[2] + 0.1
    assert night[0] + 0.15 < night[2] < day[2]


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"furniture": [{"prop": "sofaa", "at": [0, 1]}]}, r"furniture\[0\].prop: .*sofa"),
        ({"furniture": [{"prop": "sofa"}]}, "`at` is missing"),
        ({"furniture": [{"prop": "bed", "at": [0, 1], "colour": "nope"}]}, "not a colour"),
        ({"furniture": [{"prop": "bed", "at": [0, 1], "name": "a"}] * 2}, "two pieces"),
        ({"furniture": [{"prop": "bed", "at": [0, 1]}] * 101}, "limit of 100"),
        ({"sky": [{"use": "open skies"}]}, r"sky\[0\].use: .*open sky"),
        ({"sky": [{"use": "open sky"}] * 5000}, "more than 20,000 shapes"),
        ({"sky": [{"band": [0, 1], "fill": "red", "when": "dusk"}]}, r"sky\[0\].when"),
        ({"sky": [{"band": [0, 1], "fill": "red", "opacity": 2}]}, r"sky\[0\].opacity"),
        ({"sky": [{"prop": "tree", "at": [[0, 0, 1]], "swap": {"red": 3}}]}, "not a colour"),
    ],
)
def test_a_faulty_field_is_refused_with_its_path(tmp_path, change, says):
    file = tmp_path / "a.json"
    file.write_text(json.dumps({"v": 2, "kind": "place"} | change))
    with pytest.raises(InputError, match=says):
        find_place(str(file))


def noise(size=(30, 20)):
    return Image.fromarray(np.random.default_rng(1).integers(0, 255, (*size[::-1], 3), np.uint8))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.png", {}),
        ("a.JPG", {}),
        ("a.jpeg", {"progressive": True}),
        ("a.webp", {}),
        ("a.webp", {"lossless": True}),
        ("a.webp", {"xmp": b"<x/>"}),
    ],
)
def test_a_picture_is_measured_and_refused_when_cut_short(tmp_path, name, options):
    noise().save(file := tmp_path / name, **options)
    place, data = find_place(str(file)), file.read_bytes()
    assert (place.picture.size, place.transparent, place.furniture) == ((30, 20), False, ())
    for length in (14, 40, len(data) - 20):
        file.write_bytes(data[:length])
        with pytest.raises(InputError, match=f"{name}.*damaged or cut short"):
            find_place(str(file))


def test_what_is_no_usable_picture_is_refused(tmp_path):
    (tmp_path / "words.png").write_text("not a picture")
    Image.new("1", (9000, 2)).save(tmp_path / "huge.png")
    noise().save(flawed := tmp_path / "flawed.png")
    flawed.write_bytes(flawed.read_bytes()[:100] + b"????" + flawed.read_bytes()[104:])
    faults = {"words": "not a PNG", "huge": "9000x2", "flawed": "damaged", "gone": "no such file"}
    for name, says in faults.items():
        with pytest.raises(InputError, match=says):
            find_place(str(tmp_path / f"{name}.png"))


_FRAMINGS = st.builds(
    Framing,
    st.tuples(st.floats(-5, 5), st.just(0.0), st.floats(0.2, 3)),
    st.floats(0.5, 9),
    st.floats(0.5, 9),
)


@pytest.fixture(scope="module")
def picture_place(tmp_path_factory):
    noise().save(file := tmp_path_factory.mktemp("picture") / "a.png")
    return find_place(str(file))


@given(framings=st.lists(_FRAMINGS, min_size=1, max_size=4))
def test_a_picture_covers_every_shot_unstretched_with_the_feet_low(picture_place, framings):
    left, bottom, right, top = Setting(picture_place).picture_area(framings)
    assert (right - left) / (top - bottom) == pytest.approx(1.5)
    assert 0.1 < -bottom / (top - bottom) < 0.2
    for each in framings:
        spare = each.left - left, right - each.right, top - each.top
        assert min(*spare, each.bottom - bottom + MIRRORED * (top - bottom)) > -1e-9
