"""Garments, builds and animals on two legs, with no Blender."""

import json
from pathlib import Path

import numpy as np
import pytest

from c4c_blender.engine.cast.alterations import fitted
from c4c_blender.engine.cast.caps import Cap
from c4c_blender.engine.cast.characters import character_names, load_character, model_of, rig_of
from c4c_blender.engine.cast.description import Description
from c4c_blender.engine.cast.mesh import open_edges, welded
from c4c_blender.engine.cast.model import build_model
from c4c_blender.engine.cast.palettes import colours_for
from c4c_blender.engine.cast.reading import character_from, read_character
from c4c_blender.engine.cast.wardrobe import SPOTS, garments_for, wardrobe
from c4c_blender.engine.problems import InputError

PEOPLE = ("person", "kid", "man", "woman", "boy", "girl", "grandpa", "grandma", "baby")
ANIMALS = [name for name in character_names() if load_character(name).legs == 4]
PACK = Path(__file__).parents[1] / "fixtures" / "characters" / "snowman-v2.json"


def wearing(body, *garments, **more):
    return Description(body, wears=tuple((wardrobe()[it].spot, it) for it in garments), **more)


def triangles(model):
    return len(model.body.mesh.triangles) + len(model.details.mesh.triangles)


def assert_sound(model, case):
    assert triangles(model) < 25_000, case
    bones = {bone.name for bone in model.skeleton.bones}
    for piece in (model.body, model.details):
        weights = np.array(list(piece.weights.values()))
        assert piece.weights.keys() <= bones, case
        assert np.allclose(weights.sum(axis=0), 1), case
        assert (weights > 1e-9).sum(axis=0).max() <= 4, case
        assert np.isfinite(piece.mesh.points).all(), case
    mesh = model.body.mesh
    a, b, c = mesh.points[mesh.triangles].transpose(1, 0, 2)
    facing = (np.cross(b - a, c - a) * mesh.normals[mesh.triangles].mean(axis=1)).sum(axis=1)
    assert -facing[facing < 0].sum() < 0.01 * facing.sum(), case
    assert mesh.points[:, 2].min() == pytest.approx(0, abs=1e-6), case


def test_there_is_plenty_to_choose_from():
    counts = {spot: len(garments_for(spot)) for spot in SPOTS}
    assert counts["hair"] >= 12 and counts["top"] >= 10 and counts["hat"] >= 6
    assert min(counts[spot] for spot in ("beard", "moustache", "glasses", "bottom")) >= 1


@pytest.mark.parametrize("body", [*PEOPLE, "robot"])
def test_every_garment_fits_every_person(body):
    """Each outfit has something on every spot, so these are also the heaviest characters."""
    choices = [garments for spot in SPOTS if (garments := garments_for(spot))]
    for number in range(max(map(len, choices))):
        names = [each[(number + len(body) * i) % len(each)].name for i, each in enumerate(choices)]
        described = wearing(body, *names)
        assert set(names) <= set(load_character(described).wears.values())
        assert_sound(model_of(described), names)


@pytest.mark.parametrize("name", ANIMALS)
def test_an_animal_stands_on_two_legs_with_its_own_head_and_tail(name):
    standing = wearing(name, "jumper", "cap", upright=True)
    model, own = model_of(standing), load_character(name)
    assert_sound(model, name)
    assert rig_of(standing).is_humanlike
    assert {"tail", "ear.L", "index.R"} <= model.body.weights.keys()
    assert load_character(standing).head.size == pytest.approx(own.head.size)


def test_on_four_legs_only_the_head_is_dressed():
    assert "hat" in load_character(wearing("dog", "crown", "glasses")).colours
    with pytest.raises(InputError, match=r"`dress` does not fit a dog; .*stand it on two legs"):
        load_character(wearing("dog", "dress"))


def test_a_garment_brings_what_goes_with_it_unless_that_was_chosen():
    assert load_character(wearing("man", "dress")).wears["bottom"] == "skirt"
    red = (("clothes", "#cc0000"),)
    assert colours_for(wearing("man", "dress", colours=red))["trousers"] == "#cc0000"
    over_jeans = wearing("woman", "dress", "jeans", colours=red)
    assert load_character(over_jeans).wears["bottom"] == "jeans"
    assert colours_for(over_jeans)["trousers"] != "#cc0000"


def test_a_beard_has_the_colour_of_the_hair_until_it_is_given_its_own():
    grey = (("hair", "#999999"),)
    assert colours_for(wearing("man", "beard", colours=grey))["beard"] == "#999999"
    both = colours_for(wearing("man", "beard", colours=(("beard", "#ffffff"), *grey)))
    assert (both["hair"], both["beard"]) == ("#999999", "#ffffff")


