"""From a script or a cartoon's JSON to an ordinary Blender scene."""

from __future__ import annotations

import os
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import bpy

from ..engine.cartoon.model import Cartoon, sounds_of
from ..engine.cartoon.planning.casting import colours_of_cast, move_problems
from ..engine.cartoon.planning.plan import Plan
from ..engine.cartoon.planning.planner import plan_cartoon
from ..engine.cartoon.reading.files import read_cartoon_file
from ..engine.cast.colours import INK, parse_colour
from ..engine.playback.clock import frame_rate, require_playable
from ..engine.problems import InputError, Problem, warning
from ..engine.speech.timing import Speech, speech_from_samples
from ..engine.staging import subtitles
from ..engine.staging.cameras import FramedShot, frame_shots
from ..engine.staging.places import find_place
from ..engine.staging.subtitles import Card
from ..engine.timeline.performance import Outline, perform_role
from ..output.pictures import png_bytes
from ..output.render.lettering import letterer
from ..scene.cast.actors import Player, add_player, key_part
from ..scene.stage import cartoon_set, sound
from ..scene.stage.captions import caption_mesh, hang_caption, keep_subtitles
from ..scene.stage.render_settings import DEFAULT_SIZE, aspect_of, set_up_render
from ..scene.stage.shadow import add_shadow
from ..scene.timing import scene_rate, set_rate
from .baking import Keys

_CAPTION_STYLE = (parse_colour("#ffffff"), INK, 0.98)
_TITLE_STYLE = (INK, parse_colour("#ffe37a"), 1.0)
_TITLE_TOP = 0.96
_SHARP_ENOUGH = 1000  # in a smaller picture, captions are drawn at twice the size
_MADE = (
    *("scenes", "collections", "objects", "meshes", "armatures", "cameras", "actions"),
    *("materials", "node_groups", "images", "sounds", "texts", "worlds", "lights"),
)


@dataclass(frozen=True)
class BuiltCartoon:
    scene: bpy.types.Scene
    warnings: tuple[Problem, ...]


def build_cartoon(
    path: str | os.PathLike[str],
    fps: Fraction | float | str = 24,
    size: tuple[int, int] = DEFAULT_SIZE,
    captions: bool = True,
    place: str | None = None,
    engine: str = "cycles",
    keys: Keys = "every",
) -> BuiltCartoon:
    """Builds the cartoon in a new scene. If it is refused, nothing is left of it in the file.

    Without `captions` the words are only in the .srt. `place` stands in for every place it names.
    """
    cartoon, rate = read_cartoon_file(Path(path)), frame_rate(fps)
    if errors := [each for each in move_problems(cartoon) if each.severity == "error"]:
        raise InputError(errors)
    if place:
        find_place(place)
    recordings, warnings = _read_sounds(cartoon)
    with _new_scene(cartoon.title or Path(path).stem) as scene:
        set_rate(scene, rate)
        set_up_render(scene, size, engine)
        players = _add_cast(scene, cartoon)
        builds = {key: player.build for key, player in players.items()}
        plan = plan_cartoon(cartoon, builds, recordings, aspect_of(scene))
        require_playable(plan.seconds, rate)
        scene.frame_start, scene.frame_end = cartoon_set.frames_between(0, plan.seconds, rate)
        _stage(scene, plan, players, captions, place, keys)
        if plan.sounds and sound.has_sound():
            sound.add_sounds(scene, plan.sounds, {f: s.seconds for f, s in recordings.items()})
        scene.frame_set(1)
    warnings += [problem for player in players.values() for problem in player.warnings]
    return BuiltCartoon(scene, (*cartoon.warnings, *plan.warnings, *warnings))


@contextmanager
def _new_scene(name: str) -> Iterator[Any]:
    """A scene that is the context's for a while. An error removes all that was made meanwhile."""
    layer: Any = bpy.context.view_layer
    active = layer.objects.active
    if active is not None and active.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    before = {kind: set(getattr(bpy.data, kind)) for kind in _MADE}
    scene: Any = bpy.data.scenes.new(name)
    finished = False
    try:
        with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
            yield scene
        finished = True
    finally:
        if not finished:
            bpy.data.scenes.remove(scene)
            made = (set(getattr(bpy.data, kind)) - old for kind, old in before.items())
            bpy.data.batch_remove([each for kind in made for each in kind])


