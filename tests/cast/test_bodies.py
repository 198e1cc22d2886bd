"""What the pose step and the moves rely on in every character, with no Blender."""

from fractions import Fraction

import numpy as np
import pytest
from performances import skin

from c4c_blender.engine.body.pose import PoseOptions, pose_body
from c4c_blender.engine.cast.bones import FINGERS
from c4c_blender.engine.cast.characters import character_names, load_character, model_of, rig_of
from c4c_blender.engine.cast.mesh import paint_region
from c4c_blender.engine.cast.shapes import Blob
from c4c_blender.engine.cast.solids import Ball, Beyond
from c4c_blender.engine.language.library import find_move
from c4c_blender.engine.playback.mix import Cue, perform

CAST = character_names()
LIMBS = (("arm", "forearm", "hand"), ("leg", "shin", "foot"))


def joints_of(name):
    return {bone.name: bone.rest[:3, 3] for bone in model_of(name).skeleton.bones}


def corners(mesh):
    return mesh.points[mesh.triangles].transpose(1, 0, 2)


def test_the_cast_and_its_kinds():
    kinds = {"person": 2, "dog": 4, "monster": 0, "bird": 2, "cat": 4, "kid": 2}
    kinds |= dict.fromkeys(
        ("man", "woman", "boy", "girl", "grandpa", "grandma", "baby", "robot"), 2
    )
    kinds |= dict.fromkeys(("fox", "horse", "rabbit", "bear", "raccoon"), 4)
    assert {name: load_character(name).legs for name in CAST} == kinds
    assert CAST[:3] == ("person", "dog", "monster")


@pytest.mark.parametrize(("name", "height"), [("person", 1.8), ("kid", 1.35)])
def test_people_are_the_reference_body(name, height):
    joints = joints_of(name)
    assert rig_of(name).height == pytest.approx(height, abs=2e-4)
    assert joints["leg.L"][2] - joints["shin.L"][2] == pytest.approx(0.12 * height, abs=1e-9)
    assert not {"tail", "ear.L"} & joints.keys()


@pytest.mark.parametrize("name", CAST)
def test_limbs_are_straight_and_legs_are_even_and_upright(name):
    joints, legs = joints_of(name), load_character(name).legs
    assert joints["root"].tolist() == [0, 0, 0]
    lengths = []
    for limb in LIMBS[: 2 if legs else 1]:
        left, right = (np.array([joints[part + side] for part in limb]) for side in (".L", ".R"))
        upper, lower = (span / np.linalg.norm(span) for span in np.diff(left, axis=0))
        assert upper == pytest.approx(lower, abs=0.015)
        assert (left[:, 1] == left[0, 1]).all()
        assert upper[0] == 0 or (limb is LIMBS[0] and legs == 2 and 0 < upper[0] < 0.45)
        assert left[0, 0] > 0
        assert (right == left * (-1, 1, 1)).all()
        lengths.append(-np.diff(left[:, 2]))
    if legs:
        assert joints["hips"][1:].tolist() == joints["leg.L"][1:].tolist()
        assert np.ptp(lengths if legs == 4 else lengths[1]) < 1e-9


@pytest.mark.parametrize("name", CAST)
def test_the_hierarchy(name):
    model = model_of(name)
    parents = {bone.name: bone.parent for bone in model.skeleton.bones}
    wanted = {"root": None, "hips": "root", "torso": "hips", "head": "torso", "arm.R": "torso"}
    wanted |= {"leg.R": "hips", "tail": "torso", "ear.R": "head"}
    assert all(parents.get(bone, parent) == parent for bone, parent in wanted.items())
    mapped = {bone for bones in model.bone_map.parts.values() for bone in bones}
    assert mapped == {
        bone for bone in parents if not bone.startswith(("face.", "drape.", *FINGERS))
    }


@pytest.mark.parametrize("name", CAST)
def test_it_stands_on_the_floor_or_hovers(name):
    heights = model_of(name).body.mesh.points[:, 2]
    hover = 0.0 if load_character(name).legs else 0.17
    assert heights.min() / heights.max() == pytest.approx(hover, abs=1e-3)


@pytest.mark.parametrize("name", CAST)
def test_its_seat_meets_the_floor_when_it_sits(name):
    rig = rig_of(name)
    motion = perform([Cue(find_move("sit_down"))], Fraction(24), rig.legs)
    seated = pose_body(motion, rig, PoseOptions())
    assert skin(seated)[..., 2].min() > -0.02
    seat = rig.links["hips" if rig.legs == 2 else "torso" if rig.legs else "head"]
    depth = seat.joint[2] - seat.skin[:, 2].min()
    assert seated.joint(seat.part)[-1, 2] - depth < 0.09 * rig.height


@pytest.mark.parametrize("name", CAST)
def test_meshes_are_light_and_fit_for_games(name):
    model = model_of(name)
    assert len(model.body.mesh.triangles) + len(model.details.mesh.triangles) < 25_000
    for piece in (model.body, model.details):
        weights = np.array(list(piece.weights.values()))
        assert weights.min() > -1e-9
        assert np.allclose(weights.sum(axis=0), 1)
        assert (weights > 1e-9).sum(axis=0).max() <= 4
        assert np.allclose(np.linalg.norm(piece.mesh.normals, axis=1), 1)


@pytest.mark.parametrize("name", CAST)
def test_skin_faces_outward_so_the_outline_does(name):
    mesh = model_of(name).body.mesh
    a, b, c = corners(mesh)
    facing = (np.cross(b - a, c - a) * mesh.normals[mesh.triangles].mean(axis=1)).sum(axis=1)
    assert -facing[facing < 0].sum() < 0.005 * facing.sum()


@pytest.mark.parametrize(
    ("region", "share"),
    [
        (Beyond(np.array([0, 0, 1.1]), np.array([0, 0, 1.0])), 1 / 3),
        (Ball(np.array([0, 0, 1.03]), np.array([9, 9, 0.015]), np.eye(3)), 0.05),
    ],
    ids=["a cap", "a stripe thinner than the triangles"],
)
def test_a_patch_has_its_true_area_and_leaves_no_cracks(region, share):
    ball = Blob((Ball(np.array([0, 0, 1.0]), np.full(3, 0.3), np.eye(3)),)).mesh("plain")
    mesh = paint_region(ball, [region], "patch", line=0.007)
    a, b, c = corners(mesh)
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1)
    assert areas[mesh.paints == "patch"].sum() / areas.sum() == pytest.approx(share, rel=0.03)
    edges = {(t[i], t[i - 1]) for t in mesh.triangles.tolist() for i in range(3)}
    assert edges == {(end, start) for start, end in edges}
