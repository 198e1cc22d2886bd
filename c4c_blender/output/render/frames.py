"""A scene's pictures, one after another, tracing as little as gives Blender's own result."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from bpy.types import Scene

from ...scene.measure import keeping_frame
from ..pictures import Picture
from ..progress import Progress
from .digest import Digester
from .patches import go_to_frame, trace_piece
from .pieces import FramePiece, pieces_of
from .second_tracer import SecondTracer, TraceOrder, can_share, start_second_tracer
from .shortcuts import find_shortcuts, shows_strips
from .tracing import changed, trace
from .views import view_at

_SPLIT_PER_STEP = 12
_NAP = 0.005  # seconds


class Reel:
    """Splits every frame first, so that a piece is kept, on disk, only until its last use."""

    def __init__(self, scene: Scene, scratch: Path, stack: ExitStack) -> None:
        self._scene, self._scratch, self._stack = scene, scratch, stack
        self._shortcuts = find_shortcuts(scene)
        self._pieces: dict[int, tuple[FramePiece, ...]] = {}
        self._uses: Counter[str] = Counter()
        self._waiting: dict[str, TraceOrder] = {}  # pieces that nobody has begun, in order
        self._second: SecondTracer | None = None

    def look_through(
        self, frames: Sequence[int], digest: bool = False
    ) -> Generator[Progress, None, dict[int, str]]:
        """Splits each frame into pieces. Gives their digests: empty where unsure or unwanted."""
        scene, shortcuts, digests = self._scene, self._shortcuts, {}
        digester = Digester(scene, shortcuts) if shortcuts and digest else None
        for done, frame in enumerate(frames):
            if done % _SPLIT_PER_STEP == 0:
                yield Progress(done, len(frames), "Planning")
            view = view_at(scene, shortcuts, frame) if shortcuts else None
            digests[frame] = digester.digest(view) if digester and view else ""
            self._pieces[frame] = pieces_of(shortcuts, view, frame)
            self._uses.update(piece.key for piece in self._pieces[frame])
        return digests

    def picture(self, frame: int) -> Picture:
        whole, *patches = self._pieces[frame]
        picture = self._pixels(whole, frame)
        for patch in patches:
            assert patch.box is not None
            patch.box.of(picture)[:] = self._pixels(patch, frame)
        self.skip(frame)
        return picture

    def skip(self, frame: int) -> None:
        """Forgets a frame, and the pieces that no later frame needs."""
        for piece in self._pieces.pop(frame):
            self._uses[piece.key] -= 1
            if not self._uses[piece.key]:
                del self._uses[piece.key]
                self._file_of(piece).unlink(missing_ok=True)

    def share_out(self) -> None:
        """Starts a second tracer, where enough is left to trace for its start-up to pay."""
        firsts: dict[str, TraceOrder] = {}
        for frame, pieces in self._pieces.items():
            for piece in pieces:
                if not piece.without:
                    firsts.setdefault(piece.key, TraceOrder(piece.key, frame, piece.box))
        if self._shortcuts is not None and can_share(self._scene, len(firsts)):
            self._waiting = firsts
            self._second = self._stack.enter_context(
                start_second_tracer(self._scene, self._scratch)
            )

    def _pixels(self, piece: FramePiece, frame: int) -> Picture:
        file = self._file_of(piece)
        self._waiting.pop(piece.key, None)
        if self._second is not None:
            self._work_beside(self._second, piece.key)
        if file.exists():
            return np.asarray(np.load(file))
        if self._shortcuts is None:
            go_to_frame(self._scene, frame)
            return trace(self._scene, self._scratch, sequencer=shows_strips(self._scene))
        pixels = trace_piece(self._scene, self._scratch, frame, piece.box, piece.without)
        if self._uses[piece.key] > 1:
            np.save(file, pixels)
        return pixels

    def _work_beside(self, second: SecondTracer, key: str) -> None:
        """Keeps the second tracer busy. If it has this piece, traces the next one meanwhile."""
        spare_turns = 1
        while True:
            while self._waiting and second.has_room():
                second.give(self._next_order())
            if not second.is_tracing(key):
                return
            if self._waiting and spare_turns:
                spare_turns -= 1
                order = self._next_order()
                pixels = trace_piece(self._scene, self._scratch, order.frame, order.box)
                np.save(self._scratch / f"{order.key}.npy", pixels)
            else:
                time.sleep(_NAP)

    def _next_order(self) -> TraceOrder:
        return self._waiting.pop(next(iter(self._waiting)))

    def _file_of(self, piece: FramePiece) -> Path:
        return self._scratch / f"{piece.key}.npy"


@contextmanager
def open_reel(scene: Scene) -> Iterator[Reel]:
    # What Cycles kept from an earlier render misses some edits, such as a repainted texture file.
    with changed(scene.render, use_persistent_data=False):
        pass
    with TemporaryDirectory(prefix="c4c-") as scratch, keeping_frame(scene), ExitStack() as stack:
        yield Reel(scene, Path(scratch), stack)


def each_picture(
    scene: Scene, frames: Sequence[int], take: Callable[[Picture], object]
) -> Generator[Progress, None, None]:
    """Hands the picture of each frame to `take`, one for each step."""
    with open_reel(scene) as reel:
        yield from reel.look_through(frames)
        reel.share_out()
        for done, frame in enumerate(frames):
            yield Progress(done, len(frames))
            take(reel.picture(frame))
        yield Progress(len(frames), len(frames))
