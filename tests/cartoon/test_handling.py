"""Props in a built cartoon, as Blender plays them."""

import bpy
import numpy as np
import pytest

from c4c_blender.api.cartoons import CartoonSettings, import_cartoon
from c4c_blender.engine.cartoon.planning.casting import plan_with_stand_ins
from c4c_blender.engine.cartoon.reading.files import read_cartoon_file
from c4c_blender.engine.problems import InputError
from c4c_blender.engine.staging.props.library import find_prop
from c4c_blender.scene import compat


class Film:
    def __init__(self, folder, script, into=None):
        path = folder / "film.txt"
        path.write_text(script)
        self.built = import_cartoon(path, CartoonSettings(size=(320, 180)), into)
        self.scene, self.plan = self.built.scene, plan_with_stand_ins(read_cartoon_file(path))
        bpy.context.window.scene = self.scene

    def end_of(self, op, number=0):
        return round(1 + 24 * [it.end for it in self.plan.events if it.op == op][number])

    def middle(self, name, frame):
        self.scene.frame_set(frame)
        obj = self.scene.objects[name]
        return np.array(obj.matrix_world)[:3] @ (*np.mean(obj.bound_box, axis=0), 1)

    def bone(self, who, name, frame):
        self.scene.frame_set(frame)
        armature = self.scene.objects[who]
        bone = armature.pose.bones[name]
        return np.array(armature.matrix_world @ (bone.center if "hand" in name else bone.head))

    def from_hands(self, name, who, frame):
        hands = (self.bone(who, f"hand.{side}", frame) for side in "LR")
        return min(np.linalg.norm(self.middle(name, frame) - hand) for hand in hands)

    def way_of(self, name):
        frames = range(1, self.scene.frame_end + 1)
        return np.array([self.middle(name, frame) for frame in frames])


@pytest.mark.every_version
def test_a_cup_goes_from_the_table_through_two_hands_and_back_with_no_jump(blender, tmp_path):
    film = Film(
        tmp_path,
        "Cast: Ann (woman), Kim (girl)\nPlace: kitchen\n[A cup is on the table]\n"
        "[Ann takes the cup]\n[Ann gives the cup to Kim]\n[Kim drinks from the cup]\n"
        "[Kim puts the cup on the table]",
    )
    assert not film.built.warnings
    way = film.way_of("cup")
    assert np.linalg.norm(np.diff(way, axis=0), axis=1).max() < 0.1
    table = find_prop("table").top[4]
    for frame in (1, film.scene.frame_end):
        assert way[frame - 1, 2] == pytest.approx(table + 0.085, abs=0.01)
    assert film.from_hands("cup", "Ann", film.end_of("pick_up")) < 0.16
    assert film.from_hands("cup", "Kim", film.end_of("give")) < 0.16
    sip = film.end_of("drink") - 24
    assert np.linalg.norm(film.middle("cup", sip) - film.bone("Kim", "face.mouth", sip)) < 0.17


def test_a_dog_catches_a_ball_and_carries_it_in_its_mouth(blender, tmp_path):
    film = Film(
        tmp_path,
        "Cast: Bo (boy), Rex (dog)\nPlace: transparent\nBo: (holding a ball) Ready?\n"
        "[Bo throws the ball to Rex]\n[Rex walks right]\n[Rex drops the ball]\n[wait 1]",
    )
    way = film.way_of("ball")
    steps, caught = np.linalg.norm(np.diff(way, axis=0), axis=1), film.end_of("throw") - 12
    assert steps[caught - 8 :].max() < 0.12 and way[caught - 12 : caught, 2].max() > way[caught, 2]
    assert film.from_hands("ball", "Bo", 1) < 0.2
    for frame in range(film.end_of("throw"), film.end_of("walk"), 6):
        assert np.linalg.norm(way[frame - 1] - film.bone("Rex", "face.mouth", frame)) < 0.15
    assert way[-1, 2] == pytest.approx(film.scene.objects["ball"].dimensions.z / 2, abs=0.015)


