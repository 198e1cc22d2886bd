"""Captions, subtitles and sounds, from the timelines of the scene and of its cast."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial

import bpy
from bpy.types import Mesh, Object, Scene

from ..engine.cast.colours import INK, parse_colour
from ..engine.staging import subtitles
from ..engine.staging.subtitles import Card
from ..engine.timeline.entries import frames_between
from ..engine.timeline.recipes import LineRecipe
from ..engine.timeline.scene import Playing, Words
from ..output.pictures import png_bytes
from ..output.render.lettering import Letterer, letterer
from ..scene.stage.camera import cameras_between
from ..scene.stage.captions import caption_mesh, hang_caption, keep_subtitles
from ..scene.stage.render_settings import aspect_of
from ..scene.stage.sound import lay_sounds
from ..scene.stage.upkeep import Upkeep
from ..scene.stage.visibility import show_during
from ..scene.timing import scene_rate
from ..scene.typed import custom_properties
from ..timeline.scene import store_timeline, timeline_of
from .performers import Performer, cast_of

_CAPTION_STYLE = (parse_colour("#ffffff"), INK, 0.98)
_TITLE_STYLE = (INK, parse_colour("#ffe37a"), 1.0)
_TITLE_TOP = 0.96
_SHARP_ENOUGH = 1000  # in a smaller picture, captions are drawn at twice the size


def cards_in(scene: Scene, cast: Mapping[str, Performer], aspect: float = 0.0) -> list[Card]:
    captions = [each for each in timeline_of(scene).all(Words) if not each.is_title]
    captions += (
        Words(at, end - at, line.text) for at, end, line in _lines(scene, cast) if line.text
    )
    return subtitles.cards_of(captions, aspect or aspect_of(scene))


def stage_words(scene: Scene, cast: Mapping[str, Performer] | None = None) -> list[str]:
    """Lists what the user had changed. It frames nothing, so it is quick enough for each edit."""
    cast, timeline = cast_of(scene) if cast is None else cast, timeline_of(scene)
    titles = (each for each in timeline.all(Words) if each.is_title)
    cards = [subtitles.title_card(each, aspect_of(scene)) for each in titles] + cards_in(
        scene, cast
    )
    voices = [Playing(at, line.recording) for at, _, line in _lines(scene, cast) if line.recording]
    return [
        *_hang(scene, cards if timeline.captions else []),
        *keep_subtitles(scene, subtitles.to_srt(cards_in(scene, cast, 16 / 9))),
        *lay_sounds(scene, [*timeline.all(Playing), *voices]),
    ]


def hide_captions(scene: Scene) -> None:
    store_timeline(scene, replace(timeline_of(scene), captions=False))
    for obj in scene.objects[:]:
        if obj.parent and obj.parent.type == "CAMERA" and "text" in custom_properties(obj):
            for home in obj.users_collection:
                home.objects.unlink(obj)


def _lines(
    scene: Scene, cast: Mapping[str, Performer]
) -> Iterator[tuple[float, float, LineRecipe]]:
    for role in filter(None, (each.role for each in cast.values())):
        for entry, end in role.ends.items():
            if isinstance(entry.recipe, LineRecipe):
                yield entry.time(scene_rate(scene)), end, entry.recipe


def _hang(scene: Scene, cards: Sequence[Card]) -> list[str]:
    """Each card hangs on every camera that shows it, the user's too."""
    upkeep, counts = Upkeep(scene, "caption"), Counter[str]()
    size = (scene.render.resolution_x, scene.render.resolution_y)
    with ExitStack() as stack:
        pen = cache(lambda: stack.enter_context(letterer()))
        for card in cards:
            mesh = cache(partial(_lettered, scene, card, pen))
            edge = _TITLE_TOP if card.title else subtitles.foot_of(card, aspect_of(scene))
            frames = frames_between(card.start, card.end, scene_rate(scene))
            for camera, spans in cameras_between(scene, *frames).items():
                counts[card.text] += 1
                found = upkeep.have(
                    f"caption {counts[card.text]} {card.text}",
                    (size, card.scale, card.title),
                    partial(_caption, upkeep, card, mesh),
                    partial(hang_caption, scene, camera, edge, card.title, card.row),
                )
                show_during(found, spans)
    return upkeep.close()


def _caption(upkeep: Upkeep, card: Card, mesh: Callable[[], Mesh]) -> list[Object]:
    caption = bpy.data.objects.new(mesh().name, mesh())
    custom_properties(caption)["text"] = card.text
    upkeep.collection("Captions").objects.link(caption)
    return [caption]


def _lettered(scene: Scene, card: Card, pen: Callable[[], Letterer]) -> Mesh:
    width, height = scene.render.resolution_x, scene.render.resolution_y
    detail = 2 if min(width, height) < _SHARP_ENOUGH else 1
    letters = detail * height * subtitles.letter_size(aspect_of(scene)) * card.scale
    style = _TITLE_STYLE if card.title else _CAPTION_STYLE
    plate = pen().plate(card.text, max(letters, 4.0), *style)
    shrink = min(0.97 * width / plate.shape[1], 1 / detail)
    name = "Title" if card.title else f"Caption {' '.join(card.text[:14].split())}"
    return caption_mesh(name, png_bytes(plate), (plate.shape[1] * shrink, plate.shape[0] * shrink))
