"""The .srt file that goes beside a render."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from bpy.types import Scene

from ..engine.problems import Problem
from ..engine.staging.srt import srt_between
from ..output.files import NotReplacedError
from ..output.side_files import remove_side_file, write_side_file
from ..output.targets import Target
from ..scene.stage.captions import srt_of
from ..scene.timing import scene_rate


def write_subtitles(scene: Scene, target: Target, frames: range) -> list[Problem]:
    """A video's are timed from its own first frame. A sheet and a chunk of frames have none."""
    whole = range(scene.frame_start, scene.frame_end + 1, scene.frame_step)
    if target.kind == ".png" or (target.kind == "folder" and frames != whole):
        return []
    in_folder = target.kind == "folder"
    path = target.path / "captions.srt" if in_folder else target.path.with_suffix(".srt")
    edges = frames[0], frames[-1] + frames.step
    first, last = (float((frame - 1) / scene_rate(scene)) for frame in edges)
    if text := srt_between(srt_of(scene), first, last):
        return write_side_file(path, text)
    is_the_mp4s = target.kind == ".gif" and target.path.with_suffix(".mp4").exists()
    return [] if is_the_mp4s else remove_side_file(path)


@contextmanager
def subtitling_a_kept_video(scene: Scene, target: Target, frames: range) -> Iterator[None]:
    """One that had to take another name gets its subtitles under that name."""
    try:
        yield
    except NotReplacedError as error:
        if target.kind != "folder":
            write_subtitles(scene, Target(target.kind, error.kept), frames)
        raise
