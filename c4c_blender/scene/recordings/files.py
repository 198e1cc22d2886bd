"""The move that `FILE` or `FILE#CLIP` names."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from ...engine.body.capturing.captures import Correct, move_of
from ...engine.body.matching.map_file import from_json
from ...engine.body.matching.names import says_nothing
from ...engine.body.matching.parts import misfits
from ...engine.body.skeleton import BoneMap, Skeleton
from ...engine.files.decoding import read_limited
from ...engine.files.inputs import note_input
from ...engine.language.program import Move
from ...engine.language.recording_files import RECORDING_SUFFIXES, reference_in
from ...engine.limits import MAX_RECORDING_BYTES
from ...engine.problems import InputError, Problem, refuse
from ...engine.suggest import listed
from .bvh import read_bvh
from .choosing import chosen, labels_of, short_name
from .gltf_trimming import clip_names
from .importing import clips_in, tree_of
from .playing import capture_of

_GLTF = (".glb", ".gltf", ".vrm")


def read_recording_file(reference: str) -> Move:
    """A file is read again only if it has changed."""
    found = reference_in(reference)
    if found is None:
        fix = f"give a {listed(RECORDING_SUFFIXES)} file"
        raise refuse("wrong-kind", "this is not a recording", fix, source=reference)
    path = Path(found.path).absolute()
    try:
        stamps = _stamp(path), _stamp(_map_of(path)) if _map_of(path).is_file() else None
        move = _read(path, found.clip.strip(), stamps)
    except InputError as error:
        raise InputError(_worded(it, found.path) for it in error.problems) from None
    warnings = tuple(_worded(it, found.path) for it in move.warnings)
    return replace(move, source=reference, warnings=warnings)


def clips_of_file(file: str) -> list[str]:
    """What may follow the `#`."""
    path = Path(file).absolute()
    try:
        return _labels(path, _stamp(path))
    except InputError as error:
        raise error.within(file) from None


@lru_cache(maxsize=8)
def _labels(path: Path, _stamp: object) -> list[str]:
    if path.suffix.lower() == ".bvh":
        return [path.stem]
    if path.suffix.lower() in _GLTF and len((tree := tree_of(path)[0]).get("skins", ())) == 1:
        return clip_names(tree)
    with clips_in(path, lambda names: names) as clips:
        return labels_of(clips)


def _stamp(path: Path) -> tuple[int, int]:
    try:
        status = path.stat()
        path.open("rb").close()
    except (OSError, ValueError):
        try:
            read_limited(path, 0)  # which says what is wrong with the file
        except InputError as error:
            raise InputError(replace(it, source="") for it in error.problems) from None
        raise
    if status.st_size > MAX_RECORDING_BYTES:
        says = f"the file is larger than the limit of {MAX_RECORDING_BYTES / 1e6:g} MB"
        raise refuse("too-large", says, "export the one clip, with no textures")
    note_input(path)
    return status.st_mtime_ns, status.st_size


@lru_cache(maxsize=64)
def _read(path: Path, wanted: str, _stamps: object) -> Move:
    stem = path.stem.encode(errors="replace").decode()  # a file's name may not be UTF-8
    correct: Correct | None = partial(_corrected, path) if _map_of(path).is_file() else None
    if path.suffix.lower() == ".bvh":
        chosen([stem], wanted, path.name)
        return move_of(read_bvh(path), stem, "", correct)

    def needed(names: Sequence[str]) -> Sequence[str]:
        """`Armature|Clip` may name an armature that only the import shows."""
        is_plain = names and (wanted in names or "|" not in wanted)
        return [names[chosen(names, wanted, path.name)]] if is_plain else names

    with clips_in(path, needed) as clips:
        labels = labels_of(clips)
        clip = clips[chosen(labels, wanted, path.name)]
        name, capture = (
            short_name(clip.name),
            capture_of(clip.armature, clip.actions, clip.fps, correct),
        )
    if says_nothing(name):
        name = f"{stem} {name}" if len(labels) > 1 else stem
    return move_of(capture, name, "", correct)


def _map_of(path: Path) -> Path:
    return path.with_suffix(".map.json")


def _corrected(path: Path, skeleton: Skeleton, found: Callable[[], BoneMap]) -> BoneMap:
    file = _map_of(path)
    bone_map = from_json(read_limited(file), found, str(file))
    if problems := list(misfits(bone_map, dict.fromkeys(it.name for it in skeleton.bones))):
        raise InputError(problems).within(str(file))
    return bone_map


def _worded(problem: Problem, file: str) -> Problem:
    fix = problem.fix
    if fix.endswith("a bone map"):
        fix += f" called `{_map_of(Path(file)).name}`, beside it"
    return replace(problem, fix=fix, source=problem.source or file)
