"""Cameras, floors, shadows and seats, measured on the meshes and pixels that Blender gives."""

import bpy  # noqa: F401  (it puts bpy_extras on the path)
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from shots import add_place, cue, pixels, share_wrong, staged

import c4c_blender
from c4c_blender.api.rendering import render_shot
from c4c_blender.api.staging import ShotSettings, set_up_shot
from c4c_blender.engine.cast.characters import character_names
from c4c_blender.engine.staging.framing import frame_bounds
from c4c_blender.engine.staging.places import place_names
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.measure import evaluate_at, local_points, skin_points, transformed
from c4c_blender.scene.rigs.skin import meshes_of
from c4c_blender.scene.stage.camera import add_camera
from c4c_blender.scene.stage.render_settings import make_transparent, set_up_render
from c4c_blender.scene.stage.shadow import add_shadow

PAINTED = [name for name in place_names() if name != "transparent"]


def on_screen(scene, points):
    """Shares of the picture from its bottom left corner, by Blender's own projection."""
    corners = np.vstack([np.zeros(3), np.eye(3)])
    seen = np.array([world_to_camera_view(scene, scene.camera, Vector(p))[:2] for p in corners])
    return seen[0] + points @ (seen[1:] - seen[0])


def points_of(obj, depsgraph):
    evaluated = obj.evaluated_get(depsgraph)
    return transformed(local_points(evaluated), evaluated.matrix_world)


def still(scene, path, frame=1):
    render_shot(scene, path, frames=(frame, frame))
    return pixels(path)


@pytest.mark.parametrize("size", [(160, 90), (90, 160), (90, 90)])
def test_a_row_stays_in_the_picture_and_apart(blender, size):
    cues = cue("sit_down", on=2), cue("flinch"), cue("groove")
    scene, performers = staged(*cues, bodies=("person", "dog", "monster"), size=size)
    reach = 0.0
    for frame in range(1, scene.frame_end + 1, 4):
        depsgraph = evaluate_at(scene, frame)
        seen = [on_screen(scene, skin_points(armature, depsgraph)) for armature, _ in performers]
        reach = max(reach, *(np.abs(each - 0.5).max() for each in seen))
        assert seen[0][:, 0].max() < seen[1][:, 0].min()
        assert seen[1][:, 0].max() < seen[2][:, 0].min()
    assert 0.3 < reach < 0.45


@pytest.mark.parametrize("place", PAINTED)
def test_a_place_fills_every_picture(blender, tmp_path, place):
    scene = blender.context.scene
    shots = {
        (64, 36): [(-30, 0, 0), (9, 0, 2)],
        (36, 64): [(-8, 0, 0), (8, 0, 2)],
        (48, 48): [(6.5, 1.5, 1.1), (7.2, 1.5, 1.8)],
    }
    framings = [frame_bounds(bounds, size[0] / size[1]) for size, bounds in shots.items()]
    add_place(scene, place, framings)
    for size, framing in zip(shots, framings, strict=True):
        set_up_render(scene, size)
        make_transparent(scene)
        scene.camera = add_camera(scene, framing)
        assert still(scene, tmp_path / "a.png")[..., 3].min() == 255


def test_a_foot_under_the_floor_is_drawn_whole(blender, tmp_path):
    scene, [(armature, baked)] = staged(cue("groove"), size=(180, 180))
    armature.location.z = -0.025 * baked.rig.height
    on_stage = still(scene, tmp_path / "a.png")
    for obj in scene.objects:
        obj.hide_render = obj not in meshes_of(armature)
    make_transparent(scene)
    alone = still(scene, tmp_path / "b.png")
    solid = alone[..., 3] == 255
    inside = np.all(
        [np.roll(solid, (y, x), (0, 1)) for x in (-1, 0, 1) for y in (-1, 0, 1)], axis=0
    )
    inside[: np.flatnonzero(solid.any(axis=1))[-1] - 8] = False
    assert inside.sum() > 40
    assert share_wrong(on_stage[inside], alone[inside], levels=30) < 0.03


