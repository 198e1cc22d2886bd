import pytest

from c4c_blender.api.subtitles import write_subtitles
from c4c_blender.output.targets import render_target
from c4c_blender.scene.stage.captions import keep_subtitles

SRT = "1\n00:00:01,000 --> 00:00:02,000\nHello.\n\n"


@pytest.fixture
def write(blender, tmp_path):
    scene = blender.context.scene
    keep_subtitles(scene, SRT)
    return lambda name, frames=range(1, 251): write_subtitles(
        scene, render_target(f"{tmp_path}/{name}"), frames
    )


@pytest.mark.parametrize(
    ("name", "srt"), [("a.mp4", "a.srt"), ("a.gif", "a.srt"), ("a/", "a/captions.srt")]
)
def test_our_old_subtitles_go_when_the_new_video_has_no_words(blender, write, tmp_path, name, srt):
    write(name)
    assert (tmp_path / srt).read_text() == SRT
    keep_subtitles(blender.context.scene, "")
    assert write(name) == [] and not (tmp_path / srt).exists()


def test_subtitles_that_are_the_users_or_another_outputs_stay(write, tmp_path):
    before_the_words = range(1, 10)
    write("a.mp4"), write("a/"), (tmp_path / "a.mp4").touch()
    for name in ("a.gif", "a.png", "a/"):
        assert write(name, before_the_words) == []
    assert [file.read_text() for file in tmp_path.rglob("*.srt")] == [SRT, SRT]
    (tmp_path / "a.srt").write_text("mine")
    assert [each.code for each in write("a.mp4", before_the_words)] == ["side-file"]
    assert (tmp_path / "a.srt").read_text() == "mine"