def _read_sounds(cartoon: Cartoon) -> tuple[dict[Path, Speech], list[Problem]]:
    recordings: dict[Path, Speech] = {}
    problems: list[Problem] = []
    named = dict(reversed(list(sounds_of(cartoon))))
    for file, block in named.items():
        try:
            if found := sound.read_samples(file):
                recordings[file] = speech_from_samples(*found)
        except InputError as error:
            problems += [
                replace(e, where=block.where, source=cartoon.source) for e in error.problems
            ]
    if problems:
        raise InputError(problems)
    if not named or sound.has_sound():
        return recordings, []
    says = "this build of Blender has no sound, so the scene is silent"
    if len(recordings) < len(named):
        says += ", and lines whose recordings are not plain WAV are timed from their text"
    fix = "use Blender itself, or the bpy package from 4.3 on"
    return recordings, [warning("no-sound", says, fix, source=cartoon.source)]


def _add_cast(scene: Any, cartoon: Cartoon) -> dict[str, Player]:
    colours, players = colours_of_cast(cartoon), {}
    for key, member in cartoon.cast.items():
        try:
            players[key] = add_player(scene, member, colours.get(key, {}))
        except InputError as error:
            raise InputError(
                replace(e, says=f"{member.name}'s rig: {e.says}", where=member.where, source="")
                for e in error.problems
            ).within(cartoon.source) from error
    return players


def _stage(
    scene: Any,
    plan: Plan,
    players: dict[str, Player],
    captions: bool,
    place: str | None,
    keys: Keys,
) -> None:
    fps, aspect = scene_rate(scene), aspect_of(scene)
    outlines: dict[str, Outline] = {}
    for key, player in players.items():
        shadow = add_shadow(scene, player.armature, player.rig)
        performance = perform_role(plan, key, player.rig, fps)
        key_part(player, performance, fps, fewest=keys == "fewest")
        outlines[key] = performance.outline
        cartoon_set.add_seats(scene, plan, key, player)
        stays = [(stay.start, stay.end) for stay in plan.roles[key].stays]
        cartoon_set.show_in(scene, (*player.seen, shadow), stays)
    cards = subtitles.cards_of(plan.captions, aspect)
    # The framing leaves room for captions either way, so that an .srt fits the same pictures.
    takes = frame_shots(plan, outlines, cards, aspect)
    cameras = cartoon_set.add_cameras(scene, takes, players)
    cartoon_set.add_places(scene, plan, takes, place)
    keep_subtitles(scene, subtitles.to_srt(subtitles.cards_of(plan.captions, 16 / 9)))
    if captions:
        title = subtitles.title_card(plan.title, aspect) if plan.title else None
        _add_captions(scene, [title, *cards] if title else cards, takes, cameras)


def _add_captions(
    scene: Any, cards: Sequence[Card], takes: Sequence[FramedShot], cameras: Sequence[Any]
) -> None:
    collection = cartoon_set.new_collection(scene, "Captions")
    width, height = scene.render.resolution_x, scene.render.resolution_y
    detail = 2 if min(width, height) < _SHARP_ENOUGH else 1
    letters, starts = (
        height * subtitles.letter_size(aspect_of(scene)),
        [e.shot.start for e in takes],
    )
    with letterer() as pen:
        for number, card in enumerate(cards, 1):
            style = _TITLE_STYLE if card.title else _CAPTION_STYLE
            plate = pen.plate(card.text, max(detail * letters * card.scale, 4.0), *style)
            mesh = caption_mesh("Title" if card.title else f"Caption {number}", png_bytes(plate))
            shrink = min(0.97 * width / plate.shape[1], 1 / detail)
            size = (plate.shape[1] * shrink, plate.shape[0] * shrink)
            bottom = height * subtitles.foot_of(card, aspect_of(scene))
            bottom = height * _TITLE_TOP - size[1] if card.title else bottom
            shown = slice(bisect_right(starts, card.start) - 1, bisect_right(starts, card.end))
            for take, camera in zip(takes[shown], cameras[shown], strict=True):
                span = max(card.start, take.shot.start), min(card.end, take.shot.end)
                if span[0] < span[1]:
                    caption = hang_caption(scene, mesh, camera, size, bottom, card.row)
                    caption["text"] = card.text
                    collection.objects.link(caption)
                    cartoon_set.show_in(scene, [caption], [span])