@pytest.mark.every_version
def test_a_shadow_follows_darkens_and_shrinks(blender, tmp_path):
    scene, [(armature, _)] = staged(cue("groove"))
    shadow = scene.objects[f"{armature.name} shadow"]
    standing = np.ptp(points_of(shadow, evaluate_at(scene, 1))[:, 0])
    armature.location = (0.9, 0.3, 0.9)
    patch = points_of(shadow, evaluate_at(scene, 1))
    (under,) = on_screen(scene, np.array([[0.9, 0.3, 0.0]]))
    assert on_screen(scene, patch).mean(axis=0) == pytest.approx(under, abs=0.015)
    assert np.ptp(patch[:, 0]) == pytest.approx(0.75 * standing, rel=0.08)
    spot = (int((1 - under[1]) * 90), int(under[0] * 160), 1)
    shaded = still(scene, tmp_path / "a.png")[spot]
    shadow.hide_render = True
    assert still(scene, tmp_path / "b.png")[spot] - shaded > 15


def test_a_dogs_shadow_turns_with_it(blender):
    scene, [(armature, baked)] = staged(cue("groove"), bodies=("dog",))
    shadow = add_shadow(scene, armature, baked.rig)
    side_on = np.ptp(points_of(shadow, evaluate_at(scene, 1)), axis=0)
    armature.rotation_euler.z = np.pi / 2
    assert side_on[0] > 1.15 * side_on[1]
    assert np.ptp(points_of(shadow, evaluate_at(scene, 1)), axis=0)[1] == pytest.approx(side_on[0])


@pytest.mark.parametrize(("on", "kind"), [(1, "chair"), (2, "ledge")])
@pytest.mark.parametrize("body", character_names())
def test_a_seat_is_under_the_sitter(blender, body, on, kind):
    scene, [(armature, baked)] = staged(cue("sit_down", on=on), bodies=(body,))
    depsgraph = evaluate_at(scene, scene.frame_end)
    seat = scene.objects[f"{armature.name} {kind}"]
    for modifier in seat.modifiers:
        modifier.show_viewport = False
    depsgraph.update()
    hips = armature.matrix_world @ armature.pose.bones["leg.L" if baked.rig.legs else "hips"].head
    height, skin = baked.rig.height, skin_points(armature, depsgraph)
    # Only what is behind the hip joints, as heels and paws reach in under them from the front.
    behind = skin[(skin[:, 0] < hips.x) & (skin[:, 0] > hips.x - 0.1 * height)]
    rump = behind[behind[:, 2] > hips.z - (0.14 if baked.rig.legs else 1) * height]
    above = seat.matrix_world.inverted() @ Vector((hips.x - 0.04 * height, 0, hips.z))
    hit, top, _, _ = seat.ray_cast(above, (0, 0, -1))
    assert hit
    assert points_of(seat, depsgraph)[:, 2].min() == pytest.approx(0, abs=1e-5)
    assert np.abs(rump[:, 2] - top.z).min() < 0.02 * height  # it touches the seat
    over = rump[rump[:, 0] < points_of(seat, depsgraph)[:, 0].max() - 0.04 * height]
    assert over[:, 2].min() > top.z - 0.03 * height  # and does not sink in


def test_a_seat_leaves_when_the_sitter_turns_away(blender):
    scene, [(armature, _)] = staged(cue("sit_down", on=1), cue("groove"))
    hidden = []
    for frame in (1, 21, 30):
        scene.frame_set(frame)
        hidden.append(scene.objects[f"{armature.name} chair"].hide_render)
    assert hidden == [False, False, True]


def test_materials_that_need_light_get_lamps(blender, tmp_path):
    scene, armature = blender.context.scene, build_character("person")
    for mesh in meshes_of(armature):
        for hull in [each for each in mesh.modifiers if each.type == "SOLIDIFY"]:
            mesh.modifiers.remove(hull)
        mesh.data.materials.clear()
    c4c_blender.bake(armature, "groove")
    set_up_shot(scene, ShotSettings("transparent", (48, 48)))
    picture = still(scene, tmp_path / "a.png")
    assert 150 < picture[picture[..., 3] == 255, :3].mean() < 250


def test_sitting_on_the_ground_needs_no_seat(blender):
    scene, _ = staged(cue("sit_down"))
    assert not [obj for obj in scene.objects if obj.name.endswith(("chair", "ledge"))]
