"""From a script or a cartoon's JSON to timelines in a scene: at first, and in each update."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path

import bpy
from bpy.types import Scene, Text

from ..engine.body.face import mute_warning
from ..engine.body.pose import PoseOptions
from ..engine.cartoon.model import Cartoon
from ..engine.cartoon.planning.casting import require_playable_moves
from ..engine.cartoon.planning.dubbing import plan_aloud
from ..engine.cartoon.planning.feasibility import require_bakeable
from ..engine.cartoon.planning.merging import merge
from ..engine.cartoon.planning.plan import Plan
from ..engine.cartoon.planning.planner import plan_cartoon
from ..engine.cartoon.planning.relocating import set_in
from ..engine.cartoon.reading.files import read_cartoon
from ..engine.files.decoding import decode, read_limited
from ..engine.language.program import Move
from ..engine.problems import InputError, Problem, refuse, warning
from ..engine.speech.voices.shelf import Shelf
from ..engine.staging.framing import SIZES
from ..engine.staging.places import with_full_path
from ..engine.timeline.arrangement import digest
from ..engine.timeline.entries import Entry
from ..engine.timeline.recipes import Keys, KeysRecipe
from ..engine.timeline.role import role_of
from ..engine.timeline.scene import SceneTimeline
from ..scene.new_data import removing_new_data
from ..scene.stage.camera import users_markers
from ..scene.stage.render_settings import DEFAULT_SIZE, aspect_of, check_size, set_up_render
from ..scene.stage.upkeep import is_made
from ..scene.timing import last_frame, scene_rate, set_rate, working_in
from ..timeline.actors import build_for
from ..timeline.cartoon import (
    CartoonRecord,
    CastRecord,
    record_of,
    recordings_of,
    script_of,
    store_cartoon,
    store_recordings,
)
from ..timeline.keying import apply
from ..timeline.migration import adopt_old_stage, old_cast
from ..timeline.near_strips import show_current_frame
from ..timeline.scene import store_timeline, timeline_of
from ..timeline.stored import entries_of
from .casting import Casting, cast_in, settle_cast, users_work_on
from .overlays import check_inserts
from .places import check_place, check_places
from .props import measure_models
from .staging import stage
from .voices import blenders_shelf, recorded_sound


@dataclass(frozen=True)
class CartoonSettings:
    """What is left out is the usual in a new scene, and stays as it is in an update."""

    fps: Fraction | None = None
    size: tuple[int, int] | None = None
    captions: bool | None = None  # without them the words are only in the .srt
    place: str | None = None  # stands in for every place that the script names
    engine: str | None = None
    keys: Keys | None = None
    voices: bool | None = None  # speaks the lines that have no recording
    shelf: Shelf | None = None  # where their voices come from


@dataclass(frozen=True)
class BuiltCartoon:
    scene: Scene
    warnings: tuple[Problem, ...]
    kept: tuple[str, ...]  # the user's work that an update left alone, in words


def import_cartoon(
    path: str | os.PathLike[str], settings: CartoonSettings, into: Scene | None = None
) -> BuiltCartoon:
    """Builds it in a new scene, or updates `into`. If it is refused, the file is as it was."""
    data, file = read_limited(Path(path)), Path(path).absolute()
    cartoon = read_cartoon(data, os.fspath(path), Path(path).parent, recordings_of(into))
    with removing_new_data(only_on_error=True) as keep:
        scene = into or _new_scene(cartoon.title or file.stem, settings)
        record, script = record_of(scene) or CartoonRecord(), script_of(scene)
        rate = scene_rate(scene)
        with _resized(scene, settings, cartoon), working_in(scene):
            planned = _plan(scene, cartoon, record, settings)
        if into is not None:
            keep()  # from here on the user's own data refers to the new
        kept = []
        if script is not None and digest(script.as_string()) != record.imported:
            copy = script.copy()
            copy.name, copy.use_fake_user = f"{script.name} (edited)", True
            kept.append(f"the script as you had edited it in Blender, as the text `{copy.name}`")
        script = script or bpy.data.texts.new(file.name)
        script.from_string(decode(data))
        script.cursor_set(0)
        record = replace(record, source=str(file), imported=digest(script.as_string()))
        with working_in(scene):
            built = _build(scene, planned, script, record, settings, kept)
    if not built.kept or rate == scene_rate(scene):
        return built
    says = f"any keys and markers of yours are still timed for {float(rate):g} frames a second"
    fix = "scale them in Blender, or update again at that rate"
    return replace(built, warnings=(*built.warnings, warning("rate-changed", says, fix)))


def start_cartoon(script: Text, settings: CartoonSettings) -> BuiltCartoon:
    """Builds a text block, which has no file, in a new scene."""
    with removing_new_data(only_on_error=True):
        scene = _new_scene("Cartoon", settings)
        store_cartoon(scene, CartoonRecord(), script)
        return update_cartoon(scene, CartoonSettings(voices=settings.voices, shelf=settings.shelf))


def update_cartoon(scene: Scene, settings: CartoonSettings | None = None) -> BuiltCartoon:
    """From the script that is kept in the file."""
    record, script = record_of(scene), script_of(scene)
    if record is None or script is None:
        raise refuse("no-script", "this scene holds no script", "import the cartoon's file")
    folder = Path(record.source).parent
    folder = folder if record.source and folder.is_dir() else Path(bpy.data.filepath).parent
    cartoon = read_cartoon(script.as_string(), script.name, folder, recordings_of(scene))
    settings = settings or CartoonSettings()
    with working_in(scene):
        with removing_new_data(only_on_error=True), _resized(scene, settings, cartoon):
            planned = _plan(scene, cartoon, record, settings)
        return _build(scene, planned, script, record, settings, [])


def scene_made_from(path: str | os.PathLike[str]) -> Scene | None:
    """The scene of the open file that was built from this script, if there is one."""
    file = Path(path).absolute()
    for scene in (each for each in bpy.data.scenes if each.library is None):
        record = record_of(scene)
        if record and Path(record.source).resolve() == file.resolve():
            return scene
    older = [scene for scene in cartoon_scenes() if record_of(scene) is None]
    title = read_cartoon(read_limited(file), os.fspath(path), file.parent).title if older else ""
    return next((scene for scene in older if scene.name == (title or file.stem)), None)


def cartoon_scenes() -> list[Scene]:
    """With those of earlier releases, which hold no script."""
    scenes = (scene for scene in bpy.data.scenes if scene.library is None)
    return [s for s in scenes if record_of(s) or (s.timeline_markers and old_cast(s))]


@dataclass(frozen=True)
class _Prepared:
    cast: dict[str, Casting]
    plan: Plan
    warnings: tuple[Problem, ...]
    recordings: Mapping[str, Move]


def _new_scene(name: str, settings: CartoonSettings) -> Scene:
    scene = bpy.data.scenes.new(name)
    set_rate(scene, settings.fps or Fraction(24))
    set_up_render(scene, settings.size or DEFAULT_SIZE, settings.engine or "cycles")
    return scene


@contextmanager
def _resized(scene: Scene, settings: CartoonSettings, cartoon: Cartoon) -> Iterator[None]:
    """Gives the scene the size and rate that were asked for, unless the block is refused."""
    render = scene.render
    before = render.resolution_x, render.resolution_y, render.fps, render.fps_base
    reshaped = cartoon.shape != timeline_of(scene).shape
    shaped = SIZES[cartoon.shape or "wide"] if reshaped else before[:2]
    check_size(size := settings.size or shaped)
    render.resolution_x, render.resolution_y = size
    if settings.fps:
        set_rate(scene, settings.fps)
    try:
        yield
    except InputError:
        render.resolution_x, render.resolution_y, render.fps, render.fps_base = before
        raise


def _plan(
    scene: Scene, cartoon: Cartoon, record: CartoonRecord, settings: CartoonSettings
) -> _Prepared:
    """All that can be refused. It only adds to the file: the characters that are new."""
    require_playable_moves(cartoon)
    check_inserts(cartoon)
    warnings = check_place(settings.place) if settings.place else []
    aloud = record.voices if settings.voices is None else settings.voices
    sound, unheard = recorded_sound(cartoon, levelled=aloud)
    cast = cast_in(scene, cartoon, {each.key: each for each in record.cast})
    builds = {key: build_for(each.armature, each.rig) for key, each in cast.items()}
    place = with_full_path(record.place if settings.place is None else settings.place)
    cartoon = set_in(cartoon, place) if place else cartoon
    sizes, shelf = measure_models(scene, cartoon), settings.shelf or blenders_shelf()
    plan_with = partial(plan_cartoon, cartoon, builds, aspect=aspect_of(scene), sizes=sizes)
    plan = plan_aloud(cartoon, sound, shelf, plan_with) if aloud else plan_with(sound)
    require_bakeable(plan, scene_rate(scene), settings.keys or record.keys, cartoon.source)
    check_places(plan.scene_timeline)
    for key, each in cast.items():
        entries_of(each.replaces or each.armature)  # a damaged timeline is refused here
        warnings += each.warnings
        if key in plan.roles and plan.roles[key].lines:
            warnings += filter(None, [mute_warning(each.rig, cartoon.cast[key].name)])
    return _Prepared(
        cast, plan, (*cartoon.warnings, *plan.warnings, *unheard, *warnings), cartoon.recordings
    )


def _build(
    scene: Scene,
    planned: _Prepared,
    script: Text,
    record: CartoonRecord,
    settings: CartoonSettings,
    kept: list[str],
) -> BuiltCartoon:
    plan, is_update = planned.plan, bool(record.cast or old_cast(scene))
    place = record.place if settings.place is None else settings.place
    place = with_full_path(place)
    record = replace(record, place=place, keys=settings.keys or record.keys)
    record = record if settings.voices is None else replace(record, voices=settings.voices)
    cast, notes = _key_cast(scene, planned, record, settings.keys)
    old = timeline_of(scene)
    own = [each for each in old.entries if not each.planned]
    captions = old.captions if settings.captions is None else settings.captions
    store_timeline(
        scene,
        SceneTimeline((*plan.staging, *own), plan.seconds, captions, plan.shape, old.reworded),
    )
    last = last_frame(plan.seconds, scene_rate(scene)) - 1
    if record.last_frame in (0, scene.frame_end):
        scene.frame_end = last
    else:
        notes.append(f"your last frame, {scene.frame_end}, though the cartoon ends on {last}")
    notes += [f"your {each.kind} {each.title}, at {each.start:.1f} s" for each in own]
    notes += stage(scene)
    show_current_frame(scene)
    kept = list(dict.fromkeys([*kept, *notes, *_users_objects(scene, planned.cast)])) * is_update
    record = replace(record, built=digest(script.as_string()), last_frame=last, cast=cast)
    store_cartoon(scene, replace(record, warnings=planned.warnings, kept=tuple(kept)), script)
    store_recordings(scene, planned.recordings)
    return BuiltCartoon(scene, planned.warnings, tuple(kept))


def _key_cast(
    scene: Scene, planned: _Prepared, record: CartoonRecord, keys: Keys | None
) -> tuple[tuple[CastRecord, ...], list[str]]:
    fps, timelines, records, kept = scene_rate(scene), {}, [], list[str]()
    for key, each in planned.cast.items():
        there = entries_of(each.replaces or each.armature)
        present: list[Entry] = [
            replace(e, muted=True) if isinstance(e.recipe, KeysRecipe) else e for e in there
        ]
        if each.replaces:  # the timeline passes to the new body, and the keys stay with the old
            present = [e.without_keys() for e in there if not isinstance(e.recipe, KeysRecipe)]
        last = each.before.planned if each.before and present else ()
        merged = merge(planned.plan, key, fps, last, present)
        acting = (e.recipe for e in there if not isinstance(e.recipe, KeysRecipe))
        options = next((recipe.options for recipe in acting), PoseOptions(facing="keep"))
        timelines[key] = [
            replace(e, recipe=replace(e.recipe, options=options, keys=_keys(e, keys, record)))
            for e in merged.entries
        ]
        records.append(replace(each.record, planned=merged.planned))
        kept += (f"{each.record.name}: {note}" for note in merged.kept)
    kept += settle_cast(scene, planned.cast, {each.key: each for each in record.cast})
    roles = {
        key: role_of(entries, planned.plan.roles[key].build, fps)
        for key, entries in timelines.items()
    }
    for key, each in planned.cast.items():
        rig = None if each.reshaped else each.rig
        outcome = apply(
            each.armature, timelines[key], everything=each.reshaped, rig=rig, partners=roles.get
        )
        notes = [problem.says for problem in outcome.warnings if problem.code == "kept"]
        is_new = each.before is None and len(outcome.baked) == len(entries_of(each.armature))
        work = () if is_new else users_work_on(each.armature)
        kept += (f"{each.record.name}: {note}" for note in (*work, *notes))
    adopt_old_stage(scene, with_seats=True)
    return tuple(records), kept


def _keys(entry: Entry, asked: Keys | None, record: CartoonRecord) -> Keys:
    return asked or (record.keys if entry.number == float("inf") else entry.recipe.keys)


def _users_objects(scene: Scene, cast: Mapping[str, Casting]) -> Iterator[str]:
    actors = {obj for e in cast.values() for obj in (e.armature, *e.armature.children_recursive)}
    for obj in scene.objects:
        if not (is_made(obj) or obj in actors or (obj.parent and obj.parent.type == "ARMATURE")):
            yield f"your {'camera' if obj.type == 'CAMERA' else 'object'} `{obj.name}`"
    for marker in users_markers(scene):
        yield f"your marker `{marker.name}`, on frame {marker.frame}"
