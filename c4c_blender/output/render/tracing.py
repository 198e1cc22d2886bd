"""One call to Blender's renderer, which leaves the scene's settings as they were."""

from __future__ import annotations

import ctypes
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import bpy
from bpy.types import Object, Scene, bpy_struct

from ...engine.problems import refuse
from ...scene import compat
from ..pictures import Picture, read_tga

_EGL = "libEGL.so.1"


def whole_picture(scene: Scene) -> tuple[int, int]:
    """Its width and height."""
    render = scene.render
    scale = render.resolution_percentage
    return render.resolution_x * scale // 100, render.resolution_y * scale // 100


def uses_cycles(scene: Scene) -> bool:
    return str(scene.render.engine) == "CYCLES"  # the stubs know only EEVEE


@contextmanager
def changed(owner: bpy_struct, **values: object) -> Iterator[None]:
    """Sets properties for a while. They are set, and later put back, in the order given."""
    before = {name: getattr(owner, name) for name in values}
    try:
        _assign(owner, values)
        yield
    finally:
        _assign(owner, before)


def check_renderable(scene: Scene) -> None:
    """Refuses a scene that Blender cannot render here, or that would end the process."""
    render = scene.render
    if scene.camera is None and not any(marker.camera for marker in scene.timeline_markers):
        raise refuse("no-camera", "the scene has no camera", "add one, or stage a shot first")
    if render.use_multiview:
        raise refuse("stereo", "the scene renders two views", "use Blender's Render Animation")
    on_gpu = render.compositor_device == "GPU" and compat.compositors_of(scene)
    if (not uses_cycles(scene) or on_gpu) and not can_reach_gpu():
        says = "EEVEE, Workbench and the GPU compositor need EGL, which is not installed"
        raise refuse("no-egl", says, "use Cycles and the CPU compositor, or install libegl1")


def can_reach_gpu() -> bool:
    if sys.platform != "linux" or not bpy.app.background:
        return True
    try:
        ctypes.CDLL(_EGL)
    except OSError:
        return False
    return True


def trace(
    scene: Scene,
    scratch: Path,
    without: Iterable[Object] = (),
    sequencer: bool = False,
) -> Picture:
    """The scene's current frame, with some objects left out."""
    render, file = scene.render, scratch / "traced.tga"
    targa = compat.output_format("TARGA_RAW", render.image_settings)
    with ExitStack() as stack:
        enter = stack.enter_context
        enter(changed(render.image_settings, **targa, color_mode="RGBA", color_depth="8"))
        enter(changed(render, filepath=str(file), use_sequencer=sequencer))
        for obj in without:
            enter(changed(obj, visible_camera=False))
        # The operator takes its frame from the context's scene, whichever scene it is told to use.
        enter(bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]))
        enter(_interrupts_held())
        file.unlink(missing_ok=True)
        bpy.ops.render.render(write_still=True, scene=scene.name)
    if not file.exists():
        raise OSError(f"Blender did not write frame {scene.frame_current}")
    return read_tga(file)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Cycles calls back into Python, where Blender would print a KeyboardInterrupt and go on."""
    caught: list[int] = []
    in_charge = threading.current_thread() is threading.main_thread()
    handlers = {stop: signal.getsignal(stop) for stop in (signal.SIGINT, signal.SIGTERM)}
    held = [stop for stop, handler in handlers.items() if in_charge and callable(handler)]
    for stop in held:
        signal.signal(stop, lambda number, _: caught.append(number))
    try:
        yield
    finally:
        for stop in held:
            signal.signal(stop, handlers[stop])
        if caught:
            signal.raise_signal(caught[0])


def _assign(owner: bpy_struct, values: dict[str, object]) -> None:
    for name, value in values.items():
        if getattr(owner, name) != value:  # every write makes Blender evaluate something again
            setattr(owner, name, value)
