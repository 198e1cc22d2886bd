"""Runs in a second Blender process, and draws what it is sent on standard input.

Where there is no GL, asking for it ends the process, so the user's own must not be the one to ask.
In the background only a render engine gets a context, so the work is all inside one `render`.
A message is a line of JSON, then the bytes of the arrays that it lists.
"""

from __future__ import annotations

import json
import mmap
import os
import sys
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import bpy
import gpu
import numpy as np
from gpu.types import GPUBatch, GPUShader, GPUTexture, GPUUniformBuf
from gpu_extras.batch import batch_for_shader
from numpy.typing import NDArray

_new: Any = gpu.types  # the stubs lack its constructors
_TYPES = ("FLOAT", "VEC2", "VEC3", "VEC4")
_COVER = "void main() { gl_Position = vec4(place, 0.0, 1.0); }"
_COPY = "void main() { result = texelFetch(picture, ivec2(gl_FragCoord.xy), 0); }"
Target = Any  # the stubs do not have a frame buffer's `bind` as a context
Message = dict[str, Any]
Arrays = list[NDArray[Any]]


@dataclass
class _Patch:
    batch: GPUBatch
    constants: GPUUniformBuf
    textures: list[GPUTexture]


class _BrightTarget:
    """A tint can brighten, and GL multiplies by more than one only in a picture of floats."""

    def __init__(self, size: tuple[int, int], depth: GPUTexture) -> None:
        self._colour = _new.GPUTexture(size, format="RGBA16F")
        self.target = _new.GPUFrameBuffer(depth_slot=depth, color_slots=self._colour)
        info = _new.GPUShaderCreateInfo()
        info.vertex_in(0, "VEC2", "place")
        info.sampler(0, "FLOAT_2D", "picture")
        info.fragment_out(0, "VEC4", "result")
        info.vertex_source(_COVER)
        info.fragment_source(_COPY)
        self._shader = cast(Any, gpu.shader).create_from_info(info)
        self._batch = batch_for_shader(
            self._shader, "TRIS", {"place": ((-1, -1), (3, -1), (-1, 3))}
        )

    def copy_to(self, target: Target) -> None:
        with target.bind():
            gpu.state.depth_test_set("NONE")
            gpu.state.face_culling_set("NONE")
            gpu.state.blend_set("NONE")
            self._shader.bind()
            self._shader.uniform_sampler("picture", self._colour)
            self._batch.draw(self._shader)


