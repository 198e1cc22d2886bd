"""Gives each image in an .fbx a file name of its own.

Blender's exporter names images by their paths. Those that came packed in a .glb have none, so it
stores only the first of them, under a name that no engine takes for a picture. Files of one name
in different folders would be unpacked over each other.
"""

from __future__ import annotations

import re
from pathlib import PureWindowsPath

import bpy

from .fbx_file import Record, name_of

_PATH_RECORDS = (b"Filename", b"FileName", b"RelativeFilename")
_SUFFIXES = {"JPEG": "jpg", "TARGA": "tga", "TARGA_RAW": "tga", "OPEN_EXR": "exr"}


def name_images(objects: Record) -> None:
    files: dict[str, str] = {}
    for video in (each for each in objects.children if each.name == b"Video"):
        image = bpy.data.images[name_of(video)]
        name = PureWindowsPath(_file_name(video, image, len(files)))
        if name.name.lower() in map(str.lower, files.values()):  # from another folder
            name = name.with_stem(f"{name.stem}_{len(files)}")
        files[video.values[1]] = name.name
        _set_path(video, files[video.values[1]])
        if image.packed_file is not None:
            video.children = [each for each in video.children if each.name != b"Content"]
            video.add(b"Content", "R", image.packed_file.data)
    for texture in (each for each in objects.children if each.name == b"Texture"):
        _set_path(texture, files[texture.child(b"Media").values[0]])


def _file_name(video: Record, image: bpy.types.Image, number: int) -> str:
    if image.filepath:
        return PureWindowsPath(video.child(b"Filename").values[0]).name
    suffix = _SUFFIXES.get(image.file_format, image.file_format.lower() or "png")
    stem = re.sub(r"\W", "_", image.name)
    return f"{stem}_{number}.{suffix}"


def _set_path(record: Record, file_name: str) -> None:
    for each in record.children:
        if each.name in _PATH_RECORDS:
            each.values = [file_name]
    for each in record.child(b"Properties70").children:
        if each.values[0] == "Path":
            each.values[-1] = file_name