@pytest.mark.parametrize("hair", [each.name for each in garments_for("hair")])
def test_no_hair_comes_through_a_cap(hair):
    character = load_character(wearing("woman", hair, "cap"))
    mesh = model_of(wearing("woman", hair, "cap")).body.mesh
    own = np.isin(mesh.paints, ["hair", "headscarf"])
    x, y, z = ((mesh.points[mesh.triangles[own]] - character.eyes.centre) / character.eyes.radius).T
    over_the_crown = (z + 0.21 * y > 0.62) & (y < 0.5)
    assert np.sqrt(x * x + y * y + z * z)[over_the_crown].max(initial=0) < 1.16


@pytest.mark.parametrize(
    "name", [it.name for spot in ("hair", "beard") for it in garments_for(spot)]
)
def test_hair_is_one_whole_shell_that_is_open_only_under_the_skin(name):
    character = load_character(wearing("man", name))
    for cap in (part.shape for part in character.parts if isinstance(part.shape, Cap)):
        mesh = welded(cap.mesh("hair"))
        assert character.head.field(mesh.points[open_edges(mesh.triangles).ravel()]).max() < 0


def girth(model, level):
    points = model.body.mesh.points[model.body.weights["hips"] > 0.3]
    return np.ptp(points[np.abs(points[:, 2] - level) < 0.06, 1])


def test_build_changes_the_trunk_and_leaves_the_head():
    slim, usual, stout = (model_of(Description("man", build=build)) for build in (-1, 0, 1))
    waist = load_character("man").joints["torso"][0, 2]
    assert girth(slim, waist) < 0.9 * girth(usual, waist) < 0.7 * girth(stout, waist)
    head = usual.body.weights["head"] == 1
    for other in (slim, stout):
        assert_sound(other, "build")
        assert np.allclose(other.body.mesh.points[head], usual.body.mesh.points[head])


@pytest.mark.parametrize("name", ["woman", "horse", "monster"])
def test_a_height_is_exact_and_a_hat_comes_on_top(name):
    assert rig_of(Description(name, height=1.25, stature=1)).height == pytest.approx(1.25, abs=2e-3)
    if name == "woman":
        assert rig_of(wearing(name, "top_hat", height=1.25)).height > 1.35


def test_stature_is_in_the_legs_and_not_in_the_head():
    short, tall = (rig_of(Description("woman", stature=stature)) for stature in (-1, 1))
    assert tall.leg_length > 1.3 * short.leg_length
    assert tall.links["head"].radius == pytest.approx(short.links["head"].radius, rel=0.01)


def test_a_version_2_pack_is_read_and_dressed():
    described = Description("snowman", wears=(("hat", "top_hat"),), own_body=PACK.read_text())
    model = model_of(described)
    assert {"thumb.2.L", "head"} <= model.body.weights.keys()
    assert {"hat", "carrot", "moss"} <= set(model.body.mesh.paints)
    assert "coal" in model.details.mesh.paints
    assert build_model(read_character(PACK)).height == pytest.approx(1.36, abs=0.02)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["wears", "hands"], "mittens", "wears.hands: `mittens` is not known"),
        (["wears"], {"head": "cap"}, "wears.head: the field `head` is not known"),
        (["figure"], {"hand": 0.2, "arm": 0.1}, "a body with no legs has no such figure"),
        (["parts", 1, "in"], "trunk", "parts[1].in: `trunk` is not known"),
        (["parts", 2, "loft", 1, 3], -1, "parts[2].loft: these rings have no size"),
        (["parts", 2, "skirt"], True, "parts[2].skirt: this skirt has nothing to hang from"),
        (["parts", 2, "bands", 0, "paint"], "tartan", "bands[0].paint: `tartan` is not known"),
        (["parts", 2, "panels", 0, "round", 0], [0, 1, "sharp"], "`sharp` is not known"),
        (["parts", 3, "cap"], [[0, 40], [180, 40]], "give a list of at least 3"),
        (["parts", 3, "cap"], [[0, 90], [90, 90], [180, 90]], "parts[3].cap: this edge encloses"),
    ],
)
def test_a_mistake_in_a_version_2_pack_is_located(path, value, message):
    pack = place = json.loads(PACK.read_text())
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    with pytest.raises(InputError) as error:
        character_from(json.dumps(pack), "snowman", "snowman.json")
    assert message in str(error.value)


@pytest.mark.parametrize("body", ["person", "bear", "monster", "bird"])
@pytest.mark.parametrize("hair", ["pigtails", "curly"])
def test_the_heaviest_garments_together_stay_within_the_triangles(body, hair):
    head = (hair, "long_beard", "moustache", "sunglasses", "chef_hat")
    who = wearing(body, *head, "coat", "skirt", "boots", "scarf", upright=True, build=1, stature=1)
    assert triangles(model_of(fitted(who))) < 25_000
