"""An entrance shows its actor at once, in Blender's own picture, and never pops."""

import numpy as np
import pytest

from c4c_blender.api.cartoons import CartoonSettings, import_cartoon
from c4c_blender.api.performers import cast_of
from c4c_blender.scene.timing import working_in
from c4c_blender.timeline.outlines import outline_of


@pytest.mark.parametrize(
    ("setting", "body", "direction"),
    [
        ("Place: meadow", "person", "tiptoes in from the left"),
        ("Place: kitchen", "baby", "crawls in from the right"),
        ("Place: street\nFormat: vertical", "horse", "walks in"),
        ("Place: room\nFormat: square", "grandma", "sneaks in from the left"),
    ],
)
@pytest.mark.parametrize("first", ["", "Bo: Is anybody there? It is very quiet in here tonight.\n"])
def test_it_is_in_the_picture_within_a_second(blender, tmp_path, setting, body, direction, first):
    (tmp_path / "s.txt").write_text(f"{setting}\n{first}[Ada ({body}) {direction}]\nAda: Hello.")
    scene = import_cartoon(tmp_path / "s.txt", CartoonSettings()).scene
    with working_in(scene):
        ada = cast_of(scene)["ada"]
        start = int(np.ceil(1 + 24 * ada.role.stays[0].start))
        boxes = outline_of(scene, ada.armature, ada.rig, np.array([start, start + 24])).body
        shown = []
        for frame, (low, high) in zip((start, start + 24), boxes[:, :, 0], strict=True):
            scene.frame_set(frame)
            camera, render = scene.camera, scene.render
            across = min(render.resolution_x / render.resolution_y, 1) * camera.data.ortho_scale
            left, right = camera.matrix_world.translation.x + np.array([-across, across]) / 2
            shown.append(min(high, right) - max(low, left))
    assert shown[0] < 0.02 and shown[1] > 0.2
