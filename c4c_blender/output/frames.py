"""A scene's pictures, one after another, tracing as little as gives Blender's own result."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ..scene.measure import keeping_frame
from .pictures import Picture
from .plan import Piece, key_of, plan_frame, traced_box
from .stamp import scene_stamp
from .survey import shows_strips, survey
from .tracing import trace, whole_picture

_PLANNED_PER_STEP = 12


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    doing: str = "Rendering"


class Reel:
    """Plans every frame first, so that a piece is kept, on disk, only until its last use."""

    def __init__(self, scene: Any, scratch: Path) -> None:
        self._scene, self._scratch = scene, scratch
        self._found = survey(scene)
        self._plans: dict[int, tuple[Piece, ...]] = {}
        self._uses: Counter[str] = Counter()
        self._stamp = ""

    def plan(self, frames: Sequence[int]) -> Iterator[Progress]:
        for done, frame in enumerate(frames):
            if done % _PLANNED_PER_STEP == 0:
                yield Progress(done, len(frames), "Planning")
            self._plans[frame] = plan_frame(self._scene, self._found, frame)
            self._uses.update(piece.key for piece in self._plans[frame])

    def stamp(self, frame: int) -> str:
        """Equal stamps mean equal pictures, in any session. It is empty where that is unsure."""
        pieces = self._plans[frame]
        if self._found is None or pieces[0].key == f"frame {frame}":
            return ""
        self._stamp = self._stamp or scene_stamp(self._scene, self._found)
        parts = (self._stamp, *(piece.key for piece in pieces))
        return key_of(*(part.encode() for part in parts))

    def picture(self, frame: int) -> Picture:
        whole, *patches = self._plans[frame]
        picture = self._pixels(whole, frame)
        for patch in patches:
            assert patch.box is not None
            patch.box.of(picture)[:] = self._pixels(patch, frame)
        self.skip(frame)
        return picture

    def skip(self, frame: int) -> None:
        """Forgets a frame, and the pieces that no later frame needs."""
        for piece in self._plans.pop(frame):
            self._uses[piece.key] -= 1
            if not self._uses[piece.key]:
                del self._uses[piece.key]
                self._file_of(piece).unlink(missing_ok=True)

    def _pixels(self, piece: Piece, frame: int) -> Picture:
        file = self._file_of(piece)
        if file.exists():
            return np.asarray(np.load(file))
        pixels = self._trace(piece, frame)
        if self._uses[piece.key] > 1:
            np.save(file, pixels)
        return pixels

    def _trace(self, piece: Piece, frame: int) -> Picture:
        scene = self._scene
        if scene.frame_current != frame or scene.frame_subframe:
            scene.frame_set(frame)
        if self._found is None:
            return trace(scene, self._scratch, sequencer=shows_strips(scene))
        if piece.box is None:
            return trace(scene, self._scratch, without=piece.without)
        around = traced_box(piece.box, whole_picture(scene))
        return piece.box.of(
            trace(scene, self._scratch, around, piece.without), (around.left, around.bottom)
        )

    def _file_of(self, piece: Piece) -> Path:
        return self._scratch / f"{piece.key}.npy"


@contextmanager
def open_reel(scene: Any) -> Iterator[Reel]:
    with TemporaryDirectory(prefix="c4c-") as scratch, keeping_frame(scene):
        yield Reel(scene, Path(scratch))


def each_picture(
    scene: Any, frames: Sequence[int], take: Callable[[Picture], object]
) -> Generator[Progress, None, None]:
    """Hands the picture of each frame to `take`, one for each step."""
    with open_reel(scene) as reel:
        yield from reel.plan(frames)
        for done, frame in enumerate(frames):
            yield Progress(done, len(frames))
            take(reel.picture(frame))
        yield Progress(len(frames), len(frames))


def frame_rate(scene: Any) -> float:
    return float(scene.render.fps / scene.render.fps_base)
