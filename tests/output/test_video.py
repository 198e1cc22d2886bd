import wave
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image, ImageSequence
from shots import cue, decoded, frames_in, share_wrong, staged

from c4c_blender.api.rendering import render_shot
from c4c_blender.scene import compat
from c4c_blender.scene.timing import set_rate


@pytest.mark.every_version
def test_an_mp4_holds_each_frame_in_order_at_any_size(blender, tmp_path):
    scene, _ = staged(cue("sit_down"), size=(161, 91))
    scene.frame_start, scene.frame_end = 8, 14
    set_rate(scene, Fraction(30000, 1001))
    warnings = render_shot(scene, tmp_path / "a #1 {x} é.mp4")
    render_shot(scene, f"{tmp_path}/frames/")
    played, fps = decoded(tmp_path / "a #1 {x} é.mp4", tmp_path / "played")
    wanted = list(frames_in(tmp_path / "frames").values())
    errors = np.array([[np.abs(a[:91, :161] - b).mean() for b in wanted] for a in played])
    assert errors.argmin(axis=1).tolist() == list(range(7))
    assert errors.diagonal().max() < 4
    assert fps == pytest.approx(29.97, abs=0.005)
    assert played[0].shape[:2] == (92, 162)
    assert [problem.code for problem in warnings] == ["licence", "odd-size"]


@pytest.mark.every_version
def test_sound_is_in_step_with_the_frames(blender, tmp_path):
    scene, _ = staged(cue("flinch", seconds=1), size=(32, 32))
    with wave.open(str(tmp_path / "beep.wav"), "wb") as beep:
        beep.setparams((1, 2, 48000, 0, "NONE", ""))
        beep.writeframes((20000 * np.sin(np.arange(9600) * 0.06)).astype("<i2").tobytes())
    if not blender.app.build_options.audaspace:
        pytest.skip("this build of Blender has no sound")
    import aud

    strips = compat.strips_of(scene.sequence_editor_create())
    strips.new_sound("Beep", str(tmp_path / "beep.wav"), 1, 17).sound.pack()
    (tmp_path / "beep.wav").unlink()
    render_shot(scene, tmp_path / "a.mp4", frames=(5, 25))
    sound = aud.Sound(str(tmp_path / "a.mp4"))
    loud = np.flatnonzero(np.abs(sound.data()[:, 0]) > 0.1) / sound.specs[0]
    assert loud[0] == pytest.approx((17 - 5) / 24, abs=1 / 24)
    assert loud[-1] - loud[0] == pytest.approx(0.2, abs=0.02)
    assert (len(blender.data.scenes), len(blender.data.sounds)) == (1, 1)


def _gif_frames(path):
    with Image.open(path) as gif:
        assert gif.info["loop"] == 0
        frames = ImageSequence.Iterator(gif)
        return [(np.asarray(f.convert("RGBA")).astype(int), f.info["duration"]) for f in frames]


@pytest.mark.parametrize("place", ["beach", "transparent"])
def test_a_gif_matches_the_frames(blender, tmp_path, place):
    scene, _ = staged(cue("flinch"), place=place)
    scene.frame_end = 6
    render_shot(scene, tmp_path / "a.gif")
    render_shot(scene, f"{tmp_path}/frames/")
    played = _gif_frames(tmp_path / "a.gif")
    assert sum(duration for _, duration in played) == 250
    for (ours, _), wanted in zip(played, frames_in(tmp_path / "frames").values(), strict=True):
        drawn = wanted[..., 3] >= 128
        assert np.array_equal(ours[..., 3] == 255, drawn)
        assert share_wrong(ours[drawn][:, :3], wanted[drawn][:, :3], levels=24) < 0.005


def test_a_fast_gif_keeps_its_length_with_delays_that_browsers_honour(blender, tmp_path):
    blender.context.scene.render.fps = 60
    scene, _ = staged(cue("flinch"), size=(32, 32))
    scene.frame_end = 12
    render_shot(scene, tmp_path / "a.gif")
    durations = [duration for _, duration in _gif_frames(tmp_path / "a.gif")]
    assert sum(durations) == 200
    assert min(durations) >= 20
