"""A cartoon's cameras, judged on every frame that Blender plays, though they saw only some."""

from dataclasses import replace

import numpy as np
import pytest
from cartoons import EXAMPLES, made_up_script

from c4c_blender.api.cartoons import CartoonSettings, import_cartoon
from c4c_blender.api.performers import cast_of
from c4c_blender.api.staging import stage
from c4c_blender.api.words import cards_in
from c4c_blender.engine.staging.framing import to_picture
from c4c_blender.engine.staging.subtitles import band, foot_of
from c4c_blender.engine.timeline.scene import DoorOpen
from c4c_blender.scene.compat import fcurves
from c4c_blender.scene.timing import working_in
from c4c_blender.timeline.outlines import outline_of
from c4c_blender.timeline.scene import timeline_of

SCRIPTS = {path.name: path.read_text(encoding="utf-8") for path in EXAMPLES}
SCRIPTS |= {f"made up {seed}": made_up_script(seed, 2 + seed % 4) for seed in (19, 22, 39, 138)}


def during(times, spans):
    return np.any([(times >= start) & (times < end) for start, end in spans] + [times < 0], axis=0)


@pytest.mark.parametrize("name", SCRIPTS)
def test_no_head_is_cropped_or_captioned_and_nobody_pops_into_view(blender, tmp_path, name):
    (tmp_path / "s.txt").write_text(SCRIPTS[name], encoding="utf-8")
    scene = import_cartoon(tmp_path / "s.txt", CartoonSettings(captions=False)).scene
    with working_in(scene):
        cast, frames = cast_of(scene), np.arange(1, scene.frame_end + 1)
        outlines = {e: outline_of(scene, e.armature, e.rig, frames) for e in cast.values()}
        for size in ((160, 90), (90, 160), (90, 90)):
            scene.render.resolution_x, scene.render.resolution_y = size
            stage(scene)
            cuts = sorted(scene.timeline_markers, key=lambda marker: marker.frame)
            ends = [*(marker.frame for marker in cuts[1:]), scene.frame_end + 1]
            assert cuts[0].frame == 1
            for cut, end in zip(cuts, ends, strict=True):
                for each in (each for each in cast.values() if outlines[each]):
                    check_shot(cut, end, each, outlines[each], cards_in(scene, cast), size)


def check_shot(cut, end, performer, outline, cards, size):
    role, times, span = performer.role, outline.times + 1e-6, ((cut.frame - 1) / 24, (end - 1) / 24)
    places = np.tile(cut.camera.location, (len(times), 1))
    for curve in fcurves(cut.camera.animation_data.action) if cut.camera.animation_data else ():
        places[:, curve.array_index] = [curve.evaluate(1 + 24 * time) for time in times]
    half = cut.camera.data.ortho_scale * np.array(size) / max(size) / 2
    low, high = to_picture(places) - half, to_picture(places) + half
    rests = np.isclose(places[:, 0], places[-1, 0], atol=1e-3)  # a following camera passes others
    heads, bodies = to_picture(outline.head), to_picture(outline.body)
    inside = (heads[:, 0] >= low).all(axis=1) & (heads[:, 1] <= high).all(axis=1)
    outside = (heads[:, 1] < low).any(axis=1) | (heads[:, 0] > high).any(axis=1)
    walks = [(each.start, each.end) for each in role.course.steps if not each.rounds]
    named = cut.name == "Wide" or performer.armature.name in cut.name
    standing = during(times, [span]) & ~during(times, walks) & (named | rests)
    assert (inside if named else inside | outside)[standing].all()
    for card in cards:
        seen = standing & inside & during(times, [(card.start, card.end)])
        top = low[:, 1] + band([card], size[0] / size[1]) * 2 * half[1]
        if cut.camera["c4c_captions_on_top"] and not card.title:
            foot = foot_of(replace(card, raised=True), size[0] / size[1])
            assert (heads[:, 1, 1] < low[:, 1] + foot * 2 * half[1])[seen].all()
        else:
            assert (heads[:, 0, 1] > top)[seen].all()
    for moment in (each for stay in role.stays for each in (stay.start, stay.end - 0.05)):
        doors = timeline_of(cut.id_data).all(DoorOpen)  # which hide whoever waits behind them
        at_a_door = any(door.start - 0.1 <= moment <= door.start + door.seconds for door in doors)
        if span[0] + 1 / 24 < moment < span[1] - 0.1 and not at_a_door:
            left, right = bodies[row := np.searchsorted(times, moment), :, 0]
            assert right < low[row, 0] or left > high[row, 0]
