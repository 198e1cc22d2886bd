"""The bone map's JSON, and corrections to a map."""

import json
from pathlib import Path

import pytest

from c4c_blender.engine.body.matching.map_file import from_json, to_json
from c4c_blender.engine.body.matching.parts import misfits, missing_parts, with_part
from c4c_blender.engine.body.skeleton import BoneMap
from c4c_blender.engine.problems import InputError

FIXTURES = Path(__file__).parents[1] / "fixtures/bone_maps"
FIRST = (FIXTURES / "v1.json").read_text(encoding="utf-8")
MAP = BoneMap(
    2,
    {"hips": ("Hüfte",), "head": ("Neck", 'Head "top"'), "leg.L": ("Thigh",)},
    (0.0, 1.0, 0.0),
    switches=(("Thigh", "IK_FK", 1.0),),
    riders={"Cape": "Neck"},
)
FOUND = BoneMap(4, {"hips": ("Found",)}, (1.0, 0.0, 0.0))


def read(data):
    return from_json(data, lambda: FOUND, "map.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_first_version_is_still_read(encoding):
    assert read(FIRST.replace("\n", "\r\n").encode(encoding)) == MAP


def test_the_second_version_is_still_read():
    parts = {"hips": ("Hüfte",), "shin2.L": ("Shin", "Hock"), "wing2.R": ("Wing",)}
    stance = ((1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0.5))
    wanted = BoneMap(6, parts, (0.0, 1.0, 0.0), knees={"shin2.L": "back"}, stance=stance)
    assert read((FIXTURES / "v2.json").read_bytes()) == wanted == read(to_json(wanted))


def test_a_map_survives_being_written():
    assert read(to_json(MAP)) == MAP
    assert json.loads(to_json(MAP))["parts"]["tail"] == []


def test_a_switch_may_be_true():
    text = '{"parts": {}, "switches": [{"bone": "A", "property": "FK", "value": true}]}'
    assert read(text).switches == (("A", "FK", 1.0),)


def test_an_empty_file_is_named_as_that():
    with pytest.raises(InputError, match="the file is empty"):
        read(b" \n")


def test_a_short_map_takes_the_rest_from_matching():
    short = read('{"parts": {"Left Arm": "A", "tail": null}}')
    assert short == BoneMap(4, {"arm.L": ("A",)}, (1.0, 0.0, 0.0))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"v": 3}, "map.json:v: this bone map has version 3"),
        ({"v": "1"}, "map.json:v:"),
        ({"kind": "behaviour"}, "not a bone map"),
        ({"legs": 2.5}, "map.json:legs:.*from 0 to 64"),
        ({"travel": "swimm"}, "map.json:travel:.*did you mean `swim`"),
        ({"stance": [[2, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]}, "map.json:stance: this is not a"),
        ({"knees": {"head": "back"}}, "map.json:knees.head:.*name a shin"),
        ({"knees": {"shin.L": "up"}}, "map.json:knees.shin.L:"),
        ({"forward": [0, 0, 0]}, "map.json:forward: this is not a direction"),
        ({"forward": [0, 0, 2]}, "runs along"),
        ({"up": "Z"}, "map.json:up:"),
        ({"parts": {"haed": ["Head"]}}, "did you mean `head`"),
        ({"parts": {"head": [3]}}, r"map.json:parts.head\[0\]:"),
        ({"parts": {"arm.L": "A", "left arm": "B"}}, "listed twice"),
        ({"parts": []}, "map.json:parts:"),
        ({"switches": [{"bone": "Thigh"}]}, r"map.json:switches\[0\]:"),
        ({"riders": ["Cape"]}, "map.json:riders:"),
        ({"foward": [0, 1, 0]}, "did you mean `forward`"),
    ],
)
def test_a_mistake_is_located(change, message):
    with pytest.raises(InputError, match=message):
        read(json.dumps({**json.loads(FIRST), **change}))


def test_a_map_must_fit_the_armature():
    bones = ["Hüfte", "Neck", "Thigh", "Cape", 'Head "top"']
    assert list(misfits(MAP, bones)) == []
    (problem,) = misfits(with_part(MAP, "tail", ["Capee"]), bones)
    assert (problem.where.path, problem.fix) == ("parts.tail", "did you mean `Cape`?")
    (problem,) = misfits(BoneMap(2, {"hips": ("Neck",), "head": ("Neck",)}), bones)
    assert "already plays `hips`" in problem.says


def test_a_corrected_bone_gives_up_its_old_part():
    corrected = with_part(with_part(MAP, "torso", ["Neck", "Cape"]), "left leg", [])
    assert corrected.parts == {
        "hips": ("Hüfte",),
        "head": ('Head "top"',),
        "torso": ("Neck", "Cape"),
    }
    assert corrected.riders == {}
    assert "leg.L" in missing_parts(corrected)
    assert "tail" not in missing_parts(corrected)