class _Canvas:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._shaders: dict[str, GPUShader] = {}
        self._patches: dict[str, _Patch] = {}
        self._textures: dict[str, GPUTexture] = {}

    def add_shader(self, message: Message, _: Arrays) -> None:
        info = _new.GPUShaderCreateInfo()
        info.typedef_source(message["types"])
        info.uniform_buf(0, "Placing", "placing")
        info.uniform_buf(1, "Constants", "constants")
        for slot, (name, width) in enumerate(message["attributes"]):
            info.vertex_in(slot, _TYPES[width - 1], name)
        between = _new.GPUStageInterfaceInfo("between")
        for name, width in message["varyings"]:
            between.smooth(_TYPES[width - 1], name)
        if message["varyings"]:
            info.vertex_out(between)
        for slot in range(message["textures"]):
            info.sampler(slot, "FLOAT_2D", f"picture{slot}")
        info.fragment_out(0, "VEC4", "result")
        info.vertex_source(message["vertex"])
        info.fragment_source(message["fragment"])
        self._shaders[message["key"]] = cast(Any, gpu.shader).create_from_info(info)

    def add_texture(self, message: Message, arrays: Arrays) -> None:
        (pixels,) = arrays
        in_bytes = pixels.dtype == np.uint8
        values = pixels.astype(np.float32).ravel() / np.float32(255 if in_bytes else 1)
        self._textures[message["key"]] = _new.GPUTexture(
            pixels.shape[1::-1],
            format="RGBA8" if in_bytes else "RGBA16F",
            data=_new.Buffer("FLOAT", len(values), values),
        )

    def add_patch(self, message: Message, arrays: Arrays) -> None:
        triangles, constants, *columns = arrays
        layout = _new.GPUVertFormat()
        for name, column in zip(message["attributes"], columns, strict=True):
            layout.attr_add(id=name, comp_type="F32", len=column.shape[1], fetch_mode="FLOAT")
        vertices = _new.GPUVertBuf(layout, len(columns[0]))
        for name, column in zip(message["attributes"], columns, strict=True):
            vertices.attr_fill(name, column)
        indices = _new.GPUIndexBuf(type="TRIS", seq=triangles)
        self._patches[message["key"]] = _Patch(
            _new.GPUBatch(type="TRIS", buf=vertices, elem=indices),
            _new.GPUUniformBuf(constants.tobytes()),
            [self._textures[key] for key in message["textures"]],
        )

    def forget(self, message: Message, _: Arrays) -> None:
        for key in message["keys"]:
            self._patches.pop(key, None)
            self._textures.pop(key, None)

    def resize(self, message: Message, _: Arrays) -> None:
        self._size = width, height = tuple(message["size"])
        # sRGB, so that light is blended linearly, as a renderer blends it.
        self._colour = _new.GPUTexture(self._size, format="SRGB8_A8")
        self._depth = _new.GPUTexture(self._size, format="DEPTH_COMPONENT32F")
        self._target = _new.GPUFrameBuffer(depth_slot=self._depth, color_slots=self._colour)
        with (self._folder / message["file"]).open("r+b") as file:
            shared = mmap.mmap(file.fileno(), 0)
        self._slots = np.frombuffer(shared, np.uint8).reshape(-1, width * height * 4)
        self._pixels = _new.Buffer("UBYTE", width * height * 4)
        self._bright: _BrightTarget | None = None

    def draw(self, message: Message, arrays: Arrays) -> None:
        if any(blend == "MULTIPLY" for *_, blend in message["draws"]):
            self._bright = self._bright or _BrightTarget(self._size, self._depth)
            self._paint(self._bright.target, message, arrays)
            self._bright.copy_to(self._target)
        else:
            self._paint(self._target, message, arrays)
        with self._target.bind():
            self._target.read_color(0, 0, *self._size, 4, 0, "UBYTE", data=self._pixels)
        self._slots[message["slot"]] = np.frombuffer(self._pixels, np.uint8)
        os.write(1, b"\nc4c done\n")

    def _paint(self, target: Target, message: Message, arrays: Arrays) -> None:
        placings, state = [_new.GPUUniformBuf(each.tobytes()) for each in arrays], gpu.state
        with target.bind():
            state.depth_mask_set(True)
            target.clear(color=message["background"], depth=1.0)
            state.depth_test_set("LESS")
            for patch_key, shader_key, placing, culled, blend in message["draws"]:
                patch, shader = self._patches[patch_key], self._shaders[shader_key]
                state.face_culling_set(culled)
                state.blend_set(blend)
                state.depth_mask_set(blend == "NONE")
                shader.bind()
                shader.uniform_block("placing", placings[placing])
                shader.uniform_block("constants", patch.constants)
                for slot, texture in enumerate(patch.textures):
                    shader.uniform_sampler(f"picture{slot}", texture)
                patch.batch.draw(shader)


def _serve(canvas: _Canvas) -> None:
    source = sys.stdin.buffer
    for line in source:
        message = json.loads(line)
        arrays = [
            np.frombuffer(source.read(size), kind).reshape(shape)
            for kind, shape, size in message["arrays"]
        ]
        getattr(canvas, message["do"])(message, arrays)


class _Engine(bpy.types.RenderEngine):
    bl_idname = bl_label = "C4C_PAINTER"
    bl_use_gpu_context = True

    def render(self, depsgraph: bpy.types.Depsgraph) -> None:  # type: ignore[override]
        try:
            _serve(_Canvas(Path(sys.argv[-1])))
        except Exception:  # noqa: BLE001 - Blender would print it and carry on
            traceback.print_exc()
            sys.stderr.flush()
        os._exit(0)


if __name__ == "__main__":
    bpy.utils.register_class(_Engine)
    _render: Any = bpy.data.scenes[0].render  # the stubs know only Blender's engines
    _render.engine, _render.resolution_x, _render.resolution_y = _Engine.bl_idname, 4, 4
    bpy.ops.render.render()
    os._exit(1)
