"""Camera moves, fades, inserts and light, as Blender evaluates and renders them."""

from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
import pytest
from output.sliding_box import assert_as_blender
from PIL import Image
from scenes import build
from shots import blenders_frames, pixels

from c4c_blender.api.cartoons import update_cartoon
from c4c_blender.api.performers import cast_of
from c4c_blender.api.rendering import render_shot
from c4c_blender.api.staging import stage
from c4c_blender.api.words import cards_in
from c4c_blender.engine.problems import InputError
from c4c_blender.engine.staging.cameras import wide_half_width
from c4c_blender.engine.staging.framing import to_picture
from c4c_blender.engine.staging.overlays import Overlays
from c4c_blender.engine.staging.subtitles import foot_of, height_of, width_of
from c4c_blender.engine.timeline import scene as entries
from c4c_blender.scene.compat import fcurves
from c4c_blender.timeline.outlines import outline_of
from c4c_blender.timeline.scene import timeline_of

pytestmark = pytest.mark.usefixtures("blender")

FIXTURES = Path(__file__).parents[1] / "fixtures" / "timelines"
MOVES = """Cast: Ann, Bo
[push in on Bo]
[pull out]
[pan left]
[the camera follows Bo]
[Bo walks right]
[camera shakes]
"""


def view(scene, frame):
    """The middle of the picture, and its longer side."""
    scene.frame_set(frame)
    return np.array(
        [*to_picture(scene.camera.matrix_world.translation), scene.camera.data.ortho_scale]
    )


def frames_of(scene, entry):
    fps = scene.render.fps
    return range(
        int(np.ceil(1 + entry.start * fps)), int(1 + (entry.start + entry.seconds) * fps) + 1
    )


def still(scene, frame, folder):
    render_shot(scene, folder / "still.png", (frame, frame))
    return pixels(folder / "still.png")


def test_moves_ease_from_the_shot_before_and_edited_ones_are_kept(tmp_path):
    scene = build(tmp_path, MOVES, fps=12).scene
    timeline = timeline_of(scene)
    cuts = {cut.move: cut for cut in timeline.all(entries.CameraCut)}
    push, pull, pan = (
        np.array([view(scene, frame) for frame in (span[0] - 1, *span)])
        for span in (frames_of(scene, cuts[name]) for name in ("push_in", "pull_out", "pan"))
    )
    assert push[-1, 2] < 0.6 * push[0, 2] and pull[-1, 2] == pytest.approx(push[0, 2], rel=0.02)
    assert pan[-1, 0] < pan[0, 0] - 1 and np.ptp(pan[:, 2]) < 1e-4
    for steps in (-np.diff(push[:, 2]), np.diff(pull[:, 2]), -np.diff(pan[:, 0])):
        assert steps.min() > -1e-4 and max(steps[0], steps[-1]) < 0.25 * steps.max()
    shake, offsets = frames_of(scene, timeline.all(entries.Shake)[0]), []
    for frame in range(int(2 + cuts["follow"].start * 12), shake[0]):
        offsets.append((view(scene, frame)[0], scene.objects["Bo"].matrix_world.translation.x))
    camera, walker = np.array(offsets).T
    assert np.ptp(camera) > 0.8 * np.ptp(walker) > 0.8 and np.ptp(camera - walker) < 0.4
    assert np.ptp([view(scene, frame)[1] for frame in shake]) > 0.05
    assert view(scene, scene.frame_end)[:2] == pytest.approx(
        view(scene, shake[0] - 1)[:2], abs=0.02
    )

    scene.frame_set(frames_of(scene, cuts["push_in"])[5])
    assert update_cartoon(scene).kept == ()
    key = fcurves(scene.objects["Push in Bo"].data.animation_data.action)[0].keyframe_points[1]
    key.co.y = 0.5
    assert update_cartoon(scene).kept == ("your changes to `Push in Bo`",) and key.co.y == 0.5


@pytest.mark.every_version
def test_our_render_is_blenders_through_moves_fades_props_and_doors(tmp_path):
    script = """Place: Kitchen
Cast: Ann, Bo
[fade in]
Ann: (holding a ball) Hi.
[Bo comes in through the door]
[Ann gives the ball to Bo]
[push in on Bo]
[dissolve]
Place: Beach
Ann: Oh.
[fade out]
"""
    scene = build(tmp_path, script, size=(480, 270), fps=2).scene
    scene.frame_step = 3
    assert len(assert_as_blender(scene, tmp_path, traced=False)) > 6


def test_a_fade_reaches_black_and_a_dissolve_mixes_two_scenes_as_they_now_are(tmp_path):
    script = "Place: Room\n[fade in]\n[Ann nods]\n[dissolve]\nPlace: Beach\n[wait 2]\n[fade out]"
    scene = build(tmp_path, script, size=(96, 54), fps=10).scene
    bpy.ops.mesh.primitive_cube_add(size=0.6, location=(1, -1, 1))
    first, dim, last = (still(scene, frame, tmp_path)[..., :3] for frame in (1, 6, scene.frame_end))
    assert first.max() == last.max() == 0
    mixing = frames_of(scene, timeline_of(scene).all(entries.Dissolve)[0])
    before, middle, after = (
        still(scene, frame, tmp_path)[..., :3]
        for frame in (mixing[0] - 1, mixing[3], mixing[-1] + 1)
    )
    assert 0.3 < dim.mean() / before.mean() < 0.7
    differs = np.abs(before - after) > 60
    share = ((middle - before) / np.where(differs, after - before, 1))[differs]
    assert differs.mean() > 0.1 and 0.2 < np.quantile(share, 0.1) < np.quantile(share, 0.9) < 0.8
    same = (before == after).all(axis=2)  # the cube, which was added after the dissolve was made
    assert same.sum() > 50 and np.median(np.abs(middle - before)[same]) <= 2


