"""Voices arrive on a thread, which never touches Blender, while the window goes on answering."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from threading import Event as Signal
from typing import TYPE_CHECKING

import bpy
from bpy.types import Event, Timer, UILayout

from ...engine.problems import InputError
from .. import state
from ..base import CANCELLED, RUNNING, Operator
from ..lazy import outputs
from ..preferences import voice_folder
from ..typed import Context, Result

if TYPE_CHECKING:
    from ...engine.speech.voices.catalogue import Listed
    from ...engine.speech.voices.shelf import Shelf

_TICK = 0.2  # seconds


class _Stopped(Exception):
    pass


class _Wanted(Exception):
    """Ends an operator's first try. Like a refusal, it comes before anything is changed."""


@dataclass
class Download:
    key: str
    done: int = 0  # megabytes
    total: int = 0
    result: Future[Listed] = field(default_factory=Future)
    stopped: Signal = field(default_factory=Signal)

    @property
    def words(self) -> str:
        return f"{self.key}: {self.done} of {self.total} MB" if self.total else f"{self.key}…"

    def report(self, _doing: str, done: int, total: int) -> None:
        if self.stopped.is_set():
            raise _Stopped
        self.done, self.total = done, total


running: list[Download] = []


def start(shelf: Shelf, key: str) -> Download:
    download, pool = Download(key), ThreadPoolExecutor(1)
    download.result = pool.submit(replace(shelf, report=download.report).fetch, key)
    pool.shutdown(wait=False)
    running.append(download)
    return download


def stop() -> None:
    """Each thread ends at its next megabyte, and leaves no part of a file."""
    while running:
        running.pop().stopped.set()


def draw_progress(layout: UILayout) -> None:
    for each in running:
        layout.progress(factor=each.done / max(each.total, 1), text=each.words, translate=False)


def usual_shelf() -> Shelf:
    return outputs.blenders_shelf(voice_folder())


def shelf_for_widgets() -> Shelf:
    """A widget cannot wait for a download."""
    shelf = usual_shelf()
    return replace(shelf, offline=shelf.offline or "download it in the Voices panel")


class Speaking(Operator):
    """From a button, it waits for each voice that `run` needs, then runs. A script just blocks."""

    _download: Download | None = None
    _timer: Timer | None = None
    _failures: dict[str, InputError] | None = None
    _scene = ""
    _is_new = True

    @contextmanager
    def shelf(self, context: Context) -> Iterator[Shelf]:
        """While it is in use, the mouse pointer counts the lines that are spoken."""
        manager, failures = context.window_manager, self._failures or {}

        def report(_doing: str, done: int, total: int) -> None:
            manager.progress_update(round(100 * done / max(total, 1)))

        def before_download(voice: Listed) -> None:
            raise failures.get(voice.key) or _Wanted(voice.key)

        shelf = replace(usual_shelf(), report=report)
        can_wait = self.options.is_invoke and not bpy.app.background
        manager.progress_begin(0, 100)
        try:
            yield replace(shelf, before_download=before_download) if can_wait else shelf
        finally:
            manager.progress_end()

    def execute(self, context: Context) -> Result:  # type: ignore[override]
        try:
            return super().execute(context)
        except _Wanted as wanted:
            key = str(wanted)
        finally:
            state.voices.clear()  # a script's call may have downloaded one
            self._end_waiting(context)
        self._download, self._scene = start(usual_shelf(), key), context.scene.name
        self._timer = context.window_manager.event_timer_add(_TICK, window=context.window)
        if self._is_new:
            context.window_manager.modal_handler_add(self)
        self._is_new = False
        return RUNNING

    def modal(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        download = self._download
        assert download is not None
        if event.type == "ESC" or download.stopped.is_set():
            self.cancel(context)
            self.report({"WARNING"}, "The download was stopped")
            return CANCELLED
        if event.type == "TIMER" and download.result.done():
            return self._arrived(context, download)
        if event.type == "TIMER":
            state.show_status(context, f"Downloading {download.words} (Esc stops)")
        return {"PASS_THROUGH"}

    def _arrived(self, context: Context, download: Download) -> Result:
        running.remove(download)
        state.voices.clear()
        try:
            download.result.result()
        except InputError as error:  # `run` meets it in its place, and may cast another voice
            self._failures = {**(self._failures or {}), download.key: error}
        except OSError as error:
            self.cancel(context)
            self.tell_error(error)
            return CANCELLED
        if self.has_moved_on(context):
            self.cancel(context)
            self.report({"WARNING"}, f"The selection changed; choose {self.bl_label} again")
            return CANCELLED
        return self.execute(context)

    def has_moved_on(self, context: Context) -> bool:
        """Whether the user has left what the operator was started on."""
        return context.scene.name != self._scene or not self.poll(context)

    def cancel(self, context: Context) -> None:  # type: ignore[override]
        if self._download in running:
            running.remove(self._download)
            self._download.stopped.set()
        self._end_waiting(context)

    def _end_waiting(self, context: Context) -> None:
        if self._timer is not None:
            context.window_manager.event_timer_remove(self._timer)
            self._timer = None
            state.show_status(context, None)
