"""The props' files, and their measures against their meshes."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from c4c_blender.engine.files.fields import Fields
from c4c_blender.engine.problems import InputError
from c4c_blender.engine.staging.props.library import find_prop, prop_for_size, prop_names, stand_in
from c4c_blender.engine.staging.props.meshing import surface_of
from c4c_blender.engine.staging.props.reading import read_prop

FIXTURE = json.loads((Path(__file__).parents[1] / "fixtures/props/v1.json").read_text())
PROPS = [*map(find_prop, prop_names()), stand_in(), read_prop(Fields(FIXTURE), "cart")]


@pytest.mark.parametrize("prop", PROPS, ids=lambda prop: prop.name)
def test_the_measures_are_those_of_the_mesh(prop):
    surface = surface_of(prop.parts + (prop.door.leaf if prop.door else ()), not prop.carry)
    bounds = np.array([surface.points.min(axis=0), surface.points.max(axis=0)])
    low, high = box = np.array(prop.size) * [[-0.5, -0.5, 0], [0.5, 0.5, 1]]
    assert np.allclose(bounds + prop.shift, box, atol=0.002), f"bounds: {bounds.round(3).tolist()}"
    for point in (prop.grip, prop.sip, *prop.seats):
        assert (low - 0.01 <= point).all() and (point <= high + 0.01).all()
    assert np.allclose(np.linalg.norm(surface.normals, axis=1), 1)
    assert sum(len(face) - 2 for face in surface.faces) < 4500


def test_there_are_many_things_and_each_word_means_one():
    props = list(map(find_prop, prop_names()))
    assert sum(bool(prop.carry) for prop in props) >= 130
    words = Counter(word for prop in props for word in (prop.name, *prop.aliases))
    assert [word for word, count in words.items() if count > 1] == []
    assert all(find_prop(word) is prop for prop in props for word in (prop.name, *prop.aliases))


@pytest.mark.parametrize(
    ("word", "name"),
    [
        ("MUGS", "cup"),
        (" Ice-Cream ", "ice cream"),
        ("sandwiches", "sandwich"),
        ("knives", "knife"),
        ("loaves of bread", "bread"),
        ("trophies", "trophy"),
        ("teacher’s desk", "desk"),
        ("glasses", "glasses"),
        ("glasses of milk", "glass"),
    ],
)
def test_a_prop_is_found_as_people_write_it(word, name):
    assert find_prop(word).name == name


@pytest.mark.parametrize(
    "word", ["", "s", "flux capacitor", "stand in", "cares", "canes of", "pines"]
)
def test_other_words_find_nothing(word):
    assert find_prop(word) is None


@pytest.mark.parametrize("word", ["cans", "canes", "pans", "pies"])
def test_a_plural_is_not_taken_for_a_shorter_word(word):
    assert find_prop(word).name == word[:-1]
    assert find_prop("panes") is find_prop("bates") is None


def test_scaling_scales_every_measure():
    cart = PROPS[-1].scaled(2)
    assert (cart.size, cart.grip, cart.girth) == ((2, 1, 1.6), (0, 0, 1.56), 0.04)
    assert (cart.sip, cart.seats) == ((0.4, 0, 1.2), ((-0.5, -0.5, 0.8),))
    assert (cart.top, cart.bed) == ((0, -0.4, 0.8, 0.4, 0.8), (-1, -0.5, 1, 0.5, 0.8))
    assert (cart.door.hinge, cart.door.width) == ((-0.8, -0.46, 0), 0.6)


def test_a_model_is_held_by_its_shape_or_as_its_namesake_is():
    stick, beaker, crate = (
        prop_for_size(size, None) for size in ((0.1, 0.03, 0.7), (0.1, 0.1, 0.2), (0.4, 0.3, 0.3))
    )
    assert (stick.carry, stick.upright, stick.lies) == ("hand", False, True)
    assert (beaker.carry, beaker.upright, beaker.girth) == ("hand", True, 0.05)
    assert (crate.carry, crate.grip, crate.girth) == ("both", (0, 0, 0.15), 0.2)
    assert prop_for_size((0.9, 0.05, 0.05), None).carry == "hand"
    bottle = prop_for_size((0.1, 0.1, 0.5), find_prop("bottle"))
    assert bottle.use == "drink" and bottle.sip == pytest.approx((0, 0, 0.5), abs=0.002)
    assert not prop_for_size((1, 0.1, 2), find_prop("door")).is_door


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"v": 2}, "newer than 1"),
        ({"carry": "hnad"}, "hand"),
        ({"grip": None}, "`grip` is missing"),
        ({"bounds": [[0, 0, 0], [1, 0, 1]]}, "lowest corner"),
        ({"parts": [{"box": [1, 1, 1], "ball": [1, 1, 1]}]}, r"parts\[0\].*not one shape"),
        ({"parts": [{"box": [1, 1, 1], "colour": "reed"}]}, r"parts\[0\].colour"),
        ({"parts": [{"tube": [[0, 0, 0], [0, 0, 0]], "thick": 1}]}, "twice in a row"),
    ],
)
def test_a_bad_file_is_refused_at_its_field(change, message):
    with pytest.raises(InputError, match=message):
        read_prop(Fields(FIXTURE | change), "cart")