@pytest.mark.parametrize("size", [(160, 90), (90, 160)])
def test_words_and_an_insert_keep_off_faces_and_hands(tmp_path, size):
    Image.new("RGB", (30, 20), (255, 0, 255)).save(tmp_path / "chart.png")
    script = """Cast: Ann, Bo (kid)
Text: A few large words
Ann: (waves) Here is a line that is long enough to need two rows of the caption.
Picture: chart.png
Bo: (holding a cup) And here is what it looks like.
[close on Ann]
Ann: (shrugs) I would not know about that.
"""
    scene = build(tmp_path, script, size=size, fps=8).scene
    timeline, cast, aspect = timeline_of(scene), cast_of(scene), size[0] / size[1]
    cards, (insert,) = cards_in(scene, cast), timeline.all(entries.ShownPicture)
    box = Overlays(timeline, cards, aspect).box_of(insert)
    frames = np.arange(1, scene.frame_end + 1)
    outlines = [outline_of(scene, each.armature, each.rig, frames) for each in cast.values()]
    for row, time in enumerate((frames - 1) / 8):
        *middle, side = view(scene, row + 1)
        covered = [box] * bool(insert.start <= time < insert.end)
        for card in (card for card in cards if card.start <= time < card.end):
            hung = next(obj for obj in scene.objects if obj.get("text") == card.text)
            foot = foot_of(replace(card, raised=hung.location.y > 0), aspect)
            half = width_of(card, aspect) / 2
            covered.append((0.5 - half, foot, 0.5 + half, foot + height_of(card, aspect)))
        parts = np.concatenate([[each.head[row], *each.hands[row]] for each in outlines])
        seen = (to_picture(parts) - middle) / (side * np.array(size) / max(size)) + 0.5
        for low, high in np.reshape(covered, (-1, 2, 2)):
            assert not ((seen[:, 1] > low + 0.01) & (seen[:, 0] < high - 0.01)).all(axis=1).any()

    (tmp_path / "chart.png").unlink()
    assert stage(scene) == []
    picture = still(scene, frames_of(scene, insert)[-2], tmp_path)[::-1, :, :3]
    rows, columns = np.nonzero((picture == (255, 0, 255)).all(axis=2))
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(1.5, abs=0.1) and len(rows) > 1200
    assert box[0] < columns.min() / size[0] and box[1] < rows.min() / size[1]


def test_a_damaged_insert_is_refused_at_its_line(tmp_path):
    (tmp_path / "chart.png").write_bytes(b"\x89PNG\r\n\x1a\nnonsense")
    before = set(bpy.data.user_map())
    with pytest.raises(InputError, match=r"script.txt:2:.*chart.png.*damaged"):
        build(tmp_path, "Ann: Look.\nPicture: chart.png")
    assert set(bpy.data.user_map()) == before


def test_the_scripts_format_sets_the_size_and_the_wide_shot_is_as_planned(tmp_path):
    def size_after(script, **settings):
        render = build(tmp_path, script + "\n[wide]\nAnn: Hi.\nBo: Ho.", **settings).scene.render
        return render.resolution_x, render.resolution_y

    assert size_after("Format: vertical", size=None, fps=4) == (720, 1280)
    assert size_after("Format: vertical", size=(90, 160)) == size_after("Format: vertical")
    assert size_after("Format: square") == (1080, 1080)
    scene = bpy.context.scene
    (start,), tallest = timeline_of(scene).all(entries.SceneStart), 1.75
    half = wide_half_width(start.left, start.right, tallest, 1.0)
    assert view(scene, 1)[2] / 2 == pytest.approx(half, rel=0.05)


@pytest.mark.every_version
@pytest.mark.parametrize("metal", [0, 1])
def test_an_ordinary_material_renders_with_no_speckle(tmp_path, metal):
    scene = build(tmp_path, "[wide]\n[Ann nods]", fps=2).scene
    bpy.ops.mesh.primitive_cube_add(size=1.4, location=(0, -2, 1.2))
    material = bpy.data.materials.new("Red")
    if material.node_tree is None:
        material.use_nodes = True
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs[0].default_value, shader.inputs[1].default_value = (0.8, 0.1, 0.1, 1), metal
    bpy.context.object.data.materials.append(material)
    scene.frame_end = 1
    own = () if metal else blenders_frames(scene, tmp_path / "own").values()
    for picture in (*own, still(scene, 1, tmp_path)):
        face = picture[42:58, 70:90, :3].reshape(-1, 3)
        assert face.std(axis=0).max() < (8 if metal else 1)
        assert face[:, 0].mean() > max(140, 2 * face[:, 1].mean())
    assert scene.cycles.samples == 1


def test_a_stored_timeline_of_version_2_reads():
    bpy.context.scene["c4c_timeline"] = (FIXTURES / "v2-scene.json").read_text(encoding="utf-8")
    timeline = timeline_of(bpy.context.scene)
    titles = {each.title for each in timeline.entries}
    assert titles >= {"Push in ann", "Pan left", "Shake", "Fade out", "Dissolve", "chart.png"}
    assert (timeline.shape, timeline.reworded[0].text) == ("square", "Good day.")
