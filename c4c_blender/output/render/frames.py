"""A scene's pictures, one after another: painted where that is sure to be right, or else traced."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path
from tempfile import TemporaryDirectory

from bpy.types import Scene

from ...engine.problems import Problem, warning
from ...scene.measure import evaluate_at
from ...timeline.near_strips import returning_to_frame
from ..pictures import Picture
from ..progress import Progress
from ..raster.drafting import Draughtsman
from ..raster.drawing import content_key
from ..raster.painter import AT_ONCE, borrowed_painter
from ..raster.shading import Undrawable
from ..raster.smoothing import finished
from ..raster.survey import Survey, survey_of
from ..second_blender import Stopped
from .changes import shows_strips
from .digest import traced_digests
from .draft import shown_for
from .tracing import can_reach_gpu, changed, trace, whole_picture

_TRACING_ONLY = ContextVar("tracing only", default=False)
_FEWEST_PIXELS = 50_000
_NO_GL = "install libegl1 and libgl1-mesa-dri, or a graphics driver"


@contextmanager
def by_blenders_renderer() -> Iterator[None]:
    """For a user who has asked for an engine."""
    token = _TRACING_ONLY.set(True)
    try:
        yield
    finally:
        _TRACING_ONLY.reset(token)


class Reel:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._draughtsman: Draughtsman | None = None
        self.warnings: list[Problem] = []
        if _TRACING_ONLY.get():
            return
        try:
            self._survey = survey_of(scene)
        except Undrawable as error:
            self._slow(str(error), "change that for a faster render")
            return
        if not can_reach_gpu():
            self._slow("this machine has no OpenGL", _NO_GL)
        elif not _is_mostly_edges(scene, self._survey):
            self._draughtsman = Draughtsman(scene, self._survey)

    def digests(self, frames: Sequence[int]) -> Iterator[str]:
        """Equal ones mean equal pictures, in any session. One is empty where that is unsure."""
        frames = shown_for(self._scene, frames)
        if self._draughtsman is None:
            return traced_digests(self._scene, frames)
        finish = self._survey.scale, self._survey.smooth
        return (content_key(each.key, finish) for each in self._draughtsman.drawings(frames))

    def pictures(self, frames: Sequence[int]) -> Generator[Picture, None, None]:
        """Nobody may change one, as it is given again for as long as nothing moves."""
        done, frames = 0, shown_for(self._scene, frames)
        if self._draughtsman is not None and frames:
            try:
                with closing(self._painted(self._draughtsman, frames)) as painted:
                    for picture in painted:
                        done += 1
                        yield picture
            except Stopped as error:
                self._slow(f"OpenGL did not work ({error})", _NO_GL)
        yield from self._traced(frames[done:])

    def _painted(
        self, draughtsman: Draughtsman, frames: Sequence[int]
    ) -> Generator[Picture, None, None]:
        survey, transparent = self._survey, self._scene.render.film_transparent
        holds: deque[int] = deque()  # for how many frames each drawing that waits is shown

        def oldest() -> list[Picture]:
            picture = finished(painter.take(), survey.scale, survey.smooth, transparent)
            return [picture] * holds.popleft()

        with borrowed_painter() as painter:
            before = ""
            for drawing in draughtsman.drawings(frames):
                if drawing.key == before:
                    holds[-1] += 1
                    continue
                yield from oldest() if painter.waiting == AT_ONCE else ()
                painter.give(drawing)
                holds.append(1)
                before = drawing.key
            rest = [picture for _ in range(len(holds)) for picture in oldest()]
        yield from rest

    def _traced(self, frames: Sequence[int]) -> Iterator[Picture]:
        if not frames:
            return
        scene, before = self._scene, ""
        # What Cycles kept from an earlier render misses some edits, such as a repainted texture.
        with changed(scene.render, use_persistent_data=False):
            pass
        with TemporaryDirectory(prefix="c4c-") as scratch:
            for frame, digest in zip(frames, traced_digests(scene, frames), strict=True):
                if not digest or digest != before:
                    evaluate_at(scene, frame)
                    picture = trace(scene, Path(scratch), sequencer=shows_strips(scene))
                before = digest
                yield picture

    def _slow(self, reason: str, fix: str) -> None:
        self._draughtsman = None
        says = f"Blender's own renderer is used, which is slower, as {reason}"
        self.warnings.append(warning("slow-render", says, fix))


def _is_mostly_edges(scene: Scene, survey: Survey) -> bool:
    """Then our way of smoothing them would make it another picture than Blender's."""
    return survey.smooth and survey.scale == 1 and math.prod(whole_picture(scene)) < _FEWEST_PIXELS


def each_picture(
    scene: Scene, frames: Sequence[int], take: Callable[[Picture], object]
) -> Generator[Progress, None, list[Problem]]:
    """Hands the picture of each frame to `take`, one for each step."""
    reel = Reel(scene)
    with returning_to_frame(scene), closing(reel.pictures(frames)) as pictures:
        yield Progress(0, len(frames), warnings=tuple(reel.warnings))
        for done, picture in enumerate(pictures, 1):
            take(picture)
            yield Progress(done, len(frames))
    return reel.warnings
