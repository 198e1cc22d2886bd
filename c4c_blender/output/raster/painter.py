"""The process that draws, and what it has been sent so far."""

from __future__ import annotations

import json
import mmap
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import second_blender
from ..pictures import Picture
from .drawing import Drawing, Patch, Shader, Texture

AT_ONCE = 2  # drawings that may wait, so that the painter never does
_SCRIPT = Path(__file__).with_name("painter_script.py")


class Painter:
    def __init__(self) -> None:
        with ExitStack() as stack:
            self._folder = Path(stack.enter_context(TemporaryDirectory(prefix="c4c-")))
            started = second_blender.running(str(_SCRIPT), self._folder)
            self._process = stack.enter_context(started)
            stack.callback(self._unshare)
            self.close = stack.pop_all().close
        self._shaders: set[str] = set()
        self._held: dict[str, weakref.ref[Patch | Texture]] = {}
        self._shared: mmap.mmap | None = None
        self._size, self._given, self._taken = (0, 0), 0, 0

    @property
    def waiting(self) -> int:
        return self._given - self._taken

    def give(self, drawing: Drawing) -> None:
        """All that wait must be of one size."""
        if drawing.size != self._size:
            self._resize(drawing.size)
        for stroke in drawing.strokes:
            self._send_shader(stroke.coat.shader)
            self._send_patch(stroke.patch)
        if gone := [key for key, held in self._held.items() if held() is None]:
            self._send("forget", {"keys": gone})
            self._held = {key: held for key, held in self._held.items() if held() is not None}
        draws = [
            (it.patch.key, it.coat.shader.key, it.placing, it.culled, it.coat.blend)
            for it in drawing.strokes
        ]
        fields = {"draws": draws, "background": drawing.background, "slot": self._given % AT_ONCE}
        self._send("draw", fields, drawing.placings)
        self._given += 1

    def take(self) -> Picture:
        """The oldest that waits, with its colours multiplied by their alpha."""
        second_blender.await_answer(self._process)
        assert self._shared is not None
        slots = np.frombuffer(self._shared, np.uint8).reshape(AT_ONCE, *self._size[::-1], 4)
        self._taken += 1
        return np.array(slots[(self._taken - 1) % AT_ONCE])

    def _resize(self, size: tuple[int, int]) -> None:
        self._unshare()
        file = self._folder / f"pixels {self._given}"
        file.write_bytes(bytes(AT_ONCE * size[0] * size[1] * 4))
        with file.open("rb") as opened:
            self._shared = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
        self._size = size
        self._send("resize", {"size": size, "file": file.name})

    def _unshare(self) -> None:
        self._shared = None  # Windows deletes no file that is mapped

    def _send_shader(self, shader: Shader) -> None:
        if shader.key not in self._shaders:
            self._shaders.add(shader.key)
            self._send("add_shader", {"key": shader.key, **asdict(shader)})

    def _send_patch(self, patch: Patch) -> None:
        for texture in filter(self._is_new, patch.textures):
            self._send("add_texture", {"key": texture.key}, [texture.pixels])
        if self._is_new(patch):
            textures = [each.key for each in patch.textures]
            fields = {"key": patch.key, "attributes": list(patch.columns), "textures": textures}
            arrays = [patch.triangles, patch.constants, *patch.columns.values()]
            self._send("add_patch", fields, arrays)

    def _is_new(self, thing: Patch | Texture) -> bool:
        """From now on the painter holds it, for as long as this process does."""
        new = thing.key not in self._held
        self._held[thing.key] = weakref.ref(thing)
        return new

    def _send(
        self, do: str, fields: Mapping[str, object], arrays: Sequence[NDArray[Any]] = ()
    ) -> None:
        shapes = [(each.dtype.str, each.shape, each.nbytes) for each in arrays]
        line = json.dumps({"do": do, "arrays": shapes, **fields}).encode() + b"\n"
        second_blender.send(self._process, b"".join([line, *(it.tobytes() for it in arrays)]))


_spares: list[list[Painter]] = []  # one list for each `keeping_painter` that is open


@contextmanager
def keeping_painter(start: bool = False) -> Iterator[None]:
    """Renders inside share a painter. With `start`, it gets ready while other work is done."""
    _spares.append(kept := [Painter()] if start and not any(_spares) else [])
    try:
        yield
    finally:
        _spares[:] = [each for each in _spares if each is not kept]
        for painter in kept:
            painter.close()


@contextmanager
def borrowed_painter() -> Iterator[Painter]:
    painter = next((kept.pop() for kept in _spares if kept), None) or Painter()
    with ExitStack() as stack:
        stack.callback(painter.close)
        yield painter
        if _spares and not painter.waiting:
            _spares[0].append(painter)
            stack.pop_all()