def test_food_is_eaten_up_unless_the_script_needs_it_again(blender, tmp_path):
    film = Film(
        tmp_path,
        "Cast: Ann\nPlace: transparent\n[Ann eats a cookie]\n[Ann eats an apple]\n"
        "[Ann drops the apple]\n[wait 1]",
    )
    for frame, seen in ((1, (True, False)), (film.scene.frame_end, (False, True))):
        film.scene.frame_set(frame)
        assert tuple(not film.scene.objects[it].hide_render for it in ("cookie", "apple")) == seen


def test_a_prop_follows_a_hand_that_the_user_moves_and_an_update_keeps_edits(blender, tmp_path):
    script = "Cast: Ann\nPlace: transparent\nAnn: (holding a flower) For you.\n"
    film = Film(tmp_path, script)
    ann, flower, before = (
        film.scene.objects["Ann"],
        film.scene.objects["flower"],
        film.middle("flower", 9),
    )
    ann.delta_location.x = 2.0
    assert film.middle("flower", 9) - before == pytest.approx((2, 0, 0), abs=1e-4)
    ann.delta_location.x, flower.scale = 0.0, (2, 2, 2)
    again = Film(tmp_path, script + "[Ann puts down the flower]", film.scene)
    assert again.built.kept == ("your changes to `flower`",) and flower.scale.x == 2
    assert again.middle("flower", again.scene.frame_end)[2] < 0.5 * again.middle("flower", 9)[2]
    curve = compat.fcurves(flower.parent.animation_data.action)[0]
    curve.keyframe_points[0].co.y += 1
    assert "your keys on `Mover of flower`" in Film(tmp_path, script, film.scene).built.kept


def test_a_prop_that_leaves_the_script_leaves_the_scene(blender, tmp_path):
    film = Film(tmp_path, "Cast: Ann\nAnn: (holding a book) Hm.")
    Film(tmp_path, "Cast: Ann\nAnn: Hm.", film.scene)
    assert not [obj.name for obj in film.scene.objects if "book" in obj.name]


def test_an_unknown_thing_is_a_labelled_box_with_a_warning(blender, tmp_path):
    film = Film(tmp_path, "Cast: Ann\n[Ann holds a zorblax]\nAnn: What is it?")
    assert ["zorblax" in each.says for each in film.built.warnings] == [True]
    labels = {child.data.body for child in film.scene.objects["zorblax"].children}
    assert labels == {"zorblax"} and film.from_hands("zorblax", "Ann", 20) < 0.3


def test_a_model_of_the_users_is_held_and_a_broken_one_changes_nothing(blender, tmp_path):
    corners = [(x, y, z) for x in (0, 0.04) for y in (0, 0.6) for z in (0, 0.04)]
    faces = ((1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4))
    rows = [("v", *each) for each in corners] + [("f", *each) for each in faces]
    (tmp_path / "rod.obj").write_text("\n".join(" ".join(map(str, row)) for row in rows))
    script = "Cast: Ann\nProps: baton (rod.obj)\nAnn: (holding the baton) And, go."
    film = Film(tmp_path, script)
    assert max(film.scene.objects["baton"].dimensions) == pytest.approx(0.6, abs=0.03)
    assert film.from_hands("baton", "Ann", 20) < 0.25
    (tmp_path / "rod.obj").write_text("")
    objects = set(bpy.data.objects)
    with pytest.raises(InputError, match=r"film\.txt:2"):
        Film(tmp_path, script, film.scene)
    assert set(bpy.data.objects) == objects


def test_someone_elses_rig_takes_a_prop_and_sits(blender, tmp_path, shared):
    film = Film(
        tmp_path,
        f"Cast: Ann (woman), Hal ({shared / 'rigs/m2m_human_male.glb'})\nPlace: park\n"
        "[Ann gives Hal a cup]\n[Hal sits on the bench]\n[wait 1]",
    )
    way, hal = film.way_of("cup"), film.scene.objects["Hal"]
    assert np.linalg.norm(np.diff(way, axis=0), axis=1).max() < 0.12
    hands = [bone for bone in hal.pose.bones if bone.name.lower().startswith("hand")]
    assert (
        min(
            np.linalg.norm(
                hal.matrix_world @ it.head - film.scene.objects["cup"].matrix_world.translation
            )
            for it in hands
        )
        < 0.22
    )
    assert 0.3 < (hal.matrix_world @ hal.pose.bones["pelvis"].head).z < 0.48
