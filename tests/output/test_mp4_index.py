import struct

import numpy as np
import pytest
from shots import decoded

from c4c_blender.api.rendering import render_shot
from c4c_blender.output.video import index, mp4
from c4c_blender.output.video.colour_tags import with_colour_tags

GREEN = (0, 200, 0)  # 20 levels or more off, if it is read with the wrong matrix


def boxes(data):
    at = 0
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        yield kind
        at += size
    assert at == len(data)


@pytest.mark.every_version
def test_an_mp4_has_its_index_first_and_tags_that_are_true(blender, tmp_path, monkeypatch):
    def keeping_blenders_own(source, target):
        (tmp_path / "own.mp4").write_bytes(source.read_bytes())
        index.copy_for_streaming(source, target)

    monkeypatch.setattr(mp4, "copy_for_streaming", keeping_blenders_own)
    scene = blender.context.scene
    scene.camera = blender.data.objects.new("Camera", blender.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.world = blender.data.worlds.new("Green")
    colour = (0, ((GREEN[1] / 255 + 0.055) / 1.055) ** 2.4, 0)
    scene.world.color = colour
    for node in scene.world.node_tree.nodes if scene.world.node_tree else ():
        if node.type == "BACKGROUND":
            node.inputs[0].default_value = (*colour, 1)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    scene.render.resolution_x, scene.render.resolution_y, scene.frame_end = 64, 36, 2
    scene.view_settings.view_transform = "Standard"
    render_shot(scene, tmp_path / "a.mp4")

    data = (tmp_path / "a.mp4").read_bytes()
    assert [kind for kind in boxes(data) if kind != b"free"] == [b"ftyp", b"moov", b"mdat"]
    assert data.count(b"colrnclx") == 1
    matrix = 6 if blender.app.version < (4, 4) else 1
    assert struct.unpack_from(">3HB", data, data.index(b"colrnclx") + 8) == (1, 1, matrix, 0)
    played, _ = decoded(tmp_path / "a.mp4", tmp_path / "played")
    assert len(played) == 2 and np.abs(played[-1][..., :3] - GREEN).max() <= 5

    own = (tmp_path / "own.mp4").read_bytes()
    for size in (0, 30, own.rindex(b"moov") - 4, len(own) - 1):
        (tmp_path / "cut.mp4").write_bytes(own[:size])
        with pytest.raises(OSError, match="space"):
            index.copy_for_streaming(tmp_path / "cut.mp4", tmp_path / "b.mp4")


def test_the_streams_header_gains_its_tags_once():
    """From Blender 4.2; and the same after FFmpeg's `h264_metadata` filter set 1, 1 and 6."""
    untagged = bytes.fromhex(
        "0164000bffe100176764000bacb20204d808800000030080000018078a152401000668ebc1b2c8b0fdf8f800"
    )
    tagged = bytes.fromhex(
        "0164000bffe1001c6764000bacb20204d80b5010106400000300"
        "0400000300c03c50a92001000668ebc1b2c8b0fdf8f800"
    )
    assert with_colour_tags(untagged) == with_colour_tags(tagged) == tagged


def test_offsets_widen_where_the_index_pushes_them_past_four_gigabytes():
    table = index._Box(b"stco", struct.pack(">4I", 0, 2, 48, 2**32 - 10))
    whole = index._Box(b"moov", b"", [table])
    index._make_way(whole)
    length = len(whole.to_bytes())
    assert table.kind == b"co64"
    assert struct.unpack(">2I2Q", table.data) == (0, 2, 48 + length, 2**32 - 10 + length)
