"""Faces: their curves, and what Blender shows of them."""

import itertools

import numpy as np
import pytest

from c4c_blender.engine.body.face import Face, ShapeKey, face_curves
from c4c_blender.engine.cast.characters import character_names, load_character, model_of
from c4c_blender.engine.language.channels import LOOKS
from c4c_blender.engine.playback.motion import Motion

CAST = character_names()
EYE = ("eye white", "iris")


def motion(**channels):
    given = {key.replace("_", ":"): np.atleast_1d(value) * 1.0 for key, value in channels.items()}
    times = np.arange(max(map(len, given.values()), default=1)) / 24
    return Motion(times, np.zeros(len(times), bool), given)


def values(face, **channels):
    return {(it.name, it.prop): it.values for it in face_curves(face, motion(**channels))}


@pytest.mark.parametrize("name", CAST)
def test_the_normal_face_is_the_rest_pose_with_one_key_a_curve(name):
    rest = {"location": [0, 0, 0], "scale": [1, 1, 1], "rotation_quaternion": [1, 0, 0, 0]}
    for curve in face_curves(model_of(name).face, motion(blink=np.zeros(50))):
        assert curve.values.tolist() == [pytest.approx(rest[curve.prop], abs=1e-6)]


def test_talking_keys_only_the_mouth():
    curves = values(model_of("person").face, mouth=np.linspace(0, 1, 9), look_sad=1)
    moving = {bone for (bone, _), rows in curves.items() if len(rows) > 1}
    assert "face.lip.lower" in moving
    assert not any(word in bone for bone in moving for word in ("lid", "eye", "brow", "pupil"))


def test_a_whole_take_equals_its_frames_one_by_one():
    face, random = model_of("dog").face, np.random.default_rng(1)
    keys = ("blink", "mouth", "gaze_x", "gaze_y", "look_happy", "look_smug", "look_scared", "blush")
    take = {key: random.uniform(-1.5, 1.5, 12) for key in keys}
    whole = values(face, **take)
    for frame in range(12):
        for key, row in values(face, **{k: v[frame] for k, v in take.items()}).items():
            assert np.allclose(row[0], np.broadcast_to(whole[key], (12, row.shape[1]))[frame])


def test_shape_keys_add_up_and_stay_in_range():
    shapes = (
        ShapeKey("Head", "Blink", "blink"),
        ShapeKey("Head", "Blink", "look:sleepy", 0.5),
        ShapeKey("Head", "LookRight", "gaze:right"),
        ShapeKey("Teeth", "Open", "mouth"),
    )
    curves = values(Face(shapes=shapes), blink=[0, 0.2, 1], look_sleepy=1, gaze_x=[1, -0.5, -3])
    assert {key: rows.tolist() for key, rows in curves.items()} == {
        ("Head", "Blink"): [[0.5], [0.7], [1.0]],
        ("Head", "LookRight"): [[0.0], [0.5], [1.0]],
        ("Teeth", "Open"): [[0.0]],
    }


class Portrait:
    """The paint that a ray meets first, over a grid across the face."""

    def __init__(self, bpy, name):
        from c4c_blender.scene.cast.building import build_character
        from c4c_blender.scene.cast.record import face_of

        self.bpy, self.armature = bpy, build_character(name)
        self.face, self.eyes = face_of(self.armature), load_character(name).eyes
        for child in self.armature.children:
            for modifier in child.modifiers:
                modifier.show_viewport = modifier.type == "ARMATURE"

    @property
    def eye_rows(self):
        """Teeth have the paint of an eye's white, but are below these."""
        step, middle = (0.8 + 1) / 44, 1 + np.sin(np.radians(self.eyes.toward[1]))
        reach = 1.1 * self.eyes.size[1] / self.eyes.radius
        return slice(round((middle - reach) / step), round((middle + reach) / step))

    def __call__(self, side=False, about=None, **channels):
        for curve in face_curves(self.face, motion(**channels)):
            setattr(self.armature.pose.bones[curve.name], curve.prop, curve.values[0])
        graph, cast = self.bpy.context.evaluated_depsgraph_get(), self.bpy.context.scene.ray_cast
        across, ray = ((0, -1.5, 0), (-1, 0, 0)) if side else ((1, 0, 0), (0, 1, 0))
        paints = {
            child.name: [slot.name.split(" ", 1)[1] for slot in child.material_slots]
            for child in self.armature.children
        }
        seen, centre = [], self.eyes.centre if about is None else about
        for up, out in itertools.product(np.linspace(-1, 0.8, 45), np.linspace(0.02, 1, 30)):
            start = centre + self.eyes.radius * np.add(np.multiply(across, out), (0, 0, up))
            hit, _, _, index, obj, _ = cast(graph, start - np.multiply(ray, 2), ray)
            seen.append(paints[obj.name][obj.data.polygons[index].material_index] if hit else "")
        return np.array(seen).reshape(45, 30)


def count(picture, *paints):
    return int(np.isin(picture, paints).sum())


@pytest.mark.parametrize("name", CAST)
@pytest.mark.parametrize("side", [False, True], ids=["front", "profile"])
def test_every_look_shows_and_differs_from_the_others(blender, name, side):
    portrait = Portrait(blender, name)
    pictures = {look: portrait(side, **{f"look_{look}": 1}) for look in LOOKS}
    eyes = {look: count(pictures[look][portrait.eye_rows], *EYE) for look in LOOKS}
    assert [look for look in LOOKS if eyes[look] < 4] == ["crying"]
    for first, second in itertools.combinations(LOOKS, 2):
        assert (pictures[first] != pictures[second]).sum() >= 10, (first, second)


@pytest.mark.parametrize("name", CAST)
def test_eyes_shut_to_a_line_and_the_mouth_opens_in_every_look(blender, name):
    portrait = Portrait(blender, name)
    eyes, character, rows = portrait.eyes, load_character(name), portrait.eye_rows
    mouth = character.mouth.centre if character.mouth else eyes.centre
    for look in LOOKS:
        quiet = portrait(**{f"look_{look}": 1}, blink=1, gaze_x=-1, gaze_y=1)
        assert count(quiet[rows, 6:], *EYE) == 0, look
        assert count(quiet[rows, 6:], "ink") >= 5, look
        quiet, loud = (portrait(about=mouth, **{f"look_{look}": 1}, mouth=it) for it in (0, 1))
        assert count(loud, "mouth", "tongue") > count(quiet, "mouth", "tongue"), look
    assert count(portrait(side=True, about=mouth, mouth=1), "mouth", "tongue") >= 2


@pytest.mark.parametrize("name", ["baby", "dog", "monster", "woman"])
def test_no_gaze_shows_an_iris_through_shut_lids(blender, name):
    portrait = Portrait(blender, name)
    for look, x, y in itertools.product(LOOKS, (-1, 1), (-1, 1)):
        picture = portrait(**{f"look_{look}": 1}, blink=1, gaze_x=x, gaze_y=y)
        assert count(picture, "iris") == count(picture[22:, 6:], "eye white") == 0, (look, x, y)


def test_the_pupils_follow_the_gaze(blender):
    portrait = Portrait(blender, "person")

    def iris(**gaze):
        rows, columns = np.nonzero(portrait(**gaze) == "iris")
        return rows.max() + rows.min(), columns.max() + columns.min()

    assert iris(gaze_x=1)[1] > iris()[1] > iris(gaze_x=-1)[1]
    assert iris(gaze_y=1)[0] > iris()[0] > iris(gaze_y=-1)[0]
