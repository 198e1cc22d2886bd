"""Numbered PNG frames, named as Blender names them."""

from __future__ import annotations

import shutil
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from bpy.types import Scene

from ...engine.problems import Problem, refuse, warning
from ...timeline.near_strips import returning_to_frame
from ..files import check_writable, replacing
from ..pictures import is_our_png, is_png, png_bytes, png_digest
from ..progress import Progress
from .frames import Reel

_ENOUGH_TO_TELL = 1024  # bytes
_COPIED_PER_STEP, _PLANNED_PER_STEP = 50, 12


def check_folder(folder: Path, frames: Sequence[int], resume: bool) -> None:
    """Refuses a folder in which a frame would take the place of an input or of another's file."""
    foreign = []
    for file in (_file_of(folder, frame) for frame in frames):
        if file.exists() and not (resume and png_digest(file) is not None):
            start = _start_of(check_writable(file))
            if start and not (is_png(start) if resume else is_our_png(start)):
                foreign.append(file.name)
    if foreign:
        which = foreign[0] + (f" and {len(foreign) - 1} more" if foreign[1:] else "")
        says = f"the frames would replace {which}, which c4c did not write"
        fix = "choose another folder or move those files away; `--resume` keeps complete PNG files"
        raise refuse("foreign-frames", says, fix, source=str(folder))


def write_frames(
    scene: Scene, folder: Path, frames: Sequence[int], resume: bool = False
) -> Generator[Progress, None, list[Problem]]:
    """Draws only the pictures that the folder lacks. With `resume`, any complete PNG is kept."""
    there = {file: png_digest(file) for file in folder.glob("*.png") if file.stem.isdecimal()}
    reel, digests = Reel(scene), dict[int, str]()
    with returning_to_frame(scene), TemporaryDirectory(prefix="c4c-") as aside:
        for frame, digest in zip(frames, reel.digests(frames), strict=True):
            if len(digests) % _PLANNED_PER_STEP == 0:
                yield Progress(len(digests), len(frames), "Planning", warnings=tuple(reel.warnings))
            digests[frame] = digest
        sources = {key: file for file, key in there.items() if key and is_our_png(_start_of(file))}
        moved, missing = [], []
        for frame, digest in digests.items():
            found = there.get(_file_of(folder, frame))
            if found is not None and (resume or (digest and found == digest)):
                continue
            if digest in sources:
                moved.append(frame)
                # It is set aside first, because its own number may be wanted for another picture.
                shutil.copyfile(sources[digest], Path(aside, digest))
            else:
                missing.append(frame)
        kept = len(frames) - len(missing)
        for done, frame in enumerate(moved, kept - len(moved)):
            if done % _COPIED_PER_STEP == 0:
                yield Progress(done, len(frames), "Planning")
            with replacing(_file_of(folder, frame)) as partial:
                shutil.copyfile(Path(aside, digests[frame]), partial)
        yield Progress(kept, len(frames), kept=kept)
        with closing(reel.pictures(missing)) as pictures:
            for done, (frame, picture) in enumerate(zip(missing, pictures, strict=True), kept + 1):
                data = png_bytes(picture, digests[frame], scene.render.film_transparent)
                with replacing(_file_of(folder, frame)) as partial:
                    partial.write_bytes(data)
                yield Progress(done, len(frames), kept=kept)
    if all(int(file.stem) <= scene.frame_end for file in there):
        return reel.warnings
    says = f"the folder also holds frames after {scene.frame_end}, where this shot ends"
    stray = warning("stray-frames", says, "delete them if they are old", source=str(folder))
    return [*reel.warnings, stray]


def _file_of(folder: Path, frame: int) -> Path:
    return folder / f"{frame:04d}.png"


def _start_of(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(_ENOUGH_TO_TELL)
