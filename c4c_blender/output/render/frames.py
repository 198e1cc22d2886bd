"""A scene's pictures, one after another, tracing as little as gives Blender's own result."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ...scene.measure import keeping_frame
from ..pictures import Picture
from .digest import scene_stamp
from .patches import go_to_frame, trace_piece
from .pieces import FramePiece, key_of, plan_frame
from .second_tracer import Job, Partner, can_share, partner_for
from .shortcuts import shows_strips, survey
from .tracing import trace

_PLANNED_PER_STEP = 12
_NAP = 0.005  # seconds


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    doing: str = "Rendering"


class Reel:
    """Plans every frame first, so that a piece is kept, on disk, only until its last use."""

    def __init__(self, scene: Any, scratch: Path, stack: ExitStack) -> None:
        self._scene, self._scratch, self._stack = scene, scratch, stack
        self._found = survey(scene)
        self._plans: dict[int, tuple[FramePiece, ...]] = {}
        self._uses: Counter[str] = Counter()
        self._stamp = ""
        self._waiting: dict[str, Job] = {}  # pieces that nobody has begun, in order
        self._partner: Partner | None = None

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

    def share_out(self) -> None:
        """Starts a partner, where enough is left to trace for its start-up to pay."""
        firsts: dict[str, Job] = {}
        for frame, pieces in self._plans.items():
            for piece in pieces:
                if not piece.without:
                    firsts.setdefault(piece.key, Job(piece.key, frame, piece.box))
        if self._found is not None and can_share(self._scene, len(firsts)):
            self._waiting = firsts
            self._partner = self._stack.enter_context(partner_for(self._scene, self._scratch))

    def _pixels(self, piece: FramePiece, frame: int) -> Picture:
        file = self._file_of(piece)
        self._waiting.pop(piece.key, None)
        if self._partner is not None:
            self._work_beside(self._partner, piece.key)
        if file.exists():
            return np.asarray(np.load(file))
        if self._found is None:
            go_to_frame(self._scene, frame)
            return trace(self._scene, self._scratch, sequencer=shows_strips(self._scene))
        pixels = trace_piece(self._scene, self._scratch, frame, piece.box, piece.without)
        if self._uses[piece.key] > 1:
            np.save(file, pixels)
        return pixels

    def _work_beside(self, partner: Partner, key: str) -> None:
        """Keeps the partner busy. If it has this piece, traces the next one in the meantime."""
        spare_turns = 1
        while True:
            while self._waiting and partner.has_room():
                partner.give(self._next_job())
            if not partner.is_tracing(key):
                return
            if self._waiting and spare_turns:
                spare_turns -= 1
                job = self._next_job()
                pixels = trace_piece(self._scene, self._scratch, job.frame, job.box)
                np.save(self._scratch / f"{job.key}.npy", pixels)
            else:
                time.sleep(_NAP)

    def _next_job(self) -> Job:
        return self._waiting.pop(next(iter(self._waiting)))

    def _file_of(self, piece: FramePiece) -> Path:
        return self._scratch / f"{piece.key}.npy"


@contextmanager
def open_reel(scene: Any) -> Iterator[Reel]:
    with TemporaryDirectory(prefix="c4c-") as scratch, keeping_frame(scene), ExitStack() as stack:
        yield Reel(scene, Path(scratch), stack)


def each_picture(
    scene: Any, frames: Sequence[int], take: Callable[[Picture], object]
) -> Generator[Progress, None, None]:
    """Hands the picture of each frame to `take`, one for each step."""
    with open_reel(scene) as reel:
        yield from reel.plan(frames)
        reel.share_out()
        for done, frame in enumerate(frames):
            yield Progress(done, len(frames))
            take(reel.picture(frame))
        yield Progress(len(frames), len(frames))


def frame_rate(scene: Any) -> float:
    return float(scene.render.fps / scene.render.fps_base)
