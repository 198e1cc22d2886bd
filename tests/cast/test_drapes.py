"""Skirts, long hair and the ink, as Blender deforms and renders them."""

import bpy
import numpy as np
import pytest
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from one_bake import bake
from shots import cue, pixels

from c4c_blender.engine.cast.characters import model_of
from c4c_blender.engine.cast.colours import INK
from c4c_blender.engine.cast.description import Description
from c4c_blender.engine.staging.framing import Framing
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.stage.camera import add_camera
from c4c_blender.scene.stage.ink import steady_ink
from c4c_blender.scene.stage.render_settings import set_up_render

pytestmark = pytest.mark.usefixtures("blender")


class Dressed:
    def __init__(self, body, move, **wears):
        described = Description(body, wears=tuple(wears.items()))
        self.armature, self.piece = build_character(described), model_of(described).body
        self.body = max(self.armature.children, key=lambda child: len(child.data.polygons))
        self.body.modifiers["Outline"].show_viewport = False
        self.frames = range(1, 2 + round(24 * bake(self.armature, [cue(move)]).clip.seconds))

    def on(self, *stems):
        """Each point's weight on these bones."""
        return sum(it for name, it in self.piece.weights.items() if name.startswith(stems))

    def at(self, frame):
        bpy.context.scene.frame_set(frame)
        mesh = self.body.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        return np.array([vertex.co for vertex in mesh.vertices])

    def tree(self, points, chosen):
        triangles = self.piece.mesh.triangles
        return BVHTree.FromPolygons(points.tolist(), triangles[chosen[triangles].all(1)].tolist())


@pytest.mark.parametrize("move", ["run", "walk", "sit_down", "kick", "jump"])
@pytest.mark.parametrize("body", ["woman", "girl", "person"])
def test_a_skirt_rides_on_the_thigh_that_is_ahead(body, move):
    worn = Dressed(body, move, bottom="skirt")
    skirt, bones = worn.on("drape.front", "drape.back") > 0, worn.armature.pose.bones
    for frame in worn.frames:
        cloth = worn.tree(worn.at(frame), skirt)
        forward = bones["root"].matrix.to_3x3() @ Vector((0, -1, 0))
        thigh = max((bones["leg.L"], bones["leg.R"]), key=lambda bone: bone.vector.dot(forward))
        turn = thigh.matrix.to_3x3() @ thigh.bone.matrix_local.to_3x3().inverted()
        inward = turn @ Vector((0, 1, 0))
        hit = cloth.ray_cast(thigh.head.lerp(thigh.tail, 0.6) - 0.3 * inward, inward)
        assert hit[0] and 0.3 - hit[3] > 0.05, frame


def test_a_skirts_front_lies_on_a_lifted_thigh_and_does_not_stand_off_it():
    worn, lifts = Dressed("grandma", "walk"), []
    for frame in worn.frames:
        bpy.context.scene.frame_set(frame)
        bones = [worn.armature.pose.bones[name] for name in ("leg.L", "drape.front.L")]
        turns = (
            bone.matrix.to_3x3() @ bone.bone.matrix_local.to_3x3().inverted() for bone in bones
        )
        lifts.append([np.degrees((turn @ Vector((0, 0, 1))).angle((0, 0, 1))) for turn in turns])
    thigh, cloth = max(lifts)
    assert thigh > 30 and cloth < thigh - 10


@pytest.mark.parametrize("move", ["run", "sit_down", "bow", "look_around", "laugh"])
@pytest.mark.parametrize("hair", ["long", "long_curly", "braid", "ponytail"])
def test_the_ends_of_long_hair_stay_out_of_the_trunk(hair, move):
    worn = Dressed("woman", move, hair=hair)
    rest = worn.piece.mesh.points
    ends = (worn.on("drape.mane", "drape.tail") > 0.95) & (rest[:, 1] > 0.17)
    trunk = worn.on("hips", "torso") > 0.99
    assert ends.sum() > 20
    for frame in worn.frames[::2]:
        points = worn.at(frame)
        assert not worn.tree(points, ends).overlap(worn.tree(points, trunk)), frame


def test_tied_hair_streams_behind_a_runner_and_loops_with_her():
    worn = Dressed("woman", "run", hair="ponytail")
    turns = []
    for frame in worn.frames:
        bpy.context.scene.frame_set(frame)
        turns.append(worn.armature.pose.bones["drape.tail"].rotation_quaternion.angle)
    assert np.ptp(turns) > 0.1 and np.mean(turns) > 0.1
    assert turns[0] == pytest.approx(turns[-1], abs=1e-4)


def ink_round_the_crown(path):
    """For each column over the top of the head: where the ink starts, and how thick it is."""
    picture = pixels(path)[..., :3].astype(float)
    sky = np.linalg.norm(picture[0, 0] - np.multiply(INK, 255))
    inked = np.clip(1 - np.linalg.norm(picture - np.multiply(INK, 255), axis=-1) / sky, 0, 1)
    columns = inked[:, inked.shape[1] // 2 - 20 : inked.shape[1] // 2 + 20].T
    tops = (columns > 0.5).argmax(axis=1)
    return np.array(
        [(each[top : top + 14] > 0.6).sum() for each, top in zip(columns, tops, strict=True)]
    )


@pytest.mark.every_version
def test_the_line_has_one_weight_from_a_wide_shot_to_a_close_up(tmp_path):
    scene = bpy.context.scene
    build_character(Description("man", wears=(("hair", "bald"),)), {"skin": "white"})
    set_up_render(scene, (1080, 1080))
    scene.render.use_border, scene.render.use_crop_to_border = True, True
    scene.render.border_min_x, scene.render.border_max_x = 0.47, 0.53
    scene.world = bpy.data.worlds.new("White")
    scene.world.color = (1, 1, 1)
    if scene.world.node_tree:
        next(it for it in scene.world.node_tree.nodes if it.type == "BACKGROUND").inputs[
            0
        ].default_value = (1, 1, 1, 1)
    for frame, height in enumerate((3.5, 1.2), start=1):
        camera = add_camera(scene, Framing((0, 0, 1.6), height, height))
        scene.timeline_markers.new("Cut", frame=frame).camera = camera
    steady_ink(scene.objects)
    for frame in (1, 2):
        scene.frame_set(frame)
        scene.render.filepath = str(tmp_path / f"{frame}.png")
        bpy.ops.render.render(write_still=True)
        widths = ink_round_the_crown(scene.render.filepath)
        assert 3 <= widths.min() <= widths.max() <= 5, frame
    drivers = [
        it for obj in scene.objects if obj.animation_data for it in obj.animation_data.drivers
    ]
    assert drivers and all(each.driver.is_simple_expression for each in drivers)
